"""About the owner's keywords: their rows, their renaming, and merges."""

from collections.abc import Sequence

from salic_desktop.learning.keywords.doubles import Why
from salic_desktop.photos.keyword_paths import leaf_of
from salic_desktop.wording import sentences, tr, trn
from salic_desktop.workflows.measure.keyword_rows import Next, Row
from salic_desktop.workflows.teach.proposing import roughly
from salic_desktop.workflows.teach.renaming import Renaming


def shown(keyword: str) -> str:
    return keyword.replace("|", " › ")


def about_renaming(planned: Renaming) -> str:
    old, new, count = shown(planned.old), shown(planned.new), len(planned.photos)
    if planned.is_merge:
        first = trn(
            count,
            "“{old}” is merged into “{new}” on 1 photo.",
            "“{old}” is merged into “{new}” on {n:,} photos.",
            old=old,
            new=new,
        )
    else:
        first = trn(
            count, "“{old}” becomes “{new}” on 1 photo.", "“{old}” becomes “{new}” on {n:,} photos.", old=old, new=new
        )
    return sentences(
        first,
        "/" in leaf_of(planned.new) and tr("To put it below another keyword, type | in place of /."),
        planned.written and trn(planned.written, "1 written tag follows.", "{n:,} written tags follow."),
        planned.conflicts
        and trn(
            planned.conflicts,
            "Your answers for the two differ on 1 photo.",
            "Your answers for the two differ on {n:,} photos.",
        ),
    )


def why_merge(why: Why) -> str:
    return {
        Why.PLACE: tr("It is the same word, without its branch."),
        Why.PLURAL: tr("One seems to be the plural of the other."),
        Why.SPELLING: tr("They are spelt almost alike."),
        Why.MEANING: tr("They seem to mean the same."),
        Why.PHOTOS: tr("Their photos look alike."),
    }[why]


def next_step(row: Row) -> str:
    lacking = roughly(row.lacking)
    if row.next in (Next.REVIEW, Next.ADOPT) and lacking:
        if row.next == Next.ADOPT:
            return trn(lacking, "About 1 photo lacks it. Press Enter.", "About {n:,} photos lack it. Press Enter.")
        return trn(lacking, "Review, to find about 1 more.", "Review, to find about {n:,} more.")
    return {
        Next.REVIEW: tr("Review its next round."),
        Next.ADOPT: tr("Press Enter to look for more."),
        Next.WRITE: trn(row.pending, "Write its tag.", "Write its {n:,} tags."),
        Next.IDEA: trn(lacking, "An idea: 1 picture shows it.", "An idea: about {n:,} pictures show it."),
        Next.FIND_FACES: tr("It is a person. Find faces first."),
        Next.WORKING: "",
        Next.DONE: tr("Done."),
        Next.PARENT: "",
        Next.UNPREDICTABLE: tr("Nothing predicts it. Add it by hand."),
        Next.ELSEWHERE: tr("Its word is elsewhere in the tree too. Merge or rename it."),
        Next.TOO_FEW: tr("Too few photos have it to tell."),
    }[row.next]


def headline(rows: Sequence[Row], edited: int = 0) -> str:
    """`edited` counts the photos whose edits have not been written."""
    edits = edited and trn(edited, "1 edited photo waits for a write.", "{n:,} edited photos wait for a write.")
    return sentences(_progress(rows), edits)


def _progress(rows: Sequence[Row]) -> str:
    written, pending = sum(row.written for row in rows), sum(row.pending for row in rows)
    if written or pending:
        found = trn(written + pending, "Found 1 more tag.", "Found {n:,} more tags.")
        if not pending:
            return sentences(found, trn(written, "It is written.", "All are written."))
        return sentences(found, written and trn(pending, "1 is not written yet.", "{n:,} are not written yet."))
    if lacking := roughly(sum(row.lacking for row in rows if row.photos)):
        return trn(lacking, "About 1 tag seems to be missing.", "About {n:,} tags seem to be missing.")
    if any(row.concept for row in rows):
        return tr("There are no tags to add yet.")
    is_offering = any(row.can_be_adopted for row in rows)
    return tr("Your pictures clearly show these things.") if is_offering else tr("What should it learn?")
