"""Bytes to text, and the form in which two spellings of a tag or path are the same."""

import functools
import re
import unicodedata
from typing import NamedTuple

import charset_normalizer

from salic_desktop.errors import SalicError
from salic_desktop.facts import Cause

CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
ACCENTED = re.compile(r"([a-z\u03b1-\u03c9\u0435])[\u0300-\u036f]+")  # in other scripts a mark makes another letter
STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ´", "'"))
# The vowel points of Hebrew and Arabic, and Hawaiian's ʻokina.
SELDOM_TYPED = re.compile(r"[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\u02bb]")
# Thai, Lao, Burmese, Khmer, Chinese and Japanese have no spaces between words, and Korean joins its particles on.
UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7af"
UNICODE = ["utf_8", "utf_16"]  # these come first: "20°C" in UTF-8 is also valid Windows-1252
CODE_PAGES = {
    "cp1252": "Windows-1252 (Western)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1257": "Windows-1257 (Baltic)",
}
ENCODINGS = [*UNICODE, *CODE_PAGES]
# A few letters say little, so a rarer code page must read clearly better than the usual one.
HANDICAPS = {"utf_8": -200, "utf_16": -100, "cp1252": 0, "cp1251": 0.1, "cp1257": 0.1}


class Text(NamedTuple):
    text: str
    guess: str = ""  # the encoding that it was read in, if others would give other letters


def read_text(content: bytes) -> Text:
    readings = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=10)
    if not readings:
        raise SalicError(Cause.NOT_TEXT())
    best = min(readings, key=lambda one: (one.chaos + HANDICAPS[one.encoding], ENCODINGS.index(one.encoding)))
    return Text(str(best), CODE_PAGES.get(best.encoding, "") if len(readings) > 1 else "")


def decode_text(content: bytes) -> str:
    return read_text(content).text


def tidy(text: str) -> str:
    return " ".join(CONTROL_CHARACTERS.sub(" ", unicodedata.normalize("NFC", text)).split())


@functools.lru_cache(maxsize=50_000)
def fold(text: str) -> str:
    """`Dog` and `dog` fold together; `Kaunas` and `Kaūnas` do not."""
    return tidy(text).lower()


def searchable(text: str) -> str:
    """Folded, and without the accents of Latin and Greek letters, so that “koln” finds Köln."""
    if text.isascii() and text.isprintable():
        return " ".join(text.lower().split())
    letters = unicodedata.normalize("NFKD", tidy(text).translate(APOSTROPHES)).casefold().translate(STROKED)
    return unicodedata.normalize("NFC", SELDOM_TYPED.sub("", ACCENTED.sub(r"\1", letters)))
