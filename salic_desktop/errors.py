"""Failures that a user can act on."""

from pathlib import Path

from salic_desktop.wording import tr


class SalicError(Exception):
    """Its message is one line that names the cause and, where there is one, the fix."""


class Cancelled(SalicError):
    def __init__(self) -> None:
        super().__init__(tr("Cancelled. Everything done so far is kept."))


class LibraryLost(SalicError):
    """The library file is damaged or gone. A backup may help."""

    def __init__(self, path: Path, message: str) -> None:
        super().__init__(message)
        self.path = path


class LibraryOverwritten(SalicError):
    """Another program wrote over the open library. It has been mended, and must be opened again."""


class NoPhotos(SalicError):
    def __init__(self) -> None:
        super().__init__(tr("The library has no photos yet. Import a folder, or rescan it."))


class NothingToLearnFrom(SalicError):
    def __init__(self) -> None:
        super().__init__(
            tr("No tag matches this concept and no photo is labelled yes. Label a few photos that show it.")
        )


class NeedsTrueLabels(SalicError):
    def __init__(self) -> None:
        super().__init__(tr("This strategy needs true labels. Import them first."))


def describe(error: Exception) -> str:
    """One line for a user, without Python's error numbers."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    return " ".join(str(error).split()) or type(error).__name__
