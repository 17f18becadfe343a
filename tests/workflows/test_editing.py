import json
import shlex

import pytest
from curating import edit, lists, rename
from samples import by_file, digests, exiftool, packet, photo_ids, retag, save_clip, tool, truth_of

from salic_desktop.cli.main import main
from salic_desktop.errors import SalicError
from salic_desktop.library.handle import Library
from salic_desktop.library.tagging import proposals_for
from salic_desktop.photos.tags import CSV, Tag
from salic_desktop.workflows import safekeeping
from salic_desktop.workflows.browse import keyword_panel, searching
from salic_desktop.workflows.ingest import encoding, file_tags, importing
from salic_desktop.workflows.measure import keyword_rows
from salic_desktop.workflows.publish import handing_over
from salic_desktop.workflows.sidecars import managers
from salic_desktop.workflows.teach import concepts, deciding, editing, proposing, refreshing, renaming, rounds, tidying


@pytest.fixture
def desk(curator, photos):
    """a has Hund inside it, b has Tiere|Hunde in a sidecar as Lightroom writes it, c has dog there, and d nothing."""
    for number, name in enumerate("abcd", 1):
        save_clip(photos / f"{name}.jpg", number, ["Hund", "garden"] if name == "a" else [])
    (photos / "b.jpg.xmp").write_bytes(packet(["Tiere", "Hunde", "park"], ["Tiere|Hunde", "park"]))
    (photos / "c.jpg.xmp").write_bytes(packet(["dog"]))
    importing.import_folder(curator.library, photos, curator.task)
    return curator


def tags(desk, name):
    return desk.listed(f"{name}.jpg")[0]


def test_an_edit_shows_in_search_at_once_and_reaches_the_sidecars_at_the_next_write(desk, photos, task):
    before = digests(photos)
    edit(desk, "ad", add=["Orte › <b>Köln</b> & Co"], remove=["hund"])
    assert tags(desk, "d") == ["<b>Köln</b> & Co", "Orte|<b>Köln</b> & Co"] and "Hund" not in tags(desk, "a")
    assert len(searching.find(desk.library, "tag:orte", task).photos) == 2
    assert not searching.find(desk.library, "tag:hund", task).photos and digests(photos) == before
    assert desk.plan().still_embedded == 1 and desk.write() == (2, []) and desk.write() == (0, [])
    assert lists(photos / "a.jpg.xmp")[1] == ["garden", "Orte|<b>Köln</b> & Co"]
    assert b"Hund" not in (photos / "a.jpg.xmp").read_bytes()
    importing.rescan(desk.library, task, everything=True)
    assert desk.listed("a.jpg") == (["<b>Köln</b> & Co", "Orte|<b>Köln</b> & Co", "garden"], [])
    assert desk.undo() == (2, []) and digests(photos) == before and "Hund" not in tags(desk, "a")


def test_what_was_typed_is_the_owners_in_another_library_which_does_not_revive_what_was_removed(desk, other, photos):
    edit(desk, "a", add=["Rex"], remove=["Hund"])
    desk.write()
    retag(photos / "a.jpg", "-XMP:Rating=3")
    other.say("cat", a=True)
    other.write()
    assert "Rex" in tags(other, "a") and sorted(lists(photos / "a.jpg.xmp")[0]) == ["Rex", "cat", "garden"]


@pytest.mark.parametrize("is_written", [False, True])
def test_undo_takes_an_edit_back_also_once_it_has_been_written(desk, photos, is_written):
    before = {name: tags(desk, name) for name in "abcd"}
    edit(desk, "abcd", add=["Rex"], remove=["Hund", "Hunde"])
    assert tags(desk, "b") == ["Rex", "park"]
    desk.write() if is_written else None
    desk.library.history.undo()
    assert desk.write()[0] == 4 * is_written
    desk.rescan()
    assert {name: set(tags(desk, name)) | {"Tiere"} for name in "abcd"} == {n: {*before[n], "Tiere"} for n in "abcd"}
    desk.library.history.redo()
    assert tags(desk, "b") == ["Rex", "park"]


def test_what_the_owner_does_later_in_their_photo_manager_wins(desk, photos):
    edit(desk, "c", add=["Rex"], remove=["dog"])
    desk.write()
    retag(photos / "c.jpg.xmp", "-XMP-dc:Subject=dog", "-XMP-lr:HierarchicalSubject=dog")
    desk.write()
    desk.rescan()
    desk.write()
    assert tags(desk, "c") == ["dog"] and lists(photos / "c.jpg.xmp")[0] in ("dog", ["dog"])


