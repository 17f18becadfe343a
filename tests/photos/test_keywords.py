import json

import pytest
from samples import packet, tool

from salic_desktop.errors import SalicError
from salic_desktop.photos import decode, scan, sidecars
from salic_desktop.photos.metadata import Metadata, from_xmp
from salic_desktop.photos.tags import CAPTION, SIDECAR, Tag, keywords, tidied, words


def from_packet(content):
    return set(keywords(tidied(from_xmp(content, SIDECAR).tags)))


def sidecar_words(folder, task, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    found = {
        one.path: sidecars.read_with(Metadata(), [folder / name for name in one.sidecars]).tags
        for one in scan.scan(folder, task).photos
    }
    return {path: words(tidied(tags)) for path, tags in found.items()}


def people_in(paths):
    return set(
        tool("exiftool", "-q", "-s3", "-sep", "\n", "-b", "-PersonInImage", "-RegionName", "-sep", "\n", *paths)
        .decode()
        .splitlines()
    )


def test_what_real_photo_managers_wrote(shared, task):
    folder, expected = shared / "keywords" / "photos", json.loads((shared / "keywords" / "expected.json").read_bytes())
    photos = scan.scan(folder, task).photos
    assert {photo.path for photo in photos} == set(expected)
    for photo in photos:
        decoded, right = decode.decode(folder / photo.path), expected[photo.path]
        read = sidecars.read_with(decoded.metadata, [folder / name for name in photo.sidecars])
        found = set(keywords(tidied(read.tags)))
        people = found - {*right["keywords"], *right["hierarchies"]}  # whose names expected.json leaves out
        assert not people or people <= people_in(folder / name for name in (photo.path, *photo.sidecars)), photo
        assert found - people == {*right["keywords"], *right["hierarchies"]}, photo
        assert [decoded.width, decoded.height] == right["size"], photo
        assert all("were read as Windows-1252" in str(problem) for problem in read.problems), photo


def test_a_partial_hierarchy_does_not_hide_flat_keywords():
    assert from_packet(packet(["2012", "beach"], ["Places|Oslo"])) == {"2012", "beach", "Places|Oslo", "Oslo"}


def test_case_merges_and_accents_do_not():
    assert len(from_packet(packet(["Dog", "dog", "Kaunas", "Kaūnas", "Kau\u0304nas"]))) == 3


def test_a_slash_separates_levels_unless_the_keyword_is_spelt_whole():
    assert from_packet(packet(["AC/DC"], tags_list=["AC/DC", "People/Ada"])) == {"AC/DC", "People|Ada", "Ada"}


def test_tools_own_tags_and_inferred_ones_are_dropped_even_when_flattened():
    subject = ["darktable", "format", "jpg", "cat", "SALIC", "dog (SALIC)"]
    assert from_packet(packet(subject, ["darktable|format|jpg"], ["_Digikam_Internal_Tags_/Color Label None"])) == {
        "cat"
    }


def test_captions_are_weaker_words_and_not_keywords():
    tags = tidied([Tag("The dog on a beach", CAPTION), Tag("OLYMPUS DIGITAL CAMERA", CAPTION), Tag("Dog", SIDECAR)])
    assert keywords(tags) == ["Dog"] and words(tags) == {"dog": 1, "beach": 0.5}


def test_each_tools_sidecar_is_found(photos, task):
    long = "a_very_long_name_from_a_phone_camera.jpg"
    pictures = [
        "a/IMG.jpg",
        "b/IMG.JPG",
        "b/IMG.mp4",
        "x(1).jpg",
        "x.jpg",
        long,
        "one/sun_12345_o.jpg",
        "h.png",
        "t.png",
    ]
    found = sidecar_words(
        photos,
        task,
        dict.fromkeys(pictures, b"")
        | {"a/IMG.jpg.xmp": packet(["first"]), "b/img.XMP": packet(["second"])}
        | {"x.jpg.supplemental-metadata(1).json": {"people": [{"name": "Ada"}]}, "x.jpg.json": {"description": "lake"}}
        | {f"{long}.suppl.json": {"description": "hill"}, "records/photo_12345.json": {"tags": [{"tag": 2012}]}}
        | {"h.png.txt": "blue sky\r\nété".encode("cp1252"), "t.txt": b"red, green"},
    )
    assert found == {
        "a/IMG.jpg": {"first": 1},
        "b/IMG.JPG": {"second": 1},
        "x(1).jpg": {"ada": 1},
        "x.jpg": {"lake": 0.5},
        long: {"hill": 0.5},
        "one/sun_12345_o.jpg": {"2012": 1},
        "h.png": {"blue sky": 1, "été": 1},
        "t.png": {"red": 1, "green": 1},
    }


def test_what_is_not_a_photo_is_passed_over(photos, task):
    (photos / "sub").mkdir()
    for name, target in {
        "sub/loop": photos,
        "up": photos.parent,
        "alias": photos / "sub",
        "self": photos / "self",
    }.items():
        (photos / name).symlink_to(target)
    (photos.parent / "outside.jpg").touch()
    others = dict.fromkeys(["._a.jpg", "@eaDir/a.jpg", "clip.mov", "notes.pdf", "sub/été 🐕.jpg"], b"")
    assert set(sidecar_words(photos, task, others | {"no_extension": b"\xff\xd8\xff\xe0"})) == {
        "sub/été 🐕.jpg",
        "no_extension",
    }


def test_entities_are_never_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    with pytest.raises(SalicError, match="entities"):
        from_packet(f'<!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'.encode() + packet(["&e;"]))


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.xmp", lambda: packet(extra="<a>" * 300 + "</a>" * 300), "depth"),
        ("a.xmp", lambda: b" " * (sidecars.MAX_BYTES + 1), "limit of 16 MB"),
        ("a.json", lambda: b"[" * 100_000, "recursion"),
    ],
)
def test_a_sidecar_beyond_a_limit_is_refused(tmp_path, name, content, reason):
    (tmp_path / name).write_bytes(content())
    read = sidecars.read_with(Metadata(), [tmp_path / name])
    assert not read.tags and reason in str(read.problems[0])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_xmp_in_other_encodings(encoding):
    assert from_packet(packet(["été"]).decode().encode(encoding)) == {"été"}


def test_an_inferred_tag_cannot_hide_in_a_joined_keyword():
    assert from_packet(packet(["dog (SALIC), beach", "sea, dog (SALIC)", "Curie, Marie"])) == {
        "beach",
        "sea",
        "Curie, Marie",
    }
