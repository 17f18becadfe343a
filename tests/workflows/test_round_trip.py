"""The owner's keywords in, the owner's keywords out, and nothing of theirs harmed."""

import csv
import os
import shlex
import sqlite3
from contextlib import closing

import pytest
from curating import lists
from samples import digests, exiftool, import_in_darktable, packet, photo_ids, retag, save_clip, save_dng, tool

from salic_desktop.cli.main import main
from salic_desktop.messages import writing
from salic_desktop.messages.importing import about as about_import
from salic_desktop.workflows.publish import handing_over
from salic_desktop.workflows.sidecars import managers
from salic_desktop.workflows.teach import adopting, concepts, deciding, proposing

IN_XMP = "-xmp:rating=4 -xmp:label=Red -xmp:title=Pier -xmp:description=Calm -xmp:creator=Owner -xmp:rights=Mine"
IN_XMP += " -xmp:subject=Cat -xmp:hierarchicalsubject=Animals|Cat"
IN_OTHERS = "-iptc:objectname=Pier -iptc:caption-abstract=Calm -exif:artist=Owner -exif:copyright=Mine"
IN_OTHERS += " -iptc:keywords=sea -exif:datetimeoriginal=2019:07:14T10:22:31"
IN_SIDECAR = "-xmp:rating=2 -xmp:label=Blue -xmp:title=Quay -xmp:subject=boat -xmp:datetimeoriginal=2018:01:02T03:04:05"


def seen_by_darktable(folder, settings):
    catalogue = import_in_darktable(folder, settings)
    with closing(sqlite3.connect(catalogue)) as db:
        db.execute("ATTACH ? AS data", [str(catalogue.with_name("data.db"))])
        facts = "SELECT 'tag', name FROM tagged_images JOIN tags ON id = tagid WHERE imgid = ?1"
        facts += " UNION SELECT key, value FROM meta_data WHERE id = ?1"
        facts += " UNION SELECT 'label', color FROM color_labels WHERE imgid = ?1"
        facts += " UNION SELECT flags & 7, datetime_taken FROM images WHERE id = ?1"
        return {
            name: set(db.execute(facts, [id])) for id, name in db.execute("SELECT id, filename FROM images").fetchall()
        }


def test_darktable_and_exiftool_see_all_that_they_saw_and_the_keyword(curator, photos, tmp_path):
    embedded = {
        "xmp": IN_XMP,
        "iptc": IN_OTHERS,
        "all": f"{IN_XMP} {IN_OTHERS}",
        "side": "",
        "both": IN_XMP,
        "bare": "",
    }
    for number, (stem, fields) in enumerate(embedded.items(), 1):
        save_clip(photos / f"{stem}.jpg", number)
        if fields:
            retag(photos / f"{stem}.jpg", *fields.split())
    for stem in "side", "both":
        retag(photos / f"{stem}.jpg.xmp", *IN_SIDECAR.split())
    save_clip(photos / "known.jpg", 9, xmp=packet(["Dog"], ["Animals|Dog"]))
    curator.say(**dict.fromkeys(embedded, True))
    before, originals = seen_by_darktable(photos, tmp_path / "before"), digests(photos)
    read = {stem: exiftool(photos / f"{stem}.jpg{'.xmp' * (stem in ('side', 'both'))}") for stem in embedded}
    assert {(4, 63698696551000000), ("label", 0), (2, "Pier"), (4, "Mine"), ("tag", "sea")} < before["all.jpg"]

    assert curator.write(managers.DARKTABLE) == (6, [])
    after = seen_by_darktable(photos, tmp_path / "after")
    for stem in embedded:
        title = {(2, "Pier")} if stem == "iptc" else set()  # darktable 4.2 reads none from IPTC itself
        assert after[f"{stem}.jpg"] == before[f"{stem}.jpg"] | {("tag", "Animals|Dog"), *title}, stem
        now = exiftool(photos / f"{stem}.jpg.xmp")
        for field in read[stem].keys() - {"SourceFile", "XMPToolkit"}:
            assert now[field] == read[stem][field] or set(now[field]) > set(read[stem][field]), (stem, field)
        assert "Dog" in now["Subject"] and "Animals/Dog" in now["TagsList"]
    assert (
        exiftool(photos / "iptc.jpg.xmp").items() >= {"Creator": ["Owner"], "Rights": "Mine", "Title": "Pier"}.items()
    )
    assert curator.undo() == (6, []) and digests(photos) == originals