def test_a_written_tag_can_be_removed_or_made_the_owners_own(desk, photos):
    desk.say("cat", c=True, d=True)
    desk.write()
    edit(desk, "c", remove=["cat"])
    edit(desk, "d", add=["cat"])
    assert (desk.listed("c.jpg"), desk.listed("d.jpg")) == ((["dog"], []), (["cat"], []))
    assert desk.answers("cat") == {"c.jpg": False, "d.jpg": True} and desk.write() == (2, [])
    desk.rescan()
    assert (desk.listed("c.jpg"), desk.listed("d.jpg")) == ((["dog"], []), (["cat"], []))
    assert b"salic:Added" not in (photos / "d.jpg.xmp").read_bytes()
    desk.say("cat", c=True)
    desk.write()
    assert "cat" in lists(photos / "c.jpg.xmp")[0]


def test_three_spellings_are_merged_and_a_branch_is_moved(desk, photos):
    assert len(rename(desk, "Hund", "Tiere|Hunde").photos) == 1
    assert rename(desk, "dog", "tiere|hunde").is_merge
    assert len(rename(desk, "Tiere", "Natur|Tiere").photos) == 3
    rename(desk, "hunde", "Natur|Tiere|HUNDE")
    desk.write()
    desk.rescan()
    assert [tags(desk, name) for name in "abc"] == [
        ["HUNDE", "Natur|Tiere|HUNDE", *rest] for rest in (["garden"], ["park"], [])
    ]
    assert sorted(lists(photos / "b.jpg.xmp")[1]) == ["Natur|Tiere|HUNDE", "park"] and not desk.plan().changes


def test_a_merge_whose_answers_conflict_asks_and_concepts_and_written_tags_follow(desk, photos):
    library = desk.library
    desk.say("Hund", c=False, d=True)
    desk.say("dog", c=True, b=True)
    concepts.set_promise(library, concepts.named(library, "Hund"), 0.99)
    desk.write()
    with pytest.raises(SalicError, match="differ on 1"):
        rename(desk, "Hund", "dog")
    rename(desk, "Hund", "dog", renaming.Conflicts.YES)
    (dog,) = library.concepts.all()
    assert dog.promise == 0.99 and desk.answers() == dict.fromkeys(["b.jpg", "c.jpg", "d.jpg"], True)
    desk.write()
    assert desk.listed("d.jpg") == ([], ["dog"]) and tags(desk, "a") == ["dog", "garden"] and desk.write() == (0, [])
    library.history.undo()
    desk.write()
    assert desk.listed("d.jpg") == ([], ["Hund"]) and desk.answers("Hund") == {"c.jpg": False, "d.jpg": True}


@pytest.mark.parametrize("is_written_first", [False, True])
def test_undoing_a_wrong_merge_takes_off_what_was_written_because_of_it_and_no_more(desk, is_written_first):
    desk.say("dog", a=True, b=True)
    desk.write()
    deciding.clear(desk.library, concepts.named(desk.library, "dog"), [photo_ids(desk.library)["a.jpg"]])
    desk.say("cat", d=True)
    desk.write() if is_written_first else None
    rename(desk, "cat", "dog")
    desk.write()
    assert [desk.listed(f"{name}.jpg")[1] for name in "abd"] == [["dog"], ["dog"], ["dog"]]
    desk.library.history.undo()
    assert desk.plan().doubts == 1  # a.jpg, whose tag is older than the merge
    desk.write(), desk.rescan()
    assert [desk.listed(f"{name}.jpg")[1] for name in "abd"] == [["dog"], ["dog"], ["cat"]]
    assert desk.answers("dog") == {"b.jpg": True} and desk.write() == (0, [])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Tiere", "Tiere|Alle", "below itself"),
        ("Katze", "cat", "No photo has"),
        ("dog", " | ", "1 to"),
        ("dog", "darktable|x", "kept for"),
    ],
)
def test_a_rename_that_cannot_be_made_says_why_and_changes_nothing(desk, old, new, cause):
    with pytest.raises(SalicError, match=cause):
        rename(desk, old, new)
    assert not desk.library.keyword_edits.all()


