"""Where the files in resources/ are, in a checkout, a wheel or a bundle."""

from importlib.resources import files
from pathlib import Path

VOCABULARY = "vocabulary.npz"  # everyday names, with the direction in which each text model reads them
WORD_KINDS = "word-kinds.npz"


def resource(name: str) -> Path:
    return Path(str(files("salic_desktop_resources") / name))
