"""Bytes to text, and the form in which two spellings of a tag or path are the same."""

import unicodedata

import charset_normalizer

from salic_desktop.errors import SalicError


def decode_text(content: bytes) -> str:
    match = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if match is None:
        raise SalicError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return str(match)


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", " ").split())


def fold(text: str) -> str:
    """`Dog` and `dog` fold together; `Kaunas` and `Kaūnas` do not."""
    return tidy(text).lower()
