"""Labels and tags follow a photo, and never pass to another."""

import shutil

import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageOps
from samples import by_file, clip, labelled, packet, photo_ids, save_clip, taken_at

from salic_desktop.library import stored_tags
from salic_desktop.library.handle import Library
from salic_desktop.messages.importing import about as about_import
from salic_desktop.photos import decode
from salic_desktop.workflows import safekeeping
from salic_desktop.workflows.ingest import folders, following, importing
from salic_desktop.workflows.publish import planning, write_back
from salic_desktop.workflows.teach import deciding, editing, proposing


def cropped(picture):
    return picture.crop((0.25 * picture.width, 0.1 * picture.height, 0.95 * picture.width, 0.75 * picture.height))


def with_a_visitor(picture):
    picture.paste(clip(30).resize((picture.width // 3, picture.height // 3)), (picture.width // 3, picture.height // 3))
    return picture


EDITS = {
    "turned": lambda picture: picture.transpose(Image.Transpose.ROTATE_90),
    "mirrored": ImageOps.mirror,
    "brightened": lambda picture: ImageEnhance.Brightness(picture).enhance(1.2),
    "grey": lambda picture: picture.convert("L"),
    "halved": lambda picture: picture.reduce(2),
    "cropped": cropped,
    "straightened": lambda picture: ImageOps.crop(picture.rotate(5, Image.Resampling.BICUBIC), 20),
}


def is_whole_at(library, dog, *names):
    listed = by_file(library)
    return labelled(library, dog) == list(names) and listed[names[0]]["tags"] == ["rex"]


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_in_place_keeps_labels_and_tags(library, dog, photos, task, edit):
    EDITS[edit](clip(1)).save(photos / "1.jpg")
    assert importing.rescan(library, task).in_doubt == 0
    assert is_whole_at(library, dog, "1.jpg") and len(by_file(library)) == library.loaded(task).pool.size == 6
    assert (
        decode.from_thumbnail(library.pictures.thumbnail(photo_ids(library)["1.jpg"])).size == EDITS[edit](clip(1)).size
    )


@pytest.mark.parametrize("name", ["2.jpg", "best/2.jpg"])
def test_a_keyword_that_was_typed_here_follows_a_photo_with_no_label(library, dog, photos, task, name):
    editing.edit(library, [photo_ids(library)["2.jpg"]], add=["Ostsee"])
    (photos / "2.jpg").unlink()
    (photos / "best").mkdir()
    cropped(clip(2)).save(photos / name)
    assert importing.rescan(library, task).in_doubt == 0 and by_file(library)[name]["tags"] == ["Ostsee"]


@pytest.mark.parametrize("same", [True, False])
def test_a_typed_keyword_is_reason_enough_to_ask_about_a_photo_in_doubt(library, dog, photos, task, same):
    editing.edit(library, [photo_ids(library)["2.jpg"]], add=["Ostsee"])
    with_a_visitor(clip(2).copy()).save(photos / "2.jpg")
    assert importing.rescan(library, task).in_doubt == 1 and by_file(library)["2.jpg"]["tags"] == []
    following.answer(library, dict.fromkeys(following.questions(library), same))
    assert by_file(library)["2.jpg"]["tags"] == ["Ostsee"] * same
    library.history.undo()
    assert by_file(library)["2.jpg"]["tags"] == [] and len(following.questions(library)) == 1


def test_a_keyword_that_the_owner_took_off_is_still_kept_from_a_photo_after_a_crop(library, dog, photos, task):
    (photos / "2.jpg.xmp").write_bytes(packet(["dog", "sea"]))
    importing.rescan(library, task)
    (photos / "2.jpg.xmp").write_bytes(packet(["sea"]))
    importing.rescan(library, task)
    cropped(clip(2)).save(photos / "2.jpg")
    importing.rescan(library, task)
    assert stored_tags.removed_by_owner(library, dog) == {photo_ids(library)["2.jpg"]}


def test_deleting_a_written_tag_is_still_a_no_after_a_crop(library, dog, photos, task):
    choice = proposing.Proposed("dog", [photo_ids(library)["2.jpg"]])
    write_back.write(library, planning.plan(library, {dog: choice}, task), task)
    cropped(clip(2)).save(photos / "2.jpg")
    importing.rescan(library, task)
    sidecar = photos / "2.jpg.xmp"
    sidecar.write_bytes(sidecar.read_bytes().replace(b">dog<", b">sea<"))
    importing.rescan(library, task)
    assert library.concepts.answered(dog.id)[photo_ids(library)["2.jpg"]] is False


def test_a_photo_turned_by_exif_and_one_turned_and_moved_keep_theirs(library, dog, photos, task):
    (exif := Image.Exif())[274] = 6
    save_clip(photos / "1.jpg", 1, exif=exif)
    importing.rescan(library, task)
    assert is_whole_at(library, dog, "1.jpg")
    (photos / "1.jpg").unlink()
    EDITS["brightened"](EDITS["mirrored"](clip(1))).save(photos / "holiday.jpg")
    importing.rescan(library, task)
    assert is_whole_at(library, dog, "holiday.jpg") and len(by_file(library)) == 6


def test_brightening_one_of_two_copies_leaves_the_label_on_both(library, dog, photos, task):
    shutil.copy(photos / "1.jpg", photos / "copy.jpg")
    importing.rescan(library, task)
    EDITS["brightened"](clip(1)).save(photos / "1.jpg")
    importing.rescan(library, task)
    assert is_whole_at(library, dog, "1.jpg", "copy.jpg")


def test_the_next_frame_of_a_burst_is_asked_about_and_inherits_nothing(library, dog, photos, task):
    save_clip(photos / "1.jpg", 1, exif=taken_at(1, "10"))
    importing.rescan(library, task)
    EDITS["brightened"](clip(1)).save(photos / "1.jpg", exif=taken_at(1, "35"))
    assert importing.rescan(library, task).in_doubt == 1
    assert "1.jpg" not in labelled(library, dog) and by_file(library)["1.jpg"]["tags"] == []


@pytest.mark.parametrize("same", [True, False])
def test_in_doubt_both_are_kept_until_the_person_says(library, dog, photos, task, same):
    with_a_visitor(clip(1)).save(photos / "1.jpg")
    assert "1 photo has changed" in about_import(importing.rescan(library, task))
    (waiting,) = labelled(library, dog)
    assert waiting.startswith("1.jpg (replaced") and by_file(library)[waiting]["status"] == "missing"
    following.answer(library, following.by_name(library, ["1.jpg"] * same, ["all"] * (not same)))
    assert importing.rescan(library, task).in_doubt == 0
    assert is_whole_at(library, dog, "1.jpg" if same else waiting) and len(by_file(library)) == 7 - same
    library.history.undo()
    assert labelled(library, dog) == [waiting] and len(following.questions(library)) == 1


def test_everything_returns_when_a_drive_is_swapped_and_swapped_back(library, dog, photos, task, encoded):
    (tags := photos.with_name("more.csv")).write_text("file,tags\n2.jpg,park\n3.jpg,sea")
    importing.import_folder(library, photos, task, tags)
    before = by_file(library)
    photos.rename(first := photos.with_name("first"))
    for number in range(1, 6):
        save_clip(photos / f"{number}.jpg", 40 + number)
    assert importing.rescan(library, task).in_doubt == 0
    assert not any(by_file(library)[f"{number}.jpg"]["tags"] for number in range(1, 6))
    assert "1.jpg" not in labelled(library, dog)
    shutil.rmtree(photos)
    first.rename(photos)
    encoded.clear()
    importing.rescan(library, task)
    assert by_file(library) == before and labelled(library, dog) == ["1.jpg"] and not encoded


def test_a_file_swapped_in_since_the_scan_is_not_shown_as_the_photo(library, dog, photos):
    (photos / "2.jpg").replace(photos / "1.jpg")
    assert library.original(photo_ids(library)["1.jpg"]) is None


@pytest.mark.parametrize("parent_is_known", [False, True])
def test_a_folder_moved_into_a_parent_gives_one_set_of_rows(library, dog, photos, task, encoded, parent_is_known):
    save_clip((parent := photos.with_name("all")) / "other.jpg", 9)
    if parent_is_known:
        importing.import_folder(library, parent, task)
    (parent / "2019").mkdir()
    photos.rename(parent / "2019" / "dogs")
    report = importing.rescan(library, task) if parent_is_known else importing.import_folder(library, parent, task)
    assert report.missing == 0 and len(by_file(library)) == 7 and len(encoded) == 1
    assert is_whole_at(library, dog, "2019/dogs/1.jpg") and len(library.catalogue.folders()) == 1
    plan = planning.plan(library, {dog: proposing.choose(library, dog, task, 0.99)}, task)
    assert write_back.write(library, plan, task) == (1, [])


def test_a_removed_folder_leaves_the_library_and_brings_everything_back(library, dog, photos, task, encoded):
    save_clip(photos.with_name("other") / "9.jpg", 9)
    importing.import_folder(library, photos.with_name("other"), task)
    folders.remove(library, folders.folder_at(library, photos))
    importing.rescan(library, task)
    assert list(by_file(library)) == ["9.jpg"] and library.loaded(task).pool.size == 1
    importing.import_folder(library, photos, task)
    assert is_whole_at(library, dog, "1.jpg") and len(by_file(library)) == 7 and len(encoded) == 1


def test_a_deleted_photo_does_not_make_every_write_fail(library, dog, photos, task):
    (photos / "1.jpg").unlink()
    importing.rescan(library, task)
    plan = planning.plan(library, {dog: proposing.choose(library, dog, task, 0.99)}, task)
    assert (plan.missing, plan.problems) == (1, [])


def test_white_on_transparent_pictures_and_films_that_open_on_black_are_distinct(library, dog, photos, task):
    for name in "ellipse", "rectangle":
        logo = Image.new("RGBA", (64, 64), (255, 255, 255, 0))
        getattr(ImageDraw.Draw(logo), name)((8, 8, 56, 56), fill="white")
        logo.save(photos / f"{name}.png")
    for number in 20, 21:
        frame = clip(number).resize((80, 80))
        Image.new("RGB", (80, 80)).save(photos / f"{number}.gif", save_all=True, append_images=[frame])
        clip(9).save(photos / f"{number}.tif", save_all=True, append_images=[frame])
    importing.rescan(library, task)
    ids = photo_ids(library)
    assert len(set(ids.values())) == 12
    for name in "ellipse.png", "20.gif":
        assert decode.from_thumbnail(library.pictures.thumbnail(ids[name])).convert("L").entropy() > 0.9
    deciding.answer(library, dog, {ids["20.gif"]: True})
    assert labelled(library, dog) == ["1.jpg", "20.gif"]


def test_an_unplugged_drive_is_not_taken_to_have_moved_to_its_copies(library, dog, photos, task):
    importing.import_folder(library, shutil.copytree(photos, photos.with_name("laptop")), task)
    photos.rename(photos.with_name("unplugged"))
    importing.rescan(library, task)
    assert photos in library.catalogue.roots().values()


def test_an_edit_moved_to_a_folder_that_is_imported_first_keeps_its_label(library, dog, photos, task):
    (done := photos.with_name("done")).mkdir()
    EDITS["turned"](clip(1)).save(done / "best.jpg")
    (photos / "1.jpg").unlink()
    importing.import_folder(library, done, task)
    importing.rescan(library, task)
    assert is_whole_at(library, dog, "best.jpg")


def test_going_back_to_a_backup_keeps_a_label_with_the_edit_that_was_settled(library, dog, photos, task, tmp_path):
    backup = shutil.copy(safekeeping.automatic(library.path)[0].path, tmp_path / "before.backup")
    with_a_visitor(clip(1)).save(photos / "1.jpg")
    importing.rescan(library, task)
    following.answer(library, following.by_name(library, ["all"], []))
    library.close()
    safekeeping.restore(library.path, backup, task)
    with Library(library.path) as restored:
        assert labelled(restored, dog) == ["1.jpg"]
