"""Whatever else happens to the files, a write loses no answer and harms no keyword."""

import errno
import os
import runpy
import shlex
import sys
import types
from unittest import mock

import pytest
from curating import lists
from samples import by_file, digests, exiftool, packet, photo_ids, retag, save_clip, save_dng, tool

from salic_desktop.messages import writing
from salic_desktop.messages.importing import about as about_import
from salic_desktop.messages.keywords import headline
from salic_desktop.messages.managers import after_writing, before_writing
from salic_desktop.shipped import resource
from salic_desktop.workflows.browse import browsing
from salic_desktop.workflows.measure import keyword_rows, overview
from salic_desktop.workflows.publish import handing_over, planning, write_back
from salic_desktop.workflows.sidecars import managers
from salic_desktop.workflows.teach import concepts, deciding, proposing


@pytest.fixture
def three(curator, photos):
    """Each has been answered yes, and has a sidecar of the owner's."""
    for number, stem in enumerate("abc", 1):
        save_clip(photos / f"{stem}.jpg", number)
        (photos / f"{stem}.jpg.xmp").write_bytes(packet(["trip"]) + b"\0")
    curator.say(a=True, b=True, c=True)
    return dict.fromkeys(["a.jpg", "b.jpg", "c.jpg"], True)


def save_in_darktable(photo, settings):
    """A darktable with these settings imports the photo, and saves its sidecar."""
    core = "--configdir", settings, "--cachedir", settings, "--library", settings / "library.db", "--disable-opencl"
    settings.mkdir(exist_ok=True)
    tool(
        "darktable-cli",
        photo,
        settings / "out.jpg",
        "--width",
        "32",
        "--core",
        *core,
        "--conf",
        "write_sidecar_files=on import",
    )
    assert b"darktable:xmp_version" in photo.with_name(f"{photo.name}.xmp").read_bytes()


def drop_as_darktable_does(sidecar, keyword):
    """It rewrites its own two lists, and leaves digiKam's and the app's record."""
    before, start, rest = sidecar.read_text().partition("<digiKam:TagsList")
    slashed, end, after = rest.partition("</digiKam:TagsList>")
    before, after = (text.replace(f"<rdf:li>{keyword}</rdf:li>", "") for text in (before, after))
    text = before + start + slashed + end + after
    sidecar.write_text(text.replace('x:xmptk="SALIC Desktop"', 'x:xmptk="XMP Core 4.4.0-Exiv2"'))


def test_a_darktable_that_never_read_the_tag_gives_no_answer(curator, three, photos, tmp_path):
    save_in_darktable(photos / "a.jpg", tmp_path / "darktable")
    curator.rescan(), curator.write()
    drop_as_darktable_does(photos / "a.jpg.xmp", "dog")
    (photos / "b.jpg.xmp").write_bytes(packet(["trip"]))
    assert "2 written keywords have gone from sidecars that another program saved over" in about_import(
        curator.rescan()
    )
    plan = curator.plan()
    assert [(one.file.path, one.action) for one in plan.changes] == [("a.jpg", "add"), ("b.jpg", "add")]
    assert "1 tag goes in again" in writing.warning(plan) and curator.write() == (2, []) and curator.answers() == three


def test_a_removal_in_a_darktable_that_has_read_the_tag_is_a_no(curator, three, photos, tmp_path):
    curator.write()
    save_in_darktable(photos / "a.jpg", tmp_path / "darktable")
    drop_as_darktable_does(photos / "a.jpg.xmp", "dog")
    curator.rescan()
    assert curator.answers() == three | {"a.jpg": False}


def test_a_position_that_darktable_respells_still_follows_the_photo(curator, photos, tmp_path):
    retag(save_clip(photos / "a.jpg", 1), "-xmp:gpslatitude=54.612345N", "-xmp:gpslongitude=25.2E")
    curator.say(a=True), curator.write(managers.DARKTABLE)
    save_in_darktable(photos / "a.jpg", tmp_path / "darktable")
    retag(photos / "a.jpg", "-xmp:all=")
    curator.rescan(), curator.write()
    assert "GPSLatitude" not in exiftool(photos / "a.jpg.xmp")


