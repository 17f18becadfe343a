"""Failures that a user can act on."""


class SalicError(Exception):
    """Its message is one line that names the cause and, where there is one, the fix."""


class Cancelled(SalicError):
    def __init__(self) -> None:
        super().__init__("Cancelled. Everything done so far is kept.")


class NothingToLearnFrom(SalicError):
    def __init__(self) -> None:
        super().__init__("No tag matches this concept and no photo is labelled yes. Label a few photos that show it.")


class NeedsTrueLabels(SalicError):
    def __init__(self) -> None:
        super().__init__("This strategy needs true labels. Import them first.")


def describe(error: Exception) -> str:
    """One line for a user, without Python's error numbers."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    return " ".join(str(error).split()) or type(error).__name__
