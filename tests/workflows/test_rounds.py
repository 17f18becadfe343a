import json
import re

import pytest
from samples import csv_rows, photo_ids, save_clip, taken_at, truth_of

from salic_desktop.cli.main import main
from salic_desktop.learning.tagging.next_round import Stage
from salic_desktop.learning.tagging.policy import FEWEST_EXAMPLES
from salic_desktop.library.handle import Library
from salic_desktop.library.tagging import proposals_for
from salic_desktop.messages import writing
from salic_desktop.messages.proposals import about as about_proposals
from salic_desktop.photos.tags import CSV, Tag
from salic_desktop.store.answers import Purpose
from salic_desktop.workflows.browse import browsing
from salic_desktop.workflows.ingest import encoding, file_tags, importing
from salic_desktop.workflows.measure import comparing, forecasting, gains, keyword_rows, overview
from salic_desktop.workflows.publish import exporting, planning
from salic_desktop.workflows.teach import adopting, concepts, deciding, proposing, rounds, scheduling


def answer_pages(library, concept, task, truth, most):
    for _ in range(most):
        if rounds.next_page(library, concept, task) == Stage.DONE:
            return
        deciding.answer(library, concept, {one.photo: truth[one.photo] for one in rounds.open_page(library, concept)})


@pytest.mark.parametrize("name", ["drink", "music"])
def test_from_a_name_to_done_with_right_tags_and_a_measured_gain(demo, task, name):
    concept, truth = concepts.create(demo, name), truth_of(demo, name)
    assert not proposing.choose(demo, concept, task).photos
    answer_pages(demo, concept, task, truth, 12)
    choice = proposing.choose(demo, concept, task)
    right = sum(truth[photo] for photo in choice.photos)
    assert choice.stage == Stage.DONE and right >= 0.9 * len(choice.photos) > 10
    assert about_proposals(choice).startswith(f"Found {len(choice.photos)} more photos of {name}.")
    overview.update(demo, concept, task)
    assert overview.standing(demo, concept).proposals.stage == Stage.DONE and not demo.concepts.checks(concept.id)
    assert overview.standing(demo, concept).actual and overview.standing(demo, concept).predicted
    with_company = [item for item in demo.concepts.suggestions(concept.id) if item.round and item.oracle]
    assert comparing.agreement(demo, concept).judged == len({item.photo for item in with_company}) > 10


def test_a_round_confirms_only_what_was_looked_at_and_cannot_be_accepted_in_bulk(demo, task):
    concept = concepts.create(demo, "drink")
    answer_pages(demo, concept, task, truth_of(demo, "drink"), 1)
    assert rounds.next_page(demo, concept, task) == Stage.UNDER_WAY
    page = rounds.open_page(demo, concept)
    deciding.accept_rest(demo, concept)
    assert rounds.open_page(demo, concept) == page
    deciding.confirm(demo, concept, [item.photo for item in page[:5]])
    assert rounds.open_page(demo, concept) == page[5:]
    deciding.confirm(demo, concept, [item.photo for item in page if item.purpose != Purpose.AGAIN][:-1])
    assert (
        len(proposals_for(demo, concept, task).calibration.evidence.values) == FEWEST_EXAMPLES
    )  # the first page alone


def test_a_slip_is_asked_once_more_and_the_second_answer_stands(demo, task):
    concept, truth = concepts.create(demo, "animals"), truth_of(demo, "animal")
    rounds.next_page(demo, concept, task)
    page = rounds.open_page(demo, concept)
    slip = min(page, key=lambda one: one.probability).photo
    deciding.answer(demo, concept, {one.photo: truth[one.photo] for one in page} | {slip: True})
    assert not truth[slip] and slip in proposing.choose(demo, concept, task).photos
    rounds.next_page(demo, concept, task)
    assert {one.photo: one.purpose for one in rounds.open_page(demo, concept)}[slip] == Purpose.AGAIN
    for _ in range(2):
        deciding.clear(demo, concept, [slip])
    deciding.answer(demo, concept, {slip: True})
    assert slip not in [one.photo for one in rounds.open_page(demo, concept)]
    rounds.next_page(demo, concept, task)
    assert slip not in [one.photo for one in rounds.open_page(demo, concept)]
    assert slip in proposing.choose(demo, concept, task).photos