def test_written_tags_stay_until_they_are_withdrawn(demo, animal, task):
    def plan(threshold, **options):
        choices = {animal: proposing.choose(demo, animal, task, threshold)}
        return planning.plan(demo, choices, task, planning.Options.of(demo)._replace(**options))

    write_back.write(demo, plan(0.2), task)
    written, stricter = demo.sidecars_seen.written(animal.id), plan(0.9)
    doubted = {file.photo for file in stricter.doubted[animal.id]}
    assert not stricter.changes and doubted == written - set(stricter.tagged[animal]) != set()
    assert write_back.write(demo, plan(0.9, withdraw=True), task) == (len(doubted), [])
    assert demo.sidecars_seen.written(animal.id) == written - doubted


def test_written_and_pending_are_told_apart(demo, animal, task):
    def row():
        overview.update(demo, animal, task)
        return next(row for row in keyword_rows.rows(demo) if row.concept == animal)

    pending, missing = row().pending, set(browsing.audit(demo, animal, task)[0].tolist())
    choices = proposing.for_writing(demo, [animal], task)
    assert (row().written, pending) == (0, len(choices[animal].photos)) and pending
    write_back.write(demo, planning.plan(demo, {animal: proposing.choose(demo, animal, task, 0.5)}, task), task)
    written = demo.sidecars_seen.written(animal.id)
    assert (row().written, row().pending) == (len(written), len(set(choices[animal].photos) - written))
    assert missing & written and not written.intersection(browsing.audit(demo, animal, task)[0].tolist())
    assert "written" in headline([row()])


def test_each_file_is_checked_again_as_it_is_written(curator, three, photos, task):
    curator.write()
    curator.say("park", a=True, b=True, c=True)
    plan = curator.plan()
    retag(photos / "a.jpg.xmp", "-subject-=dog")
    save_clip(photos / "b.jpg", 9)
    (photos / "c.jpg").rename(photos / "moved.jpg")
    written, problems = write_back.write(curator.library, plan, task)
    assert written == 1 and [str(problem).partition(" is missing")[0][-5:] for problem in problems] == [
        "b.jpg",
        "c.jpg",
    ]
    assert [lists(photos / f"{stem}.jpg.xmp")[0] for stem in "abc"] == [["trip", "park"], *[["trip", "dog"]] * 2]
    assert curator.answers()["a.jpg"] is False


def test_a_save_at_the_last_moment_is_not_written_over(curator, three, photos):
    def save(_descriptor):
        (photos / "a.jpg.xmp").write_bytes(packet(["new"]))

    with mock.patch("os.fsync", save):
        written, problems = curator.write()
    assert (written, len(problems)) == (2, 1) and lists(photos / "a.jpg.xmp")[0] == ["new"]


def test_a_full_disk_changes_no_byte(curator, three, photos):
    before = digests(photos)
    with mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))):
        written, problems = curator.write()
    assert (written, len(problems)) == (0, 3) and "No space" in str(problems[0]) and digests(photos) == before
    assert not curator.library.sidecar_journal.batches() and curator.write() == (3, [])


def test_an_interrupted_write_is_finished_by_the_next_and_undone_with_it(curator, three, photos):
    before, real = digests(photos), os.replace

    def replace(source, target):
        if not str(target).endswith("a.jpg.xmp"):
            raise KeyboardInterrupt
        real(source, target)

    with mock.patch("os.replace", replace), pytest.raises(KeyboardInterrupt):
        curator.write()
    assert (
        curator.write() == (2, []) and curator.answers() == three and len(curator.library.sidecars_seen.written(1)) == 3
    )
    assert curator.undo() == (3, []) and digests(photos) == before


def test_a_keyword_whose_record_has_gone_goes_for_a_no_but_not_for_an_undo(curator, three, photos):
    curator.write()
    for stem in "ab":
        (photos / f"{stem}.jpg.xmp").write_bytes(packet(["trip", "dog"]))
    curator.say(a=False)
    assert curator.write() == (1, []) and lists(photos / "a.jpg.xmp")[0] == ["trip"]
    curator.undo(), curator.undo()
    assert [lists(photos / f"{stem}.jpg.xmp")[0] for stem in "abc"] == [["trip", "dog"], ["trip", "dog"], ["trip"]]
    assert curator.listed("a.jpg") == (["trip"], ["dog"])


