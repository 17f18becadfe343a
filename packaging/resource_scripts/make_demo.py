"""Make resources/demo.zip from Debian's openclipart-png and openclipart-svg.

    python packaging/resource_scripts/make_demo.py [--same-pictures]

The pictures and their contributors' keywords are in the public domain. The folders that they were
filed in give the true labels, which stand in for a curator's answers. With --same-pictures only
the library is made again, as after a change to the encoder or the learner.
"""

import random
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
from lxml import etree
from PIL import Image, ImageOps

from salic_desktop.library import learners
from salic_desktop.library.handle import Library
from salic_desktop.photos import decode, tables, xmp
from salic_desktop.shipped import resource
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import demo, importing
from salic_desktop.workflows.measure import checking, forecasting, overview
from salic_desktop.workflows.teach import concepts, deciding, rounds, tidying

CLIPART = Path("/usr/share/openclipart")
CONCEPTS = {
    "animal": ["animals"],
    "bird": ["animals/birds"],
    "food": ["food"],
    "fruit": ["food/fruit"],
    "drink": ["food/beverages"],
    "building": ["buildings"],
    "plant": ["plants"],
    "clothing": ["people/clothing"],
    "music": ["recreation/music"],
    "vehicle": ["transportation/vehicles"],
}
QUOTAS = {"animals": 185, "food": 230, "buildings": 50, "plants": 50, "people/clothing": 45, "recreation/music": 45}
QUOTAS |= {"transportation/vehicles": 30, "tools": 50, "office": 45, "recreation/sports": 30, "recreation/toys": 15}
QUOTAS |= {"computer/hardware": 30, "education": 20}
SEED_PER_SIDE, ROUND = 6, 20
OPENS_ON, ITS_EXAMPLES = "clothing", 3  # few photos have the keyword, and a plain classifier does poorly on it
REVIEW_TAB = 1
UNTAGGED, KEPT_IF_FOLDER_WORD, KEPT_OTHERWISE = 0.12, 0.35, 0.85
SIDE = 288
NAMES_KNOWN = 60  # of its commonest tags, which then work as concepts with no model


