import numpy as np
import pytest
from families import UNKNOWN, Diary, pool_of, work_through

from salic_desktop.learning.evidence import NO_LABELS, Labels
from salic_desktop.learning.keywords.kinds import Kind, KindGuesser, Reading
from salic_desktop.learning.occasions.occasions import Occasions
from salic_desktop.learning.tagging.occasion_scorer import OccasionScorer
from salic_desktop.learning.tagging.proposals import Proposals

BEACH, CABIN = (54.2, 12.1), (51.7, 10.6)


def scorer_of(diary, carries, keyworded=False, vectors=None):
    pool, occasions = pool_of(carries | keyworded, diary.random, vectors), Occasions(diary.whereabouts)
    return lambda labels: OccasionScorer(pool, labels, occasions, carries)


def missing(truth, carries):
    return np.flatnonzero(truth & ~carries).tolist()


def test_one_look_settles_a_trip_and_the_same_beach_in_another_year_is_not_ticked():
    (diary := Diary()).add("trip", 100, 5, BEACH)
    diary.add("other year", 830, 5, BEACH)
    vectors = diary.random.normal(size=(len(diary.names), 64)) + 3 * diary.of("trip", "other year")[:, None]
    carries = diary.some_of("trip")
    scorer = scorer_of(diary, carries, vectors=vectors)
    assert Proposals(scorer(NO_LABELS)).count == 0
    _, tagged, pages = work_through(scorer, diary.of("trip"))
    shown = [(diary.names[row], side) for page in pages for row, side in zip(page.rows, page.positive, strict=True)]
    assert sorted(shown) == [("other year", False), ("trip", True)]
    assert sorted(tagged) == missing(diary.of("trip"), carries)


def test_a_place_that_has_recurred_is_expected_to_recur():
    diary = Diary()
    for number in range(5):
        diary.add("named" if number < 3 else "cabin", 100 + 410 * number, 2, CABIN)
    truth, carries = diary.of("named", "cabin"), diary.some_of("named")
    _, tagged, pages = work_through(scorer_of(diary, carries), truth)
    assert sorted(tagged) == missing(truth, carries)
    assert all(page.positive.all() for page in pages) and sum(map(len, pages)) <= 4


def test_a_feast_at_home_is_found_by_its_date_and_other_days_at_home_are_left_alone():
    diary = Diary()
    for year in range(6):
        diary.add("named" if year < 3 else "feast", 357 + round(365.25 * year), where=(52.4, 9.7))
    truth, carries = diary.of("named", "feast"), diary.some_of("named")
    _, tagged, pages = work_through(scorer_of(diary, carries, diary.some_of("", 17)), truth)
    assert sorted(tagged) == missing(truth, carries) and sum(map(len, pages)) <= 6


def test_a_slow_clock_and_a_missing_position_or_date_do_not_put_days_at_home_on_the_trip():
    (diary := Diary(home=UNKNOWN)).add("trip", 100, 4)
    diary.add("second camera", 100 - 0.4, 4, camera=1)
    diary.add("", 104, 3)
    diary.add("", 104 - 0.4, 3, camera=1)
    diary.add("scans", np.nan, each_day=20)
    truth, carries = diary.of("trip", "second camera"), diary.some_of("trip")
    assert sorted(work_through(scorer_of(diary, carries), truth)[1]) == missing(truth, carries)


def test_an_album_with_no_dates_is_one_occasion():
    (diary := Diary()).add("album", np.nan, folder=1, each_day=25)
    _, tagged, pages = work_through(scorer_of(diary, diary.some_of("album")), diary.of("album"))
    assert sorted(tagged) == missing(diary.of("album"), diary.some_of("album")) and sum(map(len, pages)) == 1


def test_one_stray_keyword_or_one_slip_tags_no_occasion():
    (diary := Diary()).add("trip", 100, 3, BEACH)
    diary.add("other year", 830, 3, BEACH)
    carries, slip = diary.some_of("trip"), np.flatnonzero(diary.of("other year"))[0]
    carries[0] = True
    labels = Labels.of([slip, *np.flatnonzero(diary.of("trip") & ~carries)[:2]], [True] * 3, rounds=1)
    proposals = Proposals(scorer_of(diary, carries)(labels))
    assert proposals.count and diary.of("trip")[proposals.unseen[: proposals.count]].all()


def test_an_exception_that_is_struck_leaves_the_rest_of_its_occasion():
    (diary := Diary()).add("trip", 100, 3, BEACH)
    carries = diary.some_of("trip")
    card, *struck = missing(diary.of("trip"), carries)[:4]
    labels = Labels.of([card, *struck], [True, False, False, False], rounds=1, proposed=[True, False, False, False])
    assert sorted(work_through(scorer_of(diary, carries), diary.of("trip"), labels=labels)[1]) == sorted(
        set(missing(diary.of("trip"), carries)) - set(struck)
    )


@pytest.mark.parametrize(("case", "kind"), [("trip", Kind.OCCASION), ("dog", Kind.THING), ("whim", Kind.THING)])
def test_the_kind_of_a_word_that_means_nothing_follows_from_its_photos(case, kind):
    (diary := Diary()).add("trip", 100, 3, BEACH)
    size = len(diary.names)
    is_dog, vectors = (np.arange(size) % 8 < 3) & (np.arange(size) < 80), diary.random.normal(size=(size, 64))
    carries = {"trip": diary.some_of("trip"), "dog": is_dog, "whim": np.arange(size) % 23 == 0}[case]
    pool, photos = pool_of(carries, diary.random, vectors + is_dog[:, None]), diary.whereabouts
    guess = KindGuesser(pool, photos.days, lambda: Occasions(photos), None, None)
    assert guess(np.flatnonzero(carries), Reading()) == kind
