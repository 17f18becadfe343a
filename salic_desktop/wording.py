"""Small helpers for sentences."""

from collections.abc import Sequence


def counted(count: int, one: str, many: str = "") -> str:
    """As in “1 photo” and “1,200 photos”."""
    return f"1 {one}" if count == 1 else f"{count:,} {many or f'{one}s'}"


def some_of(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(1, round(seconds))} s"
    return f"about {round(seconds / 60)} min" if seconds < 5400 else f"about {seconds / 3600:.1f} hours"
