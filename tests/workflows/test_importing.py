import os
import shutil

import pytest
from PIL import ImageEnhance
from samples import by_file, clip, digests, labelled, packet, save_clip, save_dng

from salic_desktop.errors import Cancelled, SalicError
from salic_desktop.messages.importing import about as about_import
from salic_desktop.photos import decode
from salic_desktop.task import Task
from salic_desktop.workflows.browse import listing
from salic_desktop.workflows.ingest import encoding, folders, importing
from salic_desktop.workflows.teach import label_files, paper_rounds


def test_tags_are_merged_with_their_source_and_bad_files_stop_nothing(library, photos, task, tmp_path):
    save_clip(photos / "été 🐕" / "a.jpg", 1, ["Dog"])
    (photos / "été 🐕" / "a.xmp").write_bytes(packet(["dog", "park"]))
    (photos / "broken.jpg").write_text("no picture")
    (tags := tmp_path / "tags.csv").write_text("file,tags\nÉTÉ 🐕\\A.JPG,ball\nnowhere.jpg,x", encoding="utf-8")
    before = digests(photos)
    report = importing.import_folder(library, photos, task, tags, folder_tags=True)
    assert (report.read, report.skipped) == (1, 1) and "1 row matches no photo: nowhere.jpg" in about_import(report)
    assert "damaged" in by_file(library)["broken.jpg"]["reason"]
    file = next(file for file in library.catalogue.files() if file.photo)
    expected = {("Dog", "embedded"), ("dog", "sidecar"), ("park", "sidecar"), ("ball", "csv"), ("été 🐕", "folder")}
    assert set(library.tags.of(file.id)) == expected
    assert sorted(by_file(library)[file.path]["tags"]) == ["Dog", "ball", "park"]
    assert digests(photos) == before


def test_two_names_that_differ_only_in_their_encoding_are_not_mixed_up(library, photos, task):
    save_clip(photos / os.fsdecode(b"caf\xe9.jpg"), 1, ["old"])
    save_clip(photos / "café.jpg", 2, ["new"])
    assert importing.import_folder(library, photos, task).skipped == importing.rescan(library, task).skipped == 1
    assert by_file(library)["café.jpg"]["tags"] == ["new"]


def test_a_cancelled_import_resumes_with_its_tags_file(library, photos, tmp_path, encoded, stop_when):
    for number in range(1, 31):
        save_clip(photos / f"{number}.jpg", number)
    (tags := tmp_path / "tags.csv").write_text("file,tags\n9.jpg,rex")
    stopping = stop_when(lambda progress: str(progress.stage) == "Importing photos" and progress.done > 1)
    with pytest.raises(Cancelled):
        importing.import_folder(library, photos, stopping, tags)
    kept = library.pictures.count()
    assert 0 < kept < 30 and library.meta.import_unfinished
    encoded.clear()
    importing.rescan(library, Task())
    assert (
        len(encoded) == 30 - kept
        and by_file(library)["9.jpg"]["tags"] == ["rex"]
        and not library.meta.import_unfinished
    )


def test_the_report_counts_the_files_that_a_tags_file_tagged(library, photos, tmp_path, task):
    for number in 1, 2, 3:
        save_clip(photos / f"{number}.jpg", number)
    importing.import_folder(library, photos, task)
    (tags := tmp_path / "tags.csv").write_text("file,tags\n1.jpg,rex\n1.jpg,park\n2.jpg,\n3.jpg,rex")
    assert (
        about_import(importing.import_folder(library, photos, task, tags))
        == "Files: 3 unchanged. The tags file tagged 2."
    )


def test_each_tags_file_that_waited_for_the_import_reports_its_unmatched_rows(library, photos, tmp_path, task):
    save_clip(photos / "1.jpg", 1)
    (tags := tmp_path / "tags.csv").write_text("file,tags\nfirst.jpg,rex")
    (stopped := Task()).cancel()
    with pytest.raises(Cancelled):
        importing.import_folder(library, photos, stopped, tags)
    tags.write_text("file,tags\nsecond.jpg,rex")
    report = about_import(importing.import_folder(library, photos, task, tags))
    assert "first.jpg" in report and "second.jpg" in report


def test_a_rescan_reads_only_what_changed_sidecars_included(library, dog, photos, task, monkeypatch, encoded):
    opened, real = [], decode.read_metadata
    monkeypatch.setattr(decode, "decode", None)
    monkeypatch.setattr(decode, "read_metadata", lambda path: opened.append(path.name) or real(path))
    (photos / "1.jpg.xmp").write_bytes(packet(["new"]))
    importing.rescan(library, task)
    assert set(by_file(library)["1.jpg"]["tags"]) == {"new", "rex"}
    (photos / "1.jpg.xmp").unlink()
    importing.rescan(library, task)
    importing.rescan(library, task)
    assert by_file(library)["1.jpg"]["tags"] == ["rex"] and opened == ["1.jpg"] * 2 and not encoded


def test_a_moved_and_retagged_photo_keeps_its_label_and_is_not_encoded_again(library, dog, photos, task, encoded):
    (photos / "1.jpg").unlink()
    save_clip(photos / "sub" / "renamed.jpg", 1, ["park"])
    importing.rescan(library, task)
    assert labelled(library, dog) == ["sub/renamed.jpg"] and not encoded
    assert set(by_file(library)["sub/renamed.jpg"]["tags"]) == {"park", "rex"}


