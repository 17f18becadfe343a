"""The owner's edits beside all else that happens to a keyword: the app's own tags, exports, and other programs."""

import pytest
from curating import edit, lists, rename, write_a_guess
from hypothesis import given, settings, strategies
from samples import by_file, exiftool, packet, photo_ids, retag

from salic_desktop.library import overlay
from salic_desktop.library.handle import Library
from salic_desktop.messages import writing
from salic_desktop.photos.edited_tags import OwnersEdit, with_edits
from salic_desktop.photos.tags import CAPTION, CSV, EMBEDDED, FOLDER, SIDECAR, WRITTEN, Tag, tidied
from salic_desktop.workflows import safekeeping
from salic_desktop.workflows.ingest import importing
from salic_desktop.workflows.measure import keyword_rows
from salic_desktop.workflows.teach import concepts


def test_undoing_the_removal_of_an_inferred_tag_never_makes_it_the_owners(desk, photos, tmp_path):
    write_a_guess(desk, "cat", "c")
    edit(desk, "c", remove=["cat"])
    desk.write()
    desk.library.history.undo()
    assert desk.listed("c.jpg") == ([], [])
    write_a_guess(desk, "cat", "c")
    with Library.open_or_create(tmp_path / "new.salic", "dinov2") as new:
        importing.import_folder(new, photos, desk.task)
        assert (
            (by_file(new)["c.jpg"]["tags"], by_file(new)["c.jpg"]["written"]) == desk.listed("c.jpg") == ([], ["cat"])
        )


def test_undoing_a_typed_keyword_gives_a_confirmed_tag_back_in_one_write(desk):
    desk.say("cat", c=True)
    desk.write()
    edit(desk, "c", add=["cat"])
    desk.write()
    desk.library.history.undo()
    assert writing.about(desk.plan()) == "That changes 1 sidecar."
    assert desk.write() == (1, []) and desk.listed("c.jpg") == ([], ["cat"]) and desk.write() == (0, [])
    desk.rescan()
    assert desk.listed("c.jpg") == ([], ["cat"])


def test_an_addition_that_was_undone_hides_neither_a_later_tag_nor_a_later_keyword(desk, photos, tmp_path):
    for name in "abc":
        edit(desk, name, add=["Rex"])
    desk.write()
    for _ in "abc":
        desk.library.history.undo()
    desk.write()
    retag(photos / "a.jpg", "-Subject+=Rex")
    (table := tmp_path / "tags.csv").write_text("file,tags\nb.jpg,Rex")
    importing.import_folder(desk.library, photos, desk.task, table)
    desk.say("Rex", c=True)
    desk.write()
    assert ["Rex" in desk.listed(name)[0] for name in ("a.jpg", "b.jpg")] == [True, True]
    assert desk.listed("c.jpg") == ([], ["Rex"])


@pytest.mark.parametrize("where", ["in the photo manager", "here"])
def test_a_rename_does_not_revive_a_keyword_that_the_owner_took_off(desk, photos, where):
    if where == "here":
        edit(desk, "b", remove=["Hund"])
    else:
        desk.say("Hund", b=True)
        (photos / "b.jpg.xmp").write_bytes(packet(["park"]))
        desk.rescan()
    rename(desk, "Hund", "dog")
    write_a_guess(desk, "dog", "b")
    assert desk.listed("b.jpg") == (["park"], []) and lists(photos / "b.jpg.xmp")[0] in ("park", ["park"])
    desk.library.history.undo()
    desk.write()
    assert "dog" not in [*desk.listed("b.jpg")[0], *desk.listed("b.jpg")[1]]


@pytest.mark.parametrize("manager", ["darktable", "immich"])
def test_removing_a_sidecars_last_keyword_revives_none_that_was_removed_inside_the_photo(desk, photos, manager):
    (photos / "a.jpg.xmp").write_bytes(packet(["walk"]))
    desk.rescan()
    edit(desk, "a", remove=["Hund"])
    desk.write(manager)
    edit(desk, "a", remove=["walk"])
    desk.write(manager)
    assert "Hund" not in str(lists(photos / "a.jpg.xmp"))
    assert not desk.plan(manager).changes
    assert desk.listed("a.jpg") == (["garden"], [])


