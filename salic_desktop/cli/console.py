"""What the commands share: their arguments, and how they print."""

import contextlib
import itertools
import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from salic_desktop import system
from salic_desktop.messages.progress import about
from salic_desktop.task import Progress, Task
from salic_desktop.wording import tr

if TYPE_CHECKING:
    from salic_desktop.library.handle import Library
    from salic_desktop.store.concepts import Concept
    from salic_desktop.store.keeper import Notice

PATH = click.Path(path_type=Path)
INPUT = click.Path(path_type=Path, exists=True, dir_okay=False)
LOG_INTERVAL = 5.0
TERMINAL_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Promise(click.ParamType):
    """90, 90% and 0.9 all mean the same."""

    name = "promise"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        from salic_desktop.learning.tagging.policy import ONLY_CONFIRMED
        from salic_desktop.workflows.teach.concepts import check_promise

        if str(value).lower() == "confirmed":
            return ONLY_CONFIRMED
        try:
            share = float(str(value).removesuffix("%"))
        except ValueError:
            self.fail(tr("Give a number such as 90, or “confirmed”."), param, ctx)
        check_promise(share := share / 100 if share > 1 else share)
        return share


library_argument = click.argument("library", type=PATH)
concept_argument = click.argument("concept")
manager_option = click.option(
    "--manager",
    type=click.Choice(
        ["darktable", "digikam", "immich", "lightroom", "bridge", "apple", "embedded", "other"], case_sensitive=False
    ),
    help="Your photo manager. Default: the one last named, or a guess from the files.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines instead of a table.")


def _annotator(_context: click.Context, _option: click.Parameter, name: str | None) -> str:
    if name is not None and not name.strip():  # as from an unset variable, which must not pass for the curator
        raise click.BadParameter(tr("It is empty. Give a name, or leave it out."))
    return name or ""


by_option = click.option("--by", callback=_annotator, metavar="NAME", help="The annotator. Default: the curator.")


def open_library(path: Path, writable: bool = True) -> "Library":
    from salic_desktop.library.handle import Library

    return Library(path, writable, tell=teller(path))


def open_to_write_if_free(path: Path) -> "Library":
    """For writing if nobody else has it, so that what a listing or an export has worked out is kept."""
    from salic_desktop.errors import SalicError

    try:
        return open_library(path)
    except SalicError:
        return open_library(path, writable=False)


def teller(library: Path) -> Callable[["Notice"], None]:
    def tell(notice: "Notice") -> None:
        command = system.command_line("salic", "restore", library, notice.backup, "--merge")
        say(
            tr("{notice} To bring them back: {command}", notice=notice.fact, command=command)
            if notice.backup
            else notice.fact
        )

    return tell


@contextlib.contextmanager
def open_concept(path: Path, name: str, writable: bool = True) -> Iterator[tuple["Library", "Concept"]]:
    from salic_desktop.workflows.teach import concepts

    with open_library(path, writable) as library:
        say_how_much_is_read(library)
        yield library, concepts.named(library, name)


def say_how_much_is_read(library: "Library") -> None:
    if note := library.how_much_is_read():
        say(note)


@contextlib.contextmanager
def teach_concept(path: Path, name: str) -> Iterator[tuple["Library", "Concept"]]:
    """For a command that trains anyway: the concept's stored results are brought up to date after it."""
    from salic_desktop.workflows.measure import overview

    with open_concept(path, name) as (library, concept):
        yield library, concept
        overview.update(library, concept, progress())


def say(message: object) -> None:
    click.echo(("\r\x1b[K" if sys.stderr.isatty() else "") + _printable(str(message)), err=True)


def progress() -> Task:
    """One line that updates on a terminal; in a log, a line every few seconds."""
    logged = time.monotonic()

    def show(state: Progress) -> None:
        nonlocal logged
        if sys.stderr.isatty():
            click.echo(f"\r\x1b[K{about(state)}\r", err=True, nl=False)
        elif time.monotonic() - logged > LOG_INTERVAL:
            logged = time.monotonic()
            say(about(state))

    return Task(show)


def show(records: Iterable[Mapping[str, Any]], as_json: bool) -> None:
    if as_json:
        sys.stdout.writelines(json.dumps(record) + "\n" for record in records)
    elif rows := list(records):
        sys.stdout.write(("\x1b[K" if sys.stdout.isatty() else "") + _table(rows))


def _table(rows: list[Mapping[str, Any]]) -> str:
    """Laid out here, since tabulate takes seconds for 100,000 rows."""
    columns = []
    for name in dict.fromkeys(itertools.chain.from_iterable(rows)):
        cells = ["" if (value := row.get(name)) is None else _cell(value) for row in rows]
        width = max(len(name) + 2, max(map(len, cells)))
        columns.append([cell.ljust(width) for cell in (name, "-" * width, *cells)])
    return "".join("  ".join(cells).rstrip() + "\n" for cells in zip(*columns, strict=True))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return _printable("; ".join(value) if isinstance(value, list) else str(value))


def _printable(text: str) -> str:
    """A tag or file name cannot send commands to the terminal."""
    return TERMINAL_CONTROLS.sub("�", text)