def test_labels_and_tags_follow_photos_that_swap_names(library, dog, photos, task):
    for old, new in ("1", "x"), ("2", "1"), ("x", "2"):
        (photos / f"{old}.jpg").rename(photos / f"{new}.jpg")
    importing.rescan(library, task)
    assert labelled(library, dog) == ["2.jpg"]
    assert [by_file(library)[name]["tags"] for name in ("1.jpg", "2.jpg")] == [[], ["rex"]]


def test_an_edit_keeps_its_label_and_a_different_photo_does_not_inherit_it(library, dog, photos, task):
    ImageEnhance.Brightness(clip(1)).enhance(0.9).save(photos / "1.jpg")
    importing.rescan(library, task)
    assert labelled(library, dog) == ["1.jpg"]
    save_clip(photos / "1.jpg", 50)
    importing.rescan(library, task)
    assert "1.jpg" not in labelled(library, dog) and len(labelled(library, dog)) == 1


def test_an_unplugged_drive_deletes_nothing_and_review_goes_on(library, dog, photos, task, encoded):
    photos.rename(away := photos.with_name("away"))
    assert importing.import_folder(library, photos, task).missing == 6
    assert all(library.pictures.thumbnail(item.photo) for item in paper_rounds.next_round(library, dog, task))
    away.rename(photos)
    assert importing.rescan(library, task) == importing.ImportReport(unchanged=6)
    assert labelled(library, dog) == ["1.jpg"] and not encoded


@pytest.mark.parametrize("told", [True, False])
def test_a_moved_root_is_relinked(library, dog, photos, task, encoded, told):
    photos.rename(moved := photos.with_name("moved"))
    if told:
        with pytest.raises(SalicError, match="does not hold"):
            folders.relink(library, library.catalogue.folders()[0], photos.parent)
        folders.relink(library, library.catalogue.folders()[0], moved)
    assert importing.import_folder(library, moved, task).unchanged == 6
    assert [folder.path for folder in library.catalogue.folders()] == [moved] and not encoded


def test_several_folders_and_then_their_parent(library, dog, photos, task):
    save_clip(photos.with_name("other") / "1.jpg", 40)
    importing.import_folder(library, photos.with_name("other"), task)
    assert len({(one["folder"], one["file"]) for one in listing.photos(library)}) == 7
    (answers := photos.with_name("answers.csv")).write_text("file,label\n1.jpg,no\nother/1.jpg,no")
    assert "fits 2 photos" in str(label_files.answer_from_csv(library, "dog", answers))
    assert importing.import_folder(library, photos.parent, task).unchanged == 7
    assert labelled(library, dog) == ["other/1.jpg", "photos/1.jpg"]


def test_copies_and_raw_pairs_share_labels_and_are_suggested_once(library, dog, photos, task):
    shutil.copy(photos / "1.jpg", photos / "copy.jpg")
    shutil.copy(photos / "2.jpg", photos / "2 again.jpg")
    save_dng(photos / "1.dng", 1)
    importing.rescan(library, task)
    assert len(by_file(library)) == 9 and labelled(library, dog) == ["1.dng", "1.jpg", "copy.jpg"]
    assert len(paper_rounds.next_round(library, dog, task)) == 5


def test_changing_the_encoder_resumes_never_mixes_and_keeps_labels(library, dog, photos, task, stop_when):
    for number in range(7, 41):
        save_clip(photos / f"{number}.jpg", number)
    importing.rescan(library, task)
    (photos / "40.jpg").unlink()
    stopping = stop_when(lambda progress: progress.done)
    with pytest.raises(Cancelled):
        encoding.change_encoder(library, "fisher", stopping)
    assert library.encoder == "dinov2@1" and library.pictures.vectors(lambda *_: None)[1].shape == (40, 768)
    assert 0 < len(library.pictures.begin_encoder("fisher@1")) < 40
    encoding.change_encoder(library, "fisher", task)
    assert library.encoder == "fisher@1" and library.pictures.vectors(lambda *_: None)[1].shape == (40, 20480)
    assert labelled(library, dog) == ["1.jpg"] and len(paper_rounds.next_round(library, dog, task)) == 20


def test_a_burst_renumbered_keeps_the_label_with_its_own_frame(library, dog, photos, task):
    (photos / "1.jpg").rename(photos / "z.jpg")
    ImageEnhance.Brightness(clip(1)).enhance(0.9).save(photos / "1.jpg")
    importing.rescan(library, task)
    assert labelled(library, dog) == ["z.jpg"] and len(by_file(library)) == 7


def test_a_raw_file_that_only_shares_a_name_is_no_pair(library, dog, photos, task):
    save_dng(photos / "1.dng", 60)
    importing.rescan(library, task)
    assert labelled(library, dog) == ["1.jpg"]


def test_a_file_that_becomes_unreadable_keeps_its_label_and_no_namesake_takes_a_skipped_files(
    library, dog, photos, task
):
    for name in "1.jpg", "empty.jpg":
        (photos / name).write_bytes(b"")
    save_clip(photos / "sub" / "empty.jpg", 9)
    (photos / "2.jpg.json").write_text(r'{"description": "half an emoji \ud83d"}')
    importing.rescan(library, task)
    (answers := photos.with_name("answers.csv")).write_text("file,label\nempty.jpg,yes")
    with pytest.raises(SalicError, match="was skipped"):
        label_files.answer_from_csv(library, "dog", answers)
    assert labelled(library, dog) == ["1.jpg"]
