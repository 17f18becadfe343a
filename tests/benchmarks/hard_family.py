"""Make a harder family than ../shared/family.py does, for ../shared/family_scorecard.py to score.

    python tests/benchmarks/hard_family.py FOLDER SEED
    python ../shared/family_scorecard.py --work FOLDER --seed SEED

Heads are small, blurred, turned or half hidden. Two people are called Anna, and some names are on the wrong photos.
The keywords have no hierarchy, and one folder holds everything. Some photos have no date or no position, and a
second camera's clock is nine hours slow.
"""

import csv
import random
import sys
from datetime import timedelta
from pathlib import Path

from PIL import ExifTags, Image, ImageDraw, ImageFilter

SHARED = Path(__file__).parents[3] / "shared"
sys.path.insert(0, str(SHARED))
import family  # noqa: E402

WRONG_NAMES, UNDATED, UNPLACED, SECOND_CAMERA = 4, 0.05, 0.2, 0.25


def spoilt(head, luck):
    """With its angle. Half are left as they are."""
    height = luck.choice([40, 55, 90, 130, 200])
    head = head.resize((height * 5 // 6, height), Image.Resampling.LANCZOS)
    harm = luck.choice(["blur", "turn", "hide", "", "", ""])
    if harm == "blur":
        head = head.filter(ImageFilter.GaussianBlur(height / 45))
    elif harm == "turn":
        head = head.resize((head.width * 3 // 4, height))
    elif harm == "hide":
        part = luck.choice([(0, 0.6, 1, 1), (0, 0, 0.42, 1), (0, 0.36, 1, 0.5)])
        corners = [share * side for share, side in zip(part, head.size * 2, strict=True)]
        ImageDraw.Draw(head).rectangle(corners, tuple(luck.choices(range(256), k=3)))
    return head, luck.choice([-1, 1]) * luck.uniform(*((20, 40) if harm == "turn" else (0, 15)))


def paste(picture, heads, luck):
    for column, path in enumerate(heads):
        head, angle = spoilt(Image.open(path), luck)
        outline = Image.new("L", head.size)
        ImageDraw.Draw(outline).ellipse((0, 0, *head.size), 255)
        head.putalpha(outline)
        head = head.rotate(angle, Image.Resampling.BICUBIC)
        left = (column + 0.5) * picture.width / len(heads) - head.width / 2
        picture.paste(head, (round(left), luck.randint(0, picture.height - head.height)), head)


def make(out, seed):
    luck, shots = random.Random(seed), []
    family.paste, family.save = paste, lambda *shot: shots.append(shot)
    out.mkdir(parents=True)
    family.make(out, SHARED / "faces/heads", seed)
    with (out / "keywords.csv").open(encoding="utf-8") as file:
        header, *rows = csv.reader(file.read().replace("People|Nora", "People|Anna").splitlines())
    for row in luck.sample([row for row in rows if "People|" in row[2]], WRONG_NAMES):
        others = [name for name in family.NAMES if name != "Nora" and name not in row[1]]
        row[2] += f";People|{luck.choice(others)}"
    (out / "photos").mkdir()
    for row, (picture, path, taken, where, _) in zip(rows, shots, strict=True):
        row[0], exif, is_second = path.name, Image.Exif(), luck.random() < SECOND_CAMERA
        exif[ExifTags.Base.Model] = "Compact" if is_second else "Phone"
        if luck.random() > UNDATED:
            shown = taken - timedelta(hours=9 * is_second)
            exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{shown:%Y:%m:%d %H:%M:%S}"
        if taken.year >= family.FIRST_WITH_GPS and not is_second and luck.random() > UNPLACED:
            exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (where[0], 0, 0), 3: "E", 4: (where[1], 0, 0)})
        words = ";".join(keyword.rpartition("|")[2] for keyword in row[2].split(";"))
        if words:
            exif[ExifTags.Base.XPKeywords] = f"{words}\0".encode("utf-16-le")
        picture.save(out / "photos" / path.name, quality=80, exif=exif)
    with (out / "keywords.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])


if __name__ == "__main__":
    make(Path(sys.argv[1]) / f"family-{sys.argv[2]}", int(sys.argv[2]))
