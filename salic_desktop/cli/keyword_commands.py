"""Commands about a library's keywords: editing them, and making concepts of them."""

from pathlib import Path

import click

from salic_desktop.cli.console import (
    INPUT,
    concept_argument,
    json_option,
    library_argument,
    open_library,
    open_to_write_if_free,
    progress,
    say,
    say_how_much_is_read,
    show,
)
from salic_desktop.wording import some_of, tr, trn


@click.command()
@library_argument
@json_option
def keywords(library: Path, as_json: bool) -> None:
    """List the keywords, with how well each can be predicted and how many photos seem to lack it."""
    from salic_desktop.workflows.teach import adopting

    with open_to_write_if_free(library) as opened:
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
    nothing = tr("No other keyword looks learnable. `salic keywords` lists them, and any can be adopted by name.")
    say(
        trn(
            len(adopted),
            "Adopted 1 keyword. `salic next` gives the first page.",
            "Adopted {n:,} keywords. `salic next` gives the first page.",
        )
        if adopted
        else nothing
    )


@click.command()
@library_argument
@concept_argument
@click.argument("source", type=INPUT)
def carry(library: Path, concept: str, source: Path) -> None:
    """Bring a concept here from another library or an exported model, to teach it further."""
    from salic_desktop.workflows import carrying

    with open_library(library) as opened:
        carried = carrying.carry(opened, source, concept, progress())
        say(tr("“{name}” is here. `salic next` checks it on these photos.", name=carried.name))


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
    from salic_desktop.messages import importing as words
    from salic_desktop.workflows.browse import listing
    from salic_desktop.workflows.ingest import finding_faces
    from salic_desktop.workflows.teach import naming

    with open_library(library) as opened:
        if forget:
            finding_faces.forget(opened)
            say(words.FACES_FORGOTTEN)
            return
        if name:
            if not (face := next((one for one in opened.results.unnamed_faces() if one.number == name[0]), None)):
                raise SalicError(tr("No unnamed face has the number {name}. `salic faces` lists them.", name=name[0]))
            naming.give_names(opened, [(face, name[1])], progress())
            say(tr("The face is named. `salic next` asks about its other photos. The others have new numbers."))
        else:
            if not opened.meta.finds_faces:
                say(words.BEFORE_FACES)
            say(words.about_faces(finding_faces.turn_on(opened, progress())))
            opened.results.save_unnamed_faces(naming.unnamed(opened, progress()))
        records = (
            {"number": one.number, "photos": one.photos, **record}
            for one in opened.results.unnamed_faces()
            for record in listing.per_photo(opened, {one.examples[0]: {"box": tuple(one.boxes[0])}})
        )
        show(records, as_json)


@click.command()
@library_argument
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--add", multiple=True, metavar="KEYWORD", help="With | between levels. May be repeated.")
@click.option("--remove", multiple=True, metavar="KEYWORD", help="Your own, written or proposed. May be repeated.")
@json_option
def tag(library: Path, files: tuple[str, ...], add: tuple[str, ...], remove: tuple[str, ...], as_json: bool) -> None:
    """Add keywords to photos, or take them off, and list what they then have. The next write carries it out."""
    from salic_desktop.errors import SalicError
    from salic_desktop.library.file_names import Matches
    from salic_desktop.store.history import Changes
    from salic_desktop.workflows.browse import keyword_panel, listing
    from salic_desktop.workflows.teach import editing

    with open_library(library, writable=bool(add or remove)) as opened:
        matches = Matches(opened)
        names = (str(Path(name).resolve()) if Path(name).is_file() else name for name in files)
        photos = list(dict.fromkeys(file.photo or 0 for name in names for file in matches.files(name)))
        if matches.unmatched:
            raise SalicError(
                tr(
                    "The library has no photo {names}. Nothing was changed.",
                    names=some_of(list(map(str, matches.unmatched))),
                )
            )
        if add or remove:
            has_changed = editing.edit(opened, photos, add, remove, progress()) != Changes()
            say(
                tr("`salic write-tags` takes this to the sidecars.")
                if has_changed
                else tr("They were like that already.")
            )
        records = {photo: keyword_panel.by_state(keyword_panel.entries(opened, [photo])) for photo in photos}
        show(listing.per_photo(opened, records), as_json)


@click.command()
@library_argument
@click.argument("name", metavar="KEYWORD")
@click.option("--rename", required=True, metavar="PATH", help="With | between levels. If it exists, they are merged.")
@click.option("--conflicts", type=click.Choice(["yes", "no", "ask"]), help="What stands where their answers differ.")
@click.option("--dry-run", is_flag=True, help="Only say how many photos would change.")
def keyword(library: Path, name: str, rename: str, conflicts: str | None, dry_run: bool) -> None:
    """Rename, move or merge a keyword, with all below it. The next write carries it out."""
    from salic_desktop.messages import keywords as words
    from salic_desktop.workflows.teach import renaming

    with open_library(library, writable=not dry_run) as opened:
        say(words.about_renaming(planned := renaming.preview(opened, name, rename)))
        if not dry_run:
            renaming.rename(opened, planned, renaming.Conflicts(conflicts) if conflicts else None)
            say(tr("Done. `salic write-tags` takes this to the sidecars, and `salic undo` takes it back."))


@click.command()
@library_argument
@json_option
def merges(library: Path, as_json: bool) -> None:
    """List the keywords that may be another: plurals, misspellings, translations and look-alikes."""
    from salic_desktop.workflows.teach import tidying

    with open_to_write_if_free(library) as opened:
        show((one._asdict() for one in tidying.suggested_merges(opened, progress())), as_json)


COMMANDS = [keywords, adopt, carry, faces, tag, keyword, merges]