def test_darktable_sees_the_tag_of_a_raw_file_under_either_name(curator, photos, tmp_path):
    save_clip(photos / "short.jpg", 1)
    (photos / "short.xmp").write_bytes(packet(["kept"]))
    save_dng(photos / "raw.dng", 2)
    curator.say(short=True, raw=True)
    names = {
        manager: {one.sidecar.name for one in curator.plan(manager).changes} for manager in ("darktable", "lightroom")
    }
    assert names == {"darktable": {"short.xmp", "raw.dng.xmp"}, "lightroom": {"short.xmp", "raw.xmp"}}
    curator.write()
    (photos / "raw.dng").unlink()  # darktable has no profile for its made-up camera
    assert ("tag", "dog") in seen_by_darktable(photos, tmp_path / "darktable")["short.jpg"]


def test_a_written_keyword_is_never_the_owners(curator, other, sidecar, photos):
    save_clip(photos / "known.jpg", 2, xmp=packet(["Heron"], ["Birds|Heron"]))
    curator.say("heron", a=True)
    curator.write()
    retag(sidecar, "-xmp:rating=3", "-xmp:subject+=Birds")  # as darktable lists every level
    for library in curator, other:
        library.say()
        assert library.listed("a.jpg") == (["old"], ["Birds|Heron", "dog"])
    sidecar.write_bytes(packet(["old", "dog"]))  # a tool that drops what it does not know
    retag(photos / "a.jpg", "-xmp:subject+=dog")
    curator.rescan()
    assert curator.listed("a.jpg") == (["old"], ["dog"]) and "dog" not in dict(curator.library.tags.word_counts())


def test_once_it_is_undone_the_owner_may_write_it_themselves(curator, sidecar):
    curator.undo()
    sidecar.write_bytes(packet(["dog"]))
    curator.rescan()
    assert curator.listed("a.jpg") == (["dog", "old"], [])


@pytest.mark.parametrize("rescans", [True, False])
def test_taking_it_out_in_a_photo_manager_is_a_no(curator, other, sidecar, rescans):
    retag(sidecar, "-xmp:subject-=dog", "-xmp:hierarchicalsubject-=dog")
    assert not rescans or "counts as a no" in about_import(curator.rescan())
    for _ in range(2):
        curator.write()
        assert lists(sidecar) == [["old"]] * 3 and list(curator.library.concepts.answered(1).values()) == [False]
    curator.say(a=True)
    assert curator.write() == (1, []) and lists(sidecar) == [["old", "dog"]] * 3


def test_putting_it_back_there_is_a_yes(curator, sidecar):
    retag(sidecar, "-xmp:subject-=dog")
    curator.rescan()
    retag(sidecar, "-xmp:subject+=dog")
    content = sidecar.read_bytes()
    curator.write()
    assert sidecar.read_bytes() == content and curator.answers() == {"a.jpg": True}
    assert curator.undo() == (1, []) and lists(sidecar) == [["old", "dog"]] * 3  # they typed that one


def test_a_sidecar_that_comes_back_from_a_backup_is_no_yes(curator, sidecar):
    content = sidecar.read_bytes()
    retag(sidecar, "-xmp:subject-=dog")
    curator.rescan()
    sidecar.write_bytes(content)
    assert curator.write() == (1, []) and curator.answers() == {"a.jpg": False} and not sidecar.exists()


