import pytest
from hypothesis import given, strategies
from samples import demo_truth, photo_ids, save_clip, taken_at

from salic_desktop.errors import SalicError
from salic_desktop.workflows.browse import grouping, query, searching
from salic_desktop.workflows.ingest import importing
from salic_desktop.workflows.publish import planning, write_back
from salic_desktop.workflows.teach import concepts, deciding, proposing

PHOTOS = {
    "Trip 2/IMG_9.jpg": ["cat", "beach"],
    "Trip 2/IMG_10.jpg": ["cathedral"],
    "Trip 10/a.jpg": ["Animals|Black cat", "hot dog"],
    "b.jpg": [],
    "c.jpg": [],
}


@pytest.fixture
def find(library, photos, task):
    for number, (name, keywords) in enumerate(PHOTOS.items(), 1):
        save_clip(photos / name, number, keywords, **({"exif": taken_at(number // 2)} if keywords else {}))
    importing.import_folder(library, photos, task)
    ids = photo_ids(library)
    deciding.answer(library, concepts.create(library, "Rex"), {ids["b.jpg"]: True})
    stems = {photo: name.rpartition("/")[2][:-4] for name, photo in ids.items()}
    return lambda text: " ".join(stems[photo] for photo in searching.find(library, text, task).photos)


def test_the_language(find):
    expected = {
        "": "b c IMG_9 IMG_10 a",
        "cat": "IMG_9 a",
        "CAT AND beach": "IMG_9",
        "cat -beach": "a",
        "cathedral OR cat beach": "IMG_9 IMG_10",
        "(cathedral OR cat) -beach": "IMG_10 a",
        '"hot dog"': "a",
        '"dog hot" -a': "",
        'tag:"animals|black cat"': "a",
        'folder:"trip 2"': "IMG_9 IMG_10",
        "img_10": "IMG_10",
        "taken:2019-07": "IMG_9 IMG_10 a",
        "taken:..2019-07-13 OR taken:2020..": "",
        "untagged": "b c",
        "rex": "b",
        "tag:rex": "",
        "%' --": "",
    }
    assert {text: find(text) for text in expected} == expected
    for text in "taken:July", "taken:2019-13", "a)":
        with pytest.raises(SalicError, match=r"date|bracket"):
            find(text)


def test_what_was_written_is_found_as_a_tag(find, library, task):
    choices = proposing.for_writing(library, library.concepts.all(), task)
    write_back.write(library, planning.plan(library, choices, task), task)
    assert (find("tag:rex"), find("untagged")) == ("b", "c")


def test_folders_dates_events_and_bursts(find, library, task):
    found = searching.find(library, "", task)
    counts = {
        kind: grouping.grouping(found.shelf, kind).counts()
        for kind in (grouping.FOLDERS, grouping.DATES, grouping.EVENTS)
    }
    assert list(counts[grouping.FOLDERS].items()) == [((), 5), (("Trip 2",), 2), (("Trip 10",), 1)]
    assert counts[grouping.DATES]["2019", "July", "Sun 14"] == counts[grouping.EVENTS]["2019", "14 Jul, 00:00"] == 3
    assert not grouping.stacked(found.shelf, found.places)  # the two of one moment are in different folders
    save_clip(library.catalogue.folders()[0].path / "Trip 10" / "a2.jpg", 9, exif=taken_at(1))
    importing.rescan(library, task)
    found, ids = searching.find(library, "", task), photo_ids(library)
    assert grouping.stacked(found.shelf, found.places) == {ids["Trip 10/a.jpg"]: [ids["Trip 10/a2.jpg"]]}


def test_text_that_matches_nothing_is_a_description(demo, task):
    found = searching.find(demo, "something good to eat", task)
    food = demo_truth(demo, "food")
    assert found.is_described and sum(food[photo] for photo in found.photos[:10]) >= 8
    assert not searching.find(demo, "tag:nothing", task).photos


@given(strategies.lists(strategies.sampled_from(["(", ")", "-", '"', " ", "OR", "AND", "tag:", "taken:", "a", "é"])))
def test_any_text_is_parsed_or_refused_plainly(parts):
    try:
        assert query.parse("".join(parts)).operator == "OR"
    except SalicError as error:
        assert "bracket" in str(error) or "date" in str(error)
