"""About oracles side by side."""

from salic_desktop.wording import sentences, tr, trn
from salic_desktop.workflows.measure.between import Comparison
from salic_desktop.workflows.measure.comparing import BOTH, PERSON_ONLY, TAGS_ONLY, Agreement
from salic_desktop.workflows.teach.annotators import CLASSIFIER, CURATOR, NAME, TAGS, TRUTH


def title_of(oracle: str) -> str:
    """An annotator goes by their name."""
    return {
        CURATOR: tr("you"),
        TAGS: tr("the tags"),
        CLASSIFIER: tr("the classifier"),
        NAME: tr("the name's text vector"),
        TRUTH: tr("the imported truth"),
    }.get(oracle, oracle)


def curve_title(curve: str) -> str:
    """A strategy goes by the name that the command line takes."""
    return {
        TAGS_ONLY: tr("tags only"),
        PERSON_ONLY: tr("you only (your answers, replayed)"),
        BOTH: tr("you and the tags"),
    }.get(curve, curve)


def about(comparison: Comparison) -> str:
    (share, kappa), (first, second) = comparison.intervals, map(title_of, comparison.oracles)
    if share is None:
        return tr("No photo has been judged by both {first} and {second} yet.", first=first, second=second)
    agreement = trn(
        len(comparison.judged),
        "{first} and {second} agree on {agreed:,} of 1 photo ({share.value:.0%}; {share.low:.0%} to {share.high:.0%}).",
        "{first} and {second} agree on {agreed:,} of {n:,} photos ({share.value:.0%}; {share.low:.0%} to "
        "{share.high:.0%}).",
        first=first[0].upper() + first[1:],
        second=second,
        agreed=comparison.agreed,
        share=share,
    )
    return sentences(
        agreement,
        kappa
        and tr("Kappa is {value:.2f} ({low:.2f} to {high:.2f}).", value=kappa.value, low=kappa.low, high=kappa.high),
        comparison.is_too_little and tr("That is too little to tell how well they agree."),
    )


def about_agreement(found: Agreement) -> str:
    agreement = found.judged and trn(
        found.judged,
        "You agreed with the tags on {agreed:,} of 1 photo ({share:.0%}), {blind:,} of them judged blind.",
        "You agreed with the tags on {agreed:,} of {n:,} photos ({share:.0%}), {blind:,} of them judged blind.",
        agreed=found.agreed,
        share=found.agreed / found.judged,
        blind=found.blind,
    )
    return sentences(
        agreement or tr("No suggestion of the tags has been judged one by one yet."),
        found.kappa is not None and tr("Cohen's kappa is {kappa:.2f}.", kappa=found.kappa),
        found.accepted_in_bulk and tr("Not counted: {count:,} accepted in bulk.", count=found.accepted_in_bulk),
        found.without_side and tr("Not counted: {count:,} on which the tags took no side.", count=found.without_side),
    )