def test_what_was_copied_follows_the_photo_and_the_owners_edits_stay(curator, sidecar, photos):
    retag(photos / "a.jpg", "-xmp:subject=new", "-xmp:rating=5", "-xmp:title=First")
    curator.rescan()
    assert curator.listed("a.jpg") == (["new"], ["dog"]) and "up to date" in writing.about(curator.plan())
    assert curator.write() == (1, []) and lists(sidecar) == [["dog", "new"]] * 3
    retag(sidecar, "-xmp:rating=1", "-xmp:subject-=new")
    retag(photos / "a.jpg", "-xmp:rating=4", "-xmp:title=Second")
    curator.rescan()
    curator.write()
    assert lists(sidecar) == [["dog"]] * 3 and exiftool(sidecar).items() >= {"Rating": 1, "Title": "Second"}.items()


def test_a_keyword_deleted_from_the_owners_sidecar_stays_deleted(curator, photos):
    save_clip(photos / "a.jpg", 1)
    (sidecar := photos / "a.jpg.xmp").write_bytes(packet(["kept", "gone", "later"]))
    curator.say(a=True)
    retag(sidecar, "-xmp:subject-=gone")
    curator.write()
    retag(sidecar, "-xmp:subject-=later")
    curator.say("park", a=True)
    assert curator.listed("a.jpg")[0] == ["kept"]
    curator.write()
    assert lists(sidecar) == [["kept", "dog", "park"]] * 3


def test_a_new_sidecar_hides_nothing_of_a_shared_one(curator, photos):
    save_clip(photos / "a.heic", 1)
    (photos / "a.mov").touch()
    retag(photos / "a.xmp", *IN_SIDECAR.split())
    curator.say(a=True)
    curator.write()
    assert exiftool(photos / "a.heic.xmp").items() >= {"Rating": 2, "DateTimeOriginal": "2018:01:02 03:04:05"}.items()
    retag(photos / "a.xmp", "-xmp:rating=5")
    curator.write()
    assert exiftool(photos / "a.heic.xmp")["Rating"] == 5


def test_undo_keeps_its_record_while_the_photo_is_away(curator, photos):
    save_clip(photos / "old" / "a.jpg", 1)
    curator.say(a=True)
    curator.write()
    (photos / "old").rename(photos / "new")
    assert "not where it was" in str(curator.undo()[1][0])
    curator.rescan()
    assert curator.undo() == (1, []) and not list(photos.rglob("*.xmp"))


def test_undoing_a_rename_after_an_edit_elsewhere_gives_the_earlier_keyword(curator, sidecar):
    concepts.edit(curator.library, concepts.named(curator.library, "dog"), "hound", [], [])
    curator.write()
    retag(sidecar, "-xmp:rating=3")
    assert curator.undo() == (1, []) and lists(sidecar) == [["old", "dog"]] * 3 and exiftool(sidecar)["Rating"] == 3


@pytest.mark.parametrize("content", [b"", b"<broken"])
def test_one_spoilt_sidecar_holds_up_no_earlier_undo(curator, sidecar, photos, content):
    save_clip(photos / "b.jpg", 2)
    curator.say(b=True)
    curator.write()
    (photos / "b.jpg.xmp").write_bytes(content)
    assert len(curator.undo()[1]) == len(curator.undo()[1]) == bool(content) and not sidecar.exists()


