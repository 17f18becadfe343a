"""Commands that measure gain and compare oracles."""

from pathlib import Path

import click

from salic_desktop.cli.console import (
    INPUT,
    concept_argument,
    json_option,
    library_argument,
    open_concept,
    open_library,
    progress,
    say,
    show,
    teach_concept,
)
from salic_desktop.wording import tr


@click.command()
@library_argument
@concept_argument
@click.option("--draw", type=click.IntRange(1), help="Draw this many more. The first call draws 60.")
@click.option("--truth", type=INPUT, help="True labels (file,label) to draw from. The learner never sees them.")
@json_option
def check(library: Path, concept: str, draw: int | None, truth: Path | None, as_json: bool) -> None:
    """List the check photos. Answer them with `salic label`."""
    from salic_desktop.workflows.browse import listing
    from salic_desktop.workflows.measure import checking

    with open_concept(library, concept) as (opened, found):
        if truth:
            say(checking.import_truth(opened, found, truth, progress()))
        if draw or not opened.concepts.checks(found.id):
            checking.draw(opened, found, progress(), draw)
        records = {one.photo: {"label": listing.yes_or_no(one.value)} for one in opened.concepts.checks(found.id)}
        show(listing.per_photo(opened, records), as_json)


@click.command()
@library_argument
@concept_argument
@json_option
def gain(library: Path, concept: str, as_json: bool) -> None:
    """List predicted and actual gain by round, with 90% intervals."""
    from salic_desktop.workflows.measure import forecasting, gains

    with teach_concept(library, concept) as (opened, found):
        prediction = forecasting.ensure_prediction(opened, found, progress())
        report = gains.measure(opened, found, progress())
    if report is None:
        say(tr("It is too early to tell the actual gain. Answer a few more pages of `salic next`."))
    records = []
    for number, answers, actual in [(p.round, p.answers, p.gain) for p in report.points] if report else [(0, 0, None)]:
        record: dict[str, object] = {"round": number, "answers": answers}
        for name, interval in (
            ("predicted", prediction and forecasting.expected_gain(prediction, answers)),
            ("actual", actual),
        ):
            record |= dict(zip((name, f"{name}_low", f"{name}_high"), interval or [None] * 3, strict=True))
        records.append(record)
    show(records, as_json)


@click.command()
@library_argument
@click.argument("concept", required=False)
@click.option("--between", nargs=2, metavar="A B", help="Two of: an annotator, curator, tags, classifier, name, truth.")
@click.option("--blind-only", is_flag=True, help="With --between, count only the answers that were given blind.")
@click.option("--strategy", "strategies", multiple=True, help="Add a strategy's curve. May be repeated.")
@json_option
def compare(
    library: Path,
    concept: str | None,
    between: tuple[str, str] | None,
    blind_only: bool,
    strategies: tuple[str, ...],
    as_json: bool,
) -> None:
    """Compare the tags with the person, with learning curves; or any two oracles, over one concept or all."""
    from salic_desktop.messages.comparing import about_agreement
    from salic_desktop.workflows.measure import comparing

    if between or concept is None:
        _compare_between(library, concept, between or ("curator", "tags"), blind_only, as_json)
        return
    with open_concept(library, concept, writable=False) as (opened, found):
        say(about_agreement(comparing.agreement(opened, found)))
        curves = comparing.learning_curves(opened, found, progress(), strategies)
    if not curves:
        say(tr("Learning curves need answered check photos. See `salic check`."))
    points = ((name, point) for name, curve in curves.items() for point in curve)
    show(
        (
            {"curve": name, "added": added, "gain": it.value, "low": it.low, "high": it.high}
            for name, (added, it) in points
        ),
        as_json,
    )


def _compare_between(
    library: Path, concept: str | None, pair: tuple[str, str], blind_only: bool, as_json: bool
) -> None:
    from salic_desktop.messages.comparing import about
    from salic_desktop.workflows.measure import between
    from salic_desktop.workflows.teach import concepts

    with open_library(library, writable=False) as opened:
        chosen = opened.concepts.all() if concept is None else [concepts.named(opened, concept)]
        comparisons = between.compare(opened, chosen, pair, progress(), blind_only)
    say(about(comparisons[-1]))
    show((one.record() for one in comparisons), as_json)


@click.command()
@library_argument
@click.argument("concept", required=False)
@json_option
def disagreements(library: Path, concept: str | None, as_json: bool) -> None:
    """List the photos on which annotators differ. Settle them with `salic label --settle`."""
    from salic_desktop.workflows.browse import listing
    from salic_desktop.workflows.teach import annotators, concepts

    with open_library(library, writable=False) as opened:
        records: list[listing.Record] = []
        for one in opened.concepts.all() if concept is None else [concepts.named(opened, concept)]:
            sides = {
                photo: {
                    listing.yes_or_no(side): [name for name in said if said[name] == side] for side in (True, False)
                }
                for photo, said in annotators.disagreements(opened, one).items()
            }
            records += ({"concept": one.name, **record} for record in listing.per_photo(opened, sides))
    show(records, as_json)
    if not records:
        say(tr("There is no disagreement to settle."))


COMMANDS = [check, gain, compare, disagreements]
