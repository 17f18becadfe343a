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


class Prior(NamedTuple):
    """For scores that are known to be near the true log odds before any answer. Its doubts are normal deviations."""

    sampling: Sampling
    shift: float
    slope: float  # of its logarithm
    errors: float = 0  # the typical share of even the surest photos that are wrong


UNTESTED_SAMPLING = Sampling(30, 6, 3)  # a first page alone leans to the surest photos
SURVEY_PRIOR = Prior(Sampling(0, 2, 0), 0.7, 0.12)  # the whole library has tested the scores, so a few answers will do
# These two hold their photos back by rules of their own, until answers have come.
FACE_PRIOR = Prior(Sampling(0, 0, 0), 1.5, 0.25, 0.005)  # wide, since no likeness means the same in every family
OCCASION_PRIOR = Prior(Sampling(0, 0, 0), 0.7, 0.12, 0.001)

# How far a score may be from a photo's true log odds, before answers say. Each is a normal prior.
UNTESTED_SHIFT = 1.0
UNTESTED_SLOPE = 0.3  # the deviation of its logarithm
BEND_BELOW, BEND_ABOVE = 0.3, 0.3  # the same for how much steeper one side is than the other
STEEPER_BELOW = 0.55  # far below the boundary, matches thin out faster than the classifier thinks
SURE_ERRORS, SURE_ERRORS_DOUBT = -4.2, 1.3  # the log odds that even one of the surest photos is wrong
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
FEW_THINGS, FEW_OWNED = 4, 30  # keywords, and photos of one: with no more, each is worth a learner that reads its name
MOST_OWNED = 150  # more photos than this with the keyword add no certainty, since their mistakes come by the album
WORD_FITS = 0.75  # deviations along its meaning that a keyword's photos lie, for its cards to point; “Bello” has none
BLIND_GUESS = 0.3  # the most that a photo's chance is, for a keyword that nothing predicts, until yeses say otherwise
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

# Kinds of keyword
READS_AS_NAME = (
    0.7  # by its meaning. “Rose” and “Florence” stay below, unless their siblings in the hierarchy are names
)
NAMED_WITH_FACES = 0.4  # of a name's photos. With fewer it is a pet or a place
ONE_FACE = 0.7  # of any other word's photos must have the same face, for it to be a nickname
PLAIN_WORD = 0.9  # a word that so surely reads as one kind needs no more evidence of it, and is no nickname
PHOTOS_TO_A_RUN, FEW_RUNS = 2, 3  # an occasion's photos come in runs of days; a thing's are scattered
TOLD_APART, TOLD_FROM_ALL = 0.85, 0.95  # the area under the ROC curve from which the picture explains a keyword
SHOWS_PEOPLE = 0.65  # the same, for words such as “portrait” to tell a doubtful name's photos from the others
USUAL_AGREEMENT = 0.7  # a careful owner writes a name or an occasion on at least this share of its keyworded photos

# People and occasions both
ANSWER_ODDS = 3.5  # the log odds that one answer carries, if one in 33 is a slip
YESES_FOR_A_NO = 3  # it takes so many more to outweigh a no where the keywords had promised a yes
SHARE_OF_BEST = 0.25  # a question worth less, beside the best of its page, waits for a later one

# Faces. Likeness is SFace's cosine. These only order the faces and start the curves, which answers then move.
SAME_FACE = 0.45  # from which a face joins an appearance. OpenCV's 0.363 lets in strangers, among thousands
CLOSE_FACE = 0.55  # a no on a face so like it speaks against the whole appearance
UNLIKE_FACE = 0.2  # below this a face has no chance
EVEN_FACE, FACE_SLOPE, SUREST_FACE = 0.42, 25.0, 6.0  # even odds; log odds for each unit of likeness; and their limit
LEAD_OVER_OTHERS = 0.02  # over another person's likeness, so that no face is likely to be both
SAME_APPEARANCE, TWO_APPEARANCES, KINDRED = 0.85, 0.78, 0.5  # of two means: the same, worth parting, worth asking about
FEWEST_TO_PART = 6  # faces on each side; the means of fewer differ by chance
CLEAR_FACE = 32  # pixels across
RECURS_FROM, MOST_RECURRING = 4, 60  # the photos that make a face worth naming, and how many faces are offered
HEAD_ROOM = 1.7  # a card shows this many times the face, since hair and ears help a person to know it
YESES_FOR_A_FACE = 3  # two slips in a row would be needed to confirm the partner's, and the third tests a faint one
FACES_ASKED = 0.3, 0.9  # from where to where in the order of likeness those are taken
FEWEST_OMISSIONS = (
    3  # keyworded photos that lack the name, from which a face may be two people's and needs twice as many
)
LOOSE_APPEARANCE = 0.6  # so does one of a lower mean likeness: faces in sunglasses or scarves gather across people
STRAY_NAME = 0.4  # of the best face's agreement with the keywords, below which another is put down to a wrong keyword
OFTEN_TOGETHER = 0.15  # of a face's photos. Two people who share a name meet less often than a couple does
UNCONFIRMED_FACE = 0.9  # the most that a face's chance can be until then
FACES_OF_AN_AGE = 6  # the earliest or latest so many lead on to the next age
NEXT_AGE, OTHER_AGE, MOST_OTHER_AGES = 0.45, 0.2, 2  # the chances of one so linked, and of one that only fits in time

# Occasions. Times are in days, and distances in kilometres.
NEXT_DAY = 1.7  # from one morning to the next evening
LONGEST_ALBUM = 21  # a longer run of days in one folder is a camera roll, and a longer pause makes another visit
LARGEST_UNDATED_ALBUM, MOST_UNDATED = 200, 3  # photos in a folder, and in a row between two dated files
SAME_SPOT, SAME_AREA = 1, 25
WEEKS_AT_HOME = 4, 20  # with photos in it: the most visited area is home from the first, and any other from the second
MOST_IN_A_FOLDER = 15  # occasions; a folder with more holds everything, and says nothing
ALIKE_OCCASIONS = 0.55  # the cosine of their mean pictures
# The chance that each cue gives before the keyword's own occasions have tested it. No other year is likely unasked.
CUES = {
    "between": 0.9,
    "next day": 0.6,
    "soon": 0.2,
    "folder": 0.15,
    "spot": 0.45,
    "area": 0.3,
    "home": 0.02,
    "anniversary": 0.06,
    "look": 0.15,
}
CUE_STRENGTH, SUREST_CUE, NO_CUE = 2, 0.95, 0.001  # as many occasions as those chances stand for; and their limits
ELSEWHERE = 0.1  # what a cue counts for, far from every known occasion
KEYWORD_FOR_OCCASION, KEYWORDS_FOR_OCCASION = 2.7, (-4, 6.5)  # log odds for each, within limits that a no can move
LEAST_WITH_KEYWORD = 0.2  # so that two photos with the keyword settle their occasion, and one stray does not
SETTLED_OCCASION = 0.98  # its photos are right or wrong together, so a surprising yes is asked about once more
LEAST_OCCASION = 0.04  # a less likely one is not asked about, however large
MOST_UNLIKELY = 4  # on one page
IN_ITS_OCCASION = 0.995  # the share of an occasion's photos that its keyword fits
YESES_FOR_OCCASIONS = 2  # on a keyword's occasions, before any is tagged unseen
