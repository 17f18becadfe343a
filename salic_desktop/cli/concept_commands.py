"""Commands that teach a concept."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from salic_desktop.cli.console import (
    INPUT,
    Promise,
    by_option,
    concept_argument,
    json_option,
    library_argument,
    open_concept,
    open_library,
    open_to_write_if_free,
    progress,
    say,
    say_how_much_is_read,
    show,
    teach_concept,
)
from salic_desktop.facts import Note
from salic_desktop.wording import sentences, tr

if TYPE_CHECKING:
    from salic_desktop.store.concepts import Suggestion


@click.command()
@library_argument
@concept_argument
@click.argument("csv", type=INPUT)
@by_option
@click.option("--settle", is_flag=True, help="These settle disagreements between annotators.")
def label(library: Path, concept: str, csv: Path, by: str, settle: bool) -> None:
    """Record a person's answers (file,label; yes or no), creating the concept if it is new."""
    from salic_desktop.library.learners import remember_names
    from salic_desktop.workflows.teach import annotators, concepts, label_files

    with open_library(library) as opened:
        annotators.sit(opened, by)
        say(label_files.answer_from_csv(opened, concept, csv, settle))
        if not (found := concepts.named(opened, concept)).adopted:
            remember_names(opened, [found])


@click.command()
@library_argument
@concept_argument
@json_option
def labels(library: Path, concept: str, as_json: bool) -> None:
    """List a concept's labels with their source and round."""
    from salic_desktop.workflows.browse import listing

    with open_concept(library, concept, writable=False) as (opened, found):
        show(listing.labels(opened, found), as_json)


@click.command("concept")
@library_argument
@concept_argument
@click.option("--for", "tags_for", multiple=True, help="A tag that counts for it. May be repeated; replaces the list.")
@click.option("--against", "tags_against", multiple=True, help="A tag that counts against it. Likewise.")
@click.option("--describe", help="A few English words for a name such as Rex: “a brown terrier”.")
@click.option(
    "--keyword", help="The tag that it writes, with | between levels. Empty for your own spelling of its name."
)
@click.option("--exclusive", metavar="GROUP", help="A photo shows at most one concept of this group. Empty for none.")
@click.option("--kind", type=click.Choice(["thing", "person", "occasion", "auto"], False), help="Overrules the guess.")
@click.option("--rename", help="A new name.")
@click.option("--promise", type=Promise(), help="How many of its tags must be right: 80 to 99, or “confirmed”.")
@click.option("--threshold", type=float, help="Tag from this probability, in place of a promise.")
@click.option("--delete", is_flag=True, help="Delete it; --restore brings it back.")
@click.option("--restore", is_flag=True, help="Bring back a deleted concept, with its labels.")
def concept_(
    library: Path,
    concept: str,
    tags_for: tuple[str, ...],
    tags_against: tuple[str, ...],
    describe: str | None,
    keyword: str | None,
    exclusive: str | None,
    kind: str | None,
    rename: str | None,
    promise: float | None,
    threshold: float | None,
    delete: bool,
    restore: bool,
) -> None:
    """Create a concept, or change one."""
    from salic_desktop.learning.keywords.kinds import Kind
    from salic_desktop.library.learners import remember_names
    from salic_desktop.workflows.teach import concepts

    with open_library(library) as opened:
        if delete:
            concepts.delete(opened, concepts.named(opened, concept))
            return
        with opened.transaction():
            if restore:
                found = concepts.restore(opened, concepts.deleted_named(opened, concept), rename)
                say(tr("Restored “{name}”.", name=found.name))
            else:
                found = concepts.find(opened, concept) or concepts.create(opened, concept)
            named = tags_for or found.tags_for, tags_against or found.tags_against
            concepts.edit(
                opened, found, rename or found.name, *named, found.description if describe is None else describe
            )
            if keyword is not None:
                concepts.set_keyword(opened, found, keyword)
            if exclusive is not None:
                concepts.set_exclusive_group(opened, found, exclusive)
            if kind is not None:
                concepts.set_kind(opened, found, None if kind == "auto" else Kind(kind))
            if promise is not None:
                concepts.set_promise(opened, found, promise)
            if threshold is not None:
                concepts.set_threshold(opened, found, threshold)
        remember_names(opened, [concepts.named(opened, rename or found.name)])


@click.command()
@library_argument
@json_option
def concepts(library: Path, as_json: bool) -> None:
    """List the concepts by predicted gain, with their actual gain and how right their proposals are."""
    from salic_desktop.learning.tagging.next_round import Stage
    from salic_desktop.library.spellings import Spellings
    from salic_desktop.workflows.measure import overview
    from salic_desktop.workflows.teach import proposing, refreshing

    with open_to_write_if_free(library) as opened:
        say_how_much_is_read(opened)
        if opened.db.writable:
            refreshing.refresh(opened, opened.concepts.all(), progress())
        records, spellings = [], Spellings(opened)
        for one in overview.standings(opened):
            choice, written = (
                proposing.current(opened, one.concept, progress()),
                opened.sidecars_seen.written(one.concept.id),
            )
            found = choice.summary(one.concept.id, "")
            (precision, precision_low), figures = proposing.precision_of(found), proposing.figures_of(found)
            records.append(
                {
                    "concept": one.concept.name,
                    "yes": one.yes,
                    "no": one.no,
                    "oracle": one.in_bulk + one.from_oracle,
                    "predicted": one.predicted and one.predicted.value,
                    "actual": one.actual and one.actual.value,
                    "proposals": found.total,
                    "written": len(written),
                    "pending": len(proposing.pending(opened, one.concept, choice.photos)),
                    "precision": precision,
                    "precision_low": precision_low,
                    "recall": figures and figures.recall,
                    "recall_low": figures and figures.recall_low,
                    "done": found.stage == Stage.DONE,
                    "keyword": spellings.keyword(one.concept, bool(opened.meta.marked_style)),
                    "tags_per_look": found.tags_per_look,
                    "kind": found.kind,
                }
            )
    show(records, as_json)


