"""About what a concept has found, how right that is, and what is missing."""

from salic_desktop.learning.tagging.next_round import Stage
from salic_desktop.wording import sentences, tr, trn
from salic_desktop.workflows.teach.proposing import Proposed, roughly, whole_percent


def about(proposed: Proposed) -> str:
    if proposed.needs_faces:
        advice = tr(
            "“{name}” seems to be a person, and only faces tell people apart. Choose File → Find faces, or run "
            "`salic faces`. If it is no person, change its kind.",
            name=proposed.name,
        )
        return sentences(proposed.photos and _found(proposed), advice)
    return sentences(_found(proposed), proposed.photos and _right(proposed), _missing(proposed))


def _found(proposed: Proposed) -> str:
    name = proposed.name
    if proposed.photos:
        return trn(
            len(proposed.photos), "Found 1 more photo of {name}.", "Found {n:,} more photos of {name}.", name=name
        )
    return (
        tr("Found no more photos of {name}.", name=name) if proposed.stage == Stage.DONE else tr("No tags to add yet.")
    )


def _right(proposed: Proposed) -> str:
    if (figures := proposed.figures) is None:
        return (
            tr("Too few of them have been checked to say how many are right.")
            if proposed.unseen
            else tr("You confirmed each.")
        )
    low, likely = whole_percent(figures.precision_low), whole_percent(figures.precision)
    if not proposed.unseen:
        with_slips = tr("You confirmed each; allowing for slips, at least {low}% are right.", low=low)
        return tr("You confirmed each.") if low == 100 else with_slips
    if likely > low:
        return tr("At least {low}% are right, probably {likely}%.", low=low, likely=likely)
    return tr("At least {low}% are right.", low=low)


def _missing(proposed: Proposed) -> str:
    if proposed.stage == Stage.EXAMPLES:
        return tr("To find more, it needs your answers on a page of examples.")
    if proposed.figures is None:
        return ""
    fewest, most = roughly(proposed.figures.missing_low), roughly(proposed.figures.missing_high)
    if fewest:
        left = tr("Between {fewest:,} and {most:,} are still missing.", fewest=fewest, most=most)
    else:
        left = trn(max(most, 1), "One at most is still missing.", "Up to {n:,} may still be missing.")
    return sentences(left, proposed.waiting and tr("Another round or two will add many."))
