"""From proposals to the photos that are most worth a person's next looks."""

import itertools
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from salic_desktop.learning.measure.forecast import FEWEST_PER_SIDE
from salic_desktop.learning.model.selection import distinct_best
from salic_desktop.learning.scores import sigmoid
from salic_desktop.learning.tagging import policy
from salic_desktop.learning.tagging.calibration import Evidence
from salic_desktop.learning.tagging.proposals import Proposals
from salic_desktop.learning.tuning import DEFAULT


class Stage(StrEnum):
    EXAMPLES = "examples"
    ROUND = "round"
    CONFIRM = "confirm"
    DONE = "done"


class PagePlan(NamedTuple):
    looks: int
    tags_per_look: float  # right ones


def stage(proposals: Proposals, pages_since_round: int = policy.ROUND_EVERY) -> Stage:
    has_slips, has_unchecked = bool(len(proposals.slips)), bool(len(proposals.to_check))
    if proposals.scorer.is_pretested:
        is_spent = _next_finds(proposals, policy.SHORT_PAGE) < policy.PRETESTED_LEAST_CHANCE * policy.SHORT_PAGE
        return Stage.DONE if is_spent and not has_slips and not has_unchecked else Stage.CONFIRM
    if not len(_places(proposals)):
        return Stage.CONFIRM if has_slips or len(proposals.askable(proposals.withheld)) else Stage.DONE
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
    out_of_reach = chances[max(proposals.count, proposals.calibration.likely(proposals.promise)) :].sum()
    pays = out_of_reach >= policy.ROUNDS_PAY_FROM and proposals.promise < policy.ONLY_CONFIRMED and not has_unchecked
    return Stage.ROUND if pays and pages_since_round >= policy.ROUND_EVERY - 1 else Stage.CONFIRM


def plan(proposals: Proposals) -> PagePlan:
    """What the next page is expected to bring."""
    now, full, short = stage(proposals), policy.FULL_PAGE, policy.SHORT_PAGE
    if now == Stage.DONE:
        return PagePlan(0, 0)
    if now == Stage.EXAMPLES:
        return PagePlan(full, float(proposals.calibration.chances.sum()) / (policy.PAGES_TO_FIND_ALL * full))
    if not proposals.scorer.is_pretested:
        released = proposals.waiting / (policy.PAGES_TO_VOUCH * full)
        return PagePlan(full, _tags_per_look(proposals, sheet(proposals, full, 0)) + released)
    if not len(proposals.to_check):
        return _best_page(proposals)[0]
    released = proposals.scorer.needs_more(proposals.sample) * proposals.waiting / full
    return PagePlan(short, _tags_per_look(proposals, _sheet(proposals, short, 0, proposals.count)) + released)


def examples(proposals: Proposals, count: int, seed: int) -> np.ndarray:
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


def sheet(proposals: Proposals, count: int, seed: int) -> np.ndarray:
    """A few likely photos are simply confirmed. Of many, those at the cut say most about where it belongs."""
    if proposals.scorer.is_pretested:
        return _sheet(proposals, count, seed, _best_page(proposals)[1])
    sampled = _to_sample(proposals)
    has_many = proposals.count or (_places(proposals) < sampled).sum() > 2 * count
    return _sheet(proposals, count, seed, sampled if has_many else 0)


def _sheet(proposals: Proposals, count: int, seed: int, start: int) -> np.ndarray:
    """Likely slips, a random sample of what is or could be proposed, and then the best from a place in `unseen`."""
    slips, to_check, unseen = (
        proposals.slips[: max(1, int(policy.MOST_ASKED_AGAIN * count))],
        proposals.to_check,
        proposals.unseen,
    )
    waiting = to_check[np.argsort(_draws(proposals, seed, len(to_check)))[: count - len(slips)]]
    room, places = count - len(slips) - len(waiting), _places(proposals)
    within = places[places < _to_sample(proposals)]
    sample = within[np.argsort(_draws(proposals, seed, len(within)))[: round(_sample_share(proposals) * room)]]
    rest, room = np.setdiff1d(places, sample), room - len(sample)
    first = max(min(int(np.searchsorted(rest, start)), len(rest) - room), 0)
    best = np.append(unseen[rest[first:][:room]], np.setdiff1d(proposals.askable(proposals.withheld), to_check))
    best = best[np.argsort(-proposals.scores[best], kind="stable")[:room]]
    return np.concatenate([waiting, unseen[np.sort(sample)], best, slips])


def _best_page(proposals: Proposals) -> tuple[PagePlan, int]:
    """With its start. Answers on doubtful photos may vouch for the surer ones above them."""
    count = proposals.count
    likely = max(proposals.calibration.likely(proposals.promise), count)
    pages = itertools.product((policy.SHORT_PAGE, policy.FULL_PAGE), {count, (count + likely) // 2, likely})
    plans = (
        (PagePlan(size, _tags_per_look(proposals, _sheet(proposals, size, 0, start))), start) for size, start in pages
    )
    return max(
        plans,
        key=lambda one: one[0].tags_per_look * (policy.FULL_PAGE_FAVOUR if one[0].looks == policy.FULL_PAGE else 1),
    )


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
    if proposals.scorer.is_pretested:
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


def _tags_per_look(proposals: Proposals, rows: np.ndarray) -> float:
    """The right tags that each confirms or lets be proposed, if the answers come as expected."""
    now, count, is_left = proposals.calibration, proposals.count, ~np.isin(proposals.unseen, rows)
    scores, is_first = proposals.scores[rows], ~np.isin(rows, proposals.slips)
    chances = now.chances_at(scores) * is_first
    later = replace(
        now,
        scores=now.scores[is_left],
        evidence=now.evidence + Evidence(scores, chances, is_first),
        confirmed=now.confirmed + float(chances.sum()),
    )
    count_then = int(is_left[:count].sum()) if proposals.threshold else later.count_for(proposals.promise)
    tags = chances.sum() + later.chances[:count_then].sum() - now.chances[:count].sum()
    # The bound moves in steps, so one page may seem to lose what the next wins back.
    return float(max(tags, chances.sum() / 2) / max(len(rows), 1))
