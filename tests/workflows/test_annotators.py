"""Several people's answers, the comparison of any two oracles, and what can be taken out."""

import numpy as np
import pytest
from lxml import html
from samples import csv_rows, demo_truth
from sklearn.metrics import cohen_kappa_score

from salic_desktop import report
from salic_desktop.errors import SalicError
from salic_desktop.learning.measure.agreement import with_intervals
from salic_desktop.library import sitting
from salic_desktop.library.handle import Library
from salic_desktop.messages.comparing import about
from salic_desktop.workflows import safekeeping
from salic_desktop.workflows.measure import between
from salic_desktop.workflows.publish import exporting
from salic_desktop.workflows.teach import annotators, concepts, deciding, paper_rounds, proposing, rounds

SECOND = "=<b>Second</b> $x$"


def said(library, concept):
    standing = library.answers.standing(concept.id)
    return {name: {photo: answer.value for photo, answer in answers.items()} for name, answers in standing.items()}


def answer_page(library, concept, truth, wrong=0):
    page = [item.photo for item in rounds.open_page(library, concept)]
    deciding.answer(library, concept, {photo: truth[photo] != (place < wrong) for place, photo in enumerate(page)})
    return page


@pytest.fixture
def pages(demo, animal, task):
    """Two rounds that the curator has answered."""
    truth, answered = demo_truth(demo, "animal"), []
    for _ in range(2):
        paper_rounds.next_round(demo, animal, task)
        answered.append(answer_page(demo, animal, truth))
    return answered, truth


def repeat(library, concept, task, truth):
    annotators.sit(library, SECOND, repeats=True)
    answered = []
    while rounds.open_page(library, concept):
        library.sitting.start_clock()
        answered.append(answer_page(library, concept, truth, wrong=3))
        rounds.next_page(library, concept, task)
    annotators.sit(library, "")
    return answered


def test_a_second_annotator_repeats_the_pages_and_overwrites_nothing(demo, animal, task, pages):
    labels, first = demo.concepts.labels(animal.id), said(demo, animal)[""]
    repeated = repeat(demo, animal, task, pages[1])
    assert repeated[-2:] == pages[0] and demo.concepts.labels(animal.id) == labels and said(demo, animal)[""] == first
    queue = annotators.disagreements(demo, animal)
    assert len(queue) == 3 * len(repeated) and not queue.keys() & set(proposing.choose(demo, animal, task).photos)

    before, (photo, sides) = said(demo, animal), next(iter(queue.items()))
    annotators.settle(demo, animal, {photo: sides[SECOND]})
    assert demo.concepts.verdict(animal.id, photo).value == sides[SECOND] and said(demo, animal) == before
    assert photo not in annotators.disagreements(demo, animal)
    demo.history.undo()
    assert annotators.disagreements(demo, animal) == queue
    deciding.clear(demo, animal, [photo])
    assert demo.concepts.verdict(animal.id, photo).value == sides[SECOND] and photo not in said(demo, animal)[""]


def test_a_copys_answers_are_merged_back_beside_the_first(demo, animal, task, pages, tmp_path):
    safekeeping.back_up(demo, tmp_path / "copy.salic", task)
    shared = next(photo for photo in pages[1] if not demo.concepts.verdict(animal.id, photo))
    deciding.answer(demo, animal, {shared: True})
    with Library(tmp_path / "copy.salic") as copy:
        repeat(copy, animal, task, pages[1])
        annotators.sit(copy, SECOND.upper())
        deciding.answer(copy, animal, {shared: False})
        theirs = said(copy, animal)[SECOND]
    first = said(demo, animal)[""]
    for _ in range(2):
        safekeeping.bring_back(demo, tmp_path / "copy.salic")
        assert said(demo, animal) == {"": first, SECOND: theirs} and shared in annotators.disagreements(demo, animal)


def test_any_two_oracles_are_compared(demo, animal, task, pages):
    repeat(demo, animal, task, pages[1])
    (people,) = between.compare(demo, [animal], ("curator", SECOND.lower()), task)
    first, second = np.array([one[2:] for one in people.judged]).T
    record = people.record()
    assert (
        record["kappa"] == pytest.approx(cohen_kappa_score(first, second))
        and record["agreed"] == (first == second).sum()
    )
    assert record["seconds_a"] is None is record["gain_per_minute_a"] and record["gain_per_minute_b"] is not None
    assert record["gain_per_label_a"] > record["gain_per_label_b"]
    for oracle in "tags", "classifier", "name":
        (comparison,) = between.compare(demo, [animal], ("curator", oracle), task)
        assert 10 < len(comparison.judged) > comparison.agreed > 0.4 * len(comparison.judged)
    *each, pooled = between.compare(demo, demo.concepts.all(), ("curator", "classifier"), task)
    assert len(each) > 1 and len(pooled.judged) == sum(len(one.judged) for one in each) and not pooled.is_too_little
    assert "No photo" in about(between.compare(demo, [concepts.create(demo, "new")], ("curator", "truth"), task)[0])
    with pytest.raises(SalicError, match="There are: curator"):
        between.compare(demo, [animal], ("curator", "nobody"), task)


def test_the_intervals_cover_and_a_few_photos_are_too_little():
    random, covered = np.random.default_rng(0), []
    for _ in range(200):
        first = random.random(60) < 0.5
        share, kappa = with_intervals(first, first ^ (random.random(60) < 0.15))
        covered.append([share.low <= 0.85 <= share.high, kappa.low <= 0.7 <= kappa.high])
    assert (np.mean(covered, axis=0) >= 0.9).all()
    few = between.Comparison(("a", "b"), None, [between.Judged(None, 1, value, value) for value in (True, False)])
    assert "too little to tell" in about(few)


def test_a_break_is_not_counted_as_time_taken(monkeypatch):
    now, clock = [0], sitting.Sitting()
    monkeypatch.setattr(sitting.time, "monotonic", lambda: now[0])
    assert clock.seconds_each(1) is None
    clock.start_clock()
    for now[0], photos, seconds in (6, 3, 2), (600, 1, None), (601, 1, 1):
        assert clock.seconds_each(photos) == seconds


def test_the_answers_and_the_report_keep_text_as_text(demo, animal, task, pages, tmp_path):
    repeat(demo, animal, task, pages[1])
    concepts.edit(demo, animal, "<script>$\\frac$", [], [], "an animal")
    exporting.export_answers(demo, tmp_path / "answers.csv", task)
    rows = csv_rows(tmp_path / "answers.csv")
    theirs = [row for row in rows if row["annotator"] == f"'{SECOND}" and row["purpose"] == "round"]
    assert len(rows) == len(demo.answers.ids()) and len(theirs) == 40
    assert all(row["time"] and row["side"] and row["p_t"] and row["standing"] == "yes" for row in theirs)
    report.export(demo, tmp_path / "report.html", task, [("curator", SECOND)], photos=True)
    page = html.parse(tmp_path / "report.html").getroot()
    assert not page.xpath("//script | //b | //link") and all(
        source.startswith("data:") for source in page.xpath("//@src")
    )
    assert all(text in page.text_content() for text in (SECOND, "<script>", "siglip", "random seed", "Kappa is"))
