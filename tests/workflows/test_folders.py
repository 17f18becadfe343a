"""Folders as people have them: on a NAS, in the cloud, from old disks, and with parts that are not wanted."""

import os
import sys

import pytest
from curating import Curator
from PIL import Image, ImageEnhance
from samples import by_file, clip, digests, packet, retag, save_clip

from salic_desktop import system
from salic_desktop.cli.main import main
from salic_desktop.messages.importing import about
from salic_desktop.photos import dates_in_names, decode, scan
from salic_desktop.photos.passing_over import Choice
from salic_desktop.workflows.browse import searching
from salic_desktop.workflows.ingest import folders, following, importing

SYSTEMS = ["@Recently-Snapshot/GMT+01_2024", "#recycle", "@Recycle", "~snapshot/hourly.0", "$RECYCLE.BIN/S-1-5"]
SYSTEMS += ["trashbox", "Network Recycle Bin 1", "System Volume Information", "2019/@eaDir", "lost+found"]


@pytest.fixture
def curator(library, photos, task):
    return Curator(library, photos, task)


def test_bins_snapshots_and_videos_are_passed_over_and_the_summary_says_so(library, photos, task):
    for folder in *SYSTEMS, "Music/Album", "@home", "#1 Trips", "Snapshots":
        save_clip(photos / folder / "a.jpg", 1)
    for name in "Music/.nomedia", ".nomedia", "film.MOV", "@home/film.mp4":
        (photos / name).touch()
    summary = about(importing.import_folder(library, photos, task))
    assert by_file(library).keys() == {"@home/a.jpg", "#1 Trips/a.jpg", "Snapshots/a.jpg"}
    assert "2 videos were passed over. 10 folders were passed over: " in summary
    folders.choose(library, include=["music", "trashbox"])
    importing.rescan(library, task)
    assert {"Music/Album/a.jpg", "trashbox/a.jpg"} < by_file(library).keys()


def test_the_bins_and_previews_of_sync_clients_cameras_and_photo_managers_are_passed_over(photos, task):
    unwanted = "#SynoRecycle", "_gsdata_/_saved_", "anna/files_trashbin/files", "anna/files_versions", "M4ROOT/THMBNL"
    unwanted += "appdata_oc4dr9l61i8d/preview", "Library.lrlibrary/a1/previews", "immich/thumbs"
    wanted = "anna/files", "Library.lrlibrary/a1/originals", "previews", "thumbs", "immich/library"
    for folder in *unwanted, *wanted:
        save_clip(photos / folder / "a.jpg", 1)
    for folder in "thumbs", "library":
        (photos / "immich" / folder / ".immich").touch()
    assert {one.path for one in scan.scan(photos, task).photos} == {f"{folder}/a.jpg" for folder in wanted}


def test_a_pattern_that_matches_no_folder_is_named(library, photos, capsys):
    for folder in "Old", "New":
        save_clip(photos / folder / "a.jpg", 1)
    library.close()
    assert main(["import", str(library.path), str(photos), "--exclude", "old", "--exclude", "*.png"]) == 0
    assert [line for line in capsys.readouterr().err.splitlines() if "no folder" in line] == [
        "“*.png” matches no folder here. Each --exclude takes one folder's name or path."
    ]


@pytest.mark.parametrize(
    "pattern",
    [
        "trip [2019]",
        "Trip*",
        "old/Trip [2019]/",
        "old\\Trip [2019]",
        "./old/*",
        "**/Trip [2019]/**",
        "photos/old",
        "*/old/*",
        "./photos/old",
        "photos/old/*",
        "ROOT",
        "ROOT/*",
    ],
)
def test_a_pattern_is_a_name_or_a_path_as_people_type_them(photos, task, pattern):
    for folder in "old/Trip [2019]", "older", "A trip 2":
        save_clip(photos / folder / "a.jpg", 1)
    choice = Choice().changed((pattern.replace("ROOT", str(photos / "old")),), ())
    assert {one.path for one in scan.scan(photos, task, choice).photos} == {"older/a.jpg", "A trip 2/a.jpg"}


