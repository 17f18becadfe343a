"""Commands about a library's photos and models."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from salic_desktop.cli.console import (
    INPUT,
    PATH,
    json_option,
    library_argument,
    open_library,
    progress,
    say,
    show,
    teller,
)
from salic_desktop.wording import sentences, tr

if TYPE_CHECKING:
    from salic_desktop.library.handle import Library
    from salic_desktop.workflows.ingest.importing import ImportReport

MOST_PROBLEMS = 20

exclude_option = click.option(
    "--exclude", multiple=True, metavar="PATTERN", help="Folders to pass over, by name or path, from now on."
)
include_option = click.option(
    "--include", multiple=True, metavar="PATTERN", help="Take an --exclude back, or read a hidden folder or a bin."
)
download_option = click.option("--download", is_flag=True, help="Also read the photos that are only in the cloud.")


@click.command("import")
@library_argument
@click.argument("folder", type=PATH)
@click.option("--tags", type=INPUT, help="A CSV (file,tags), or a digiKam, darktable or Lightroom catalogue.")
@click.option("--folder-tags/--no-folder-tags", default=None, help="Count folder names as weak tags.")
@click.option("--encoder", help="For a new library: siglip (the default), dinov2 (lighter), fisher or fisher-256.")
@exclude_option
@include_option
@download_option
def import_(
    library: Path,
    folder: Path,
    tags: Path | None,
    folder_tags: bool | None,
    encoder: str | None,
    exclude: tuple[str, ...],
    include: tuple[str, ...],
    download: bool,
) -> None:
    """Create or update a library from a folder of photos."""
    from salic_desktop.errors import SalicError
    from salic_desktop.library.handle import Library
    from salic_desktop.workflows.ingest import folders, importing

    if not library.exists() and not folder.is_dir():
        raise SalicError(tr("{folder} is not a folder.", folder=folder))
    with Library.open_or_create(library, encoder, tell=teller(library)) as opened:
        folders.choose(opened, exclude, include)
        _report(opened, importing.import_folder(opened, folder, progress(), tags, folder_tags, download), exclude)


def _report(library: "Library", report: "ImportReport", excluded: tuple[str, ...] = ()) -> None:
    from salic_desktop.messages.importing import about
    from salic_desktop.workflows.ingest import folders

    problems = [file for file in library.catalogue.files_with_problems() if file.reason]
    for file in problems[:MOST_PROBLEMS]:
        if file.status == "skipped":
            say(tr("Skipped {file}: {cause}", file=file.path, cause=file.problem))
        else:
            say(tr("Imported {file}: {cause}", file=file.path, cause=file.problem))
    say(
        sentences(
            about(report),
            len(problems) > MOST_PROBLEMS and tr("`salic photos` lists all {count:,} problems.", count=len(problems)),
        )
    )
    for pattern in folders.unmatched(library, excluded):
        say(tr("“{pattern}” matches no folder here. Each --exclude takes one folder's name or path.", pattern=pattern))
    if report.passed_over.in_cloud:
        say(tr("`salic rescan LIBRARY --download` fetches and reads them."))
    if report.in_doubt:
        say(tr("`salic changed` lists them, and asks whether they keep their labels."))
    if library.may_see_more:
        say(tr("SigLIP 2, now the default, finds small things. `salic encoder LIBRARY siglip` changes to it."))
        library.note_best_offered()


@click.command()
@library_argument
@click.option("--all", "everything", is_flag=True, help="Read every file again, however unchanged it looks.")
@click.option("--forget", type=PATH, help="Stop reading this catalogue, and drop its tags.")
@exclude_option
@include_option
@download_option
def rescan(
    library: Path,
    everything: bool,
    forget: Path | None,
    exclude: tuple[str, ...],
    include: tuple[str, ...],
    download: bool,
) -> None:
    """Read what has changed in all of a library's folders and catalogues."""
    from salic_desktop.workflows.ingest import catalogue_tags, folders, importing

    with open_library(library) as opened:
        if forget:
            catalogue_tags.forget(opened, forget, progress())
        folders.choose(opened, exclude, include)
        _report(opened, importing.rescan(opened, progress(), everything, download), exclude)