def test_the_exiftool_export_finishes_the_job_inside_the_photo(desk, photos, tmp_path, task):
    retag(photos / "a.jpg", "-IPTC:Keywords=Hund", "-IPTC:Keywords=garden", "-XPKeywords=Hund;garden")
    desk.rescan()
    rename(desk, "Hund", "Tiere|Hunde")
    told = handing_over.export(desk.library, {}, managers.MANAGERS["lightroom"], tmp_path / "k.args", task)
    tool(*shlex.split(str(told).splitlines()[-1]))
    inside = exiftool(photos / "a.jpg", "-all")
    assert (inside["Subject"], inside["Keywords"], inside["XPKeywords"]) == (["garden", "Hunde"], "garden", "garden")


def test_edits_outlive_a_move_and_the_library_itself(desk, photos, tmp_path, task):
    edit(desk, "ad", add=["Rex"], remove=["Hund"])
    (photos / "d.jpg").rename(photos / "e.jpg")
    desk.rescan()
    assert tags(desk, "e") == ["Rex"]
    path = desk.library.path
    desk.library.close()
    path.unlink()
    safekeeping.restore(path, safekeeping.automatic(path)[0].path, task)
    with Library(path) as restored:
        importing.rescan(restored, task)
        assert [sorted(by_file(restored)[name]["tags"]) for name in ("a.jpg", "e.jpg")] == [["Rex", "garden"], ["Rex"]]


def test_an_edit_teaches_at_once_and_a_proposal_can_be_taken_off(demo, animal, task):
    truth = truth_of(demo, "animal")
    for _ in range(3):
        deciding.answer(demo, animal, {one.photo: truth[one.photo] for one in rounds.open_page(demo, animal)})
        rounds.next_page(demo, animal, task)
    refreshing.refresh(demo, [animal], task)
    photo = proposing.current(demo, animal, task).photos[0]
    assert "animal" in keyword_panel.by_state(keyword_panel.entries(demo, [photo]))["proposed"]
    before = proposals_for(demo, animal, task).scores
    editing.edit(demo, [photo], remove=["animal"])
    assert "animal" not in keyword_panel.by_state(keyword_panel.entries(demo, [photo]))["proposed"]
    assert photo not in searching.find(demo, "animal", task, may_be_behind=True).photos
    assert (proposals_for(demo, animal, task).scores != before).any()


def test_plurals_misspellings_and_translations_are_suggested_but_not_other_things(demo, task):
    birds, fruit = ([photo for photo, shows in truth_of(demo, name).items() if shows] for name in ("bird", "fruit"))
    spellings = ["bird", "bird", "bird", "birds", "Vogel"], ["fruit", "fruit", "fruit", "friut"]
    given = {
        photo: its[place % len(its)]
        for photos, its in zip((birds, fruit), spellings, strict=True)
        for place, photo in enumerate(photos)
    }
    file_tags.replace(
        demo,
        [CSV],
        {file: [Tag(given[file.photo], CSV)] * 1 if file.photo in given else [] for file in demo.catalogue.files()},
        task,
    )
    encoding.encode_words(demo, task)
    found = tidying.suggested_merges(demo, task)
    assert [one[:3] for one in found] == [
        ("birds", "bird", "plural"),
        ("friut", "fruit", "spelling"),
        ("Vogel", "bird", "meaning"),
    ]
    tidying.refuse(demo, found[0])
    assert tidying.suggested_merges(demo, task) == found[1:]
    assert keyword_panel.likely(demo, birds[:1], [given[birds[0]].upper()], task)[:1] != ["bird"]
    assert keyword_panel.likely(demo, birds[3:4], [], task)[0] == "bird"


def test_the_command_line_edits_and_renames(desk, photos, capsys):
    path = str(desk.library.path)
    desk.library.close()
    assert main(["tag", path, "d.jpg", str(photos / "c.jpg"), "--add", "hunde", "--json"]) == 0
    assert [json.loads(line)["tags"] for line in capsys.readouterr().out.splitlines()] == [
        ["Tiere|Hunde"],
        ["dog", "Tiere|Hunde"],
    ]
    assert main(["tag", path, "d.jpg", "nothing.jpg", "--add", "x"]) == 1 and "nothing.jpg" in capsys.readouterr().err
    assert main(["keyword", path, "Hunde", "--rename", "dog"]) == 0 and "3 photos" in capsys.readouterr().err
    assert main(["write-tags", path, "--yes"]) == 0 and lists(photos / "d.jpg.xmp")[0] in ("dog", ["dog"])


def test_a_path_that_was_added_and_removed_again_leaves_the_bare_word(desk, photos):
    edit(desk, "c", add=["Toys|dog"])
    edit(desk, "c", remove=["Toys|dog"])
    desk.write(), desk.rescan()
    assert tags(desk, "c") == lists(photos / "c.jpg.xmp")[0] == ["dog"]


