"""Every number of the loop, with its reason. Those of the learner itself are in learning/tuning.py."""

from typing import NamedTuple

# The promise
DEFAULT_PROMISE, LOWEST_PROMISE, HIGHEST_PROMISE = 0.9, 0.8, 0.99  # the share of the tags that must be right
ONLY_CONFIRMED = 1.0  # as a promise: no photo is tagged unseen
CONFIDENCE = 0.95  # that a promise is kept, and that a bound holds
LEAST_LIKELY = 0.5  # confirmed photos never buy a place for one that is probably wrong
FEW_PROPOSALS = 20  # so few have no halves worth telling apart


class Sampling(NamedTuple):
    """The answers that it takes before any photo is proposed unseen."""

    in_all: int
    among_proposals: int
    in_lower_half: int  # the surest half cannot speak for the other


UNTESTED_SAMPLING = Sampling(30, 6, 3)  # a first page alone leans to the surest photos
PRETESTED_SAMPLING = Sampling(0, 2, 0)  # the whole library has tested the scores, so a few of its own will do

# How far a score may be from a photo's true log odds, before answers say. Each is a normal prior.
UNTESTED_SHIFT = 1.0
UNTESTED_SLOPE = 0.3  # the deviation of its logarithm
BEND_BELOW, BEND_ABOVE = 0.3, 0.3  # the same for how much steeper one side is than the other
STEEPER_BELOW = 0.55  # far below the boundary, matches thin out faster than the classifier thinks
SURE_ERRORS, SURE_ERRORS_DOUBT = -4.2, 1.3  # the log odds that even one of the surest photos is wrong
PRETESTED_SHIFT, PRETESTED_SLOPE = 0.7, 0.12  # scores that the whole library has calibrated depart less
PICKED_PULL = 0.35  # of the way up to its page's median: where an answered photo is as often right as an unseen one
MISFIT = 0.013  # the deviation of the share that is right, which no number of answers on the curve takes away
PRETESTED_MISFIT = 0.015  # more, since a keyword may have no answers of its own
MISFIT_ANSWERS = 300  # with so few its variance is doubled, since they cannot show that the curve has the wrong shape

# What is missing
HIDDEN = 0.025  # matches too small or too odd for the scores to hint at, for each of the others
HIDDEN_DOUBT = 1.1  # the deviation of its logarithm: for a thing that is often tiny, it is a quarter
MISSING_MISFIT = 0.6  # the deviation of the log of the factor by which the curve misjudges those far below any answer
MISSING_ANSWERS = 60  # beyond so many it shrinks, as the answers reach further down
PRETESTED_MISSING_MISFIT = 0.25  # less, since the owner's keywords reach down there

# Slips
SLIP_RATE, SLIP_RATE_DOUBT = 0.015, 1.0  # the share of answers that are wrong, and the deviation of its log odds
MOST_SLIPS = 0.15  # beyond this the person means something else by the name, which is no slip
WORTH_ASKING_AGAIN = 0.12  # the chance of a slip from which a second look finds more than a new photo would
COST_OF_WRONG_NO = 0.3  # a wrong yes is written into a file, and a wrong no only loses one tag
MOST_ASKED_AGAIN = 0.25  # of a page, which should be mostly new

# Photos that the answers so far do not speak for
WORTH_WITHHOLDING = -1.0  # log odds; a less likely photo would not be proposed in any case
NEARLY_PROPOSED = 1.0  # log odds below the promise, down to which an answer still samples the proposals
FEWEST_TO_VOUCH = 6  # answers on an import or on occasions with no keywords; all six right make a bad batch unlikely
REFUTED_AT = 0.1  # the chance of so many wrong ones, if the promise held
STRANGEST = 0.05  # of the earlier likely photos. A newcomer that is further still from every known match is strange
MOST_STRANGE = 0.5  # of an import's likely photos; with more, the others may be no better
FEWEST_WORTH_A_PAGE = 4  # new photos that wait for a look

# The owner's keywords as evidence
MOST_OWNED = 150  # more photos than this with the keyword add no certainty, since their mistakes come by the album
WORD_FITS = 0.75  # deviations along its meaning that a keyword's photos lie, for its cards to point; “Bello” has none
TRUST_ANSWERS = 30  # on likely photos of any keywords, before anything is proposed unseen
TRUST_PER_KEYWORD = 12  # one keyword's mistakes are much alike, so more answers on it say little about the others
SURPRISE, FAR_OFF = 3.0, 0.25  # deviations, and share of the answers, by which yeses must exceed the keywords' forecast

# Pages
FULL_PAGE = 24  # six by four is what a laptop can show whole
SHORT_PAGE = 12  # among many keywords, half a page often brings nearly as much
FULL_PAGE_FAVOUR = 1.1  # a full page is less of an interruption
FEWEST_EXAMPLES = 12  # answers before the scores are worth more than examples; so a page of them is no longer
SAMPLE_SHARE, TOP_UP_SHARE = 0.3, 0.1  # of a page that measures the promise: until it is vouched for, and after
MANY_PROPOSALS = 150  # among so many, a sample tightens the bound and admits more photos than the looks would find
PAGES_TO_VOUCH = 3  # what it takes before the photos that wait for a sample are proposed
PAGES_TO_FIND_ALL = 6  # a rough guess for a concept that has only had examples

# The three scores
MARGIN = 2.0  # the log odds from the boundary at which P(S|V) is 0, unless that leaves too few to choose from
CHOICE = 3  # the margin takes in at least so many pages' worth of photos
SIDE_RIGHT, SIDE_RIGHT_DOUBT = 0.75, 0.7  # how often a photo is on the right side before answers say, and in log odds
ORACLE_SLOPE = 0.4  # the side already reflects most of what the company says, so only this much of it is news
FADING = 0.6  # what an answer counts for with each later round, since later pages hold other kinds of photos

# Done
USUAL_LOOKS = 20  # what “a page” means in the next three
FEWEST_FINDS = 0.2  # a page that is expected to find fewer is not worth it
FEWEST_PAGES = 2  # before that estimate is believed
PATIENCE, SMALL_PART = 200, 0.02  # after so many looks, neither is a page that finds this part of the whole
PRETESTED_LEAST_CHANCE = 0.1  # among many keywords, another's page is better than one of photos less likely than this

# Actual gain
FEWEST_FOR_GAIN = 30  # answers that test the scores; with fewer, the chances that stand in for the truth are guesses
FEWEST_MATCHES_FOR_GAIN = 5  # AP means little with fewer
WIDEST_GAIN = 0.4  # an interval that is wider, and has 0 in it, says nothing: it is “too early to tell”
KEYWORD_ODDS = 4.0  # the log odds that the owner's keyword adds to a photo's
NEW_PHOTOS_DOUBT = 0.3  # the deviation of one match's part in the gain, which other photos would not repeat
BLIND_SPOTS = 0.15  # the deviation, as a share of the gain, for the latest classifier's being its own judge
