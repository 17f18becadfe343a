"""Commands that take results out: exports, sidecars and studies."""

from pathlib import Path

import click

from salic_desktop.cli.console import (
    INPUT,
    PATH,
    Promise,
    concept_argument,
    json_option,
    library_argument,
    open_concept,
    open_library,
    progress,
    say,
    say_how_much_is_read,
    show,
)
from salic_desktop.errors import SalicError
from salic_desktop.wording import counted


@click.group()
def export() -> None:
    """Write a model, features, labels, scores or a training set."""


def _concept_export(name: str, function: str, summary: str) -> None:
    @export.command(name, help=summary)
    @library_argument
    @concept_argument
    @click.argument("out", type=PATH)
    def command(library: Path, concept: str, out: Path) -> None:
        from salic_desktop.workflows.publish import exporting

        with open_concept(library, concept, writable=False) as (opened, found):
            getattr(exporting, function)(opened, found, out, progress())


_concept_export("model", "export_model", "The classifier, trained on everything recorded so far, as JSON.")
_concept_export("labels", "export_labels", "The labels, as CSV.")
_concept_export("scores", "export_scores", "Every file's score, as CSV.")
_concept_export("training-set", "export_training_set", "Copies of the labelled photos, in positive/ and negative/.")


@export.command()
@library_argument
@click.argument("out", type=PATH)
def features(library: Path, out: Path) -> None:
    """The arrays `files` and `features`, as .npz."""
    from salic_desktop.workflows.publish import exporting

    with open_library(library, writable=False) as opened:
        say_how_much_is_read(opened)
        exporting.export_features(opened, out, progress())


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


@click.command("write-tags")
@library_argument
@click.argument("concept", required=False)
@click.option("--yes", is_flag=True, help="Write the sidecars. Without it, nothing is written.")
@click.option("--promise", type=Promise(), help="For this run only.")
@click.option("--threshold", type=click.FloatRange(0, 1, min_open=True, max_open=True), help="For this run only.")
@json_option
def write_tags(
    library: Path, concept: str | None, yes: bool, promise: float | None, threshold: float | None, as_json: bool
) -> None:
    """Show which XMP sidecars would change, or change them. With no concept, for all of them."""
    from salic_desktop.photos.tags import inferred_tag
    from salic_desktop.workflows.publish import proposing, write_back
    from salic_desktop.workflows.teach import concepts

    with open_library(library, writable=yes) as opened:
        say_how_much_is_read(opened)
        chosen, task = opened.concepts.all() if concept is None else [concepts.named(opened, concept)], progress()
        choices = {one: proposing.choose(opened, one, task, threshold, promise) for one in chosen}
        plan, names = write_back.plan(opened, choices, task), {one.id: one.name for one in chosen}
        records = (
            {"concept": names[one], "file": change.file.path, "sidecar": str(change.sidecar), "action": action}
            for change in plan.changes
            for one, action in change.by_concept.items()
        )
        show(records, as_json)
        for one, choice in choices.items():
            say(choice if concept else f"{one.name}: {choice}")
        if plan.missing:
            say(f"Of those, {plan.missing:,} have no file just now, and get their tag when they are back.")
        if yes:
            _report("Wrote", *write_back.write(opened, plan, task))
        else:
            for problem in plan.problems:
                say(problem)
            tags = ", ".join(f"“{inferred_tag(name)}”" for name in names.values())
            would = f"{counted(len(plan.changes), 'sidecar')} would change."
            say(f"{would} Add --yes to write {tags}." if plan.changes else would)


@click.command("unwrite-tags")
@library_argument
def unwrite_tags(library: Path) -> None:
    """Undo the latest write-tags."""
    from salic_desktop.workflows.publish import write_back

    with open_library(library) as opened:
        _report("Restored", *write_back.undo(opened, progress()))


def _report(verb: str, count: int, problems: list[str]) -> None:
    for problem in problems:
        say(problem)
    if problems and not count:
        raise SalicError(f"{verb} no sidecars; {len(problems):,} were left alone.")
    say(f"{verb} {count:,} sidecars" + (f"; {len(problems):,} were left alone." if problems else "."))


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
        raise SalicError(f"The study “{name}” takes one collection.")
    words = frozenset(map(fold, decode_text(vocabulary.read_bytes()).splitlines())) if vocabulary else None
    protocol = Protocol(concepts, oracle == "large", rounds, seed=seed, vocabulary=words, components=pca, size=size)
    task = progress()
    if len(folders) == 1:
        result = run_study(name, Collection.load(folders[0], encoder, task), protocol, task)
    else:
        are_distinct = len({folder.name for folder in folders}) == len(folders)
        collections = {one.name if are_distinct else str(one): Collection.load(one, encoder, task) for one in folders}
        result = ACROSS_COLLECTIONS[name](collections, protocol, task)
    say(f"Wrote {' and '.join(map(str, result.save(out, name)))}.")
    show([*result.records, *result.summary] if as_json else result.summary or result.records, as_json)


COMMANDS = [export, apply, write_tags, unwrite_tags, study]