def test_a_tiny_library_with_nothing_to_go_by_is_gone_through(library, photos, task):
    for number in range(1, 31):
        save_clip(photos / f"{number}.jpg", number)
    importing.import_folder(library, photos, task)
    concept, wanted = concepts.create(library, "Rex"), photo_ids(library)["7.jpg"]
    answer_pages(library, concept, task, {photo: photo == wanted for photo in photo_ids(library).values()}, 5)
    choice = proposing.choose(library, concept, task)
    assert choice.photos == [wanted] and choice.stage == Stage.DONE


def test_the_path_on_the_command_line(demo_path, tmp_path, capsys):
    def records(*arguments):
        assert main([arguments[0], str(demo_path), *arguments[1:], "--json"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    with Library(demo_path) as library:
        by_photo = truth_of(library, "drink")
        truth = {name: by_photo[photo] for name, photo in photo_ids(library).items()}
    main(["concept", str(demo_path), "drink", "--promise", "85%"])
    assert records("write-tags", "drink") == []
    first = records("next", "drink", "--count", "20")
    assert len(first) == FEWEST_EXAMPLES and records("next", "drink") == first and first[0]["purpose"] == "example"
    assert records("gain", "drink")[-1]["actual"] is None
    while page := records("next", "drink"):
        assert all({"side", "p_v", "p_t", "p_vt"} <= one.keys() for one in page)
        (answers := tmp_path / "answers.csv").write_text(
            "file,label\n" + "".join(f"{one['file']},{int(truth[one['file']])}\n" for one in page)
        )
        main(["label", str(demo_path), "drink", str(answers)])
    stated = {one["concept"]: one for one in records("concepts")}["drink"]
    planned = [one for one in records("write-tags") if one["concept"] == "drink"]
    assert (
        stated["done"] and stated["proposals"] == len(planned) and 0.8 < stated["precision_low"] <= stated["precision"]
    )
    assert 0 < stated["recall_low"] < stated["recall"] and None not in records("gain", "drink")[-1].values()
    assert records("next")[0]["concept"] != "drink"
    assert all(truth[one["file"]] for one in records("write-tags", "drink", "--promise", "confirmed"))
    assert main(["concept", str(demo_path), "drink", "--promise", "50"]) == 1


def test_concepts_are_listed_while_the_library_has_no_photos(library, task):
    assert proposing.current(library, concepts.create(library, "dog"), task).photos == []


def test_the_learner_is_told_each_photos_folder_and_event(library, photos, task):
    minutes = {"a/1.jpg": 5, "a/2.jpg": 900, "b/3.jpg": 30, "4.jpg": 930}
    for number, (name, minute) in enumerate(minutes.items(), 1):
        save_clip(photos / name, number, exif=taken_at(minute))
    importing.import_folder(library, photos, task)
    loaded, ids = library.loaded(task), photo_ids(library)
    folders, events = (grouping[loaded.rows(map(ids.get, minutes))].tolist() for grouping in loaded.pool.groupings)
    assert folders[0] == folders[1] and len(set(folders)) == 3 and events == [0, 1, 0, 1]


@pytest.mark.parametrize("is_adopted", [False, True])
def test_a_photo_has_one_probability_everywhere(demo, task, tmp_path, is_adopted, many_keywords):
    if is_adopted:
        file_tags.replace(demo, [CSV], careful_tags(demo), task)
    concept = adopting.adopt(demo, ["drink"], task)[0] if is_adopted else concepts.create(demo, "drink")
    answer_pages(demo, concept, task, truth_of(demo, "drink"), 2)
    rounds.next_page(demo, concept, task)
    assert proposals_for(demo, concept, task).scorer.is_surveyed == is_adopted
    in_window, ids = browsing.concept_scores(demo, concept, task), photo_ids(demo)
    exporting.export_scores(demo, concept, tmp_path / "scores.csv", task)
    exported = {ids[row["file"]]: float(row["score"]) for row in csv_rows(tmp_path / "scores.csv")}
    assert exported == pytest.approx({photo: in_window.probability_of(photo) for photo in exported}, abs=1e-6)
    assert all(
        item.probability == pytest.approx(exported[item.photo], abs=1e-6) for item in rounds.open_page(demo, concept)
    )
    by_threshold = proposing.choose(demo, concept, task, threshold=0.7)
    assert all(exported[photo] >= 0.7 for photo in by_threshold.photos[: by_threshold.unseen])


def careful_tags(demo):
    """Every other photo has all its keywords."""
    names = {"drink": "drink", "bird": "Animals|bird", "fruit": "fruit", "music": "music", "building": "building"}
    truths = {keyword: truth_of(demo, name) for name, keyword in names.items()}
    return {
        file: [
            Tag(keyword, CSV)
            for keyword in ("picture", *(one for one in truths if truths[one][file.photo]))
            if file.id % 2
        ]
        for file in demo.catalogue.files()
    }


def test_an_adopted_keyword_gets_both_gains_with_no_chore(demo, task):
    file_tags.replace(demo, [CSV], careful_tags(demo), task)
    (concept,) = adopting.adopt(demo, ["drink"], task)
    before = forecasting.ensure_prediction(demo, concept, task)
    assert before and not demo.concepts.labels(concept.id) and gains.measure(demo, concept, task) is None
    answer_pages(demo, concept, task, truth_of(demo, "drink"), 2)
    overview.update(demo, concept, task)
    standing = overview.standing(demo, concept)
    assert standing.actual and standing.predicted_for_effort and demo.results.prediction(concept.id).id != before.id


def test_an_adopted_keyword_points_only_where_its_word_fits_its_photos(demo, task, many_keywords):
    tags = careful_tags(demo)
    renamed = {file: [Tag(one.text.replace("drink", "Bello"), CSV) for one in its] for file, its in tags.items()}
    file_tags.replace(demo, [CSV], renamed, task)
    encoding.encode_words(demo, task)
    bello, bird = (proposals_for(demo, one, task).scorer for one in adopting.adopt(demo, ["Bello", "bird"], task))
    assert bello.is_surveyed and bello.region_direction is None
    assert bird.is_surveyed and bird.region_direction is not None


def test_no_look_goes_to_a_parent(demo, task):
    file_tags.replace(demo, [CSV], careful_tags(demo), task)
    for concept in demo.concepts.all():
        concepts.delete(demo, concept)
    assert "animals" not in {concept.word for concept in adopting.adopt(demo, [], task)}
    assert {row.key: row.next for row in keyword_rows.rows(demo)}["animals"] == keyword_rows.Next.PARENT
    (animals,) = adopting.adopt(demo, ["animals"], task)
    while concept := scheduling.next_page(demo, task):
        assert concept != animals
        truth = truth_of(demo, concept.word)
        deciding.answer(demo, concept, {one.photo: truth[one.photo] for one in rounds.open_page(demo, concept)})
    birds = demo.concepts.answered(concepts.named(demo, "bird").id)
    assert (
        {photo for photo, value in birds.items() if value} <= set(proposing.choose(demo, animals, task).photos) != set()
    )


def test_a_photo_is_not_tagged_unseen_with_two_concepts_that_exclude_each_other(demo, task):
    bird, animal = concepts.named(demo, "bird"), concepts.named(demo, "animal")

    def unseen_in_both():
        choices = proposing.for_writing(demo, [demo.concepts.get(one.id) for one in (bird, animal)], task)
        return set.intersection(*(set(choice.photos[: choice.unseen]) for choice in choices.values()))

    for concept in bird, animal:
        concepts.set_threshold(demo, concept, 0.3)
    assert unseen_in_both()
    for concept in bird, animal:
        concepts.set_exclusive_group(demo, demo.concepts.get(concept.id), "kind")
    loose = [set(proposing.choose(demo, demo.concepts.get(one.id), task).photos) for one in (bird, animal)]
    assert set.intersection(*loose) and not unseen_in_both()


def test_what_is_found_and_what_is_written_add_up(demo, task):
    choices = proposing.for_writing(demo, demo.concepts.all(), task)
    counts = re.fullmatch(
        r"Adds (\d+) tags.* (\d+) of the tags are yours .*", writing.about(planning.plan(demo, choices, task))
    )
    assert int(counts[1]) - int(counts[2]) == sum(len(choice.photos) for choice in choices.values())


def test_a_blind_round_cannot_be_read_off_the_order_of_photos(demo, animal, task):
    deciding.set_blind(demo, True)
    rounds.next_page(demo, animal, task, blind=True)
    page = sorted(item.photo for item in rounds.open_page(demo, animal))
    assert browsing.by_score(demo, animal, demo.loaded(task).photos, task)[-len(page) :].tolist() == page
    assert not set(page).intersection(browsing.audit(demo, animal, task)[0].tolist())
