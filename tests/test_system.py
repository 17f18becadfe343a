"""What differs by system. Those for Windows alone run under Wine: packaging/wine.py."""

import ctypes
import json
import os
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import pytest
from samples import save_clip

from salic_desktop import atomic, system
from salic_desktop.photos import scan
from salic_desktop.photos.names import on_disk
from salic_desktop.wording import tr

on_windows = pytest.mark.skipif(not system.IS_WINDOWS, reason="it needs Windows")


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ({"st_file_attributes": 0x400020}, True),  # OneDrive: online only
        ({"st_file_attributes": 0x80420}, False),  # OneDrive: always on this device
        ({"st_flags": 0x40000060}, True),  # iCloud: optimised away
        ({"st_flags": 0x20}, False),  # only compressed
        ({}, False),
    ],
)
def test_a_placeholder_is_known_by_its_flags(status, expected):
    assert system.is_placeholder(SimpleNamespace(**status)) == expected


def test_a_mac_is_told_of_its_own_keys_and_users_text_is_left_alone(monkeypatch):
    monkeypatch.setattr(system, "IS_MAC", True)
    assert tr("Press Ctrl+N for {name}.", name="Ctrl+Z") == "Press ⌘N for Ctrl+Z."


def test_a_retag_that_keeps_size_and_time_is_noticed(photos, task):
    path = save_clip(photos / "a.jpg", 1, ["cat"])
    before, status = scan.scan(photos, task).photos, path.stat()
    time.sleep(0.05)
    with path.open("r+b") as file:
        content = file.read().replace(b"cat", b"dog")
        file.seek(0)
        file.write(content)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    (after,) = scan.scan(photos, task).photos
    assert after.stamp == before[0].stamp and after.sidecar_stamp != before[0].sidecar_stamp


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path):
    (path := tmp_path / "a.xmp").write_bytes(b"old")
    (reader := threading.Timer(0.2, path.open("rb").close)).start()
    atomic.write_atomically(path, b"new")
    reader.join()
    assert path.read_bytes() == b"new"


def test_brackets_in_a_folders_name_are_no_wildcard(tmp_path, photos):
    save_clip(photos / "Trip [2019]" / "right.jpg", 1)
    save_clip(photos / "Trip 2" / "wrong.jpg", 2)

    def salic(*arguments):
        code = "import sys; from salic_desktop.cli.main import main; sys.exit(main())"
        return subprocess.run([sys.executable, "-c", code, *arguments], cwd=photos, capture_output=True, input=b"")

    salic("import", tmp_path / "a.salic", "Trip [2019]", "--encoder", "dinov2")
    assert json.loads(salic("photos", tmp_path / "a.salic", "--json").stdout)["file"] == "right.jpg"


@on_windows
def test_hidden_folders_are_passed_over_but_not_one_that_only_has_an_icon(photos, task):
    for number, (name, attribute) in enumerate({"AppData": 2, "Config": 4, "Holidays": 4}.items(), 1):
        save_clip(photos / name / "a.jpg", number)
        assert ctypes.windll.kernel32.SetFileAttributesW(str(photos / name), attribute)
    (photos / "Holidays" / "desktop.ini").touch()
    assert [one.path for one in scan.scan(photos, task).photos] == ["Holidays/a.jpg"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (r"C:\Photos\Console\Auxerre\a.jpg", r"C:\Photos\Console\Auxerre\a.jpg"),
        (r"C:\Photos\Misc.\a.jpg", r"\\?\C:\Photos\Misc.\a.jpg"),
        (r"C:\Photos\con.jpg", r"\\?\C:\Photos\con.jpg"),
        (r"\\nas\photos\Aux\a.jpg", r"\\?\UNC\nas\photos\Aux\a.jpg"),
        (r"\\?\C:\Aux", r"\\?\C:\Aux"),
        ("C:\\" + 240 * "x", "\\\\?\\C:\\" + 240 * "x"),
    ],
)
def test_windows_is_told_to_take_long_and_reserved_names_as_they_are(path, expected):
    assert system.windows_form(path) == expected


def test_long_and_reserved_names_are_found(photos, task):
    names = sorted(["Aux/1.jpg", "Misc./2.jpg", "/".join(3 * [90 * "x"]) + "/3.jpg"])
    for name in names:
        system.reachable(photos / name).parent.mkdir(parents=True)
        system.reachable(photos / name).write_bytes(b"photo")
    found = sorted(one.path for one in scan.scan(photos, task).photos)
    assert found == names and all(on_disk(photos / name).read_bytes() == b"photo" for name in found)