def test_a_sidecar_copied_to_another_photo_answers_nothing_for_it(curator, three, photos):
    curator.write()
    retag(photos / "a.jpg.xmp", "-subject-=dog", "-hierarchicalsubject-=dog", "-tagslist-=dog")
    (photos / "b.jpg.xmp").write_bytes((photos / "a.jpg.xmp").read_bytes())
    curator.rescan(), curator.write()
    assert curator.answers() == three | {"a.jpg": False} and "dog" in lists(photos / "b.jpg.xmp")[0]


def test_a_removal_beside_one_copy_of_a_photo_holds_for_the_other(curator, photos):
    save_clip(photos / "a.jpg", 1), save_clip(photos / "copy" / "a.jpg", 1)
    curator.say(a=True)
    assert curator.write() == (2, [])
    retag(photos / "a.jpg.xmp", "-subject-=dog")
    curator.write()
    assert not (photos / "copy" / "a.jpg.xmp").exists() and set(curator.answers().values()) == {False}


def test_a_keyword_that_the_owner_deleted_comes_back_only_for_a_later_yes(curator, photos):
    save_clip(photos / "a.jpg", 1, ["dog", "sea"])
    curator.say(a=True)
    retag(photos / "a.jpg", "-xmp:subject-=dog")
    curator.rescan()
    assert not curator.plan().changes and "Say yes again" in str(curator.plan().out_of_reach[0])
    curator.say(a=True)
    assert curator.write() == (1, [])


def test_digikams_reading_of_a_slash_is_no_removal(curator, photos):
    save_clip(photos / "a.jpg", 1)
    curator.say("AC/DC", a=True), curator.write()
    retag(photos / "a.jpg.xmp", "-subject=DC", "-hierarchicalsubject=AC|DC")
    curator.rescan()
    assert curator.answers("AC/DC") == {"a.jpg": True} and curator.listed("a.jpg")[0] == []


def test_a_link_to_another_photos_sidecar_parts_and_any_other_is_written_through(curator, photos, tmp_path):
    for number, stem in enumerate("abc", 1):
        save_clip(photos / f"{stem}.jpg", number)
    for target in photos / "c.jpg.xmp", tmp_path / "kept elsewhere.xmp":
        target.write_bytes(packet(["trip"]))
    (photos / "a.jpg.xmp").symlink_to(photos / "c.jpg.xmp")
    (photos / "b.jpg.xmp").symlink_to(tmp_path / "kept elsewhere.xmp")
    curator.say(a=True, b=True), curator.write()
    assert ["dog" in lists(photos / f"{stem}.jpg.xmp")[0] for stem in "abc"] == [True, True, False]
    assert (photos / "b.jpg.xmp").is_symlink()


def test_a_sidecar_hides_no_time_zone_and_darktable_can_save_to_it(curator, photos, tmp_path):
    faces = ",".join(f"{{Name=Guest {n},Type=Face,Area={{X=0.{n + 10},Y=0.5,W=0.05,H=0.05}}}}" for n in range(10))
    times = "-ExifIFD:DateTimeOriginal=2023:05:06 23:10:00", "-xmp:CreateDate=2023:05:06 23:10:00"
    retag(save_clip(photos / "a.jpg", 1), *times, "-OffsetTimeOriginal=+08:00", f"-RegionInfo={{RegionList=[{faces}]}}")
    curator.say(a=True), curator.write(managers.DIGIKAM)
    read = exiftool(photos / "a.jpg.xmp")
    assert read["CreateDate"] == read["DateTimeOriginal"] == "2023:05:06 23:10:00+08:00" and "RegionInfo" in read
    curator.write(managers.DARKTABLE)
    save_in_darktable(photos / "a.jpg", tmp_path / "darktable")


