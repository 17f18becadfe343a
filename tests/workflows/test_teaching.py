import sqlite3
import time

import numpy as np
import pytest
from samples import csv_rows, demo_truth, photo_ids

from salic_desktop.errors import SalicError
from salic_desktop.library.learners import learner_for
from salic_desktop.store.answers import Purpose
from salic_desktop.workflows.browse import browsing, searching
from salic_desktop.workflows.ingest import demo as demo_files
from salic_desktop.workflows.measure import checking, comparing, forecasting, gains, overview
from salic_desktop.workflows.publish import exporting
from salic_desktop.workflows.teach import concepts, deciding, label_files, paper_rounds, proposing, refreshing


def answer_page(library, concept):
    truth = demo_truth(library, concept.name)
    values = {item.photo: truth[item.photo] for item in deciding.undecided(library, concept)}
    deciding.answer(library, concept, values)
    return values


def state(library):
    tables = "labels", "rounds", "suggestions", "checks", "truths"
    return library.concepts.all(), [library.db.rows(f"SELECT * FROM {table}") for table in tables]


@pytest.fixture
def drink(demo, task):
    """A new concept whose seed page has been answered."""
    paper_rounds.propose_seed(demo, concept := concepts.create(demo, "drink"), task)
    answer_page(demo, concept)
    return concept


def test_every_step_can_be_undone_and_redone(demo, animal, task):
    first, second = (item.photo for item in paper_rounds.next_round(demo, animal, task)[:2])
    steps = [
        lambda: deciding.answer(demo, animal, {first: True}),
        lambda: deciding.skip(demo, animal, [second]),
        lambda: deciding.accept_rest(demo, animal),
        lambda: paper_rounds.next_round(demo, animal, task),
        lambda: checking.draw(demo, animal, task, 5),
        lambda: deciding.clear(demo, animal, [first]),
        lambda: deciding.roll_back(demo, animal, 0),
        lambda: concepts.edit(demo, animal, "beast", ["rex"], []),
        lambda: concepts.delete(demo, animal),
        lambda: concepts.create(demo, "Beast"),
    ]
    states = [state(demo)]
    for step in steps:
        step()
        assert state(demo) != states[-1]
        states.append(state(demo))
    for expected in states[-2::-1]:
        demo.history.undo()
        assert state(demo) == expected
    for expected in states[1:]:
        demo.history.redo()
        assert state(demo) == expected


def test_a_persons_label_survives_bulk_accept_hands_free_and_rolling_back(demo, task):
    food = concepts.named(demo, "food")
    item = paper_rounds.next_round(demo, food, task)[-1]
    deciding.answer(demo, food, {item.photo: not item.positive})
    assert paper_rounds.run_hands_free(demo, food, task).labels > 0
    inferred = deciding.page(demo, food)[0]
    deciding.answer(demo, food, {inferred.photo: not inferred.positive})
    paper_rounds.next_round(demo, food, task)
    assert len(deciding.accept_rest(demo, food).photos) == 20
    deciding.roll_back(demo, food, 0)
    labels = demo.concepts.labels(food.id)
    for one in item, inferred:
        assert (labels[one.photo].value, labels[one.photo].source) == (not one.positive, "person")
    assert {label.source for label in labels.values()} == {"person", "bulk"}


def test_first_examples_teach_the_same_when_one_side_is_accepted_in_bulk(demo, task):
    concept = concepts.create(demo, "vehicle")
    paper_rounds.propose_seed(demo, concept, task)
    page = deciding.page(demo, concept)
    deciding.answer(demo, concept, {item.photo: True for item in page if item.positive})
    assert len(deciding.accept_rest(demo, concept).photos) > 10
    in_bulk = learner_for(demo, concept, task).fit.scores
    deciding.answer(demo, concept, {item.photo: item.positive for item in page})
    assert learner_for(demo, concept, task).fit.scores == pytest.approx(in_bulk)


def test_skipping_never_takes_away_a_persons_label(demo, animal, task):
    first, second = (item.photo for item in deciding.page(demo, animal)[:2])
    deciding.answer(demo, animal, {first: True})
    deciding.skip(demo, animal, [first, second])
    assert first in demo.concepts.labels(animal.id)
    assert second not in {item.photo for item in paper_rounds.next_round(demo, animal, task, 500)}


def test_asking_twice_gives_the_same_round(demo, animal, task):
    assert paper_rounds.next_round(demo, animal, task) == paper_rounds.next_round(demo, animal, task)


def test_an_exhausted_library_says_so(demo, task):
    deciding.answer(demo, plant := concepts.create(demo, "plant"), demo_truth(demo, "plant"))
    with pytest.raises(SalicError, match="No photo is left"):
        paper_rounds.next_round(demo, plant, task)