def test_removing_a_path_does_not_hide_the_same_word_inside_the_photo(desk, photos):
    (photos / "a.jpg.xmp").write_bytes(packet(["Hund"], ["Spielzeug|Hund"]))
    desk.rescan()
    edit(desk, "a", remove=["Spielzeug|Hund"])
    assert desk.write() == (1, []) and lists(photos / "a.jpg.xmp")[:2] == [["Hund"], ["Hund"]]
    desk.rescan()
    assert "Spielzeug|Hund" not in tags(desk, "a") and desk.write() == (0, [])


def test_a_keyword_may_move_to_where_another_moves_from(desk, photos):
    (photos / "d.jpg.xmp").write_bytes(packet(["US", "New York"], ["US|New York", "US|New York|New York"]))
    desk.rescan()
    rename(desk, "US|New York", "US")
    desk.write(), desk.rescan()
    assert "US|New York" in tags(desk, "d") and "US|New York|New York" not in tags(desk, "d")


def test_the_removal_of_a_keyword_with_a_slash_is_remembered(desk):
    edit(desk, "d", add=["AC/DC"])
    edit(desk, "d", remove=["AC/DC"])
    assert list(desk.library.overlay.removals_of("ac/dc")) == [photo_ids(desk.library)["d.jpg"]]


def test_edits_wait_until_a_write_has_carried_them_out_and_again_after_its_undo(desk, photos):
    edit(desk, "cd", add=["lake"])
    (photos / "d.jpg.xmp").write_bytes(b"<broken")
    assert desk.write()[1] and keyword_rows.edited_photos(desk.library) == 2
    (photos / "d.jpg.xmp").unlink()
    assert desk.write() == (1, []) and keyword_rows.edited_photos(desk.library) == 0
    desk.undo()
    assert keyword_rows.edited_photos(desk.library) == 2


@pytest.mark.parametrize("has_sidecar", [False, True])
def test_taking_off_an_embedded_keyword_waits_only_if_a_write_would_hide_it(desk, photos, has_sidecar):
    if has_sidecar:
        (photos / "a.jpg.xmp").write_bytes(packet(["park"]))
        desk.rescan()
    edit(desk, "a", remove=["Hund"])
    assert keyword_rows.edited_photos(desk.library) == len(desk.plan().changes) == (not has_sidecar)


def test_a_row_counts_no_written_tag_as_the_owners(desk):
    desk.say(a=True, d=True)
    desk.write(), desk.rescan()
    assert {row.key: row.photos for row in keyword_rows.rows(desk.library)}["dog"] == 1


def test_an_edit_is_named_by_the_photos_that_it_changes(library, dog):
    photos = list(photo_ids(library).values())
    editing.edit(library, photos, add=["rex"])
    assert str(library.history.names()[0]) == "Add “rex” to 5 photos"
    library.history.undo()
    editing.edit(library, photos, remove=["rex"])
    assert str(library.history.names()[0]) == "Remove “rex” from 1 photo"


def test_a_row_shows_its_own_photos_where_its_word_is_commoner_elsewhere(desk):
    edit(desk, "abc", add=["Places|Turkey"])
    edit(desk, "d", add=["Birds|Turkey"])
    rows = {row.path: row for row in keyword_rows.rows(desk.library)}
    assert rows["Birds|Turkey"].examples == (photo_ids(desk.library)["d.jpg"],)


@pytest.mark.parametrize(
    ("typed", "keywords"),
    [
        ("Arctic, polar", ["Arctic", "polar"]),
        ("Nature > Wildlife,snow", ["Nature|Wildlife", "snow"]),
        ("Doe, Jane; a>b", ["Doe, Jane", "a>b"]),
        ("smith, john", ["People|Smith, John"]),
        ("People › Smith, John", ["People|Smith, John"]),
        ("5 > 3", ["5 > 3"]),
    ],
)
def test_commas_and_arrows_part_what_is_typed_unless_a_keyword_has_them(desk, photos, typed, keywords):
    (photos / "d.jpg.xmp").write_bytes(packet(["Smith, John", "5 &gt; 3"], ["People|Smith, John"]))
    desk.rescan()
    assert [
        editing.in_owners_spelling(desk.library, one) for one in editing.keywords_in(desk.library, typed)
    ] == keywords


@pytest.mark.parametrize("typed", [",", " ; ;"])
def test_separators_alone_are_no_keyword(desk, typed):
    with pytest.raises(SalicError, match="keyword"):
        editing.keywords_in(desk.library, typed)
