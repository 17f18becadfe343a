"""Any photo that a viewer shows is read, upright, with every keyword and name that a common tool keeps."""

import io
import json
import os
import struct
import sys

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin
from samples import by_file, clip, packet, retag, save_clip, save_dng

from salic_desktop.photos import decode, scan, sidecars
from salic_desktop.photos.formats import jpeg_xl
from salic_desktop.photos.tags import CAPTION, Tag, keywords, tidied, words
from salic_desktop.workflows.ingest import importing


def read_folder(folder, task):
    found = {}
    for photo in scan.scan(folder, task).photos:
        said = sidecars.read([folder / name for name in photo.sidecars])
        decoded = decode.decode(folder / photo.path, orientation=said[0].orientation)
        found[photo.path] = tidied(sidecars.around(decoded.metadata, said).tags), [decoded.width, decoded.height]
    return found


def test_the_cases_from_bug_reports(shared, task):
    for case in sorted((shared / "cases").iterdir()):
        found = read_folder(case, task)
        for name, expected in json.loads((case / "expected.json").read_bytes()).items():
            tags, size = found[name]
            assert set(expected.get("keywords", [])) <= set(keywords(tags)), (case.name, name)
            assert not set(expected.get("absent", [])) & set(keywords(tags)), (case.name, name)
            assert size == expected.get("size", size), (case.name, name)


@pytest.mark.parametrize("options", [{}, {"compress_metadata": True}])
@pytest.mark.parametrize("size", [(120, 60), (64, 48), (1000, 37)])
def test_jpeg_xl(tmp_path, options, size):
    (exif := Image.Exif())[274] = 6
    clip(1).resize(size).save(path := tmp_path / "a.jxl", exif=exif.tobytes(), xmp=packet(["heron"]), **options)
    decoded = decode.decode(path)
    assert jpeg_xl.header(path)[:2] == size and (decoded.height, decoded.width) == size
    assert decoded.picture.height > decoded.picture.width and keywords(tidied(decoded.metadata.tags)) == ["heron"]


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "LA", "I;16", "F"])
def test_a_lossless_jpeg_xl_gives_its_pixels_back(tmp_path, mode):
    grey = np.asarray(clip(1).convert("L"))
    deep = {"I;16": grey.astype(np.uint16) * 257, "F": grey.astype(np.float32) / 255}
    picture = Image.fromarray(deep[mode]) if mode in deep else clip(1).convert(mode)
    picture.save(path := tmp_path / "a.jxl", lossless=True)
    assert np.array_equal(jpeg_xl.picture(path), picture) and decode.decode(path).picture.size == picture.size


@pytest.mark.parametrize("orientation", [1, 6])
def test_a_16_bit_grey_scan_is_not_developed_as_raw(tmp_path, orientation):
    grey = np.asarray(clip(1).resize((150, 100)).convert("L")) // 2
    Image.fromarray(grey).save(tmp_path / "8.tif", tiffinfo={274: orientation})
    Image.fromarray(grey.astype(np.uint16) * 257).save(tmp_path / "16.tif", tiffinfo={274: orientation})
    shallow, deep = (np.asarray(decode.decode(tmp_path / name).picture, int) for name in ("8.tif", "16.tif"))
    assert np.abs(deep - shallow).max() <= 1


def test_a_profile_that_is_named_srgb_but_is_linear_is_applied(tmp_path):
    grey = Image.new("RGB", (40, 40), (46, 46, 46))
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    curve = profile.index(b"para\0\0\0\0\0\3")
    linear = profile[:curve] + b"para" + bytes(8) + b"\0\1\0\0" + profile[curve + 16 :]
    named = linear.replace("sRGB built-in".encode("utf-16-be"), "sRGB-elle-g10".encode("utf-16-be"))
    grey.save(tmp_path / "a.png", icc_profile=named)
    assert decode.decode(tmp_path / "a.png").picture.getpixel((0, 0)) == pytest.approx((118, 118, 118), abs=1)


def test_a_saved_selection_in_a_psd_hides_nothing(tmp_path):
    header = b"8BPS" + struct.pack(">H6xHIIHH", 1, 4, 40, 40, 8, 3) + bytes(14)
    (tmp_path / "a.psd").write_bytes(header + b"".join(bytes([level]) * 1600 for level in (200, 40, 10, 0)))
    assert decode.decode(tmp_path / "a.psd").picture.getpixel((0, 0)) == (200, 40, 10)


def test_a_jpeg_xl_that_was_packed_from_a_jpeg_shows_that_jpeg(tmp_path):
    with Image.open(jpeg := save_clip(tmp_path / "a.jpg", 1)) as picture:
        picture.save(tmp_path / "a.jxl", lossless_jpeg=True)
    assert decode.decode(tmp_path / "a.jxl").pixels == decode.decode(jpeg).pixels


@pytest.mark.parametrize("name", ["a.gif", "a.jp2", "a.dng", "a.png", "a.tif"])
def test_xmp_and_titles_wherever_they_sit(tmp_path, name):
    path = save_dng(tmp_path / name, 1) if name == "a.dng" else save_clip(tmp_path / name, 1)
    retag(path, "-xmp:subject=heron", "-xmp:title=Grey morning")
    assert words(tidied(decode.read_metadata(path).tags)) == {"heron": 1, "grey": 0.5, "morning": 0.5}