def test_exported_oracle_labels_do_not_come_back_as_a_persons(demo, animal, task, tmp_path):
    paper_rounds.run_hands_free(demo, animal, task)
    exporting.export_labels(demo, animal, path := tmp_path / "labels.csv", task)
    assert "left out" in str(label_files.answer_from_csv(demo, "copy", path))
    by_person = sum(row["source"] == "person" for row in csv_rows(path))
    assert len(demo.concepts.labels(concepts.named(demo, "copy").id)) == by_person < len(csv_rows(path))
    path.write_text(path.read_text("utf-8").replace("yes,oracle", "no,oracle", 1), "utf-8")
    label_files.answer_from_csv(demo, "animal", path)
    assert sum(label.source == "person" for label in demo.concepts.labels(animal.id).values()) == by_person + 1


def test_a_contradictory_labels_file_stores_nothing(demo, tmp_path):
    (path := tmp_path / "labels.csv").write_text("file,label\nclip-001.jpg,yes\nclip-002.jpg,no\nCLIP-001.JPG,no")
    with pytest.raises(SalicError, match="lines 2 and 4"):
        label_files.answer_from_csv(demo, "new", path)
    assert concepts.find(demo, "new") is None


def test_check_photos_measure_but_never_train_steer_or_get_suggested(demo, drink, task):
    assert gains.measure(demo, drink, task) is None
    assert checking.draw(demo, drink, task) == 60
    photos, truth = [check.photo for check in demo.concepts.checks(drink.id)], demo_truth(demo, "drink")
    outcomes = []
    for lie in True, False:
        deciding.answer(demo, drink, {photo: truth[photo] != lie for photo in photos})
        page = [item._replace(probability=None) for item in paper_rounds.next_round(demo, drink, task, 700)]
        outcomes.append((learner_for(demo, drink, task).fit.scores.tolist(), page))
    assert outcomes[0] == outcomes[1] and not set(photos) & {item.photo for item in outcomes[0][1]}
    report = gains.measure(demo, drink, task)
    assert report.points[-1].gain.low < report.points[-1].gain.value <= report.points[-1].gain.high
    assert checking.draw(demo, drink, task) == 30 and len(demo.concepts.checks(drink.id)) == 90


def test_drawing_checks_leaves_the_open_round_alone(demo, drink, task):
    page = {item.photo for item in paper_rounds.next_round(demo, drink, task, 60)}
    checking.draw(demo, drink, task)
    assert not page & {check.photo for check in demo.concepts.checks(drink.id)}


def test_imported_true_labels_stay_unseen(demo, drink, task):
    before = demo.concepts.labels(drink.id), learner_for(demo, drink, task).fit.scores.tolist()
    checking.import_truth(demo, drink, demo.path.with_name(demo_files.TRUE_LABELS), task)
    demo.meta.revision += 1
    assert (demo.concepts.labels(drink.id), learner_for(demo, drink, task).fit.scores.tolist()) == before
    assert len(demo.concepts.checks(drink.id)) == 150 and gains.measure(demo, drink, task)


def test_a_prediction_stands_once_rounds_begin(demo, drink, task):
    paper_rounds.next_round(demo, drink, task)
    made = forecasting.ensure_prediction(demo, drink, task)
    answer_page(demo, drink)
    assert forecasting.ensure_prediction(demo, drink, task) == made
    with pytest.raises(sqlite3.IntegrityError, match="never rewritten"):
        demo.db.write("UPDATE predictions SET forecasts = ''")


def test_predictions_learn_from_the_librarys_finished_concepts(demo, drink, task):
    before = forecasting.expected_gain(forecasting.ensure_prediction(demo, drink, task)).value
    demo.db.write("UPDATE outcomes SET gain = 0.9")
    demo.meta.revision += 1
    assert forecasting.expected_gain(forecasting.ensure_prediction(demo, drink, task)).value > before + 0.01


def test_enhancing_takes_the_most_promising_concepts_first(demo, task):
    for concept in refreshing.outdated(demo):
        overview.update(demo, concept, task)
    order = [standing.concept for standing in overview.standings(demo)]
    assert [concept for concept, _ in overview.enhance_top(demo, 2, task)] == order[:2]


def test_a_comparison_keeps_bulk_apart_and_changes_nothing(demo, animal, task):
    page, answers = paper_rounds.next_round(demo, animal, task, blind=True), answer_page(demo, animal)
    paper_rounds.next_round(demo, animal, task)
    deciding.accept_rest(demo, animal)
    before, judged = state(demo), [item for item in page if item.p_t > 0.5]
    found = comparing.agreement(demo, animal)
    assert found.judged == found.blind == len(judged) and found.accepted_in_bulk > 10
    assert found.judged + found.without_side == len(page)
    assert found.agreed == sum(one.positive == answers[one.photo] for one in judged)
    curves = comparing.learning_curves(demo, animal, task, ["paper SALIC", "error-free oracle"])
    assert [point.added for point in curves[comparing.PERSON_ONLY]] == [0, 20]
    assert [point.added for point in curves[comparing.BOTH]] == [0, 20, 40]
    assert curves["error-free oracle"][-1].gain.value > curves["paper SALIC"][-1].gain.value
    assert state(demo) == before


def test_ordering(demo, animal, task):
    ids, truth = photo_ids(demo), demo_truth(demo, "animal")
    everything = np.array(searching.find(demo, "", task).photos)
    assert np.mean([truth[photo] for photo in browsing.by_score(demo, animal, everything, task)[:50]]) > 0.8
    assert browsing.by_likeness(demo, [ids["clip-007.jpg"]], everything, task)[0] == ids["clip-007.jpg"]


