import shutil

from lxml import etree
from samples import by_file, digests, exiftool, packet, photo_ids, save_clip, save_dng

from salic_desktop import system
from salic_desktop.messages.proposals import about
from salic_desktop.workflows.ingest import importing
from salic_desktop.workflows.measure import keyword_rows
from salic_desktop.workflows.publish import planning, write_back
from salic_desktop.workflows.teach import concepts, deciding, paper_rounds, proposing

NAME = "R&D <b>x</b>"


def teach(library, photos, task, yes, no=()):
    importing.import_folder(library, photos, task)
    ids, concept = photo_ids(library), concepts.create(library, NAME)
    deciding.answer(library, concept, {ids[name]: name in yes for name in (*yes, *no)})
    return concept


def planned(library, concept, task):
    return planning.plan(library, {concept: proposing.choose(library, concept, task)}, task)


def write(library, concept, task):
    return write_back.write(library, planned(library, concept, task), task)


def test_sidecars_are_previewed_merged_readable_by_exiftool_and_undone(library, photos, task):
    save_clip(photos / "new.jpg", 1, ["embedded"])
    save_clip(photos / "old.jpg", 2)
    save_clip(photos / "no.jpg", 3)
    (photos / "old.xmp").write_bytes(packet(["kept"], extra="<xmp:Rating>4</xmp:Rating>"))
    concept, before = teach(library, photos, task, ["new.jpg", "old.jpg"], ["no.jpg"]), digests(photos)
    plan = planned(library, concept, task)
    assert {change.sidecar.name: change.action for change in plan.changes} == {
        "new.xmp": "create",
        "old.xmp": "add",
    }
    assert digests(photos) == before

    assert write_back.write(library, plan, task) == (2, [])
    for sidecar, own in ("new.xmp", "embedded"), ("old.xmp", "kept"):
        read = exiftool(photos / sidecar)
        assert (read["Subject"], read["HierarchicalSubject"]) == ([own, NAME], [own, NAME])
        assert read["TagsList"] == [own, NAME]
    assert read["Rating"] == 4 and not planned(library, concept, task).changes

    importing.rescan(library, task)
    assert [one["tags"] for one in by_file(library).values()] == [["embedded"], [], ["kept"]]
    assert write_back.undo(library, task) == (2, []) and digests(photos) == before


def test_sidecars_are_written_and_undone_where_windows_needs_a_paths_long_form(library, photos, task):
    near_the_limit = "y" * max(1, system.MAX_PATH - system.SIDECAR_ROOM - len(str(photos / "y.jpg")))
    names = ["Misc./1.jpg", "/".join(3 * [90 * "x"]) + "/2.jpg", f"{near_the_limit}.jpg"]
    paths = [system.reachable(photos / name) for name in names]
    for number, path in enumerate(paths, 1):
        save_clip(path, number)
    assert write(library, teach(library, photos, task, names), task) == (3, [])
    assert all(path.with_name(f"{path.name}.xmp").exists() for path in paths)
    assert write_back.undo(library, task) == (3, [])
    assert not any(path.with_name(f"{path.name}.xmp").exists() for path in paths)


def test_a_write_and_its_undo_leave_the_count_of_the_owners_photos_alone(library, photos, task):
    for number in range(1, 6):
        save_clip(photos / f"{number}.jpg", number, ["dog"] * (number <= 3))
    importing.import_folder(library, photos, task)
    ids, concept = photo_ids(library), concepts.create(library, "dog")
    deciding.answer(library, concept, {ids["4.jpg"]: True, ids["5.jpg"]: True})
    counts = [[row.photos for row in keyword_rows.rows(library)]]
    for step in write, lambda *_: importing.rescan(library, task), lambda *_: write_back.undo(library, task):
        step(library, concept, task)
        counts.append([row.photos for row in keyword_rows.rows(library)])
    assert counts == 4 * [[3]]


def test_a_later_no_takes_the_tag_off_and_undo_keeps_other_tools_edits(library, photos, task):
    for number in 1, 2:
        save_clip(photos / f"{number}.jpg", number)
    write(library, concept := teach(library, photos, task, ["1.jpg", "2.jpg"]), task)
    deciding.answer(library, concept, {photo_ids(library)["1.jpg"]: False})
    assert write(library, concept, task) == (1, []) and not (photos / "1.jpg.xmp").exists()
    edited = photos / "2.jpg.xmp"
    edited.write_bytes(edited.read_bytes().replace(b"</rdf:Bag>", b"<rdf:li>later</rdf:li></rdf:Bag>", 1))
    write_back.undo(library, task)
    write_back.undo(library, task)
    assert (
        b"later" in edited.read_bytes()
        and b"R&amp;D" not in edited.read_bytes()
        and not (photos / "1.jpg.xmp").exists()
    )


