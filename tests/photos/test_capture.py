import json

import pytest
from PIL import Image
from samples import packet, save_clip

from salic_desktop.photos import decode, sidecars
from salic_desktop.photos.capture import Capture, same_moment

EXIF_NAMES = 'xmlns:exif="http://ns.adobe.com/exif/1.0/"'


def read(path, *beside):
    return sidecars.read_with(decode.decode(path).metadata, list(beside))


def exif(when="2019:07:14 10:22:31", place=((33, 51, 36), "S", (70, 30, 0), "W")):
    tags = Image.Exif()
    tags[272] = "Test One"
    tags.get_ifd(0x8769).update({36867: when, 37521: "25"})
    tags.get_ifd(0x8825).update(zip((2, 1, 4, 3), place, strict=True))
    return tags.tobytes()


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.heic", "a.avif"])
def test_time_place_and_camera_are_read_from_exif(tmp_path, name):
    path = save_clip(tmp_path / name, 1, exif=exif())
    assert read(path).capture == Capture("2019-07-14T10:22:31.25", -33.86, -70.5, "Test One")


def test_an_unset_clock_and_no_fix_give_nothing(tmp_path):
    path = save_clip(tmp_path / "a.jpg", 1, exif=exif("0000:00:00 00:00:00", ((0, 0, 0), "N", (0, 0, 0), "E")))
    assert read(path).capture == Capture(camera="Test One") and not read(path).problems


def test_an_xmp_sidecar_corrects_the_photo_and_a_json_only_fills_gaps(tmp_path):
    fields = {"DateTimeOriginal": "1999-01-02T03:04:05+02:00", "GPSLatitude": "52,30.0N", "GPSLongitude": "13,15.0E"}
    extra = "".join(f"<exif:{name} {EXIF_NAMES}>{value}</exif:{name}>" for name, value in fields.items())
    (xmp := tmp_path / "a.xmp").write_bytes(packet(extra=extra))
    record = {"photoTakenTime": {"timestamp": "1600000000"}, "geoData": {"latitude": 1.5, "longitude": -2.5}}
    (takeout := tmp_path / "a.json").write_text(json.dumps(record))
    dated, bare = save_clip(tmp_path / "a.jpg", 1, exif=exif()), save_clip(tmp_path / "b.jpg", 1)
    assert read(dated, xmp, takeout).capture[:3] == ("1999-01-02T03:04:05", 52.5, 13.25)
    assert read(dated, takeout).capture == read(dated).capture
    assert read(bare, takeout).capture[:3] == ("2020-09-13T12:26:40", 1.5, -2.5)


def test_real_files_give_what_exiftool_reads(shared):
    folder = shared / "keywords" / "photos"
    for name, right in {
        "iphone_7_exif_rotation_only.heic": ("2018-09-10T12:16:13", 34.79745, 134.764633),
        "canon_eos_6d.dng": ("2019-06-06T07:29:51", None, None),
        "digikam_hierarchy.jpg": ("2005-09-11T16:23:02", 35.9524, 139.863355),
    }.items():
        taken, *place = read(folder / name).capture[:3]
        assert (taken[:19], *place) == right


def test_frames_of_one_second_differ_only_where_both_have_a_fraction():
    whole = "2019-07-14T10:22:30"
    assert same_moment(whole, f"{whole}.25") and same_moment(f"{whole}.250", f"{whole}.25")
    assert same_moment(f"{whole}.25", f"{whole}.5") is False and same_moment(whole, None) is None


@pytest.mark.parametrize(("word", "encoding"), [("море", "cp1251"), ("été", "cp1252")])
def test_an_iptc_keyword_in_a_code_page_is_read_and_the_code_page_named(tmp_path, word, encoding):
    record = b"\x1c\x02\x19" + len(word).to_bytes(2) + word.encode(encoding)
    block = b"Photoshop 3.0\x008BIM\x04\x04\x00\x00" + len(record).to_bytes(4) + record + bytes(len(record) % 2)
    found = read(save_clip(tmp_path / "a.jpg", 1, extra=b"\xff\xed" + (len(block) + 2).to_bytes(2) + block))
    assert word in [tag.text for tag in found.tags] and f"Windows-{encoding[2:]}" in str(found.problems[0])