def test_excluding_a_folder_loses_no_answer(curator, library, photos, encoded):
    save_clip(photos / "keep" / "a.jpg", 1)
    save_clip(photos / "drop" / "b.jpg", 2, ["beach"])
    curator.say(a=False, b=True)
    before = curator.answers(), curator.listed("drop/b.jpg")
    folders.choose(library, exclude=["drop"])
    assert "1 file has left" in about(curator.rescan()) and list(by_file(library)) == ["keep/a.jpg"]
    assert curator.write() == (0, [])
    folders.choose(library, include=["Drop"])
    curator.rescan()
    assert (curator.answers(), curator.listed("drop/b.jpg")) == before and len(encoded) == 2


@pytest.fixture
def cloud(monkeypatch):
    """Sends files to the cloud. They are known by their sizes, which is all that every system's listing gives."""
    sizes, real = set(), decode.inspect

    def inspect(path, look):
        assert not scan.is_in_cloud(path), f"{path} was opened"
        return real(path, look)

    def download(path):
        sizes.discard(path.stat().st_size)
        return digest(path)

    def send(*paths):
        for path in paths:
            status = path.stat()
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))  # which moves its change time
            sizes.add(status.st_size)

    digest = scan.file_digest
    monkeypatch.setattr(system, "is_placeholder", lambda status: status.st_size in sizes)
    monkeypatch.setattr(decode, "inspect", inspect)
    monkeypatch.setattr("salic_desktop.workflows.ingest.reading.file_digest", download)
    send.sizes = sizes
    return send


def test_photos_in_the_cloud_are_counted_and_left_until_the_owner_asks(curator, library, photos, task, cloud):
    first, second = (save_clip(photos / f"{name}.jpg", number, ["beach"]) for number, name in enumerate("ab", 1))
    cloud(second)
    curator.say(a=True)
    assert "1 photo is only in the cloud" in about(curator.rescan()) and list(by_file(library)) == ["a.jpg"]
    cloud(first)
    assert curator.rescan().missing == 0 and curator.answers() == {"a.jpg": True}
    assert curator.listed("a.jpg")[0] == ["beach"] and library.decoded(1, 2000) is None
    written, problems = curator.write()
    assert written == 0 and "only in the cloud" in str(problems[0]) and len(cloud.sizes) == 2
    assert importing.rescan(library, task, download=True).passed_over.in_cloud == 0 and len(by_file(library)) == 2
    assert curator.write() == (1, [])


def test_a_photo_that_icloud_leaves_as_a_stub_is_not_missing(curator, photos):
    save_clip(photos / "a.jpg", 1)
    curator.say(a=True)
    (photos / "a.jpg").rename(photos / ".a.jpg.icloud")
    assert curator.rescan().missing == 0 and curator.answers() == {"a.jpg": True}


@pytest.mark.parametrize("is_stub", [False, True])
def test_a_sidecar_in_the_cloud_is_neither_opened_nor_taken_for_absent(curator, photos, cloud, is_stub):
    save_clip(photos / "a.jpg", 1)
    (sidecar := photos / "a.xmp").write_bytes(packet(["Oma"]))
    curator.say(a=True)
    sidecar.rename(photos / ".a.xmp.icloud") if is_stub else cloud(sidecar)
    before = digests(photos)
    assert curator.rescan().passed_over.in_cloud == 0 and curator.listed("a.jpg")[0] == ["Oma"]
    written, problems = curator.write()
    assert written == 0 and "only in the cloud" in str(problems[0]) and digests(photos) == before
    (photos / "a.txt").write_text("Opa")
    assert is_stub or curator.rescan().passed_over.in_cloud == 1