def test_shared_damaged_and_unwritable_sidecars_are_left_alone(library, photos, task):
    for number, name in enumerate(["video.jpg", "damaged.jpg", "blocked.jpg", "pair.jpg"], 1):
        save_clip(photos / name, number)
    save_dng(photos / "pair.dng", 4)
    (photos / "video.mp4").touch()
    (photos / "video.xmp").write_bytes(packet(["shared"]))
    (photos / "damaged.jpg.xmp").write_bytes(b"<x:xmpmeta")
    (photos / "blocked.jpg.xmp").mkdir()
    concept = teach(library, photos, task, ["video.jpg", "damaged.jpg", "blocked.jpg", "pair.jpg"])
    before, (written, problems) = digests(photos), write(library, concept, task)
    assert before.items() <= digests(photos).items() and (written, len(problems)) == (3, 2)
    assert {path.name for path in digests(photos).keys() - before} == {"video.jpg.xmp", "pair.xmp", "pair.jpg.xmp"}
    assert b"shared" in (photos / "video.jpg.xmp").read_bytes()


def test_everything_else_in_real_sidecars_survives(shared, library, photos, task):
    shutil.copytree(shared / "keywords" / "photos", photos, dirs_exist_ok=True, copy_function=shutil.copyfile)
    photos.chmod(0o755)

    def facts(path):
        nodes = etree.parse(path).iter()
        return {
            (node.tag, (node.text or "").strip(), *sorted(node.attrib.items()))
            for node in nodes
            if isinstance(node.tag, str) and not node.tag.endswith("xmpmeta")  # which names the last program to save it
        }

    before = {path: facts(path) for path in photos.glob("*.xmp")}
    importing.import_folder(library, photos, task)
    tags = {name: sorted(one["tags"]) for name, one in by_file(library).items()}
    assert write(library, teach(library, photos, task, list(tags)), task) == (37, [])
    assert all(facts(path) > known for path, known in before.items())
    importing.rescan(library, task)
    assert {name: sorted(one["tags"]) for name, one in by_file(library).items()} == tags


def test_the_threshold_comes_with_precision_and_recall(demo, animal, task):
    loose, strict = (proposing.choose(demo, animal, task, threshold) for threshold in (0.2, 0.9))
    assert set(strict.photos) < set(loose.photos) and strict.figures.recall < loose.figures.recall
    assert strict.figures.precision > loose.figures.precision > loose.figures.precision_low
    assert about(loose).startswith(f"Found {len(loose.photos)} more photos of animal. At least")


def test_a_file_swapped_in_since_the_scan_is_not_tagged(library, photos, task):
    for number in 1, 2:
        save_clip(photos / f"{number}.jpg", number)
    concept = teach(library, photos, task, ["1.jpg"], ["2.jpg"])
    (photos / "2.jpg").replace(photos / "1.jpg")
    written, problems = write(library, concept, task)
    assert written == 0 and "has changed" in str(problems[0])


def test_a_renamed_concept_replaces_its_tag_and_undo_follows_a_moved_photo(library, photos, task):
    for number in 1, 2:
        save_clip(photos / "old" / f"{number}.jpg", number)
    write(library, concept := teach(library, photos, task, ["old/1.jpg"], ["old/2.jpg"]), task)
    concepts.edit(library, concept, "dogs", [], [])
    write(library, concepts.named(library, "dogs"), task)
    assert exiftool(photos / "old" / "1.jpg.xmp")["Subject"] == ["dogs"]
    (photos / "old").rename(photos / "new")
    importing.rescan(library, task)
    assert [write_back.undo(library, task) for _ in range(2)] == [(1, [])] * 2 and not list(photos.rglob("*.xmp"))


def test_with_no_answer_of_a_persons_only_a_threshold_set_by_hand_proposes(demo, task):
    concept = concepts.create(demo, "vehicle")

    assert not proposing.choose(demo, concept, task).photos
    paper_rounds.propose_seed(demo, concept, task)
    deciding.accept_rest(demo, concept)
    for _ in range(3):
        paper_rounds.next_round(demo, concept, task)
        deciding.accept_rest(demo, concept)
    paper_rounds.run_hands_free(demo, concept, task)
    assert not proposing.choose(demo, concept, task).photos
    by_hand = proposing.choose(demo, concept, task, 0.5)
    assert by_hand.photos and "Too few of them have been checked" in about(by_hand)


def test_one_write_holds_many_tags_for_a_sidecar(library, photos, task):
    for number in 1, 2:
        save_clip(photos / f"{number}.jpg", number)
    first, second = teach(library, photos, task, ["1.jpg"], ["2.jpg"]), concepts.create(library, "park")
    deciding.answer(library, second, dict.fromkeys(photo_ids(library).values(), True))
    plan = planning.plan(library, {one: proposing.choose(library, one, task) for one in (first, second)}, task)
    assert write_back.write(library, plan, task) == (2, [])
    edited = photos / "1.jpg.xmp"
    assert exiftool(edited)["Subject"] == [NAME, "park"]
    edited.write_bytes(edited.read_bytes().replace(b"</rdf:Bag>", b"<rdf:li>later</rdf:li></rdf:Bag>", 1))
    assert write_back.undo(library, task) == (2, []) and exiftool(edited)["Subject"] == ["later"]


def test_only_the_concepts_own_keyword_means_already_tagged(library, photos, task):
    for number, keyword in enumerate(["Luca", "lucas", "boy"], 1):
        save_clip(photos / f"{number}.jpg", number, [keyword])
    importing.import_folder(library, photos, task)
    ids, concept = photo_ids(library), concepts.create(library, "Lucas", ["boy"])
    deciding.answer(library, concept, dict.fromkeys(ids.values(), True))
    assert set(proposing.choose(library, concept, task).photos) == {ids["1.jpg"], ids["3.jpg"]}
