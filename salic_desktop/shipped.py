"""Where the files in resources/ are, in a checkout, a wheel or a bundle."""

from importlib.resources import files
from pathlib import Path


def resource(name: str) -> Path:
    return Path(str(files("salic_desktop_resources") / name))