def test_a_dot_ties_a_pattern_to_the_top(photos, task):
    for folder in "raw", "2019/raw":
        save_clip(photos / folder / "a.jpg", 1)
    assert [one.path for one in scan.scan(photos, task, Choice(("./raw",))).photos] == ["2019/raw/a.jpg"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_names_in_latin_1_are_read_searched_written_and_undone(curator, library, photos, task):
    photo = save_clip(photos / os.fsdecode(b"No\xebl/\xe9t\xe9.jpg"), 1)
    other = save_clip(photo.with_name(os.fsdecode(b"\xe0.jpg")), 2)
    other.with_suffix(".jpg.xmp").write_bytes(packet(["tree"]))
    before = digests(photos)
    curator.say(été=True, à=True)
    assert curator.listed("Noël/à.jpg")[0] == ["tree"] and len(searching.find(library, "noel", task).photos) == 2
    assert curator.write() == (2, []) and b">dog<" in photo.with_suffix(".jpg.xmp").read_bytes()
    curator.rescan()
    assert curator.listed("Noël/été.jpg") == ([], ["dog"])
    assert curator.undo() == (2, []) and digests(photos) == before


@pytest.mark.parametrize(("name", "is_followed"), [("IMG_12-edited.jpg", True), ("IMG_13.jpg", False)])
def test_without_times_only_its_name_tells_an_edit_from_the_next_frame(curator, library, photos, name, is_followed):
    save_clip(photos / "IMG_12.jpg", 5)
    curator.say(IMG_12=True)
    (photos / "IMG_12.jpg").unlink()
    ImageEnhance.Brightness(clip(5)).enhance(0.95).save(photos / name)
    curator.rescan()
    assert (name in curator.answers()) == is_followed == (not following.questions(library))


@pytest.mark.parametrize(
    ("name", "fields", "taken"),
    [
        ("IMG-20210314-WA0003.jpg", {}, "2021-03-14T00:00:00"),
        ("PXL_20210314_101112345.jpg", {}, "2021-03-14T10:11:12"),
        ("Screenshot 2021-03-14 at 1.11.12 PM.jpg", {}, "2021-03-14T13:11:12"),
        ("signal-2021-03-14-101112.jpg", {}, "2021-03-14T10:11:12"),
        ("20210314101112.jpg", {}, "2021-03-14T10:11:12"),
        ("1965-07-02 wedding.jpg", {36868: "2019:01:01 09:00:00"}, "1965-07-02T00:00:00"),
        ("IMG-20210314.jpg", {36868: "2021:03:14 09:00:00"}, "2021-03-14T09:00:00"),
        ("IMG-20210314.jpg", {36867: "2020:01:01 09:00:00"}, "2020-01-01T09:00:00"),
        ("a.jpg", {36868: "2019:01:01 09:00:00"}, "2019-01-01T09:00:00"),
        ("a.jpg", {272: "N95", 306: "2008:01:01 09:00:00"}, "2008-01-01T09:00:00"),
        ("a.jpg", {272: "N95", 305: "GIMP 2.10", 306: "2020:01:01 09:00:00"}, None),
        ("5120210314_8f3c_o.jpg", {}, None),
        ("e20210314fa9c0de77b1.jpg", {}, None),
        ("IMG_20211345.jpg", {}, None),
    ],
)
def test_a_date_is_read_from_wherever_it_stands(photos, name, fields, taken):
    exif = Image.Exif()
    for field, value in fields.items():
        (exif.get_ifd(0x8769) if field > 0x8000 else exif)[field] = value
    assert decode.read_metadata(save_clip(photos / name, 1, exif=exif)).capture_of(name).taken == taken


def test_other_ways_of_naming_a_date_and_numbers_that_are_none():
    expected = {
        "Screenshot 2021-03-14 at 10.11.12\u202fpm.png": "2021-03-14T22:11:12",
        "Screenshot 2021-03-14 at 12.11.12 a.m..png": "2021-03-14T00:11:12",
        "스크린샷 2021-03-14 오후 10.11.12.png": "2021-03-14T22:11:12",
        "截屏2021-03-14 下午3.11.12.png": "2021-03-14T15:11:12",
        "Captura de pantalla 2021-03-14 a las 22.11.12.png": "2021-03-14T22:11:12",
        "Skærmbillede 2021-03-14 kl. 10.11.12.png": "2021-03-14T10:11:12",
        "Photo Mar 4 2021, 10 11 12 PM.jpg": "2021-03-04T22:11:12",
        "photo_12@04-03-2021_10-11-12.jpg": "2021-03-04T10:11:12",
        "Scan 04.03.2021.jpg": "2021-03-04T00:00:00",
        "Scan 14-03-2021.jpg": "2021-03-14T00:00:00",
        "CamScanner 03-14-2021 10.11_1.jpg": "2021-03-14T00:00:00",
        "FB_IMG_1615716672000.jpg": "2021-03-14T10:11:12",
        "mmexport1615716672000.jpg": "2021-03-14T10:11:12",
        "Stockholm_20190714.jpg": "2019-07-14T00:00:00",
        "Screenshot 2021-03-14 at 1.11.12 PM_edited.png": "2021-03-14T13:11:12",
        "2021-03-14 Rome DSC012345.jpg": "2021-03-14T00:00:00",
        "ſep 14 2021.jpg": None,
        "Scan 04-03-2021.jpg": None,  # March or April
        "received_1615716672000123.jpeg": None,
        "shutterstock_19870412.jpg": None,
        "pexels-photo-20110315.jpeg": None,
        "Omar 12 2021.jpg": None,
        "Marathon 12 2021.jpg": None,
    }
    assert {name: dates_in_names.taken(name) for name in expected} == expected


@pytest.mark.parametrize(
    ("name", "fields", "day"),
    [
        ("a.jpg", ["-XMP-photoshop:DateCreated=1965", "-XMP-xmp:CreateDate=2020:05:05"], "1965-01-01"),
        ("a.jpg", ["-XMP-photoshop:DateCreated=1965:07"], "1965-07-01"),
        ("a.jpg", ["-XMP-photoshop:DateCreated=2019", "-EXIF:DateTimeOriginal=2019:07:14 00:00:00"], "2019-07-14"),
        ("a.jpg", ["-IPTC:DateCreated=1895:07:04"], "1895-07-04"),
        ("a.jpg", ["-IPTC:DateCreated#=1965:07:00"], "1965-07-01"),
        ("a.png", ["-PNG:CreationTime#=Sun 14 Mar 2021 10:11:12 AM CET"], "2021-03-14"),
    ],
)
def test_an_old_or_partial_date_is_read(photos, name, fields, day):
    retag(path := save_clip(photos / name, 1), *fields)
    assert decode.read_metadata(path).capture_of(name).taken == f"{day}T00:00:00"


CAPTIONS = [
    "海滩，日落",
    "東京タワーの夜",
    "서울에서 바다",
    "พระอาทิตย์ตกที่ทะเล",
    "समुद्र तट",
    "Třeboň Łódź Straße",
    "koln cathedral",
]
SEARCHES = [
    ("日落", "海"),
    ("東京", "ﾀﾜｰ"),
    ("서울", "바다"),
    ("อาทิตย์", "ทะเล"),
    ("समुद्र",),
    ("trebon", "lodz", "strasse"),
]
SEARCHES += [("Köln",)]


def test_a_search_needs_no_accents_and_no_spaces(library, photos, task):
    for number, caption in enumerate(CAPTIONS, 1):
        save_clip(photos / f"{number}.jpg", number)
        (photos / f"{number}.jpg.json").write_text(f'{{"description": "{caption}"}}', "utf-8")
    importing.import_folder(library, photos, task)
    paths = dict(library.catalogue.photo_paths())
    for number, texts in enumerate(SEARCHES, 1):
        for text in texts:
            assert [paths[photo] for photo in searching.find(library, text, task).photos] == [f"{number}.jpg"], text
    assert not searching.find(library, "cat", task).photos


def test_words_copied_from_a_caption_a_keyword_or_a_folder_find_their_photo(library, photos, task):
    captions = ["Sunset over the lake in New York", "Grandma's 80 birthday in LA", "Jean-Pierre à l’école", "أَحمد"]
    for number, caption in enumerate(captions, 1):
        save_clip(photos / f"{number}.jpg", number)
        (photos / f"{number}.jpg.json").write_text(f'{{"description": "{caption}"}}', "utf-8")
    save_clip(photos / "5.jpg", 5, ["St John’s", "Hawaiʻi", "Rome", "שָׁלוֹם"])
    save_clip(photos / "Lake District" / "6.jpg", 6)
    (exif := Image.Exif()).update({271: "FUJIFILM", 272: "X100V"})
    save_clip(photos / "Rome2019" / "7.jpg", 7, exif=exif)
    importing.import_folder(library, photos, task)
    expected = {
        "1": ["sunset over the lake", '"in new york"', "lake"],
        "2": ["grandma’s", "80", "LA"],
        "3": ["Jean-Pierre", "l'ecole"],
        "4": ["احمد"],
        "5": ["John's", "hawaii", "rome", "שלום"],
        "6": ["lake district"],
        "7": ["rome 2019", "rome 2019 -snow", "folder:rome", "folder:rome2019", "camera:fujifilm", "camera:x100"],
        "": ['"york new"', "folder:rom"],
    }
    numbers = {photo: path[-5] for photo, path in library.catalogue.photo_paths()}
    for number, texts in expected.items():
        for text in texts:
            assert "".join(numbers[photo] for photo in searching.find(library, text, task).photos) == number, text
