"""Whole sentences, with their plurals, in the user's language if there is a translation."""

import gettext
from collections.abc import Sequence
from importlib.resources import files

from salic_desktop.system import with_own_keys

_CATALOGUE = gettext.translation("salic", str(files("salic_desktop_resources") / "locale"), fallback=True)


def tr(text: str, /, **values: object) -> str:
    """Users' text goes in as a value, where its braces mean nothing."""
    return with_own_keys(_CATALOGUE.gettext(text)).format(**values)


def trn(n: int, one: str, many: str, /, **values: object) -> str:
    """Either form may have {n}."""
    return with_own_keys(_CATALOGUE.ngettext(one, many, n)).format(n=n, **values)


def sentences(*parts: object) -> str:
    """Those that are not empty, one after another."""
    return " ".join(str(part) for part in parts if part)


def some_of(names: Sequence[str], most: int = 5) -> str:
    listed = ", ".join(names[:most])
    return tr("{names} and {others:,} more", names=listed, others=len(names) - most) if names[most:] else listed


def duration(seconds: float) -> str:
    if seconds < 90:
        return tr("about {seconds} s", seconds=max(1, round(seconds)))
    if seconds < 5400:
        return tr("about {minutes} min", minutes=round(seconds / 60))
    return tr("about {hours:.1f} hours", hours=seconds / 3600)
