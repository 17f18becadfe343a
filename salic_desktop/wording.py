"""Small helpers for sentences."""


def counted(count: int, one: str, many: str = "") -> str:
    """As in “1 photo” and “1,200 photos”."""
    return f"1 {one}" if count == 1 else f"{count:,} {many or f'{one}s'}"
