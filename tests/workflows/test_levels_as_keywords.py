"""A word that is a keyword by itself, beside a path that has it as a level."""

import pytest
from curating import edit, lists, rename, write_a_guess
from samples import exiftool, packet, retag

from salic_desktop.workflows.ingest import importing
from salic_desktop.workflows.measure import keyword_rows


@pytest.mark.parametrize("has_hierarchy", [False, True])
@pytest.mark.parametrize("new", ["garden|Hund", "Pets|Hund"])
@pytest.mark.parametrize("is_moved", [False, True])
def test_undoing_an_exported_path_leaves_the_words_that_the_photo_had(
    desk, photos, embed, has_hierarchy, new, is_moved
):
    if has_hierarchy:
        retag(photos / "a.jpg", "-HierarchicalSubject=Places|Ulm", "-TagsList=Places/Ulm")
        desk.rescan()
    before = desk.listed("a.jpg")
    rename(desk, "Hund", new) if is_moved else edit(desk, "a", add=[new])
    embed()
    desk.library.history.undo()
    embed()
    assert desk.listed("a.jpg") == before and {"Hund", "garden"} <= set(exiftool(photos / "a.jpg")["Subject"])


def test_undoing_a_written_path_leaves_the_words_that_the_sidecar_had(desk, photos):
    retag(photos / "b.jpg.xmp", "-HierarchicalSubject=Places|Ulm", "-TagsList=Places/Ulm")
    desk.rescan()
    before = desk.listed("b.jpg")
    edit(desk, "b", add=["park|Hund"])
    desk.write()
    desk.library.history.undo()
    desk.write(), desk.rescan()
    assert desk.listed("b.jpg") == before and {"Hund", "park"} <= set(lists(photos / "b.jpg.xmp")[0])


@pytest.mark.parametrize("is_rescanned", [False, True])
def test_the_owners_parent_and_a_written_tag_below_it_are_removed_apart(desk, photos, is_rescanned):
    edit(desk, "a", add=["Tiere|Katze"])
    (photos / "c.jpg.xmp").write_bytes(packet(["Tiere"]))
    desk.rescan()
    write_a_guess(desk, "Katze", "c")
    steps = [desk.write, desk.rescan] if is_rescanned else [desk.write]
    for removed, left in ("Tiere", ([], ["Tiere|Katze"])), ("Katze", (["Tiere"], [])):
        assert desk.listed("c.jpg") == (["Tiere"], ["Tiere|Katze"])
        edit(desk, "c", remove=[removed])
        assert desk.listed("c.jpg") == left
        for step in steps:
            step()
            assert desk.listed("c.jpg") == left
        if removed == "Tiere":
            desk.library.history.undo()
            desk.write()


def test_writing_a_finer_keyword_leaves_the_owners_parent_theirs_and_counted(desk, photos, tmp_path):
    (table := tmp_path / "tags.csv").write_text("file,tags\na.jpg,Tiere|Katze;Tiere|Maus\nc.jpg,Tiere")
    importing.import_folder(desk.library, photos, desk.task, table)
    write_a_guess(desk, "Katze", "c")
    desk.rescan()
    assert desk.listed("c.jpg") == (["Tiere"], ["Tiere|Katze"])
    assert {row.path: row.photos for row in keyword_rows.rows(desk.library)}["Tiere"] == 2


def test_a_bare_word_inside_the_photo_does_not_revive_a_path(desk, photos):
    edit(desk, "c", add=["People|Rose"])
    edit(desk, "c", remove=["People|Rose"])
    edit(desk, "b", add=["Rex"])
    desk.write(), desk.rescan()
    retag(photos / "c.jpg", "-Subject=Rose")
    desk.rescan()
    assert desk.listed("c.jpg")[0] == ["Rose"]


def test_an_exported_tag_does_not_let_an_undone_path_take_the_owners_parent(desk, photos, embed):
    edit(desk, "b", add=["garden|cat"])
    retag(photos / "a.jpg", "-HierarchicalSubject=Places|Ulm")
    desk.say("cat", a=True)
    embed()
    edit(desk, "a", add=["garden|Rex"])
    embed()
    desk.library.history.undo()
    embed()
    assert "garden" in desk.listed("a.jpg")[0]


@pytest.mark.parametrize("file", ["c.jpg", "c.jpg.xmp"])
def test_a_word_that_is_named_goes_even_where_the_hierarchy_has_it_by_itself(desk, photos, embed, file):
    if file.endswith(".xmp"):
        (photos / file).write_bytes(packet([]))
    paths = "Tiere", "Tiere|Maus", "Ulm", "Places|Ulm", "park"
    words = "Tiere", "Maus", "Ulm", "park"
    retag(photos / file, *(f"-HierarchicalSubject={one}" for one in paths), *(f"-Subject={one}" for one in words))
    desk.rescan()
    rename(desk, "Tiere", "Animals")
    edit(desk, "c", remove=["Ulm"])
    desk.write() if file.endswith(".xmp") else embed()
    desk.rescan()
    assert desk.listed("c.jpg")[0] == ["Animals|Maus", "Maus", "park"]
    assert sorted(lists(photos / file)[1]) == ["Animals|Maus", "park"]


@pytest.mark.parametrize("is_exported", [False, True])
def test_a_parent_that_is_typed_above_the_apps_tag_is_the_owners(desk, embed, in_new_library, is_exported):
    carry_out = embed if is_exported else desk.write
    edit(desk, "b", add=["Pets|cat"])
    desk.say("cat", c=True)
    carry_out()
    edit(desk, "c", add=["Pets"])
    carry_out()
    assert in_new_library("c.jpg") == ["Pets"]


def test_the_levels_of_a_removed_path_do_not_stay_as_the_owners_for_the_apps_tag(desk, photos, in_new_library):
    edit(desk, "a", add=["Natur|Tiere|Katze"])
    (photos / "c.jpg.xmp").write_bytes(packet(["Natur", "Tiere"], ["Natur|Tiere"]))
    desk.rescan()
    write_a_guess(desk, "Katze", "c")
    edit(desk, "c", remove=["Natur|Tiere"])
    desk.write()
    assert in_new_library("c.jpg") == []


@pytest.mark.parametrize("old", ["Tiere|maus", "tiere|Maus"])
def test_a_change_of_case_leaves_no_level_behind_and_can_be_undone_after_another_save(desk, photos, old):
    (sidecar := photos / "c.jpg.xmp").write_bytes(packet([*old.split("|"), "park"], [old, "park"]))
    desk.rescan()
    rename(desk, old, "Tiere|Maus")
    desk.write()
    assert list(map(sorted, lists(sidecar))) == [
        ["Maus", "Tiere", "park"],
        ["Tiere|Maus", "park"],
        ["Tiere/Maus", "park"],
    ]
    retag(sidecar, "-Rating=3")
    desk.undo()
    assert sorted(lists(sidecar)[1]) == sorted([old, "park"]) and old.split("|")[1] in lists(sidecar)[0]
