"""Commands that write tags to sidecars, and take them back."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from salic_desktop.cli.console import (
    Promise,
    json_option,
    library_argument,
    manager_option,
    open_library,
    progress,
    say,
    say_how_much_is_read,
    show,
)
from salic_desktop.errors import SalicError
from salic_desktop.facts import Fact
from salic_desktop.wording import sentences, some_of, tr, trn

if TYPE_CHECKING:
    from salic_desktop.library.handle import Library
    from salic_desktop.store.concepts import Concept
    from salic_desktop.workflows.publish.planning import Plan
    from salic_desktop.workflows.teach.proposing import Proposed

MOST_EXPLAINED = 5  # concepts with nothing to write


@click.command("write-tags")
@library_argument
@click.argument("concept", required=False)
@click.option("--yes", is_flag=True, help="Write the sidecars. Without it, nothing is written.")
@click.option("--promise", type=Promise(), help="For this run only.")
@click.option("--threshold", type=click.FloatRange(0, 1, min_open=True, max_open=True), help="For this run only.")
@manager_option
@click.option("--marked/--no-marked", default=None, help="Write SALIC|dog (SALIC) in place of your own keyword.")
@click.option("--remove-wrong", is_flag=True, help="Take your own keyword out of the sidecar where you answered no.")
@click.option("--withdraw", is_flag=True, help="Also take off written tags that the app has come to doubt.")
@json_option
def write_tags(
    library: Path,
    concept: str | None,
    yes: bool,
    promise: float | None,
    threshold: float | None,
    manager: str | None,
    marked: bool | None,
    remove_wrong: bool,
    withdraw: bool,
    as_json: bool,
) -> None:
    """Show which XMP sidecars would change, or change them. With no concept, for all of them."""
    from salic_desktop.messages.managers import after_writing
    from salic_desktop.workflows.publish import planning, write_back
    from salic_desktop.workflows.sidecars import managers
    from salic_desktop.workflows.teach import concepts, proposing

    with open_library(library, writable=yes) as opened:
        say_how_much_is_read(opened)
        chosen, task = opened.concepts.all() if concept is None else [concepts.named(opened, concept)], progress()
        options = planning.Options(
            managers.MANAGERS[manager] if manager else managers.of(opened),
            bool(opened.meta.marked_style) if marked is None else marked,
            remove_wrong,
            withdraw,
        )
        choices = proposing.for_writing(opened, chosen, task, threshold, promise)
        plan, names = planning.plan(opened, choices, task, options), {one.id: one.name for one in chosen}
        records = (
            {"concept": names[one], "file": change.file.path, "sidecar": str(change.sidecar), "action": action}
            for change in plan.changes
            for one, action in change.by_concept.items()
        )
        edits = (
            {
                "concept": None,
                "file": change.file.path,
                "sidecar": str(change.sidecar),
                "action": "add" if edit.added else "remove",
                "keyword": edit.keyword,
            }
            for change in plan.changes
            for edit in change.edited
        )
        show([*records, *edits], as_json)
        _say_what_was_found(choices)
        _list_doubted(plan, names)
        if not choices and not plan.changes:
            say(tr("The library has no concept yet. Make some with `salic adopt` or `salic concept`."))
        _explain(opened, plan, is_named=bool(manager))
        if not yes:
            for problem in plan.problems:
                say(problem)
            tags = some_of([f"“{keyword}”" for one, keyword in plan.keywords.items() if choices[one].photos])
            if plan.changes:
                say(
                    tr("Nothing has been written. Add --yes to write {tags}.", tags=tags)
                    if tags
                    else tr("Nothing has been written. Add --yes to write this.")
                )
            return
        managers.remember(opened, manager or opened.meta.manager, options.is_marked)
        written, problems = write_back.write(opened, plan, task)
        if written and (steps := after_writing(options.manager)):
            say(steps)
        _report(written, problems)


def _say_what_was_found(choices: "dict[Concept, Proposed]") -> None:
    from salic_desktop.messages.proposals import about

    idle = [concept for concept, choice in choices.items() if not choice.photos]
    for concept, choice in choices.items():
        if choice.photos or len(choices) == 1:
            say(about(choice))
        elif len(idle) <= MOST_EXPLAINED:
            say(f"{concept.name}: {about(choice)}")
    if len(idle) > MOST_EXPLAINED:
        say(
            tr(
                "{count:,} concepts have no tags to add. `salic next` gives the page that would find most.",
                count=len(idle),
            )
        )


def _list_doubted(plan: "Plan", names: dict[int, str]) -> None:
    if plan.doubts and not plan.options.withdraw:
        for concept, files in plan.doubted.items():
            for file in dict.fromkeys(files):
                say(tr("Written, but now in doubt: “{name}” on {file}", name=names[concept], file=file.path))
        count = trn(
            plan.doubts, "1 written tag would not be written today.", "{n:,} written tags would not be written today."
        )
        say(sentences(count, tr("Answer for each, or take all off with --withdraw.")))


def _explain(library: "Library", plan: "Plan", is_named: bool) -> None:
    from salic_desktop.messages import writing
    from salic_desktop.messages.managers import title_of

    if plan.missing:
        say(
            tr(
                "Of those, {missing:,} have no file just now, and get their tag when they are back.",
                missing=plan.missing,
            )
        )
    if taken_out := plan.from_manager.count(False):
        say(
            trn(
                taken_out,
                "1 tag was taken out in another program, which counts as a no.",
                "{n:,} tags were taken out in another program, which counts as a no.",
            )
        )
    if plan.wrong and not plan.options.remove_wrong:
        sidecars = trn(
            plan.wrong,
            "1 sidecar has a keyword of yours that you answered no to.",
            "{n:,} sidecars have a keyword of yours that you answered no to.",
        )
        say(sentences(sidecars, tr("--remove-wrong takes it out.")))
    for line in plan.out_of_reach:
        say(tr("Out of this app's reach: {problem}", problem=line))
    say(writing.about(plan))
    if plan.changes and not (is_named or library.meta.manager):
        say(tr("Photo manager, by a guess: {name}. Name yours with --manager.", name=title_of(plan.options.manager)))
    if warning := writing.warning(plan):
        say(sentences(warning, (plan.ignored or plan.still_embedded) and tr("`salic export keywords` makes the file.")))


@click.command("unwrite-tags")
@library_argument
def unwrite_tags(library: Path) -> None:
    """Undo the latest write-tags."""
    from salic_desktop.workflows.publish import write_back

    with open_library(library) as opened:
        _report(*write_back.undo(opened, progress()), is_undo=True)


def _report(count: int, problems: list[Fact], is_undo: bool = False) -> None:
    from salic_desktop.messages.writing import outcome

    for problem in problems:
        say(problem)
    if problems:
        raise SalicError(outcome(count, len(problems), is_undo))
    say(outcome(count, 0, is_undo))


COMMANDS = [write_tags, unwrite_tags]
