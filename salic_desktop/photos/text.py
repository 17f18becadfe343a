"""Bytes to text, and the form in which two spellings of a tag or path are the same."""

import re
import unicodedata

import charset_normalizer

from salic_desktop.errors import SalicError

CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # by preference: "20°C" in UTF-8 is also valid Windows-1252


def decode_text(content: bytes) -> str:
    readings = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=10)
    if not readings:
        raise SalicError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return str(min(readings, key=lambda reading: ENCODINGS.index(reading.encoding)))


def storable(text: str) -> str:
    """A path with its undecodable bytes spelt out, since SQLite refuses them."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def is_storable(text: str) -> bool:
    return storable(text) == text


def tidy(text: str) -> str:
    return " ".join(CONTROL_CHARACTERS.sub(" ", unicodedata.normalize("NFC", text)).split())


def fold(text: str) -> str:
    """`Dog` and `dog` fold together; `Kaunas` and `Kaūnas` do not."""
    return tidy(text).lower()
