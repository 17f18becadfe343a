"""About a write to sidecars: before it, and after."""

from collections import Counter

from salic_desktop.messages.managers import before_writing
from salic_desktop.wording import sentences, tr, trn
from salic_desktop.workflows.publish.planning import CREATE, REFRESH, Plan


def about(plan: Plan) -> str:
    files = Counter(change.action for change in plan.changes)
    adds, removes = (sum(len(change.tags(added)) for change in plan.changes) for added in (True, False))
    changed, confirmed = len(plan.changes) - files[REFRESH], plan.confirmed_only
    text = sentences(
        adds and trn(adds, "Adds 1 tag.", "Adds {n:,} tags."),
        removes and trn(removes, "Removes 1 tag.", "Removes {n:,} tags."),
        changed and trn(changed, "That changes 1 sidecar.", "That changes {n:,} sidecars."),
        files[CREATE] and trn(files[CREATE], "1 is new.", "{n:,} are new."),
        confirmed
        and trn(
            confirmed,
            "1 of the tags is yours already, but is not in its sidecar yet.",
            "{n:,} of the tags are yours already, but are not in their sidecars yet.",
        ),
        files[REFRESH]
        and trn(
            files[REFRESH],
            "Brings 1 sidecar up to date with other metadata.",
            "Brings {n:,} sidecars up to date with other metadata.",
        ),
    )
    return text or tr("No sidecar needs a change.")


def warning(plan: Plan) -> str:
    """To be read before writing."""
    manager = plan.options.manager
    return sentences(
        plan.gaining and before_writing(manager),
        plan.ignored
        and trn(
            plan.ignored,
            "{manager} ignores the sidecar of 1 of these photos, and needs an export.",
            "{manager} ignores the sidecars of {n:,} of these photos, and needs an export.",
            manager=manager.name,
        ),
        plan.overwritten
        and trn(
            plan.overwritten,
            "1 tag goes in again that darktable saved over. If you removed it there on purpose, answer no here.",
            "{n:,} tags go in again that darktable saved over. If you removed one there on purpose, answer no here.",
        ),
        plan.still_embedded and _still_embedded(plan.still_embedded),
        plan.still_catalogued
        and trn(
            plan.still_catalogued,
            "For 1 photo, your photo manager's catalogue keeps the old keyword until you remove it there.",
            "For {n:,} photos, your photo manager's catalogue keeps the old keyword until you remove it there.",
        ),
    )


def _still_embedded(photos: int) -> str:
    return sentences(
        trn(
            photos,
            "1 photo has a removed or renamed keyword inside it, and this app never changes a photo.",
            "{n:,} photos have a removed or renamed keyword inside them, and this app never changes a photo.",
        ),
        tr(
            "Lightroom, Bridge, Windows Explorer and Apple Photos will still show it, and digiKam and Immich may. "
            "darktable will not, for photos that it imports from now on. The export for ExifTool can take it out."
        ),
    )


def outcome(count: int, left_alone: int, is_undo: bool = False) -> str:
    if is_undo:
        done = trn(count, "Restored 1 sidecar.", "Restored {n:,} sidecars.")
    else:
        done = trn(count, "Wrote 1 sidecar.", "Wrote {n:,} sidecars.")
    return sentences(done, left_alone and trn(left_alone, "1 was left alone.", "{n:,} were left alone."))
