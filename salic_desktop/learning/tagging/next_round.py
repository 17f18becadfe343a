"""From proposals to the photos that are most worth a person's next looks."""

import functools
import itertools
import operator
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from salic_desktop.learning.evidence import Batch
from salic_desktop.learning.measure.forecast import FEWEST_PER_SIDE
from salic_desktop.learning.model.selection import distinct_best
from salic_desktop.learning.scores import sigmoid
from salic_desktop.learning.tagging import policy
from salic_desktop.learning.tagging.calibration import Evidence
from salic_desktop.learning.tagging.cards import Cards
from salic_desktop.learning.tagging.proposals import Proposals
from salic_desktop.learning.tagging.scorers import Questions
from salic_desktop.learning.tuning import DEFAULT


class Stage(StrEnum):
    EXAMPLES = "examples"
    UNDER_WAY = "under way"
    DONE = "done"


class PagePlan(NamedTuple):
    looks: int
    tags_per_look: float  # right ones


class Reason(StrEnum):
    """Why a photo is in a round."""

    EXAMPLE = "example"  # to find where the boundary lies
    TEACH = "teach"  # Eq. 4 ranked it
    MEASURE = "measure"  # drawn at random from what is or could be proposed, to test the promise
    AGAIN = "again"  # its answer looks like a slip


class Page(NamedTuple):
    cards: Batch  # those that teach first, by Eq. 4
    reasons: list[Reason]


def next_round(proposals: Proposals, oracle: np.ndarray, count: int | None, seed: int) -> Page:
    """At most `count` photos. `oracle` has the log odds that each photo's company gives."""
    if proposals.scorer.prior:
        count = min(count or policy.FULL_PAGE, plan(proposals).looks)
    count = count or policy.FULL_PAGE
    if stage(proposals) == Stage.EXAMPLES:
        examples = _examples(proposals, min(count, policy.FEWEST_EXAMPLES), seed)
        farthest = float(np.abs(proposals.scores[examples]).max(initial=policy.MARGIN))
        cards, chosen = Cards(proposals, oracle, 0, farthest), {Reason.EXAMPLE: examples}
    elif proposals.questions is not None:
        slips, asked = _asked(proposals, proposals.questions, count)
        farthest = float(np.abs(proposals.scores[np.append(slips, asked.rows)]).max(initial=0))
        cards = Cards(proposals, oracle, 0, farthest + policy.MARGIN)
        teaching, sample = asked.rows[~asked.is_sample], asked.rows[asked.is_sample]
        chosen = {Reason.TEACH: teaching, Reason.MEASURE: sample, Reason.AGAIN: slips}
    else:
        cards, chosen = _choose(proposals, oracle, count, seed, _start(proposals, count))
    batches = [cards.of(rows) for rows in chosen.values()]
    batches = [batch[np.argsort(-batch.p_vt, kind="stable")] for batch in batches]
    return Page(functools.reduce(operator.add, batches), [reason for reason, rows in chosen.items() for _ in rows])


def any_photos(proposals: Proposals, count: int | None, seed: int) -> Page:
    """With no word and no example to go by, there are no scores, and any photos will do."""
    scorer = proposals.scorer
    rows = proposals.askable(
        np.setdiff1d(np.arange(scorer.pool.size), np.append(scorer.labels.seen.rows, proposals.checks.rows))
    )
    merit = _draws(proposals, seed, scorer.pool.size)
    rows = distinct_best(scorer.pool, rows, merit, count or policy.FULL_PAGE, proposals.checks.rows, DEFAULT)
    return Page(Batch(rows, np.zeros(len(rows), bool), *np.full((3, len(rows)), 0.5)), [Reason.EXAMPLE] * len(rows))


def stage(proposals: Proposals) -> Stage:
    has_slips, has_unchecked = bool(len(proposals.slips)), bool(len(proposals.to_check))
    if proposals.questions is not None:
        return Stage.UNDER_WAY if has_slips or len(proposals.questions) else Stage.DONE
    if proposals.scorer.is_surveyed:
        is_spent = _next_finds(proposals, policy.SHORT_PAGE) < policy.PRETESTED_LEAST_CHANCE * policy.SHORT_PAGE
        return Stage.DONE if is_spent and not has_slips and not has_unchecked else Stage.UNDER_WAY
    if not len(_places(proposals)):
        return Stage.UNDER_WAY if has_slips or len(proposals.askable(proposals.withheld)) else Stage.DONE
    if len(proposals.scorer.labels.trusted) < policy.FEWEST_EXAMPLES:
        return Stage.EXAMPLES
    chances, finds, looks = (
        proposals.calibration.chances,
        _next_finds(proposals, policy.USUAL_LOOKS),
        len(proposals.answers),
    )
    is_small_part = looks >= policy.PATIENCE and finds < policy.SMALL_PART * (len(proposals.confirmed) + chances.sum())
    is_spent = finds < policy.FEWEST_FINDS or (is_small_part and not proposals.waiting and not has_unchecked)
    if is_spent and proposals.is_vouched_for and not has_slips and looks >= policy.FEWEST_PAGES * policy.USUAL_LOOKS:
        return Stage.DONE
    return Stage.UNDER_WAY


