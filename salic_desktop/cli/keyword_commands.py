"""Commands that make concepts of a library's keywords, or of another library's concepts."""

from pathlib import Path

import click

from salic_desktop.cli.console import (
    INPUT,
    concept_argument,
    json_option,
    library_argument,
    open_library,
    progress,
    say,
    say_how_much_is_read,
    show,
)
from salic_desktop.wording import counted


@click.command()
@library_argument
@json_option
def keywords(library: Path, as_json: bool) -> None:
    """List the keywords, with how well each can be predicted and how many photos seem to lack it."""
    from salic_desktop.workflows.teach import adopting

    with open_library(library, writable=False) as opened:
        say_how_much_is_read(opened)
        found = sorted(adopting.keywords(opened, progress()), key=lambda one: (not one.learnable, -one.lacking))
    records = (
        {
            "keyword": one.spelling,
            "photos": one.photos,
            "predicted": one.predicted,
            "lacking": round(one.lacking),
            "learnable": one.learnable,
        }
        for one in found
    )
    show(records, as_json)


@click.command()
@library_argument
@click.argument("names", metavar="[KEYWORD]...", nargs=-1)
@json_option
def adopt(library: Path, names: tuple[str, ...], as_json: bool) -> None:
    """Make concepts of existing keywords; with none, of all that look learnable."""
    from salic_desktop.workflows.teach import adopting, refreshing

    with open_library(library) as opened:
        say_how_much_is_read(opened)
        adopted = adopting.adopt(opened, names, progress())
        refreshing.refresh(opened, adopted, progress())
    show(({"concept": concept.name, "keyword": concept.keyword or concept.name} for concept in adopted), as_json)
    nothing = "No other keyword looks learnable. `salic keywords` lists them, and any can be adopted by name."
    say(f"Adopted {counted(len(adopted), 'keyword')}. `salic next` gives the first page." if adopted else nothing)


@click.command()
@library_argument
@concept_argument
@click.argument("source", type=INPUT)
def carry(library: Path, concept: str, source: Path) -> None:
    """Bring a concept here from another library or an exported model, to teach it further."""
    from salic_desktop.workflows import carrying

    with open_library(library) as opened:
        carried = carrying.carry(opened, source, concept, progress())
        say(f"“{carried.name}” is here. `salic next` checks it on these photos.")


COMMANDS = [keywords, adopt, carry]