def colourfulness(picture: Image.Image) -> float:
    """Coloured, shaded drawings rank above outlines and silhouettes."""
    small = picture.resize((48, 48))
    shades = len(np.unique((np.asarray(small) // 32).reshape(-1, 3), axis=0))
    return shades * float(np.sqrt(np.asarray(small.convert("HSV"))[..., 1].mean() + 5))


def pictures_of(folder: str, count: int) -> list[tuple[Path, Image.Image]]:
    found, seen = {}, set()
    for path in sorted((CLIPART / "png" / folder).rglob("*.png")):
        try:
            picture = decode.decode(path, 2 * SIDE).picture
        except decode.Unreadable:
            continue
        picture = picture.crop(ImageOps.invert(picture).getbbox())  # many are drawn in a corner of a page
        if picture.tobytes() not in seen and max(picture.size) >= 120 and max(picture.size) < 2.2 * min(picture.size):
            seen.add(picture.tobytes())
            picture.thumbnail((SIDE, SIDE), Image.Resampling.LANCZOS)
            found[path.resolve()] = path, picture
    return sorted(found.values(), key=lambda pair: -colourfulness(pair[1]))[:count]


def patchy_keywords(path: Path, chance: random.Random) -> list[str]:
    """Contributors often repeated the folder's name, which no real library's tags would do so faithfully."""
    relative = path.relative_to(CLIPART / "png")
    parser = etree.XMLParser(recover=True, resolve_entities=False, huge_tree=True)
    svg = CLIPART / "svg" / relative.with_suffix(".svg")
    root = etree.parse(svg, parser).getroot() if svg.exists() else None
    items = [] if root is None else root.iterfind(f".//{xmp.SUBJECT}//{{{xmp.RDF}}}li")
    # The longer ones are contributors' names and the remains of a broken export.
    words = dict.fromkeys(word for item in items if (word := (item.text or "").strip().lower()).isalpha())
    for remnant in "hash", "unsorted":
        words.pop(remnant, None)
    folder_words = {part.removesuffix("s") for part in relative.parent.parts}
    keep = {word: KEPT_IF_FOLDER_WORD if word.removesuffix("s") in folder_words else KEPT_OTHERWISE for word in words}
    return [] if chance.random() < UNTAGGED else [word for word in words if chance.random() < keep[word]]


def write_collection(folder: Path, chance: random.Random) -> dict[str, dict[str, bool]]:
    chosen = {path.resolve(): (path, picture) for item in QUOTAS.items() for path, picture in pictures_of(*item)}
    order = chance.sample(list(chosen.values()), len(chosen))
    tags, truth = [], {}
    (folder / demo.PICTURES).mkdir()
    for number, (path, picture) in enumerate(order, 1):
        name = f"clip-{number:03}.jpg"
        picture.save(folder / demo.PICTURES / name, quality=66, optimize=True)
        tags.append((name, ";".join(patchy_keywords(path, chance))))
        # A picture that is filed in several folders is linked from each.
        homes = [link.relative_to(CLIPART / "png") for link in (CLIPART / "png").rglob(path.name)]
        truth[name] = {
            concept: any(home.is_relative_to(place) for home in homes for place in places)
            for concept, places in CONCEPTS.items()
        }
    tables.write_table(folder / "tags.csv", ["file", "tags"], tags)
    rows = ([name, *map(int, labels.values())] for name, labels in truth.items())
    tables.write_table(folder / demo.TRUE_LABELS, ["file", *CONCEPTS], rows)
    return truth


def unpack_collection(folder: Path) -> dict[str, dict[str, bool]]:
    with zipfile.ZipFile(resource(demo.ARCHIVE)) as archive:
        archive.extractall(folder, [name for name in archive.namelist() if name != demo.LIBRARY])
    truth: dict[str, dict[str, bool]] = {}
    for concept in CONCEPTS:
        for answer in tables.read_answers(folder / demo.TRUE_LABELS, concept):
            truth.setdefault(answer.file, {})[concept] = answer.value
    return truth


def teach(library: Library, folder: Path, truth: dict[str, dict[str, bool]], chance: random.Random) -> None:
    task = Task()
    photos = {path: photo for photo, path in library.catalogue.photo_paths()}
    common = [word for word, _ in library.tags.word_counts()[:NAMES_KNOWN]]
    learners.remember_names(library, [Concept(0, name) for name in (*CONCEPTS, *common)])

    def begin(name: str, yeses: int) -> Concept:
        concept = concepts.create(library, name)
        for side, count in (True, yeses), (False, SEED_PER_SIDE):
            files = chance.sample([file for file in truth if truth[file][name] == side], count)
            deciding.answer(library, concept, {photos[file]: side for file in files})
        forecasting.ensure_prediction(library, concept, task)
        checking.import_truth(library, concept, folder / demo.TRUE_LABELS, task)
        return concept

    *_, animal = (begin(name, SEED_PER_SIDE) for name in ("fruit", "building", "food", "bird", "animal"))
    rounds.next_page(library, animal, task, ROUND)
    concept, files = begin(OPENS_ON, ITS_EXAMPLES), dict(library.catalogue.photo_paths())
    rounds.next_page(library, concept, task, ROUND)  # one round is answered, so that the chart has a line
    page = rounds.open_page(library, concept)
    deciding.answer(library, concept, {item.photo: truth[files[item.photo]][OPENS_ON] for item in page})
    rounds.next_page(library, concept, task, ROUND)
    tidying.suggested_merges(library, task)
    for each in library.concepts.all():
        overview.update(library, each, task)
    library.meta.current_concept, library.meta.current_tab = concept.id, REVIEW_TAB


def main() -> None:
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        truth = unpack_collection(folder) if "--same-pictures" in sys.argv else write_collection(folder, chance)
        chance = random.Random(1)
        with Library.open_or_create(folder / demo.LIBRARY) as library:
            importing.import_folder(library, folder / demo.PICTURES, Task(), folder / "tags.csv")
            teach(library, folder, truth, chance)
            library.catalogue.update_folder(library.catalogue.folders()[0]._replace(path=Path(demo.PICTURES)))
            # The pictures are their own thumbnails, which are put back when the demo is unpacked.
            library.history.forget()
            library.db.write("DELETE FROM thumbnails")
            library.db.rows("VACUUM")
        with zipfile.ZipFile(resource(demo.ARCHIVE), "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
            for path in sorted(folder.rglob("*.*")):
                archive.write(path, path.relative_to(folder))


if __name__ == "__main__":
    main()
