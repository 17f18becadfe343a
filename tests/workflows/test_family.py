import json

import numpy as np
import pytest
from households import REGION, install_face_models, portrait, save_people, save_trips
from PIL import ExifTags, Image
from samples import packet, photo_ids

from salic_desktop.cli.main import main
from salic_desktop.errors import Cancelled, SalicError
from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.library import kinds
from salic_desktop.library.handle import Library
from salic_desktop.library.tagging import proposals_for
from salic_desktop.messages.proposals import about as about_proposals
from salic_desktop.photos.metadata import from_xmp
from salic_desktop.workflows.browse.subjects import subjects_of
from salic_desktop.workflows.ingest import finding_faces, importing
from salic_desktop.workflows.measure import gains, overview
from salic_desktop.workflows.publish import exporting, planning, write_back
from salic_desktop.workflows.teach import adopting, concepts, deciding, editing, naming, proposing, rounds, scheduling


@pytest.fixture
def people(shared, models, library, photos, task):
    install_face_models(shared, models)
    save_people(shared, photos)
    importing.import_folder(library, photos, task)
    return library


def answer_all(library, task, shows):
    """`shows` takes a concept's name and a file's."""
    paths, looks = dict(library.catalogue.photo_paths()), 0
    while concept := scheduling.next_page(library, task):
        page = rounds.open_page(library, concept)
        deciding.answer(library, concept, {one.photo: shows(concept.name, paths[one.photo]) for one in page})
        looks += len(page)
    return looks


def proposed(library, name, task):
    paths = dict(library.catalogue.photo_paths())
    return sorted(paths[photo] for photo in proposing.current(library, concepts.named(library, name), task).photos)


def is_anna(_, path):
    return not path.startswith("b") or path.startswith("both")


ANNAS = [*(f"a{number}.jpg" for number in range(10)), "both2.jpg", "both3.jpg"]


def test_with_faces_off_a_name_gets_no_looks_and_no_tags_but_advice(people, task):
    assert not list(people.faces.all()) and "Anna" not in [one.name for one in adopting.adopt(people, [], task)]
    (anna,) = adopting.adopt(people, ["Anna"], task)
    deciding.answer(people, anna, {photo_ids(people)["a1.jpg"]: True})
    rounds.next_page(people, anna, task)
    assert not rounds.open_page(people, anna) and proposed(people, "Anna", task) == ["a1.jpg"]
    assert "`salic faces`" in about_proposals(proposing.current(people, anna, task))
    concepts.set_kind(people, anna, Kind.THING)
    rounds.next_page(people, anna := concepts.named(people, "Anna"), task)
    assert rounds.open_page(people, anna)


def test_a_name_is_learnt_from_two_photos_of_a_couple_and_has_a_gain(people, task, tmp_path):
    found = finding_faces.turn_on(people, task)
    assert found.faces >= 28 and found[1:] == (24, 0)  # a head may have a stranger behind it
    (anna,) = (one for one in adopting.adopt(people, [], task) if one.name == "Anna")
    rounds.next_page(people, anna, task)
    page = rounds.open_page(people, anna)
    assert all(0.2 < one.box[2] - one.box[0] < 0.9 for one in subjects_of(people, page).values()) and page
    assert answer_all(people, task, is_anna) <= 8 and proposed(people, "Anna", task) == ANNAS
    gains.update(people, [anna], task)
    assert overview.standing(people, anna).predicted is not None
    with pytest.raises(SalicError, match="is a person"):
        exporting.export_model(people, anna, tmp_path / "model.json", task)


def test_a_face_that_recurs_is_offered_for_naming_as_one_step_of_undo(people, task):
    finding_faces.turn_on(people, task)
    adopting.adopt(people, ["Anna"], task)
    answer_all(people, task, is_anna)
    (face,) = naming.unnamed(people, task)
    naming.give_names(people, [(face, "Personen|<b>Ben</b>")], task)
    assert not people.results.unnamed_faces() and str(people.history.names()[0]) == "Name 1 face"
    answer_all(people, task, lambda name, path: path.startswith("b"))
    assert proposed(people, "<b>Ben</b>", task) == sorted(path for path in photo_ids(people) if path[0] == "b")


def test_two_people_with_one_name_on_two_branches_stay_apart(people, shared, photos, task):
    for number in range(2):
        portrait(shared, 30 + number, 1).save(photos / f"b1{number}.jpg", xmp=packet(["Anna"], ["Freunde|Anna"]))
    portrait(shared, 30, 0).save(photos / "a10.jpg", xmp=packet(["Anna"], ["Personen|Anna"]))
    importing.rescan(people, task)
    finding_faces.turn_on(people, task)
    names = {one.keyword: one.name for one in adopting.adopt(people, [], task)}
    answer_all(people, task, lambda name, path: is_anna(name, path) if name == "Anna" else path[0] == "b")
    assert proposed(people, names["Personen|Anna"], task) == ANNAS
    assert all(path[0] == "b" for path in proposed(people, names["Freunde|Anna"], task))
    assert len(proposed(people, names["Freunde|Anna"], task)) >= 12


def test_finding_faces_resumes_and_follows_later_scans(people, shared, photos, task, stop_when, monkeypatch):
    monkeypatch.setattr(finding_faces, "COMMIT_EVERY", 8)
    with pytest.raises(Cancelled):
        finding_faces.turn_on(
            people, stop_when(lambda progress: str(progress.stage) == "Finding faces" and progress.done)
        )
    assert finding_faces.counts(people).waiting == 8
    portrait(shared, 40, 0).save(photos / "new.jpg")
    importing.rescan(people, task)
    assert finding_faces.counts(people)[1:] == (25, 0)


