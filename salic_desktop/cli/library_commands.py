"""Commands about a library's photos and models."""

from pathlib import Path

import click

from salic_desktop.cli.console import INPUT, PATH, json_option, library_argument, open_library, progress, say, show


@click.command("import")
@library_argument
@click.argument("folder", type=PATH)
@click.option("--tags", type=INPUT, help="A CSV with the columns file and tags, and ; between tags.")
@click.option("--folder-tags/--no-folder-tags", default=None, help="Count folder names as weak tags.")
@click.option("--encoder", help="For a new library: dinov2 (the default), siglip, fisher or fisher-256.")
def import_(library: Path, folder: Path, tags: Path | None, folder_tags: bool | None, encoder: str | None) -> None:
    """Create or update a library from a folder of photos."""
    from salic_desktop.errors import SalicError
    from salic_desktop.library.handle import Library
    from salic_desktop.workflows.ingest import importing

    if not library.exists() and not folder.is_dir():
        raise SalicError(f"{folder} is not a folder.")
    with Library.open_or_create(library, encoder) as opened:
        report = importing.import_folder(opened, folder, progress(), tags, folder_tags)
        problems = [file for file in opened.catalogue.files_with_problems() if file.reason]
    for file in problems[:20]:
        say(f"{'Skipped' if file.status == 'skipped' else 'Imported'} {file.path}: {file.reason}")
    say(f"{report} `salic photos` lists all {len(problems):,} problems." if len(problems) > 20 else report)


@click.command()
@library_argument
def rescan(library: Path) -> None:
    """Read what has changed in all of a library's folders."""
    from salic_desktop.workflows.ingest import importing

    with open_library(library) as opened:
        say(importing.rescan(opened, progress()))


@click.command()
@library_argument
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
def relink(library: Path, old: Path, new: Path) -> None:
    """Tell a library that its folder OLD is now at NEW."""
    from salic_desktop.workflows.ingest import folders, importing

    with open_library(library) as opened:
        folders.relink(opened, folders.folder_at(opened, old), new)
        say(importing.rescan(opened, progress()))


@click.command()
@library_argument
@json_option
def photos(library: Path, as_json: bool) -> None:
    """List every file with its tags, size and status."""
    from salic_desktop.workflows.browse import listing

    with open_library(library, writable=False) as opened:
        show(listing.photos(opened), as_json)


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
@click.option("--encoder", "encoders", multiple=True, default=["dinov2"], help="May be repeated. Default: dinov2.")
def fetch(folder: Path, encoders: tuple[str, ...]) -> None:
    """Put the models in FOLDER, ready to copy to another machine."""
    from salic_desktop.workflows.ingest import encoding

    encoding.fetch_models(folder, list(encoders), progress())
    say(f"The models are in {folder}. On the other machine, choose that folder in Settings or with SALIC_MODELS.")


COMMANDS = [import_, rescan, relink, photos, encoder, models]