def test_an_answer_keeps_why_it_was_asked_and_what_the_app_believed(demo, drink, task):
    overview.update(demo, drink, task)
    believed = browsing.concept_scores(demo, drink, task)
    item = paper_rounds.next_round(demo, drink, task, blind=True)[0]
    checking.draw(demo, drink, task, 10)
    check = demo.concepts.checks(drink.id)[0]
    elsewhere = min(set(range(1, 99)) - {*demo.concepts.labels(drink.id), *demo.concepts.check_photos(drink.id)})
    started = time.time()
    shown = {elsewhere: believed.probability_of(elsewhere)}
    deciding.answer(demo, drink, dict.fromkeys([item.photo, check.photo, elsewhere], True), Purpose.AUDIT, shown)
    given = {one.purpose: one for one in demo.answers.of(drink.id) if one.time >= started}
    assert {name: one.photo for name, one in given.items()} == {
        "round": item.photo,
        "check": check.photo,
        "audit": elsewhere,
    }
    assert given["round"].probability == pytest.approx(believed.probability_of(item.photo), abs=0.01)
    assert [given[one].probability for one in ("check", "audit")] == [
        *map(believed.probability_of, (check.photo, elsewhere))
    ]
    assert {one.source for one in given.values()} == {"person"}
    assert given["round"].blind and given["round"].p_t == item.p_t and given["check"].chance == check.chance


def test_stored_results_are_listed_without_training_and_never_when_stale(demo, animal, task, monkeypatch):
    demo.results.outdate(animal.id)  # the shipped ones were rounded by another processor
    overview.update(demo, animal, task)
    proposed = proposing.choose(demo, animal, task).photos
    monkeypatch.setattr(demo, "loaded", None)
    assert overview.standing(demo, animal).proposals.total == len(proposed) > 0
    assert demo.results.proposed_photos(animal.id)[0] == proposed
    deciding.answer(demo, animal, {proposed[0]: False})
    assert demo.results.proposals(animal.id) is None


def test_a_query_never_writes(demo, drink, task):
    checking.import_truth(demo, drink, demo.path.with_name(demo_files.TRUE_LABELS), task)
    before = demo.path.read_bytes()
    for query in gains.measure, browsing.concept_scores, browsing.audit, comparing.learning_curves, proposing.choose:
        assert query(demo, drink._replace(name="a new word"), task)
    assert overview.standings(demo) and demo.path.read_bytes() == before


def test_a_deleted_concept_is_restored_after_other_work(demo, animal):
    labels = demo.concepts.labels(animal.id)
    concepts.delete(demo, animal)
    deciding.answer(demo, newer := concepts.create(demo, "Animal"), {1: True})
    restored = concepts.restore(demo, concepts.deleted_named(demo, "animal"))
    assert restored.name == "animal (2)" and demo.concepts.labels(restored.id) == labels
    assert list(demo.concepts.labels(newer.id)) == [1]


def test_corrected_true_labels_correct_the_checks_but_not_a_persons_answer(demo, animal, task, tmp_path):
    checks = demo.concepts.checks(animal.id)
    deciding.answer(demo, animal, {checks[0].photo: checks[0].value})
    names, truth = {photo: name for name, photo in photo_ids(demo).items()}, demo_truth(demo, "animal")
    rows = "".join(f"{names[photo]},{not value}\n" for photo, value in truth.items())
    (path := tmp_path / "truth.csv").write_text(f"file,label\n{rows}")
    assert "1 check photo your own answer differs" in str(checking.import_truth(demo, animal, path, task))
    now = [check.value for check in demo.concepts.checks(animal.id)[: len(checks)]]
    assert now == [checks[0].value, *(not check.value for check in checks[1:])]


def test_skips_stay_through_rolling_back(demo, animal, task):
    skipped = [item.photo for item in deciding.page(demo, animal)[:3]]
    deciding.skip(demo, animal, skipped)
    deciding.roll_back(demo, animal, 0)
    assert not set(skipped) & {item.photo for item in paper_rounds.next_round(demo, animal, task, 500)}


def test_check_answers_are_exported_and_undoing_them_leaves_no_gain(demo, drink, task, tmp_path):
    checking.draw(demo, drink, task)
    truth = demo_truth(demo, "drink")
    deciding.answer(demo, drink, {photo: truth[photo] for photo in demo.concepts.check_photos(drink.id)})
    overview.update(demo, drink, task)
    exporting.export_labels(demo, drink, path := tmp_path / "labels.csv", task)
    assert overview.standing(demo, drink).actual and sum(row["purpose"] == "check" for row in csv_rows(path)) >= 60
    demo.history.undo()
    assert overview.standing(demo, drink).actual is None


def test_a_hands_free_rounds_note_survives_undo_and_redo(demo, animal, task):
    report = paper_rounds.run_hands_free(demo, animal, task)
    demo.history.undo()
    demo.history.redo()
    assert demo.concepts.latest_round(animal.id).remark == report.fact
