"""Continue, for the whole library: the next page of whichever concept gains most for each look."""

from salic_desktop.learning.tagging import policy
from salic_desktop.learning.tagging.next_round import Stage
from salic_desktop.learning.tagging.policy import FULL_PAGE
from salic_desktop.library.handle import Library
from salic_desktop.library.surveys import trust_for
from salic_desktop.library.tagging import proposals_for
from salic_desktop.store.concepts import Concept
from salic_desktop.store.results import Milestone, ProposalSummary
from salic_desktop.task import Task
from salic_desktop.workflows.teach import proposing, refreshing, rounds

MOST_REFRESHED = 20  # for one page, so that it comes quickly. The others' turn comes with the next


def next_page(
    library: Library, task: Task, count: int | None = None, blind: bool = False, only_new: bool = False
) -> Concept | None:
    """The concept whose page is now open, or None when all are done. `only_new` asks only what new photos need."""
    concepts = sorted(library.concepts.all(), key=lambda concept: concept.id != library.meta.current_concept)
    if library.sitting.repeats:
        return next((one for one in concepts if rounds.next_page(library, one, task) != Stage.DONE), None)
    if not only_new and (begun := next((one for one in concepts if rounds.open_page(library, one)), None)):
        return begun
    parents = {keyword.word for keyword in library.results.keywords() if keyword.is_parent}
    # A yes for Cat is a yes for Animals, so looks at Animals would be looks twice spent.
    concepts = [one for one in concepts if not (one.word in parents and library.concepts.relations(one).children)]
    while concept := _most_unchecked(library, concepts, task) if only_new else _most_promising(library, concepts, task):
        # A long page would spend on one concept the looks that others have better use for.
        size = count and min(count, FULL_PAGE)
        if rounds.next_page(library, concept, task, size, blind) != Stage.DONE and rounds.open_page(library, concept):
            library.results.add_milestone(Milestone(*standing(library), _predicted(library, concept, task)))
            return concept
        concepts.remove(concept)
    return None


def _predicted(library: Library, concept: Concept, task: Task) -> float:
    """For each look. The first few pages bear out all the adopted keywords together."""
    summaries = {
        one: summary for one in library.concepts.all() if (summary := library.results.latest_proposals(one.id))
    }
    if proposals_for(library, concept, task).scorer.is_surveyed and not trust_for(library, task).is_borne_out:
        waiting = sum(summary.waiting for one, summary in summaries.items() if one.adopted)
        return 1 + waiting / (policy.TRUST_ANSWERS + policy.TRUST_PER_KEYWORD)
    return summaries[concept].tags_per_look if concept in summaries else 0


def _most_promising(library: Library, concepts: list[Concept], task: Task) -> Concept | None:
    """Figures that are out of date are seldom too low, so only the leaders' are worked out again."""
    results = library.results
    refreshing.refresh(library, [one for one in concepts if not results.latest_proposals(one.id)], task)
    refreshing.refresh(library, concepts[:1], task)
    gains = {concept: _tags_per_look(results.latest_proposals(concept.id)) for concept in concepts}
    refreshed: dict[Concept, float] = {}
    for _ in range(len(gains)):
        if (best := max(gains, key=gains.__getitem__)) in refreshed:
            break
        refreshing.refresh(library, [best], task)
        gains[best] = refreshed[best] = _tags_per_look(results.latest_proposals(best.id))
        if len(refreshed) >= MOST_REFRESHED and max(refreshed.values()) >= 0:
            break
    return max((one for one in refreshed if gains[one] >= 0), key=gains.__getitem__, default=None)


def _tags_per_look(summary: ProposalSummary | None) -> float:
    if summary is None:
        return proposing.UNTRIED_TAGS_PER_LOOK
    return summary.tags_per_look if summary.looks and summary.stage != Stage.DONE else -1


def _most_unchecked(library: Library, concepts: list[Concept], task: Task) -> Concept | None:
    refreshing.refresh(library, concepts, task)
    seen = library.meta.seen_up_to
    counts = {one: sum(photo > seen for photo in library.results.proposed_photos(one.id)[1]) for one in concepts}
    return max(
        (one for one in concepts if counts[one] >= policy.FEWEST_WORTH_A_PAGE), key=counts.__getitem__, default=None
    )


def standing(library: Library) -> tuple[int, float]:
    """The looks so far, and the right tags that the latest figures speak of."""
    summaries = filter(None, (library.results.latest_proposals(concept.id) for concept in library.concepts.all()))
    found = sum(summary.total * (proposing.precision_of(summary)[0] or 0) for summary in summaries)
    return library.concepts.count_looks(), found


def progress(library: Library) -> list[tuple[int, float, float]]:
    """Looks, with the right tags that were predicted by then and those that had been found."""
    if not (milestones := library.results.milestones()):
        return []
    now = Milestone(*standing(library), 0)
    milestones = [*(one for one in milestones if one.looks < now.looks), now]
    points, predicted = [], milestones[0].found
    for before, milestone in zip([milestones[0], *milestones], milestones, strict=False):
        predicted += before.tags_per_look * (milestone.looks - before.looks)
        points.append((milestone.looks, predicted, milestone.found))
    return points
