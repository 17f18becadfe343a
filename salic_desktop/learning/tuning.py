"""Every constant of the default learner. `salic study ablation` switches off or moves each in turn."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # The classifier
    weight_variance: float = 10.0  # of each weight, before any label
    tag_weight: float = 0.9  # the log odds expected for one deviation along the tags' direction
    name_weight: float = 1.5  # the same along the direction in which the encoder reads the name
    hint_doubt: float = 0.5  # the deviation of those two, as a share of them
    hint_prior: float = 0.55  # the chance that each is of any use, before the labels speak
    synonym_floor: float = 0.55  # the cosine with the name from which another word starts to count
    ridge: float = 30.0  # the penalty of every regression over the library's pictures
    spread_share: float = 0.5  # of the classifier that comes from its own verdicts on the unlabelled photos
    label_anchor: float = 4.0  # how many unlabelled photos a label outweighs while spreading
    region_weight: float = 0.8  # of a photo's best regions, beside its whole picture
    sharpness: float = 1.3  # the slope of the log odds, until answers have measured it

    # The library's own structure
    group_weight: float = 0.75  # of the log odds in a photo's folder, event or place
    keyword_weight: float = 1.0  # of the log odds against a photo that has other keywords and not this one

    # The oracle
    word_odds: float = 3.0  # the log odds that the concept's word gives a photo on the boundary
    bag_odds: float = 0.5  # the same for one deviation of what its other tags suggest

    # Choosing photos
    margin: float = 1.1  # the log odds at which P(S|V) reaches 0
    smallest_side: float = 0.3  # the share of a round that each side gets at least
    near_duplicate: float = 0.92  # the cosine from which two photos count as one
    sure_enough: float = 0.8  # the P(S|T) from which a hands-free round takes the tags' word


DEFAULT = Tuning()
