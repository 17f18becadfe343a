"""What a second export does about the tags that the first put inside a photo."""

import pytest
from curating import edit, lists, rename
from samples import packet, retag

from salic_desktop.errors import SalicError
from salic_desktop.workflows.publish import handing_over
from salic_desktop.workflows.sidecars import managers
from salic_desktop.workflows.teach import proposing

TAKING_BACK = {
    "removed": lambda desk: edit(desk, "a", remove=["cat"]),
    "refused": lambda desk: desk.say("cat", a=False),
    "renamed": lambda desk: rename(desk, "cat", "Katze"),
}


@pytest.fixture(params=["cat", "Pets|cat"])
def exported(desk, embed, request):
    edit(desk, "b", add=[request.param])
    desk.say("cat", a=True)
    embed()
    return request.param


@pytest.mark.parametrize("how", TAKING_BACK)
def test_a_tag_that_is_taken_back_goes_from_the_photo(desk, photos, embed, exported, how):
    TAKING_BACK[how](desk)
    embed()
    written = ["Katze"] if how == "renamed" else []
    assert list(map(sorted, lists(photos / "a.jpg"))) == [["Hund", *written, "garden"]] * 3
    assert desk.listed("a.jpg") == (["Hund", "garden"], written)


@pytest.mark.parametrize("how", TAKING_BACK)
def test_its_copy_in_a_sidecar_with_no_record_never_becomes_the_owners(
    desk, photos, embed, exported, in_new_library, how
):
    own = ["Hund", "garden"]
    (photos / "a.jpg.xmp").write_bytes(packet([*own, *exported.split("|")], [*own, exported]))
    desk.rescan()
    TAKING_BACK[how](desk)
    embed()
    assert "cat" not in lists(photos / "a.jpg")[0]
    assert in_new_library("a.jpg") == own


def test_a_tag_that_the_owner_then_types_becomes_theirs(desk, embed, exported, in_new_library):
    edit(desk, "a", add=[exported])
    embed()
    assert in_new_library("a.jpg") == sorted({"Hund", "garden", "cat", exported})


def test_a_tag_that_is_moved_leaves_nothing_behind(desk, photos, embed, exported, in_new_library):
    rename(desk, exported, "Zoo|cat")
    embed()
    assert sorted(lists(photos / "a.jpg")[1]) == ["Hund", "Zoo|cat", "garden"]
    assert in_new_library("a.jpg") == ["Hund", "garden"]


@pytest.mark.parametrize("how", TAKING_BACK)
def test_a_parent_that_a_manager_listed_beside_it_goes_too(desk, photos, embed, in_new_library, how):
    edit(desk, "b", add=["Pets|cat"])
    desk.say("cat", a=True)
    embed()
    retag(photos / "a.jpg", "-Subject+=Pets", "-HierarchicalSubject+=Pets")
    desk.rescan()
    TAKING_BACK[how](desk)
    embed()
    assert in_new_library("a.jpg") == ["Hund", "garden"]


@pytest.mark.parametrize("is_added_meanwhile", [False, True])
def test_a_record_that_was_kept_for_a_sidecar_deletes_nothing_and_goes_after_it(
    desk, photos, embed, is_added_meanwhile
):
    desk.say("cat", c=True)
    embed()
    (sidecar := photos / "c.jpg.xmp").write_bytes(packet(["cat"]))
    desk.rescan()
    rename(desk, "cat", "Katze")
    embed()
    sidecar.unlink()
    steps = [lambda: retag(photos / "c.jpg", "-Subject+=cat"), desk.rescan]
    desk.say("Katze", a=True)
    for step in [*steps, embed] if is_added_meanwhile else [embed, *steps]:
        step()
    assert "cat" in lists(photos / "c.jpg")[0]
    assert is_added_meanwhile or desk.listed("c.jpg") == (["cat"], ["Katze"])


@pytest.mark.parametrize(("manager", "answer"), [("lightroom", True), ("apple", False)])
def test_an_export_that_would_change_nothing_says_so(desk, exported, tmp_path, manager, answer):
    desk.say("cat", a=answer)
    choices = proposing.for_writing(desk.library, desk.library.concepts.all(), desk.task, promise=1)
    with pytest.raises(SalicError, match="hand over"):
        handing_over.export(desk.library, choices, managers.MANAGERS[manager], tmp_path / "again", desk.task)