def test_the_tags_that_count_for_and_against_a_concept_follow_a_rename(desk):
    pet = concepts.create(desk.library, "pet", ["Hund"], ["park"])
    rename(desk, "Hund", "Animals|Dog")
    rename(desk, "park", "Stadtpark")
    pet = desk.library.concepts.get(pet.id)
    assert (pet.tags_for, pet.tags_against) == (("dog",), ("stadtpark",))


def test_what_the_owner_does_later_inside_the_photo_wins(desk, photos, embed):
    edit(desk, "a", add=["Rex"], remove=["Hund"])
    desk.write("lightroom")
    embed()
    assert desk.listed("a.jpg")[0] == ["Rex", "garden"]
    retag(photos / "a.jpg", "-Subject=garden", "-Subject=Hund", "-HierarchicalSubject=", "-TagsList=")
    desk.rescan(), desk.write("lightroom"), desk.rescan()
    assert desk.listed("a.jpg")[0] == sorted(lists(photos / "a.jpg.xmp")[0]) == ["Hund", "garden"]


def test_stripping_a_photo_of_its_metadata_takes_no_edit_back(desk, photos, embed):
    edit(desk, "a", add=["Rex"])
    embed()
    retag(photos / "a.jpg", "-all=")
    desk.rescan()
    assert desk.listed("a.jpg")[0] == ["Rex"]


def test_a_rename_that_only_an_export_has_carried_out_can_be_undone(desk, photos, embed):
    rename(desk, "Hund", "cat")
    embed()
    desk.library.history.undo()
    assert desk.listed("a.jpg")[0] == ["Hund", "garden"]
    embed()
    assert sorted(exiftool(photos / "a.jpg")["Subject"]) == desk.listed("a.jpg")[0] == ["Hund", "garden"]


def test_an_export_renames_a_tag_that_an_earlier_one_put_inside_the_photo(desk, photos, embed):
    desk.say("cat", a=True)
    embed()
    rename(desk, "cat", "Katze")
    embed()
    assert sorted(exiftool(photos / "a.jpg")["Subject"]) == ["Hund", "Katze", "garden"]
    assert desk.listed("a.jpg") == (["Hund", "garden"], ["Katze"])


def test_a_restore_revives_nothing_in_a_photo_that_has_been_touched_since(desk, photos, task):
    desk.say("cat", a=True)
    edit(desk, "a", remove=["Hund"])
    desk.write()
    retag(photos / "a.jpg", "-Rating=3")
    desk.library.close()
    (path := desk.library.path).unlink()
    safekeeping.restore(path, safekeeping.automatic(path)[0].path, task)
    with Library(path) as restored:
        importing.rescan(restored, task)
        assert by_file(restored)["a.jpg"]["tags"] == ["garden"]


def test_redo_takes_off_again_what_a_written_undo_had_put_in_the_sidecar(desk, photos):
    rename(desk, "Hund", "dog")
    for step in desk.library.history.undo, desk.library.history.redo, desk.rescan:
        desk.write()
        step()
    assert desk.listed("a.jpg")[0] == sorted(lists(photos / "a.jpg.xmp")[0]) == ["dog", "garden"]


def test_undoing_a_merge_gives_back_a_tag_that_was_in_doubt_before_it(desk):
    write_a_guess(desk, "Hund", "c")
    desk.say("dog", a=True)
    rename(desk, "Hund", "dog")
    desk.write()
    assert desk.listed("c.jpg") == ([], ["dog"])
    desk.library.history.undo()
    desk.write()
    assert desk.listed("c.jpg") == ([], ["Hund"]) and desk.write() == (0, [])


def test_a_merge_does_not_set_a_removal_against_a_yes(desk):
    edit(desk, "b", remove=["Hund"])
    desk.say("dog", b=True)
    rename(desk, "Hund", "dog")
    desk.write()
    assert desk.listed("b.jpg") == (["park"], ["dog"])


def test_what_an_export_did_is_not_taken_for_the_owners_later_change(desk, photos, embed):
    rename(desk, "Hund", "cat")
    embed(then_rescan=False)
    desk.library.history.undo()
    retag(photos / "a.jpg", "-Rating=3")
    desk.rescan()
    assert desk.listed("a.jpg")[0] == ["Hund", "garden"]


