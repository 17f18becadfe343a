"""The user's preferences, shared by the window and the command line."""

import json
import os
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from salic_desktop.atomic import write_atomically
from salic_desktop.encoders.model_files import ModelFolder
from salic_desktop.errors import SalicError
from salic_desktop.facts import Problem
from salic_desktop.places import own_folder

LIMITS = {"batch_size": (2, 200), "rounds": (1, 50), "cores": (0, 256)}
MOST_READERS = 8  # each holds a decoded photo


@dataclass
class Settings:
    batch_size: int = 20
    rounds: int = 5  # the most that one hands-free run makes
    model_folder: str = ""
    cores: int = 0  # 0 for all

    @classmethod
    def load(cls) -> "Settings":
        path = own_folder("config") / "settings.json"
        if not path.exists():
            return cls()
        try:
            stored = json.loads(path.read_bytes())
            settings = cls(**{name: type(value)(stored.get(name, value)) for name, value in asdict(cls()).items()})
        except (ValueError, TypeError, AttributeError) as error:
            raise SalicError(Problem.SETTINGS_DAMAGED(path=path)) from error
        for name, (lowest, highest) in LIMITS.items():
            setattr(settings, name, min(max(getattr(settings, name), lowest), highest))
        return settings

    def save(self) -> None:
        own_folder("config").mkdir(parents=True, exist_ok=True)
        write_atomically(own_folder("config") / "settings.json", json.dumps(asdict(self), indent=2).encode())

    @property
    def workers(self) -> int:
        return self.cores or os.cpu_count() or 1

    @property
    def readers(self) -> int:
        return min(self.workers, MOST_READERS)

    def models(self, may_download: bool = True) -> ModelFolder:
        if chosen := os.environ.get("SALIC_MODELS") or self.model_folder:
            return ModelFolder(Path(chosen), may_download)
        if bundle := getattr(sys, "_MEIPASS", None):
            return ModelFolder(own_folder("data") / "models", may_download, bundled=Path(bundle) / "models")
        return ModelFolder(own_folder("data") / "models", may_download)
