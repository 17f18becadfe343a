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
            "kind": one.kind,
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


@click.command()
@library_argument
@click.option("--forget", is_flag=True, help="Delete all that it knows of faces. Answers and tags stay.")
@click.option("--name", type=(int, str), metavar="NUMBER NAME", help="Give a name to one of the listed faces.")
@json_option
def faces(library: Path, forget: bool, name: tuple[int, str] | None, as_json: bool) -> None:
    """Find the faces, now and at later scans, and list those that recur with no name.

    It keeps 128 numbers for each face, in the library alone. Nothing leaves this computer.
    """
    from salic_desktop.errors import SalicError
    from salic_desktop.workflows.browse import listing
    from salic_desktop.workflows.ingest import finding_faces
    from salic_desktop.workflows.teach import naming

    with open_library(library) as opened:
        if forget:
            finding_faces.forget(opened)
            say(finding_faces.FORGOTTEN)
            return
        if name:
            if not (face := next((one for one in opened.results.unnamed_faces() if one.number == name[0]), None)):
                raise SalicError(f"No unnamed face has the number {name[0]}. `salic faces` lists them.")
            naming.give_names(opened, [(face, name[1])], progress())
            say("The face is named. `salic next` asks about its other photos. The others have new numbers.")
        else:
            if not opened.meta.finds_faces:
                say(finding_faces.EXPLANATION)
            say(finding_faces.turn_on(opened, progress()))
            opened.results.save_unnamed_faces(naming.unnamed(opened, progress()))
        records = (
            {"number": one.number, "photos": one.photos, **record}
            for one in opened.results.unnamed_faces()
            for record in listing.per_photo(opened, {one.examples[0]: {"box": tuple(one.boxes[0])}})
        )
        show(records, as_json)


COMMANDS = [keywords, adopt, carry, faces]
