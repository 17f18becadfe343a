"""Commands that keep a library safe."""

import shlex
from pathlib import Path

import click

from salic_desktop.cli.console import INPUT, PATH, json_option, library_argument, open_library, progress, say, show
from salic_desktop.errors import SalicError
from salic_desktop.wording import tr, trn


@click.command()
@library_argument
@click.argument("out", type=PATH)
def backup(library: Path, out: Path) -> None:
    """Make a whole copy of a library, even while it is open."""
    from salic_desktop.workflows import safekeeping

    with open_library(library, writable=False) as opened:
        safekeeping.back_up(opened, out, progress())
    say(tr("Copied {name} to {out}.", name=library.name, out=out))


@click.command()
@library_argument
@json_option
def backups(library: Path, as_json: bool) -> None:
    """List a library's automatic backups, even if it is damaged or gone."""
    from salic_desktop.messages.backups import kind_of
    from salic_desktop.workflows import safekeeping

    records = [
        {
            "time": str(one.time),
            "kind": kind_of(one),
            "concepts": one.concepts,
            "answers": one.answers,
            "backup": str(one.path),
        }
        for one in safekeeping.automatic(library)
    ]
    if not records:
        say(tr("{library} has no automatic backups yet.", library=library))
    show(records, as_json)


@click.command()
@library_argument
@click.argument("source", metavar="[BACKUP]", type=INPUT, required=False)
@click.option("--merge", is_flag=True, help="Only add the backup's answers that the library lacks.")
def restore(library: Path, source: Path | None, merge: bool) -> None:
    """Put a backup back: by default the latest automatic one. A file that it replaces is kept aside."""
    from salic_desktop.workflows import safekeeping

    if source is None and not (source := next((one.path for one in safekeeping.automatic(library)), None)):
        raise SalicError(
            tr("{library} has no automatic backups. Name a copy that `salic backup` made.", library=library)
        )
    if merge:
        say(safekeeping.merge_into(library, source))
    else:
        say(safekeeping.restore(library, source, progress()))
        open_library(library).close()  # says if the automatic backup has later answers


def offer(library: Path) -> str:
    from salic_desktop.workflows import safekeeping

    for latest in safekeeping.automatic(library)[:1]:
        command = shlex.join(["salic", "restore", str(library)])
        return trn(
            latest.answers,
            "Its backup of {time} has 1 answer; `{command}` puts it back.",
            "Its backup of {time} has {n:,} answers; `{command}` puts it back.",
            time=latest.time,
            command=command,
        )
    return ""


COMMANDS = [backup, backups, restore]
