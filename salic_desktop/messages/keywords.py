"""About the owner's keywords: their rows, their renaming, and merges."""

from salic_desktop.learning.keywords.doubles import Why
from salic_desktop.wording import sentences, tr, trn
from salic_desktop.workflows.teach.renaming import Renaming


def shown(keyword: str) -> str:
    return keyword.replace("|", " › ")


def about_renaming(planned: Renaming) -> str:
    names, count = {"old": shown(planned.old), "new": shown(planned.new)}, len(planned.photos)
    if planned.is_merge:
        first = trn(
            count,
            "“{old}” is merged into “{new}” on 1 photo.",
            "“{old}” is merged into “{new}” on {n:,} photos.",
            **names,
        )
    else:
        first = trn(count, "“{old}” becomes “{new}” on 1 photo.", "“{old}” becomes “{new}” on {n:,} photos.", **names)
    return sentences(
        first,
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
        Why.PLURAL: tr("One is the plural of the other."),
        Why.SPELLING: tr("They are spelt almost alike."),
        Why.MEANING: tr("They seem to mean the same."),
        Why.PHOTOS: tr("Their photos look alike."),
    }[why]