def test_an_unreadable_folder_holds_up_no_other_and_fails_the_command(curator, photos, monkeypatch, capsys):
    for number, name in enumerate(["shut/a.jpg", "open/b.jpg"], 1):
        save_clip(photos / name, number)
    curator.say(a=True, b=True)
    curator.library.close()

    def listdir(path, real=os.listdir):
        if str(path).endswith("shut"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    monkeypatch.setattr(os, "listdir", listdir)
    assert main(["write-tags", str(curator.library.path), "--yes"]) == 1
    assert "a.jpg was left alone" in capsys.readouterr().err and (photos / "open" / "b.jpg.xmp").exists()


def test_a_library_removes_only_what_it_wrote(curator, other, sidecar):
    other.say(a=False)
    assert other.write() == (0, [])
    other.say(a=True)
    other.write()
    curator.say(a=False)
    assert (
        "Removes 1 tag" in writing.about(curator.plan()) and curator.write() == (1, []) and "dog" in lists(sidecar)[0]
    )
    other.say(a=False)
    assert other.write() == (1, []) and not sidecar.exists()


def test_a_keyword_that_only_a_csv_holds_is_written_and_stays_the_owners(library, dog, curator, photos):
    curator.say("Rex", **{"1": True})
    curator.write()
    curator.rescan()
    assert lists(photos / "1.jpg.xmp")[0] == ["dog", "rex"] and curator.listed("1.jpg") == (["rex"], ["dog"])
    assert not curator.plan().changes


def test_names_that_differ_in_case_get_a_sidecar_each(curator, photos):
    save_clip(photos / "a.JPG", 1)
    save_clip(photos / "a.jpg", 2)
    curator.say()
    ids, dog = photo_ids(curator.library), concepts.named(curator.library, "dog")
    for name in ids:
        deciding.answer(curator.library, dog, {ids[name]: True})
        assert curator.write() == (1, []) and (photos / f"{name}.xmp").exists() and not curator.plan().changes


def test_a_rewritten_sidecar_keeps_its_attributes_and_parts_from_its_hard_links(curator, sidecar, tmp_path):
    (tmp_path / "link").hardlink_to(sidecar)
    sidecar.chmod(0o640)
    before = sidecar.stat()
    curator.say("park", a=True)
    curator.write()
    now = sidecar.stat()
    assert b"park" in sidecar.read_bytes() and b"park" not in (tmp_path / "link").read_bytes()
    assert (now.st_mode, now.st_uid, now.st_gid) == (before.st_mode, before.st_uid, before.st_gid)
    assert now.st_mtime_ns > before.st_mtime_ns


def test_wrong_keywords_are_offered_removed_and_put_back(curator, photos):
    save_clip(photos / "side.jpg", 1)
    save_clip(photos / "inside.jpg", 2, ["dog"])
    (sidecar := photos / "side.jpg.xmp").write_bytes(packet(["Dog", "sea"], ["Animals|Dog", "sea"]))
    curator.say(side=False, inside=False)
    plan, before = curator.plan(), digests(photos)
    assert (plan.wrong, plan.changes) == (
        1,
        [],
    ) and "inside.jpg: You said no to “dog”, but it is inside the photo" in str(plan.out_of_reach[0])
    assert curator.write(remove_wrong=True) == (1, []) and lists(sidecar) == [["sea"], ["sea"], []]
    assert curator.listed("side.jpg")[0] == ["sea"] and curator.undo() == (1, []) and digests(photos) == before


@pytest.mark.parametrize("is_marked", [False, True])
def test_a_tag_that_another_tool_has_embedded_is_reported(curator, photos, is_marked):
    save_clip(photos / "a.jpg", 1)
    curator.say(a=True)
    curator.write(is_marked=is_marked)
    assert lists(photos / "a.jpg.xmp")[1] == ["SALIC|dog (SALIC)" if is_marked else "dog"]
    retag(photos / "a.jpg", "-tagsfromfile", photos / "a.jpg.xmp", "-xmp:subject")
    curator.say(a=False)
    assert "inside the photo" in str(curator.plan().out_of_reach[0])
    curator.write()
    curator.rescan()
    assert not curator.listed("a.jpg")[0]


def test_exiftool_only_adds_the_keywords_and_they_stay_the_apps(curator, other, photos, tmp_path, task):
    retag(save_clip(photos / "-é $x.jpg", 1), "-iptc:keywords=sea", "-xmp:rating=4")
    curator.say("R&D, $HOME", **{"-é $x": True})
    assert "ignores the sidecar of 1" in writing.warning(curator.plan(managers.LIGHTROOM))
    choices = proposing.for_writing(curator.library, curator.library.concepts.all(), task)
    before, lightroom = digests(photos), managers.MANAGERS[managers.LIGHTROOM]
    command = str(handing_over.export(curator.library, choices, lightroom, tmp_path / "keywords.args", task))
    command = command.splitlines()[-1]
    assert digests(photos) == before
    for _ in range(2):
        tool(*shlex.split(command))
    assert lists(photos / "-é $x.jpg") == [["sea", "R&D, $HOME"]] * 3 and exiftool(photos / "-é $x.jpg")["Rating"] == 4
    other.say()
    assert other.listed("-é $x.jpg") == (["sea"], ["R&D, $HOME"])


def test_keywords_that_come_back_from_apple_photos_stay_the_apps(curator, other, photos, tmp_path, task):
    save_clip(photos / "a.jpg", 1)
    curator.say(a=True)
    choices = proposing.for_writing(curator.library, curator.library.concepts.all(), task)
    handing_over.export(curator.library, choices, managers.MANAGERS[managers.APPLE], tmp_path / "keywords.csv", task)
    with (tmp_path / "keywords.csv").open(encoding="utf-8-sig") as table:
        handed = [row["keyword"] for row in csv.DictReader(table)]
    (photos / "a.xmp").write_bytes(packet(["sea", *handed]))  # as Photos exports them
    other.say()
    assert other.listed("a.jpg") == (["sea"], ["dog"])


def test_a_keyword_on_another_branch_or_below_is_never_touched(curator, photos, task):
    paths = {"a": "Flowers|Rose", "b": "Flowers|Rose", "c": "People|Rose", "d": "People|Rose", "e": "Flowers|Rose|Red"}
    for number, (stem, path) in enumerate(paths.items(), 1):
        save_clip(photos / f"{stem}.jpg", number)
        tool("exiftool", f"-subject={path.split('|')[-1]}", f"-hierarchicalsubject={path}", photos / f"{stem}.jpg.xmp")
    curator.say("Rose", a=False, c=False, d=True, e=False)
    plan = curator.plan(remove_wrong=True)
    assert {change.file.path: change.action for change in plan.changes} == {"a.jpg": "remove", "d.jpg": "add"}
    assert [str(line).rpartition(" has ")[2] for line in plan.out_of_reach] == ["“Flowers|Rose|Red”."]
    flower, person = adopting.adopt(curator.library, ["rose", "people|rose"], task)
    assert (flower.name, flower.keyword, person.name, person.keyword) == (
        "Rose",
        "Flowers|Rose",
        "Rose (People)",
        "People|Rose",
    )
    assert not flower.adopted and adopting.adopt(curator.library, ["People|Rose"], task) == [person]


def test_a_written_keyword_that_the_owner_moves_is_listed_where_it_is(curator, photos):
    save_clip(photos / "a.jpg", 1), save_clip(photos / "b.jpg", 2)
    retag(photos / "b.jpg", "-hierarchicalsubject=Animals|Dog")
    curator.say(a=True), curator.write()
    (sidecar := photos / "a.jpg.xmp").write_bytes(sidecar.read_bytes().replace(b">Animals", b">Fauna"))
    curator.rescan()
    assert curator.listed("a.jpg") == ([], ["Fauna|Dog"]) and not curator.plan().changes


def test_the_photo_manager_is_guessed_from_the_files(curator, sidecar):
    assert managers.of(curator.library).id == managers.OTHER
    sidecar.write_bytes(
        packet(extra='<darktable:xmp_version xmlns:darktable="http://darktable.sf.net/">5</darktable:xmp_version>')
    )
    assert managers.of(curator.library).id == managers.DARKTABLE