def test_a_row_shows_none_of_the_photos_of_its_word_on_another_branch(desk):
    edit(desk, "c", add=["Toys|Hund"])
    ids, examples = photo_ids(desk.library), {row.path: set(row.examples) for row in keyword_rows.rows(desk.library)}
    assert (examples["Hund"], examples["Toys|Hund"]) == ({ids["a.jpg"], ids["b.jpg"]}, {ids["c.jpg"]})


@pytest.mark.parametrize("options", [[], ["-preserve"]])
def test_a_later_change_inside_the_photo_wins_after_any_export_and_with_its_old_date(desk, photos, embed, options):
    edit(desk, "a", add=["Rex"])
    embed()
    edit(desk, "b", remove=["Hund"])
    desk.write(), desk.rescan()
    retag(photos / "b.jpg", *options, "-Subject+=Hund")
    desk.rescan()
    assert desk.listed("b.jpg")[0] == ["Hund", "park"]


@pytest.mark.parametrize("keyword", ["cat", "Pets|cat"])
def test_an_exported_tag_that_is_removed_takes_its_record_along(desk, photos, embed, keyword):
    edit(desk, "b", add=[keyword])
    desk.say("cat", a=True)
    embed()
    edit(desk, "a", remove=["cat"])
    embed()
    retag(photos / "a.jpg", "-Subject+=cat", "-Subject+=Pets")
    desk.rescan()
    assert desk.listed("a.jpg") == (["Hund", "Pets", "cat", "garden"], [])


def test_a_merge_revives_no_removal_that_has_yet_to_be_written(desk, photos):
    (photos / "b.jpg.xmp").write_bytes(packet(["Hund", "dog", "park"]))
    desk.rescan()
    edit(desk, "b", remove=["Hund", "dog"])
    rename(desk, "Hund", "dog")
    desk.write(), desk.rescan()
    assert desk.listed("b.jpg") == (["park"], [])


def test_a_written_tag_is_not_renamed_to_a_keyword_that_the_owner_took_off(desk, photos):
    (photos / "c.jpg.xmp").write_bytes(packet(["dog", "park", "tree"]))
    desk.rescan()
    write_a_guess(desk, "Hund", "c")
    edit(desk, "c", remove=["dog"])
    desk.write()
    rename(desk, "Hund", "dog")
    desk.write()
    assert lists(photos / "c.jpg.xmp")[0] == ["park", "tree"] and desk.write() == (0, [])


def test_undoing_a_merge_and_a_later_rename_gives_back_the_first_tag(desk):
    write_a_guess(desk, "Hund", "c")
    desk.say("dog", a=True)
    for old, new in ("Hund", "dog"), ("dog", "Tier"):
        rename(desk, old, new)
        desk.write()
    desk.library.history.undo(), desk.library.history.undo()
    desk.write()
    assert desk.listed("c.jpg") == ([], ["Hund"]) and desk.write() == (0, [])


def test_renaming_back_revives_no_keyword_that_was_confirmed_and_then_taken_off(desk, photos):
    rename(desk, "Hund", "dog")
    desk.write()
    desk.say("dog", b=True)
    retag(photos / "b.jpg.xmp", "-Subject-=dog", "-HierarchicalSubject-=dog", "-TagsList-=dog")
    desk.rescan(), desk.write()
    rename(desk, "dog", "Hund")
    desk.write()
    assert lists(photos / "b.jpg.xmp")[0] in ("park", ["park"])


KEYWORDS = strategies.sampled_from(["a", "A", "b", "c", "a|b", "a|c", "c|b", "d|a|b", "d", "a/b", "ccc"])
SOURCES = strategies.sampled_from([EMBEDDED, SIDECAR, CSV, CAPTION, FOLDER, WRITTEN])
EDITS = strategies.lists(strategies.builds(OwnersEdit, KEYWORDS, in_sidecar=..., is_undoing=...), max_size=2)


@settings(max_examples=500, derandomize=True, deadline=None)
@given(strategies.lists(strategies.builds(Tag, KEYWORDS, SOURCES), max_size=6), EDITS, EDITS)
def test_passing_over_the_keywords_that_no_edit_concerns_changes_nothing(read, earlier, edits):
    stored = with_edits(tidied(read), earlier)
    assert overlay._revision(overlay._concerned(stored, edits), edits) == overlay._revision(stored, edits)