def test_the_commonest_use_of_a_word_is_the_keyword(curator, photos):
    for number, stem in enumerate("ab", 1):
        save_clip(photos / f"{stem}.jpg", number, ["Dog"])
    save_clip(photos / "c.jpg", 3, xmp=packet(["st", "dog"], ["st|dog"])), save_clip(photos / "d.jpg", 4)
    curator.say(d=True), curator.write()
    assert by_file(curator.library)["d.jpg"]["written"] == ["Dog"]


def export(curator, manager, path):
    choices = proposing.for_writing(curator.library, curator.library.concepts.all(), curator.task)
    return str(handing_over.export(curator.library, choices, managers.MANAGERS[manager], path, curator.task))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no line break in a name")
def test_exiftool_finds_photos_whatever_their_names(curator, photos, tmp_path):
    names = "$HOME me@x.example/10.22\u202fAM", "two\nlines"
    paths = [save_clip(photos / f"{name}.jpg", number) for number, name in enumerate(names, 1)]
    curator.say()
    dog = concepts.named(curator.library, "dog")
    deciding.answer(curator.library, dog, dict.fromkeys(photo_ids(curator.library).values(), True))
    tool(*shlex.split(export(curator, managers.EMBEDDED_ONLY, tmp_path / "keywords.args").splitlines()[-1]))
    assert [lists(path)[0] for path in paths] == [["dog"]] * 2


def test_bridge_gets_sidecars_for_raw_files_as_lightroom_does(curator, photos, tmp_path):
    save_dng(photos / "raw.nef", 1), save_clip(photos / "a.jpg", 2)
    curator.say(raw=True, a=True)
    assert {one.sidecar.name for one in curator.plan(managers.BRIDGE).changes} == {"raw.xmp", "a.jpg.xmp"}
    export(curator, managers.BRIDGE, tmp_path / "keywords.args")
    assert "raw.nef" not in (tmp_path / "keywords.args").read_text()


def test_digikams_steps_cover_every_album():
    digikam = managers.MANAGERS[managers.DIGIKAM]
    assert all(
        "Tools → Maintenance" in text and "Album →" not in text
        for text in (after_writing(digikam), before_writing(digikam))
    )


@pytest.mark.parametrize("found", [None, "Photos Library"])
def test_the_osxphotos_script_explains_a_missing_library_and_passes_a_moved_file(found, tmp_path, monkeypatch, capsys):
    def possible_duplicates(file):
        if file == "moved.jpg":
            raise FileNotFoundError(file)
        return [("uuid", None, file)]

    photo, fake = types.SimpleNamespace(keywords=["sea"]), mock.MagicMock()
    fake.get_last_library_path.return_value, fake.get_system_library_path.return_value = None, found
    fake.FingerprintQuery().possible_duplicates, fake.Photo.return_value = possible_duplicates, photo
    for name in "photoscript", "osxphotos", "osxphotos.fingerprintquery", "osxphotos.utils":
        monkeypatch.setitem(sys.modules, name, fake)
    (table := tmp_path / "keywords.csv").write_text("file,keyword\nmoved.jpg,dog\nhere.jpg,dog\n")
    monkeypatch.setattr(sys, "argv", ["script", str(table)])
    script = str(resource(f"{handing_over.SCRIPT}.txt"))
    if found is None:
        with pytest.raises(SystemExit, match="No Photos library"):
            runpy.run_path(script)
    else:
        runpy.run_path(script)
        assert photo.keywords == ["dog", "sea"] and "moved.jpg" in capsys.readouterr().out


def test_a_sidecar_that_replaced_the_apps_own_is_the_owners(curator, sidecar):
    sidecar.write_bytes(packet(["mine"], ["mine"]))
    curator.write()
    curator.say("park", a=True), curator.write()
    assert lists(sidecar)[0] == ["mine", "dog", "park"]


def test_another_librarys_write_does_not_prove_that_darktable_read_the_tag(curator, other, three, photos, tmp_path):
    save_in_darktable(photos / "a.jpg", tmp_path / "darktable")
    curator.rescan(), curator.write()
    drop_as_darktable_does(photos / "a.jpg.xmp", "dog")
    other.say("park", a=True), other.write()
    curator.rescan()
    assert curator.answers() == three
