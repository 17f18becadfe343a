"""Where the app keeps its own files: the system's usual folders, or all under SALIC_HOME."""

import os
from pathlib import Path
from typing import Literal

from platformdirs import PlatformDirs


def own_folder(kind: Literal["config", "data", "cache", "log"]) -> Path:
    if home := os.environ.get("SALIC_HOME"):
        return Path(home) / kind
    return Path(getattr(PlatformDirs("salic-desktop", appauthor=False), f"user_{kind}_dir"))