@pytest.mark.parametrize(
    "field",
    [
        "-XMP-MP:RegionPersonDisplayName",
        "-XMP-mwg-rs:RegionName",
        "-XMP-mediapro:CatalogSets",
        "-XMP-mediapro:People",
        "-XMP-pdf:Keywords",
        "-XMP-microsoft:LastKeywordIPTC",
    ],
)
def test_other_tools_fields(tmp_path, field):
    retag(path := save_clip(tmp_path / "a.jpg", 1), f"{field}=Heron")
    assert keywords(tidied(decode.read_metadata(path).tags)) == ["Heron"]


def test_a_png_whose_text_is_damaged_is_still_shown(tmp_path):
    (text := PngImagePlugin.PngInfo()).add_text("Comment", "intact")
    clip(1).save(content := io.BytesIO(), "PNG", pnginfo=text)
    (tmp_path / "a.png").write_bytes(content.getvalue().replace(b"intact", b"broken"))
    assert "metadata is damaged" in str(decode.decode(tmp_path / "a.png").metadata.problems[0])


@pytest.mark.parametrize("caption", ["SONY DSC", "<SAMSUNG DIGITAL CAMERA>", "KODAK Digital Still Camera", "IMG_0042"])
def test_a_cameras_caption_is_no_words(caption):
    assert not words(tidied([Tag(caption, CAPTION)]))


@pytest.mark.parametrize(
    ("photo", "record"),
    [
        ("a-bearbeitet.jpg", "a.jpg.supplemental-metadata.json"),
        ("a-ha editado.jpg", "a.jpg.json"),
        ("a-編集済み(2).jpg", "a.jpg.suppl(2).json"),
        ("a(1).jpg", "a(1).jpg.métadonnées-supplémentaires.json"),
        (f"{'n' * 60}.jpg", f"{'n' * 46}.json"),
        ("part 2/Takeout/Google Fotos/2020/a.jpg", "part 1/Takeout/Google Fotos/2020/a.jpg.json"),
    ],
)
def test_every_name_that_takeout_gives_a_record(photos, task, photo, record):
    save_clip(photos / photo, 1)
    for name, person in (record, "Heron"), ("a.mp4.json", "Otter"), ("a.mp4.supplemental-metadata.json", "Otter"):
        (photos / name).parent.mkdir(parents=True, exist_ok=True)
        (photos / name).write_text(json.dumps({"people": [{"name": person}]}))
    assert keywords(read_folder(photos, task)[photo][0]) == ["Heron"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere two names cannot differ only in case")
def test_darktables_duplicates_and_names_that_differ_in_case(photos, task):
    for name in "a.jpg", "b.jpg", "b_01.jpg", "C.JPG", "C.jpg":
        save_clip(photos / name, 1)
    for name in "a_01.jpg", "b_01.jpg", "C.JPG":
        (photos / f"{name}.xmp").write_bytes(packet([name]))
    found = {name: keywords(tags) for name, (tags, _) in read_folder(photos, task).items()}
    assert found == {"a.jpg": ["a_01.jpg"], "b.jpg": [], "b_01.jpg": ["b_01.jpg"], "C.JPG": ["C.JPG"], "C.jpg": []}


def test_no_other_file_is_opened_and_no_photo_is_passed_over_silently(library, photos, task, monkeypatch):
    for name in "a.avi", "a.mkv", "a.zip", "a.pdf", "b.exr", ".c.jpg.icloud":
        (photos / name).write_bytes(b"something")
    links = set() if sys.platform == "win32" else {"d.jpg"}  # there only an administrator can make one
    for name in links:
        (photos / name).symlink_to(photos / "nowhere")
    save_clip(photos / "Photos Library.photoslibrary" / "resources" / "preview.jpg", 1)
    with monkeypatch.context() as patch:
        patch.setattr(type(photos), "open", None)
        scan.scan(photos, task)
    assert importing.import_folder(library, photos, task).passed_over == importing.PassedOver(videos=2, in_cloud=1)
    skipped = {name: one["reason"] for name, one in by_file(library).items() if one["status"] == "skipped"}
    assert skipped.keys() == by_file(library).keys() == {"b.exr", *links, "Photos Library.photoslibrary/"}
    assert "Export" in skipped["Photos Library.photoslibrary/"]


def test_a_turn_in_a_sidecar_turns_the_same_photo(library, dog, photos, task):
    save_clip(photos / "wide.jpg", 9)
    Image.open(photos / "wide.jpg").resize((90, 40)).save(photos / "wide.jpg")
    importing.rescan(library, task)
    (photos / "wide.jpg.xmp").write_bytes(
        packet(extra='<t:Orientation xmlns:t="http://ns.adobe.com/tiff/1.0/">6</t:Orientation>')
    )
    importing.rescan(library, task)
    photo = library.pictures.latest()
    assert photo == 7 and decode.from_thumbnail(library.pictures.thumbnail(photo)).size == (40, 90)
    assert library.decoded(photo, 1000).size == (40, 90)


def test_a_retag_that_keeps_size_and_time_is_seen(library, photos, task):
    status = (path := save_clip(photos / "a.jpg", 1, ["cat"])).stat()
    importing.import_folder(library, photos, task)
    path.write_bytes(path.read_bytes().replace(b">cat<", b">dog<"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    importing.rescan(library, task)
    assert by_file(library)["a.jpg"]["tags"] == ["dog"]
    assert (importing.rescan(library, task).read, importing.rescan(library, task, everything=True).read) == (0, 1)
