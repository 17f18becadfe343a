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
from salic_desktop.wording import counted, some_of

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
            say("The library has no concept yet. Make some with `salic adopt` or `salic concept`.")
        _explain(opened, plan, is_named=bool(manager))
        if not yes:
            for problem in plan.problems:
                say(problem)
            tags = some_of([f"“{keyword}”" for one, keyword in plan.keywords.items() if choices[one].photos])
            if plan.changes:
                say(f"Nothing has been written. Add --yes to write {tags or 'this'}.")
            return
        managers.remember(opened, manager or opened.meta.manager, options.is_marked)
        written, problems = write_back.write(opened, plan, task)
        if written and options.manager.steps:
            say(options.manager.steps)
        _report("Wrote", written, problems)


def _say_what_was_found(choices: "dict[Concept, Proposed]") -> None:
    idle = [concept for concept, choice in choices.items() if not choice.photos]
    for concept, choice in choices.items():
        if choice.photos or len(choices) == 1:
            say(choice)
        elif len(idle) <= MOST_EXPLAINED:
            say(f"{concept.name}: {choice}")
    if len(idle) > MOST_EXPLAINED:
        say(f"{len(idle):,} concepts have no tags to add. `salic next` gives the page that would find most.")


def _list_doubted(plan: "Plan", names: dict[int, str]) -> None:
    if plan.doubts and not plan.options.withdraw:
        for concept, files in plan.doubted.items():
            for file in dict.fromkeys(files):
                say(f"Written, but now in doubt: “{names[concept]}” on {file.path}")
        count = counted(plan.doubts, "written tag", "written tags")
        say(f"{count} would not be written today. Answer for each, or take all off with --withdraw.")


def _explain(library: "Library", plan: "Plan", is_named: bool) -> None:
    if plan.missing:
        say(f"Of those, {plan.missing:,} have no file just now, and get their tag when they are back.")
    if taken_out := plan.from_manager.count(False):
        say(f"{counted(taken_out, 'tag was', 'tags were')} taken out in another program, which counts as a no.")
    if plan.wrong and not plan.options.remove_wrong:
        sidecars = counted(plan.wrong, "sidecar has", "sidecars have")
        say(f"{sidecars} a keyword of yours that you answered no to. --remove-wrong takes it out.")
    for line in plan.out_of_reach:
        say(f"Out of this app's reach: {line}")
    say(plan)
    if plan.changes and not (is_named or library.meta.manager):
        say(f"Photo manager, by a guess: {plan.options.manager.name}. Name yours with --manager.")
    if plan.warning:
        say(f"{plan.warning} `salic export keywords` makes the file." if plan.ignored else plan.warning)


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
    if problems:
        raise SalicError(f"{verb} {counted(count, 'sidecar')}; {counted(len(problems), 'was', 'were')} left alone.")
    say(f"{verb} {counted(count, 'sidecar')}.")


COMMANDS = [write_tags, unwrite_tags]
