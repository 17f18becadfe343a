"""Every concept and keyword in one list, from what is stored. Nothing here trains."""

from typing import NamedTuple

from salic_desktop.learning.tagging.next_round import Stage
from salic_desktop.library.handle import Library
from salic_desktop.store.concepts import Concept
from salic_desktop.store.results import Keyword
from salic_desktop.wording import counted
from salic_desktop.workflows.teach import proposing
from salic_desktop.workflows.teach.adopting import EXAMPLES


class Row(NamedTuple):
    word: str
    spelling: str
    state: str
    learnable: bool = True
    photos: int | None = None
    predicted: float | None = None
    lacking: float | None = None
    examples: tuple[int, ...] = ()
    concept: Concept | None = None
    found: int | None = None  # the sum of the next two
    written: int | None = None
    pending: int | None = None
    right: float | None = None  # a lower bound
    tags_per_look: float | None = None
    kind: str = "thing"


def rows(library: Library) -> list[Row]:
    """Concepts first, with those that have found most; then the keywords that could find most."""
    keywords = {keyword.word: keyword for keyword in library.results.keywords()}
    concepts = [_of_concept(library, one, keywords.get(one.word)) for one in library.concepts.all()]
    taken = {row.concept.word for row in concepts if row.concept}
    listed = concepts + [_of_keyword(keyword) for word, keyword in keywords.items() if word not in taken]
    return sorted(listed, key=lambda row: (not row.concept, not row.learnable, -(row.found or 0), -(row.lacking or 0)))


def _of_keyword(keyword: Keyword) -> Row:
    state = "Not predictable" if not keyword.learnable else "Can be adopted" if keyword.photos else "An idea"
    state = "Needs faces" if keyword.kind == "person" and not keyword.learnable else state
    state = "A parent" if keyword.is_parent else state
    lacking = proposing.roughly(keyword.lacking) if keyword.learnable else None
    facts = keyword.photos, keyword.predicted, lacking, keyword.examples
    return Row(keyword.word, keyword.spelling, state, keyword.learnable, *facts, kind=keyword.kind)


def _of_concept(library: Library, concept: Concept, keyword: Keyword | None) -> Row:
    row = _of_keyword(keyword) if keyword else Row(concept.word, concept.keyword or concept.name, "")
    has_own_name = concept.word != concept.name.lower()
    row = row._replace(word=f"#{concept.id}" if has_own_name else row.word, concept=concept, learnable=True)
    row = row._replace(spelling=concept.name if has_own_name else concept.keyword or row.spelling)
    if not (summary := library.results.latest_proposals(concept.id)):
        return row._replace(state="Working…")
    written, photos = library.sidecars_seen.written(concept.id), library.results.proposed_photos(concept.id)[0]
    pending = len(set(photos) - written)
    row = row._replace(found=len(written) + pending, written=len(written), pending=pending)
    if figures := proposing.figures_of(summary):
        row = row._replace(lacking=pending + proposing.roughly(figures.missing))
    low, is_done = proposing.precision_of(summary)[1], summary.stage == Stage.DONE
    state = "Done" if is_done else "Under way" if summary.total else "Needs a look"
    state = "Needs faces" if proposing.needs_faces(library, summary.kind) else state
    row = row._replace(kind=summary.kind)
    examples = row.examples or tuple(photos[-EXAMPLES:])
    right = None if low is None else proposing.whole_percent(low) / 100
    return row._replace(
        state=state, examples=examples, right=right, tags_per_look=None if is_done else summary.tags_per_look
    )


def headline(listed: list[Row]) -> str:
    concepts = [row for row in listed if row.concept]
    adoptable = [row for row in listed if row.learnable and not row.concept]
    if found := [row.found for row in concepts if row.found]:
        text = f"Found {counted(sum(found), 'more tag')}, for {len(found):,} of {counted(len(concepts), 'concept')}."
        if not (written := sum(row.written or 0 for row in concepts)):
            return text
        pending = sum(found) - written
        return f"{text} {written:,} written, {pending:,} pending." if pending else f"{text} All are written."
    if concepts:
        return f"{counted(len(concepts), 'concept')}, and no tags to add yet."
    if owned := [row for row in adoptable if row.photos]:
        lacking = proposing.roughly(sum(row.lacking or 0 for row in owned))
        return f"About {lacking:,} tags seem to be missing, for {counted(len(owned), 'keyword')}."
    return "Your pictures clearly show these things." if adoptable else "What should it learn?"