@click.command()
@library_argument
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
def relink(library: Path, old: Path, new: Path) -> None:
    """Tell a library that its folder OLD is now at NEW."""
    from salic_desktop.workflows.ingest import folders, importing

    with open_library(library) as opened:
        folders.relink(opened, folders.folder_at(opened, old), new)
        _report(opened, importing.rescan(opened, progress()))


@click.command("remove-folder")
@library_argument
@click.argument("folder", type=PATH)
def remove_folder(library: Path, folder: Path) -> None:
    """Take a folder out of a library. No photo is touched, and importing it again brings its labels back."""
    from salic_desktop.workflows.ingest import folders

    with open_library(library) as opened:
        folders.remove(opened, folders.folder_at(opened, folder))
    say(tr("{folder} is no longer in the library. Importing it again brings its labels back.", folder=folder))


@click.command()
@library_argument
@click.option("--same", multiple=True, metavar="FILE", help="It is the same photo, and keeps its labels. Or: all.")
@click.option("--different", multiple=True, metavar="FILE", help="It is another photo. Or: all.")
@json_option
def changed(library: Path, same: tuple[str, ...], different: tuple[str, ...], as_json: bool) -> None:
    """List the photos that changed too much to be sure of, or say whether they are the same."""
    from salic_desktop.workflows.ingest import following

    with open_library(library, writable=bool(same or different)) as opened:
        if same or different:
            following.answer(opened, following.by_name(opened, same, different))
        questions = following.questions(opened)
        show(({"file": one.new.name, "was": one.old.name} for one in questions), as_json)
    if not questions:
        say(tr("No photo is in doubt."))


@click.command()
@library_argument
@json_option
def photos(library: Path, as_json: bool) -> None:
    """List every file with its tags, size, status, time and place."""
    from salic_desktop.workflows.browse import listing

    with open_library(library, writable=False) as opened:
        show(listing.photos(opened), as_json)


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@library_argument
@click.argument("query", nargs=-1, required=True)
@json_option
def search(library: Path, query: tuple[str, ...], as_json: bool) -> None:
    """List the files that match: words, quotes, -word, AND, OR, tag:, folder:, taken:2019-07, untagged."""
    from salic_desktop.encoders.registry import encoder_named
    from salic_desktop.workflows.browse import listing, searching
    from salic_desktop.workflows.browse.query import is_plain, parse

    with open_library(library, writable=False) as opened:
        found = searching.find(opened, text := " ".join(query), progress())
        if found.is_described:
            say(tr("No tag or concept matches, so these are the photos that best fit it as a description."))
        elif not found.photos:
            if is_plain(parse(text)) and not encoder_named(opened.encoder).descriptions:
                say(tr("No photo matches. Only siglip can search by a description."))
            else:
                say(tr("No photo matches."))
        show(listing.files_of(opened, found.photos), as_json)


@click.command()
@library_argument
@click.argument("name", required=False)
def encoder(library: Path, name: str | None) -> None:
    """Print a library's encoder, or encode its photos again with NAME."""
    with open_library(library, writable=name is not None) as opened:
        if name is None:
            click.echo(opened.encoder)
        else:
            from salic_desktop.workflows.ingest import encoding

            say(encoding.change_encoder(opened, name, progress()))


@click.group()
def models() -> None:
    """Prepare models for a machine with no network."""


@models.command()
@click.argument("folder", type=PATH)
@click.option(
    "--encoder",
    "encoders",
    multiple=True,
    default=["siglip", "dinov2"],
    help="May be repeated. Default: both siglip and dinov2.",
)
@click.option("--faces", is_flag=True, help="Also the two that find faces.")
def fetch(folder: Path, encoders: tuple[str, ...], faces: bool) -> None:
    """Put the models in FOLDER, ready to copy to another machine."""
    from salic_desktop.workflows.ingest import encoding

    encoding.fetch_models(folder, list(encoders), progress(), faces)
    say(
        tr(
            "The models are in {folder}. On the other machine, choose that folder in Settings or with SALIC_MODELS.",
            folder=folder,
        )
    )


COMMANDS = [import_, rescan, relink, remove_folder, changed, photos, search, encoder, models]
