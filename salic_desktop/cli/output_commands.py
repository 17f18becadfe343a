"""Commands that take results out: exports and studies."""

from pathlib import Path

import click

from salic_desktop.cli.console import (
    INPUT,
    PATH,
    concept_argument,
    json_option,
    library_argument,
    manager_option,
    open_concept,
    open_library,
    open_to_write_if_free,
    progress,
    say,
    say_how_much_is_read,
    show,
)
from salic_desktop.errors import SalicError
from salic_desktop.wording import tr


@click.group()
def export() -> None:
    """Write a model, features, labels, answers, scores, keywords, a report or a training set."""


def _concept_export(name: str, function: str, summary: str) -> None:
    @export.command(name, help=summary)
    @library_argument
    @concept_argument
    @click.argument("out", type=PATH)
    def command(library: Path, concept: str, out: Path) -> None:
        from salic_desktop.workflows.publish import exporting

        with open_concept(library, concept, writable=False) as (opened, found):
            getattr(exporting, function)(opened, found, out, progress())


_concept_export("model", "export_model", tr("The classifier, trained on everything recorded so far, as JSON."))
_concept_export("labels", "export_labels", tr("The labels, as CSV."))
_concept_export("scores", "export_scores", tr("Every file's score, as CSV."))
_concept_export("training-set", "export_training_set", tr("Copies of the labelled photos, in positive/ and negative/."))


@export.command()
@library_argument
@click.argument("out", type=PATH)
def features(library: Path, out: Path) -> None:
    """The arrays `files` and `features`, as .npz."""
    from salic_desktop.workflows.publish import exporting

    with open_library(library, writable=False) as opened:
        say_how_much_is_read(opened)
        exporting.export_features(opened, out, progress())


@export.command()
@library_argument
@click.argument("out", type=PATH)
def answers(library: Path, out: Path) -> None:
    """Every answer, with who gave it, when, and what was on offer, as CSV."""
    from salic_desktop.workflows.publish import exporting

    with open_library(library, writable=False) as opened:
        exporting.export_answers(opened, out, progress())


@export.command()
@library_argument
@click.argument("out", type=PATH)
@click.option("--between", nargs=2, multiple=True, metavar="A B", help="Only these oracles. May be repeated.")
@click.option("--photos", is_flag=True, help="Include thumbnails of photos on which they differ.")
def report(library: Path, out: Path, between: tuple[tuple[str, str], ...], photos: bool) -> None:
    """The comparisons of oracles, with charts and settings, as one HTML file."""
    from salic_desktop import report

    with open_library(library, writable=False) as opened:
        report.export(opened, out, progress(), between, photos)


@export.command()
@library_argument
@click.argument("out", type=PATH)
@manager_option
def keywords(library: Path, out: Path, manager: str | None) -> None:
    """The tags, for a photo manager that ignores sidecars: an ExifTool file, or a CSV for osxphotos."""
    from salic_desktop.workflows.publish import handing_over
    from salic_desktop.workflows.sidecars import managers
    from salic_desktop.workflows.teach import proposing

    with open_to_write_if_free(library) as opened:
        choices = proposing.for_writing(opened, opened.concepts.all(), progress())
        chosen = managers.MANAGERS[manager] if manager else managers.of(opened)
        for line in str(handing_over.export(opened, choices, chosen, out, progress())).splitlines():
            say(line)


@click.command()
@library_argument
@click.argument("model", type=INPUT)
@json_option
def apply(library: Path, model: Path, as_json: bool) -> None:
    """Score every photo with an exported model."""
    from salic_desktop.workflows.publish import model_file

    with open_library(library, writable=False) as opened:
        say_how_much_is_read(opened)
        show(model_file.apply(opened, model_file.Model.load(model)), as_json)


@click.command()
@click.argument("name")
@click.argument("data", type=PATH, nargs=-1, required=True)
@click.option("--out", type=PATH, default=".", help="The folder for the table and the plot. Default: this one.")
@click.option(
    "--oracle", type=click.Choice(["large", "seed"]), default="large", help="What the paper's oracle learns from."
)
@click.option("--encoder", default="siglip", help="The feature space. Default: siglip.")
@click.option("--concept", "concepts", multiple=True, help="Only this concept. May be repeated.")
@click.option("--rounds", type=click.IntRange(1), default=10, help="Default: 10.")
@click.option("--size", type=click.IntRange(6), help="Photos in the seed and in each batch.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Default: 0.")
@click.option("--vocabulary", type=INPUT, help="A word list, one a line, in place of the paper's WordNet filter.")
@click.option("--pca", type=click.IntRange(1), help="Reduce the paper's bag of tags to this many dimensions.")
@json_option
def study(
    name: str,
    data: tuple[Path, ...],
    out: Path,
    oracle: str,
    encoder: str,
    concepts: tuple[str, ...],
    rounds: int,
    size: int | None,
    seed: int,
    vocabulary: Path | None,
    pca: int | None,
    as_json: bool,
) -> None:
    """Run one of the papers' experiments on a labelled collection; `gain` and `ablation` take several."""
    from salic_desktop.photos.text import decode_text, fold
    from salic_desktop.studies.catalogue import ACROSS_COLLECTIONS, run_study, study_named
    from salic_desktop.studies.collection import Collection
    from salic_desktop.studies.trials import Protocol

    study_named(name)
    folders = list(dict.fromkeys(folder.resolve() for folder in data))
    if len(folders) > 1 and name not in ACROSS_COLLECTIONS:
        raise SalicError(tr("The study “{name}” takes one collection.", name=name))
    words = frozenset(map(fold, decode_text(vocabulary.read_bytes()).splitlines())) if vocabulary else None
    protocol = Protocol(concepts, oracle == "large", rounds, seed=seed, vocabulary=words, components=pca, size=size)
    task = progress()
    if len(folders) == 1:
        result = run_study(name, Collection.load(folders[0], encoder, task), protocol, task)
    else:
        are_distinct = len({folder.name for folder in folders}) == len(folders)
        collections = {one.name if are_distinct else str(one): Collection.load(one, encoder, task) for one in folders}
        result = ACROSS_COLLECTIONS[name](collections, protocol, task)
    say(tr("Wrote {names}.", names=" and ".join(map(str, result.save(out, name)))))
    show([*result.records, *result.summary] if as_json else result.summary or result.records, as_json)


COMMANDS = [export, apply, study]
