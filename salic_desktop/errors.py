"""Failures that a user can act on."""

from pathlib import Path

from salic_desktop.facts import Cause, Fact, Plain, Problem


class SalicError(Exception):
    """Its message is one line that names the cause and, where there is one, the fix."""

    def __init__(self, fact: Fact | str) -> None:
        """Only the window and the command line give words."""
        super().__init__(fact)
        self.fact = Plain.AS_IT_IS(text=fact) if isinstance(fact, str) else fact


class Cancelled(SalicError):
    def __init__(self) -> None:
        super().__init__(Problem.CANCELLED())


class LibraryLost(SalicError):
    """The library file is damaged or gone. A backup may help."""

    def __init__(self, path: Path, fact: Fact) -> None:
        super().__init__(fact)
        self.path = path


class LibraryOverwritten(SalicError):
    """Another program wrote over the open library. It has been mended, and must be opened again."""


class NoPhotos(SalicError):
    def __init__(self) -> None:
        super().__init__(Problem.NO_PHOTOS())


class NothingToLearnFrom(SalicError):
    def __init__(self) -> None:
        super().__init__(Problem.NOTHING_TO_LEARN_FROM())


class NeedsTrueLabels(SalicError):
    def __init__(self) -> None:
        super().__init__(Problem.NEEDS_TRUE_LABELS())


def describe(error: Exception) -> str:
    """One line for a user, without Python's error numbers."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    return " ".join(str(error).split()) or type(error).__name__


def cause_of(error: Exception) -> Fact:
    return error.fact if isinstance(error, SalicError) else Cause.IN_THE_SYSTEMS_WORDS(text=describe(error).rstrip("."))
