import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms
from samples import clip, packet, save_clip, save_dng

from salic_desktop.photos.decode import decode
from salic_desktop.photos.opening import Unreadable

RED, BLUE = (220, 20, 20), (20, 20, 220)


def red_beside_blue():
    picture = Image.new("RGB", (120, 60), RED)
    picture.paste(BLUE, (60, 0, 120, 60))
    return picture


def near(colour):
    return pytest.approx(colour, abs=14)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF"])
def test_every_format_is_read_by_content_and_turned_upright(tmp_path, kind):
    exif = Image.Exif()
    exif[274] = 6
    red_beside_blue().save(path := tmp_path / "misnamed.gif", kind, exif=exif.tobytes())
    decoded = decode(path)
    assert (decoded.width, decoded.height) == decoded.picture.size == (60, 120)
    assert decoded.picture.getpixel((30, 20)) == near(RED) and decoded.picture.getpixel((30, 100)) == near(BLUE)


@pytest.mark.parametrize(
    ("picture", "name", "expected"),
    [
        (Image.new("CMYK", (40, 40), (255, 0, 0, 0)), "a.jpg", (0, 255, 255)),
        (Image.fromarray(np.full((40, 40), 128 * 257, np.uint16)), "a.png", (128, 128, 128)),
        (Image.new("L", (40, 40), 70), "a.jpg", (70, 70, 70)),
        (Image.new("RGBA", (40, 40), (0, 0, 0, 0)), "a.png", (255, 255, 255)),
        (Image.new("LA", (40, 40), (0, 128)), "a.png", (127, 127, 127)),
        (Image.new("RGB", (40, 40), RED).convert("P", dither=0), "a.gif", (204, 0, 0)),
        (Image.new("1", (40, 40), 1), "a.tif", (255, 255, 255)),
        (Image.new("LAB", (40, 40), (255, 128, 128)), "a.tif", (255, 255, 255)),
    ],
)
def test_colours(tmp_path, picture, name, expected):
    picture.save(tmp_path / name)
    assert decode(tmp_path / name).picture.getpixel((20, 20)) == near(expected)


def test_an_embedded_profile_is_applied(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    renamed = swapped.replace("sRGB".encode("utf-16-be"), "BGR!".encode("utf-16-be"))
    Image.new("RGB", (40, 40), RED).save(tmp_path / "a.png", icc_profile=renamed)
    assert decode(tmp_path / "a.png").picture.getpixel((5, 5)) == near(BLUE)


def test_a_raw_file_with_no_preview(tmp_path):
    decoded = decode(save_dng(tmp_path / "a.dng", 1))
    assert (decoded.width, decoded.height) == clip(1).size


def test_a_200_megapixel_panorama(tmp_path):
    Image.new("L", (40_000, 5_000), 90).save(tmp_path / "wide.jpg")
    decoded = decode(tmp_path / "wide.jpg")
    assert (decoded.width, decoded.height) == (40_000, 5_000) and decoded.picture.getpixel((9, 9)) == near((90,) * 3)


@pytest.mark.parametrize("side", [18_000, 500_000])
def test_more_pixels_are_refused_from_the_header_alone(tmp_path, side, recwarn):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))
    with pytest.raises(Unreadable, match="limit of 300 megapixels"):
        decode(tmp_path / "a.png")
    assert not recwarn


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.tif", "a.heic", "a.avif"])
@pytest.mark.parametrize(("share", "reason"), [(0, "empty"), (0.6, "damaged")])
def test_empty_and_truncated_files_give_a_reason(tmp_path, name, share, reason):
    content = (path := save_clip(tmp_path / name, 1)).read_bytes()
    path.write_bytes(content[: int(share * len(content))])
    with pytest.raises(Unreadable, match=reason):
        decode(path)


def test_damaged_metadata_does_not_hide_the_picture(tmp_path):
    decoded = decode(save_clip(tmp_path / "a.jpg", 1, xmp=packet(["dog"])[:-30]))
    assert decoded.picture.size == clip(1).size and "embedded XMP" in str(decoded.metadata.problems[0])
