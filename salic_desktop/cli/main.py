"""The `salic` entry point. Each command imports what it needs when it runs, so that the others start quickly."""

import gc
import os
import sys
from collections.abc import Sequence

import click

from salic_desktop import __version__
from salic_desktop.cli import (
    backup_commands,
    concept_commands,
    keyword_commands,
    library_commands,
    measure_commands,
    output_commands,
    sidecar_commands,
)
from salic_desktop.errors import Cancelled, LibraryLost, SalicError, describe
from salic_desktop.wording import tr

GARBAGE_THRESHOLD = 50_000  # a command makes a great many records, and few cycles


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def salic() -> None:
    """Turn a patchily tagged photo library into good classifiers. `salic-desktop` opens the window."""


for _module in (
    library_commands,
    keyword_commands,
    concept_commands,
    measure_commands,
    sidecar_commands,
    output_commands,
    backup_commands,
):
    for _command in _module.COMMANDS:
        salic.add_command(_command)


def main(arguments: Sequence[str] | None = None) -> int:
    gc.set_threshold(GARBAGE_THRESHOLD)
    for stream in sys.stdout, sys.stderr:
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return int(salic.main(arguments, "salic", standalone_mode=False, windows_expand_args=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        return _fail(error.format_message(), 2)
    except click.Abort:
        return _fail(str(Cancelled()), 130)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except MemoryError:
        return _fail(tr("There is not enough memory for this library."), 1)
    except LibraryLost as error:
        return _fail(f"{error} {backup_commands.offer(error.path)}", 1)
    except (SalicError, OSError) as error:
        return _fail(describe(error), 1)


def _fail(message: str, code: int) -> int:
    click.echo(f"salic: {' '.join(message.split())}", err=True)
    return code