def plan(proposals: Proposals) -> PagePlan:
    """What the next page is expected to bring."""
    now, full, short = stage(proposals), policy.FULL_PAGE, policy.SHORT_PAGE
    if now == Stage.DONE:
        return PagePlan(0, 0)
    if now == Stage.EXAMPLES:
        return PagePlan(
            policy.FEWEST_EXAMPLES, float(proposals.calibration.chances.sum()) / (policy.PAGES_TO_FIND_ALL * full)
        )
    if proposals.questions is not None:
        slips, asked = _asked(proposals, proposals.questions, full)
        looks = len(slips) + len(asked)
        return PagePlan(looks, (float(asked.worth.sum()) + len(slips)) / looks)
    if not proposals.scorer.is_surveyed:
        released = proposals.waiting / (policy.PAGES_TO_VOUCH * full)
        return PagePlan(full, _tags_per_look(proposals, full, _start(proposals, full)) + released)
    if not len(proposals.to_check):
        return _best_page(proposals)[0]
    released = proposals.scorer.needs_more(proposals.sample) * proposals.waiting / full
    return PagePlan(short, _tags_per_look(proposals, short, proposals.count) + released)


def _asked(proposals: Proposals, questions: Questions, count: int) -> tuple[np.ndarray, Questions]:
    """Answers that look like slips, and the scorer's best questions."""
    slips = proposals.slips[: max(1, int(policy.MOST_ASKED_AGAIN * count))]
    is_worth_it = questions.worth >= policy.SHARE_OF_BEST * questions.worth.max(initial=0)
    return slips, questions[is_worth_it][: count - len(slips)]


