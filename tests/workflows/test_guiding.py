import json

import pytest
from samples import photo_ids, save_clip, taken_at

from salic_desktop.cli.main import main
from salic_desktop.learning.tagging.next_round import Stage
from salic_desktop.learning.tagging.policy import FULL_PAGE
from salic_desktop.library.handle import Library
from salic_desktop.library.tagging import proposals_for
from salic_desktop.store.answers import Purpose
from salic_desktop.workflows.ingest import demo as demo_files
from salic_desktop.workflows.ingest import importing
from salic_desktop.workflows.measure import comparing, overview
from salic_desktop.workflows.teach import concepts, deciding, guiding, label_files, proposing


def truth_of(library, name):
    return label_files.read_labels(library, library.path.with_name(demo_files.TRUE_LABELS), name)[0]


def answer_pages(library, concept, task, truth, most):
    for _ in range(most):
        if guiding.next_page(library, concept, task) == Stage.DONE:
            return
        deciding.answer(library, concept, {one.photo: truth[one.photo] for one in guiding.open_page(library, concept)})


@pytest.mark.parametrize("name", ["drink", "music"])
def test_from_a_name_to_done_with_right_tags_and_a_measured_gain(demo, task, name):
    concept, truth = concepts.create(demo, name), truth_of(demo, name)
    assert not proposing.choose(demo, concept, task).photos
    answer_pages(demo, concept, task, truth, 12)
    choice = proposing.choose(demo, concept, task)
    right = sum(truth[photo] for photo in choice.photos)
    assert choice.stage == Stage.DONE and right >= 0.9 * len(choice.photos) > 10
    assert str(choice).startswith(f"Found {len(choice.photos)} more photos of {name}.")
    overview.update(demo, concept, task)
    assert overview.standing(demo, concept).proposals.stage == Stage.DONE and demo.concepts.checks(concept.id)
    assert comparing.agreement(demo, concept).judged == 0  # a sheet's side is not the oracle's


def test_a_sheet_confirms_only_what_was_looked_at_and_cannot_be_accepted_in_bulk(demo, task):
    concept = concepts.create(demo, "drink")
    answer_pages(demo, concept, task, truth_of(demo, "drink"), 1)
    assert guiding.next_page(demo, concept, task) == Stage.CONFIRM
    page = guiding.open_page(demo, concept)
    deciding.accept_rest(demo, concept)
    assert guiding.open_page(demo, concept) == page
    deciding.confirm(demo, concept, [item.photo for item in page[:5]])
    assert guiding.open_page(demo, concept) == page[5:]
    deciding.confirm(demo, concept, [item.photo for item in page if item.purpose == Purpose.CONFIRM][:-1])
    assert len(proposals_for(demo, concept, task).calibration.evidence.values) <= FULL_PAGE + 4  # examples and checks


def test_a_slip_is_asked_once_more_and_the_second_answer_stands(demo, task):
    concept, truth = concepts.create(demo, "animals"), truth_of(demo, "animal")
    guiding.next_page(demo, concept, task)
    page = guiding.open_page(demo, concept)
    slip = page[-1].photo
    deciding.answer(demo, concept, {one.photo: truth[one.photo] for one in page} | {slip: True})
    assert not truth[slip] and slip in proposing.choose(demo, concept, task).photos
    guiding.next_page(demo, concept, task)
    assert {one.photo: one.purpose for one in guiding.open_page(demo, concept)}[slip] == Purpose.AGAIN
    for _ in range(2):
        deciding.clear(demo, concept, [slip])
    deciding.answer(demo, concept, {slip: True})
    assert slip not in [one.photo for one in guiding.open_page(demo, concept)]
    guiding.next_page(demo, concept, task)
    assert slip not in [one.photo for one in guiding.open_page(demo, concept)]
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
    assert len(first) == 20 and records("next", "drink") == first and first[0]["purpose"] == "example"
    while page := records("next", "drink"):
        (answers := tmp_path / "answers.csv").write_text(
            "file,label\n" + "".join(f"{one['file']},{int(truth[one['file']])}\n" for one in page)
        )
        main(["label", str(demo_path), "drink", str(answers)])
    stated = {one["concept"]: one for one in records("concepts")}["drink"]
    planned = [one for one in records("write-tags") if one["concept"] == "drink"]
    assert (
        stated["done"] and stated["proposals"] == len(planned) and 0.8 < stated["precision_low"] <= stated["precision"]
    )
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
