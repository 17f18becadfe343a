"""Real files for the tests to read."""

import csv
import hashlib
import io
import json
import shutil
import subprocess
import zipfile

import pytest
from PIL import Image

from salic_desktop.shipped import resource
from salic_desktop.workflows.browse import listing
from salic_desktop.workflows.ingest import demo
from salic_desktop.workflows.teach import label_files


def clip(number):
    with zipfile.ZipFile(resource(demo.ARCHIVE)) as archive:
        return Image.open(io.BytesIO(archive.read(f"{demo.PICTURES}/clip-{number:03}.jpg"))).convert("RGB")


def save_clip(path, number, keywords=(), **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    clip(number).save(path, **({"xmp": packet(keywords)} if keywords else {}), **options)
    return path


def taken_at(number, fraction=""):
    """EXIF with a capture time that differs with the number."""
    exif = Image.Exif()
    exif.get_ifd(0x8769).update({36867: f"2019:07:14 {number // 60:02}:{number % 60:02}:00", 37521: fraction})
    return exif


def labelled(library, concept):
    return [record["file"] for record in listing.labels(library, concept)]


def packet(subject=(), hierarchy=(), tags_list=(), extra=""):
    lists = {"dc:subject": subject, "lr:hierarchicalSubject": hierarchy, "digiKam:TagsList": tags_list}
    fields = "".join(
        f"<{name}><rdf:Bag>{''.join(f'<rdf:li>{value}</rdf:li>' for value in values)}</rdf:Bag></{name}>"
        for name, values in lists.items()
        if values
    )
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/" '
        'xmlns:lr="http://ns.adobe.com/lightroom/1.0/" xmlns:digiKam="http://www.digikam.org/ns/1.0/" '
        f'xmlns:xmp="http://ns.adobe.com/xap/1.0/">{fields}{extra}</rdf:Description></rdf:RDF></x:xmpmeta>'
    ).encode()


def save_dng(path, number):
    """A linear DNG, the simplest file that is really RAW."""
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    tags = ImageFileDirectory_v2()
    tags[50706], tags.tagtype[50706], tags[271], tags[272] = bytes([1, 4, 0, 0]), 1, "Test", "Camera"
    clip(number).save(content := io.BytesIO(), "TIFF", tiffinfo=tags)
    rgb, linear_raw = (b"\x06\x01\x03\x00\x01\x00\x00\x00" + value.to_bytes(2, "little") for value in (2, 34892))
    path.write_bytes(content.getvalue().replace(rgb, linear_raw))
    return path


def by_file(library):
    return {record["file"]: record for record in listing.photos(library)}


def photo_ids(library):
    return {path: photo for photo, path in library.catalogue.photo_paths()}


def demo_truth(library, concept):
    return label_files.read_labels(library, library.path.with_name(demo.TRUE_LABELS), concept)[0]


def digests(folder):
    return {path: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.rglob("*") if path.is_file()}


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def tool(name, *arguments):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    return subprocess.run([name, *map(str, arguments)], capture_output=True, check=True).stdout


def exiftool(path, fields="-XMP:all"):
    return json.loads(tool("exiftool", "-json", "-struct", fields, path))[0]


def retag(path, *changes):
    tool("exiftool", "-overwrite_original", *changes, path)


def import_in_darktable(folder, settings):
    """Returns its catalogue."""
    core = "--configdir", settings, "--cachedir", settings, "--library", settings / "library.db"
    quiet = "--conf", "write_sidecar_files=never", "--disable-opencl"
    tool("darktable-cli", folder, settings / "out" / "$(FILE_NAME).jpg", "--width", "32", "--core", *core, *quiet)
    return settings / "library.db"


def truth_of(library, name):
    return label_files.read_labels(library, library.path.with_name(demo.TRUE_LABELS), name)[0]
