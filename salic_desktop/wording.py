"""Whole sentences, with their plurals, in the user's language if there is a translation."""

import gettext
from collections.abc import Sequence
from importlib.resources import files

_CATALOGUE = gettext.translation("salic", str(files("salic_desktop_resources") / "locale"), fallback=True)


def tr(text: str, /, **values: object) -> str:
    """Users' text goes in as a value, where its braces mean nothing."""
    return _CATALOGUE.gettext(text).format(**values)


def trn(n: int, one: str, many: str, /, **values: object) -> str:
    """Either form may have {n}."""
    return _CATALOGUE.ngettext(one, many, n).format(n=n, **values)


def sentences(*parts: object) -> str:
    """Those that are not empty, one after another."""
    return " ".join(str(part) for part in parts if part)


def counted(count: int, one: str, many: str = "") -> str:
    """As in “1 photo” and “1,200 photos”."""
    return f"1 {one}" if count == 1 else f"{count:,} {many or f'{one}s'}"


def some_of(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(1, round(seconds))} s"
    return f"about {round(seconds / 60)} min" if seconds < 5400 else f"about {seconds / 3600:.1f} hours"