@click.command()
@library_argument
@concept_argument
@click.option("--count", type=int, help="How many photos. Default: the batch size in Settings, 20.")
@json_option
def suggest(library: Path, concept: str, count: int | None, as_json: bool) -> None:
    """Start a round as the paper has it, and list its photos with their side and three scores."""
    from salic_desktop.workflows.browse import listing
    from salic_desktop.workflows.teach import paper_rounds

    with teach_concept(library, concept) as (opened, found):
        records = {one.photo: _scores(one) for one in paper_rounds.next_round(opened, found, progress(), count)}
        if (latest := opened.concepts.latest_round(found.id)) and latest.remark:
            say(latest.remark)
        show(listing.per_photo(opened, records), as_json)


@click.command("next")
@library_argument
@click.argument("concept", required=False)
@click.option("--count", type=click.IntRange(1), help="At most this many photos. Default: as in the window.")
@by_option
@click.option("--repeat", is_flag=True, help="Give that annotator the pages that others have answered, in their order.")
@json_option
def next_(library: Path, concept: str | None, count: int | None, by: str, repeat: bool, as_json: bool) -> None:
    """List the page that the window would show now. Answer it with `salic label`."""
    from salic_desktop.messages.proposals import about
    from salic_desktop.workflows.browse import listing
    from salic_desktop.workflows.browse.subjects import subjects_of
    from salic_desktop.workflows.measure import overview
    from salic_desktop.workflows.teach import annotators, concepts, deciding, proposing, refreshing, rounds, scheduling

    with open_library(library) as opened:
        say_how_much_is_read(opened)
        annotators.sit(opened, by, repeat)
        if concept is None:
            refreshing.refresh(opened, opened.concepts.all(), progress())
            found = scheduling.next_page(opened, progress(), count)
        elif not rounds.open_page(opened, found := concepts.named(opened, concept)):
            rounds.next_page(opened, found, progress(), count)
        items = rounds.open_page(opened, found)[:count] if found else []
        if found:
            refreshing.refresh(opened, [found], progress())
            if not found.adopted:  # whose learner has just been trained in any case
                overview.update(opened, found, progress())
            say(sentences(not items and tr("Done."), about(proposing.current(opened, found, progress()))))
            subjects = subjects_of(opened, items)
            records = {
                one.photo: {"purpose": deciding.purpose_of(one), **_scores(one), "box": one.box} for one in items
            }
            for photo, subject in subjects.items():
                records[photo] |= {"box": subject.box, **({"occasion": subject.facts} if subject.photos else {})}
            show(({"concept": found.name, **record} for record in listing.per_photo(opened, records)), as_json)
        if not items:
            say(tr("Nothing is left to answer."))
            if not found and any(proposing.needs_faces(opened, one.kind) for one in opened.results.keywords()):
                say(tr("Some keywords are people, whom only faces tell apart. `salic faces` finds those."))


def _scores(item: "Suggestion") -> dict[str, object]:
    if not item.has_scores:
        return {}
    side = "positive" if item.positive else "negative"
    return {"side": side, "p_v": item.p_v, "p_t": item.p_t, "p_vt": item.p_vt}


@click.command()
@library_argument
@concept_argument
def run(library: Path, concept: str) -> None:
    """Run rounds that the tags answer."""
    from salic_desktop.workflows.teach import paper_rounds

    with teach_concept(library, concept) as (opened, found):
        say(paper_rounds.run_hands_free(opened, found, progress()).fact)


@click.command()
@library_argument
@click.option("--top", type=click.IntRange(1), default=3, help="How many concepts. Default: 3.")
def enhance(library: Path, top: int) -> None:
    """Run hands-free on the concepts with the highest predicted gain."""
    from salic_desktop.workflows.measure import overview

    with open_library(library) as opened:
        reports = overview.enhance_top(opened, top, progress())
        for concept, _ in reports:
            overview.update(opened, concept, progress())
    for concept, report in reports:
        say(f"{concept.name}: {report.fact}")
    if not reports:
        say(Note.NONE_WAITING())


@click.command()
@library_argument
@click.option("--redo", is_flag=True, help="Do the last undone step again.")
def undo(library: Path, redo: bool) -> None:
    """Take back the last change to a concept."""
    from salic_desktop.errors import SalicError

    with open_library(library) as opened:
        if not (name := opened.history.names()[redo]):
            raise SalicError(tr("There is nothing to redo.") if redo else tr("There is nothing to undo."))
        (opened.history.redo if redo else opened.history.undo)()
    say(tr("Redone: {step}", step=name) if redo else tr("Undone: {step}", step=name))


COMMANDS = [label, labels, concept_, concepts, next_, suggest, run, enhance, undo]