def test_a_region_names_its_face_also_in_a_turned_photo_and_in_a_later_sidecar(people, shared, photos, task):
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    on_its_side = portrait(shared, 41, 1, 0).transpose(Image.Transpose.ROTATE_90)
    on_its_side.save(photos / "turned.jpg", exif=exif, xmp=packet(extra=REGION.format("Anna", 0.5, 0.25)))
    finding_faces.turn_on(people, task)
    (photos / "both3.jpg.xmp").write_bytes(packet(extra=REGION.format("Anna", 0.75, 0.5)))
    importing.rescan(people, task)
    for name in "turned.jpg", "both3.jpg":
        faces, names = people.faces.of(photo_ids(people)[name])
        assert [(float(faces["box"][place][0]) > 0.5, word) for place, word in names.items()] == [(True, "anna")]


def test_microsofts_regions_are_read_and_broken_ones_passed_over():
    entry = '<rdf:li xmlns:R="http://ns.microsoft.com/photo/1.2/t/Region#" R:Rectangle="{}" R:PersonDisplayName="Ida"/>'
    entries = entry.format("0.25, 0.5, 0.5, 0.25") + entry.format("nowhere")
    extra = f'<M:Regions xmlns:M="http://ns.microsoft.com/photo/1.2/"><rdf:Bag>{entries}</rdf:Bag></M:Regions>'
    assert from_xmp(packet(extra=extra), "sidecar").regions == [("Ida", 0.5, 0.625, 0.5, 0.25)]


def test_face_vectors_are_only_in_the_library_and_forgetting_leaves_no_byte_of_them(people, own_home, tmp_path, task):
    finding_faces.turn_on(people, task)
    (anna,) = adopting.adopt(people, ["Anna"], task)
    answer_all(people, task, is_anna)
    write_back.write(people, planning.plan(people, proposing.for_writing(people, [anna], task), task), task)
    exporting.export_features(people, tmp_path / "features.npz", task)
    pieces = [packed[start : start + 24] for _, packed, _ in people.faces.all() for start in (10, 120, -24 + 266)]
    answers, written = people.concepts.answered(anna.id), people.sidecars_seen.written(anna.id)

    def holders():
        files = (path for root in (own_home, tmp_path) for path in root.rglob("*") if path.is_file())
        return [path.name for path in files if any(piece in path.read_bytes() for piece in pieces)]

    assert holders() == ["test.salic"] and len(written) == 12
    finding_faces.forget(people)
    importing.rescan(people, task)
    assert holders() == [] and not people.results.subjects(anna.id, answers)
    assert (people.concepts.answered(anna.id), people.sidecars_seen.written(anna.id)) == (answers, written)
    assert not planning.plan(people, proposing.for_writing(people, [anna], task), task).changes


def test_a_trip_is_one_card_with_its_dates_and_folder_and_no_other_year_is_ticked(photos, tmp_path, capsys):
    save_trips(photos)

    def salic(command, *arguments):
        assert main([command, str(tmp_path / "trips.salic"), *map(str, arguments)]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines() if "--json" in arguments]

    salic("import", photos, "--encoder", "dinov2")
    salic("adopt")
    (card,) = (one for one in salic("next", "--json") if one["side"] == "positive")
    assert card["occasion"] == {"photos": 12, "first": "2016-07-10", "last": "2016-07-11", "folder": "2016/Ostsee"}
    (tmp_path / "answers.csv").write_text(f"file,label\n{card['file']},yes\n")
    salic("label", "Ostsee", tmp_path / "answers.csv")
    assert [(one["kind"], one["proposals"]) for one in salic("concepts", "--json")] == [("occasion", 8)]
    assert {one["file"][:11] for one in salic("write-tags", "--json")} == {"2016/Ostsee"}
    salic("concept", "Ostsee", "--kind", "Thing")
    assert salic("concepts", "--json")[0]["kind"] == "thing"


def test_a_keyword_that_nothing_predicts_gets_no_looks_and_no_ticks(demo_path, task, tmp_path):
    with Library(demo_path) as demo:
        paths = np.random.default_rng(0).choice(sorted(photo_ids(demo)), 20, replace=False)
        (tags := tmp_path / "tags.csv").write_text("file,tags\n" + "".join(f"{path},Lieblinge\n" for path in paths))
        importing.import_folder(demo, demo.catalogue.folders()[0].path, task, tags)
        for concept in demo.concepts.all():
            concepts.delete(demo, concept)
        (whim,) = adopting.adopt(demo, ["Lieblinge"], task)
        assert kinds.kind_of(demo, whim, task) == Kind.THING and scheduling.next_page(demo, task) is None
        rounds.next_page(demo, whim, task)
        page = rounds.open_page(demo, whim)
        assert page and not any(one.positive for one in page) and proposals_for(demo, whim, task).count == 0


def test_a_word_on_two_photos_of_one_day_is_a_trip_beside_other_trips(library, photos, task):
    save_trips(photos)
    importing.import_folder(library, photos, task)
    ids = photo_ids(library)
    for keyword, album, count in ("Trips|Rügen", "2016/Ostsee", 12), ("Trips|Castles", "2011/Urlaub", 2):
        editing.edit(library, [ids[f"{album}/{place:02}.jpg"] for place in range(count)], [keyword])
    editing.edit(library, [ids[f"2021/Urlaub/{place:02}.jpg"] for place in range(2)], ["Things|Towers"])
    castles, towers = adopting.adopt(library, ["castles", "towers"], task)
    assert [kinds.kind_of(library, one, task) for one in (castles, towers)] == [Kind.OCCASION, Kind.THING]
