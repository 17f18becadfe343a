"""Large made-up libraries for the benchmarks, kept in the temporary folder between runs."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1]))
from samples import clip, packet, taken_at

from salic_desktop import region_format
from salic_desktop.library.handle import Library
from salic_desktop.photos import decode, scan
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import reading
from salic_desktop.workflows.teach import concepts, deciding

SCRATCH = Path(tempfile.gettempdir()) / "salic-desktop-benchmarks"
SCRATCH.mkdir(exist_ok=True)
os.environ["SALIC_HOME"] = str(SCRATCH / "home")
THINGS, WORDS, WIDTH, CHUNK = 60, 5000, 768, 10_000
LARGE_COUNT, KEYWORDS = 300, 200


def shows(photo, thing=0, among=20):
    """Whether a generated photo truly shows a thing; about one `among` so many does."""
    mixed = np.asarray(photo, np.uint64) * np.uint64(2654435761 + 81006 * thing) >> np.uint64(11)
    return mixed % np.uint64(among) == 0


def large_jpegs():
    folder = SCRATCH / "12-megapixel"
    if not (folder / f"{LARGE_COUNT}.jpg").exists():
        folder.mkdir(exist_ok=True)
        grain = Image.fromarray(np.random.default_rng(0).integers(0, 256, (3000, 4000), np.uint8)).convert("RGB")
        for number in range(1, LARGE_COUNT + 1):  # grain brings the files to a camera's 3 MB or so
            keywords = [f"word{number % 7}", "holiday"] * (number % 3 == 0)
            Image.blend(clip(number).resize(grain.size), grain, 0.06).save(
                folder / f"{number}.jpg", quality=90, exif=taken_at(number), xmp=packet(keywords)
            )
    return folder


def link_originals(library):
    """Give every photo a 12 MP file on disk."""
    large, root = large_jpegs(), library.catalogue.folders()[0].path
    with library.transaction():
        for file in library.catalogue.files():
            if not (path := root / file.path).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                # A new link changes the time of every other, so only the large libraries, which share theirs, link.
                (os.link if root.name == "originals" else shutil.copy)(large / f"{file.id % LARGE_COUNT + 1}.jpg", path)
        for found in scan.scan(root, Task()).photos:
            file = library.catalogue.file_at(1, found.path)
            library.catalogue.save_file(
                file._replace(stamp=found.stamp, sidecar_stamp=found.sidecar_stamp, reader=reading.VERSION)
            )


def library_of(size):
    """It has one concept, word1, with 10 + 10 labels. Past 100,000 photos there are no thumbnails."""
    path = SCRATCH / f"{size}.salic"
    if not path.exists():
        (draft := path.with_suffix(".draft")).unlink(missing_ok=True)
        with Library.open_or_create(draft) as library:
            _fill(library, size)
            photos, concept = np.arange(1, min(size, 2000)), concepts.create(library, "word1")
            deciding.answer(
                library, concept, {int(p): side for side in (True, False) for p in photos[shows(photos) == side][:10]}
            )
        draft.rename(path)
    return path


def keyworded_library(size=100_000, keywords=KEYWORDS):
    """A third of its photos have all their keywords. word1 is a concept with no labels."""
    path = SCRATCH / f"keyworded-{size}-{keywords}.salic"
    if not path.exists():
        (draft := path.with_suffix(".draft")).unlink(missing_ok=True)
        with Library.open_or_create(draft) as library:
            _fill(library, size, keywords)
            if size == 100_000:
                link_originals(library)
            concepts.create(library, "word1")
        draft.rename(path)
    return path


def _some_regions(random, direction, count=1000):
    """Stored regions for that many photos without the thing, and as many with it in two."""
    vectors = random.standard_normal((2, count, region_format.REGIONS, WIDTH), np.float32) / WIDTH**0.5
    vectors[1, :, :2] += 0.1 * direction
    patches = np.arange(region_format.GRID**2).reshape(region_format.GRID, -1) % region_format.REGIONS
    return [[region_format.pack(one, patches) for one in side] for side in vectors]


def _fill(library, size, keywords=0):
    is_careful = bool(keywords)
    things, among, clarity = (keywords, keywords // 2, 0.25) if is_careful else (THINGS, 20, 0.1)
    library.meta.followed_up_to = size
    random, db = np.random.default_rng(0), library.db
    directions = random.standard_normal((things, WIDTH), np.float32) / WIDTH**0.5
    regions = _some_regions(random, directions[0])
    folder = library.catalogue.add_folder(SCRATCH / ("originals" if size == 100_000 else f"originals-{size}")).id
    pictures = [decode.thumbnail(clip(number).resize((320, 240))) for number in range(1, 201)]
    db.write_many("INSERT INTO words VALUES (?, ?)", [(word, f"word{word}") for word in range(1, WORDS + 1)])
    library.tags.save_meanings((f"word{word}", random.normal(size=WIDTH) / WIDTH**0.5) for word in range(1, WORDS + 1))
    for start in range(1, size + 1, CHUNK):
        ids = np.arange(start, min(start + CHUNK, size + 1))
        present = np.column_stack([shows(ids, thing, among) for thing in range(things)])
        vectors = (
            clarity * present @ directions + random.standard_normal((len(ids), WIDTH), np.float32) / WIDTH**0.5
        ).astype("<f2")
        is_written = random.random((len(ids), 1 if is_careful else things)) < 0.3
        rows, words = np.nonzero(present & is_written)
        with_others = ids[is_written[:, 0]] if is_careful else ids
        others = np.minimum(things + random.zipf(1.3, (len(with_others), 4)), WORDS)
        links = [
            *zip(ids[rows].tolist(), (words + 1).tolist(), strict=True),
            *zip(with_others.repeat(4).tolist(), others.ravel().tolist(), strict=True),
        ]
        with db.transaction():
            db.write_many("INSERT INTO photos (id) VALUES (?)", [(id,) for id in ids.tolist()])
            db.write_many(
                "INSERT INTO vectors VALUES (?, ?)", list(zip(ids.tolist(), map(bytes, vectors), strict=True))
            )
            stored = [
                (id, regions[int(has)][id % len(regions[0])])
                for id, has in zip(ids.tolist(), present[:, 0], strict=True)
            ]
            db.write_many("INSERT INTO regions VALUES (?, ?)", stored)
            files = [(id, folder, f"{id // 500:04}/IMG_{id:07}.jpg") for id in ids.tolist()]
            columns = "id, folder, path, photo, status, reason, width, height, digest, stamp, sidecar_stamp, pixels"
            db.write_many(
                f"INSERT INTO files ({columns}) VALUES (?1, ?2, ?3, ?1, 'ok', '', 4000, 3000, ?1, '', '', ?1)", files
            )
            db.write_many("INSERT INTO appearances (pixels, photo) VALUES (?1, ?1)", [(id,) for id in ids.tolist()])
            db.write_many("INSERT OR IGNORE INTO file_words VALUES (?, ?, 1)", sorted(links))
            if size <= 100_000 or is_careful:
                db.write_many("INSERT OR IGNORE INTO tags VALUES (?, 'csv', 'word' || ?)", links)
            if size <= 100_000:
                db.write_many("INSERT INTO thumbnails VALUES (?, ?)", [(id, pictures[id % 200]) for id in ids.tolist()])
