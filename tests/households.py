"""Small libraries of real files with people and trips. The heads stay in ../shared."""

import shutil

from PIL import ExifTags, Image
from samples import clip, packet

REGION = """<mwg-rs:Regions xmlns:mwg-rs="http://www.metadataworkinggroup.com/schemas/regions/"
  xmlns:stArea="http://ns.adobe.com/xmp/sType/Area#" rdf:parseType="Resource"><mwg-rs:RegionList><rdf:Bag><rdf:li>
  <rdf:Description mwg-rs:Name="{}" mwg-rs:Type="Face"><mwg-rs:Area stArea:x="{}" stArea:y="{}" stArea:w="0.2"
  stArea:h="0.2"/></rdf:Description></rdf:li></rdf:Bag></mwg-rs:RegionList></mwg-rs:Regions>"""


def install_face_models(shared, models):
    for source in (shared / "faces/models").rglob("*.onnx"):
        if not (target := models / source.parent.name / source.name).exists():
            target.parent.mkdir(exist_ok=True)
            shutil.copyfile(source, target)


def portrait(shared, number, *people):
    """Each person's head is in the next half of the picture."""
    picture = Image.new("RGB", (480, 300), (90 + number, 120, 140))
    for place, person in enumerate(people):
        head = Image.open(shared / f"faces/heads/{person:02}/{number:03}.jpg")
        picture.paste(head.resize((150, 180)), (45 + 240 * place, 60))
    return picture


def save_people(shared, folder):
    """Person 0 is alone in a0 to a9, and named in the first two of both0 to both3. Person 1 is never named."""
    for number in range(10):
        portrait(shared, number, 0).save(folder / f"a{number}.jpg", quality=90)
        portrait(shared, number, 1).save(folder / f"b{number}.jpg", quality=90)
    for number in range(4):
        xmp = packet(["Anna"], ["Personen|Anna"]) if number < 2 else b""
        portrait(shared, 20 + number, 1, 0).save(folder / f"both{number}.jpg", quality=90, xmp=xmp)


def save_trips(folder):
    """Four of the twelve photos of 2016/Ostsee have its keyword. Other years have six each."""
    number = 0
    for album, count in ("2016/Ostsee", 12), ("2011/Urlaub", 6), ("2021/Urlaub", 6):
        (folder / album).mkdir(parents=True)
        for place in range(count):
            exif, number = Image.Exif(), number + 1
            taken = f"{album[:4]}:07:{10 + place // 6} {10 + place % 6}:00:00"
            exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
            xmp = packet(["Ostsee"]) if count == 12 and place % 3 == 0 else b""
            clip(number).save(folder / album / f"{place:02}.jpg", exif=exif, xmp=xmp)
