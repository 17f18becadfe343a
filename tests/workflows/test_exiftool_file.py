"""What a second export does about the tags that the first put inside a photo."""

import pytest
from curating import edit, lists, rename
from samples import packet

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