def _examples(proposals: Proposals, count: int, seed: int) -> np.ndarray:
    """Each tenfold step down the ranking gives as many, so some lie near the boundary wherever it is."""
    pool, scores = proposals.scorer.pool, proposals.scores
    rows, merit = proposals.askable(proposals.candidates), np.zeros(pool.size)
    merit[rows] = -_draws(proposals, seed, len(rows)) * (np.arange(len(rows)) + count / 4)
    chosen = distinct_best(pool, rows, merit, count, proposals.checks.rows, DEFAULT)
    chosen = chosen[np.argsort(-scores[chosen], kind="stable")] if len(chosen) else rows[:count]
    # Gain is measured from a seed with both sides, so a common concept gets a few sure negatives as well.
    wanted = min(FEWEST_PER_SIDE + 1, count // 5) - int((scores[chosen] < -1).sum())
    unlikely = np.setdiff1d(rows[-len(rows) // 4 :], chosen)
    unlikely = unlikely[np.argsort(_draws(proposals, seed, len(unlikely)))[: max(wanted, 0)]]
    return np.append(chosen[len(unlikely) :], unlikely)


def _start(proposals: Proposals, count: int) -> int:
    """The place in `unseen` from which photos teach. A few likely ones are simply confirmed, from the top."""
    if proposals.scorer.is_surveyed:
        return _best_page(proposals)[1]
    sampled = _to_sample(proposals)
    return sampled if proposals.count or (_places(proposals) < sampled).sum() > 2 * count else 0


def _choose(
    proposals: Proposals, oracle: np.ndarray, count: int, seed: int, start: int
) -> tuple[Cards, dict[Reason, np.ndarray]]:
    slips = proposals.slips[: max(1, int(policy.MOST_ASKED_AGAIN * count))]
    waiting = _at_random(proposals, seed, proposals.to_check, count - len(slips))
    room, places = count - len(slips) - len(waiting), _places(proposals)
    sample = _sample(proposals, seed, places[places < _to_sample(proposals)], round(_sample_share(proposals) * room))
    rest, room = places[~np.isin(places, sample)], room - len(sample)
    first = max(min(int(np.searchsorted(rest, start)), len(rest) - room), 0)
    others = np.sort(np.setdiff1d(proposals.askable(proposals.withheld), proposals.to_check, assume_unique=True))
    rows = np.append(proposals.unseen[rest[first:]], others)
    cards = _cards(proposals, oracle, rows, room)
    measured = np.append(waiting, proposals.unseen[sample])
    return cards, {Reason.TEACH: cards.best(rows, room), Reason.MEASURE: measured, Reason.AGAIN: slips}


def _cards(proposals: Proposals, oracle: np.ndarray, rows: np.ndarray, count: int) -> Cards:
    """The boundary is that between the photos that will be tagged unseen and those `rows`, which will not."""
    scores = np.sort(proposals.scores[rows])[::-1] if len(rows) else np.zeros(1)
    boundary = float(scores[0])
    reach = np.sort(np.abs(scores - boundary))[: policy.CHOICE * count + 1][-1]
    return Cards(proposals, oracle, boundary, max(policy.MARGIN, float(reach)))


def _at_random(
    proposals: Proposals, seed: int, among: np.ndarray, count: int, weights: np.ndarray | float = 1
) -> np.ndarray:
    return among[np.argsort(_draws(proposals, seed, len(among)) / weights)[:count]]


def _sample(proposals: Proposals, seed: int, places: np.ndarray, count: int) -> np.ndarray:
    """At random, but most often where the wrong ones are expected."""
    return _at_random(proposals, seed, places, count, 1 - proposals.calibration.chances[places])


def _best_page(proposals: Proposals) -> tuple[PagePlan, int]:
    """With its start. Answers on doubtful photos may vouch for the surer ones above them."""
    count = proposals.count
    likely = max(proposals.calibration.likely(proposals.promise), count)
    pages = itertools.product((policy.SHORT_PAGE, policy.FULL_PAGE), sorted({count, (count + likely) // 2, likely}))
    plans = [(PagePlan(size, _tags_per_look(proposals, size, start)), start) for size, start in pages]
    favour = {policy.SHORT_PAGE: 1, policy.FULL_PAGE: policy.FULL_PAGE_FAVOUR}
    return max(plans, key=lambda one: one[0].tags_per_look * favour[one[0].looks])


def _places(proposals: Proposals) -> np.ndarray:
    """Those in `unseen` that may be asked about."""
    return np.flatnonzero(~np.isin(proposals.unseen, proposals.barred))


def _next_finds(proposals: Proposals, count: int) -> float:
    """How many of the best so many photos that are not proposed are expected to be right."""
    places = _places(proposals)
    beyond_the_cut = proposals.calibration.chances[places[places >= proposals.count][:count]]
    withheld = sigmoid(proposals.scores[proposals.askable(proposals.withheld)])
    return float(np.sort(np.append(beyond_the_cut, withheld))[-count:].sum())


def _sample_share(proposals: Proposals) -> float:
    if proposals.scorer.is_surveyed:
        has_few = len(proposals.sample.nearly_proposed) < policy.FEWEST_TO_VOUCH
        return policy.TOP_UP_SHARE * (proposals.count > policy.FULL_PAGE and has_few)
    is_settled = 0 < proposals.count == _to_sample(proposals) < policy.MANY_PROPOSALS and proposals.is_vouched_for
    return policy.TOP_UP_SHARE if is_settled else policy.SAMPLE_SHARE


def _to_sample(proposals: Proposals) -> int:
    """The proposals, or those that are nearest to being proposed."""
    if proposals.threshold is not None or proposals.promise >= policy.ONLY_CONFIRMED:
        return proposals.count
    supported = proposals.supported
    return supported if proposals.count else (supported + proposals.calibration.likely(proposals.promise)) // 2


def _draws(proposals: Proposals, seed: int, count: int) -> np.ndarray:
    """The same library and answers give the same round."""
    return np.random.default_rng([seed, len(proposals.answers)]).exponential(size=count)


def _tags_per_look(proposals: Proposals, size: int, start: int) -> float:
    """The right tags that each photo of that page confirms or lets be proposed, if the answers come as expected."""
    chosen = _choose(proposals, np.zeros(proposals.scorer.pool.size), size, 0, start)[1]
    rows = np.append(chosen[Reason.TEACH], chosen[Reason.MEASURE])
    now, count, is_left = proposals.calibration, proposals.count, ~np.isin(proposals.unseen, rows)
    scores, chances, once = proposals.scores[rows], proposals.probabilities(rows), np.ones(len(rows))
    later = replace(
        now,
        scores=now.scores[is_left],
        evidence=now.evidence + Evidence(scores, chances, once, once),
        answered=now.answered + Evidence(scores, once, chances, once),
    )
    count_then = int(is_left[:count].sum()) if proposals.threshold else later.count_for(proposals.promise)
    tags = chances.sum() + later.chances[:count_then].sum() - now.chances[:count].sum()
    # The bound moves in steps, so one page may seem to lose what the next wins back.
    return float(max(tags, chances.sum() / 2) / max(len(rows) + len(chosen[Reason.AGAIN]), 1))
