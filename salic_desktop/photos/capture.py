"""When and where a photo was taken, and with what: from EXIF, XMP or an export's JSON."""

import contextlib
import email.utils
import re
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from PIL import ExifTags, Image

from salic_desktop.photos.text import tidy
from salic_desktop.photos.xmp.packet import Packet, named

MOMENT = re.compile(r"(\d{4})[:-](\d\d)[:-](\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?)?")
YEAR_OR_MONTH = re.compile(r"(\d{4})(?:[:-](?:00|(\d\d)))?(?:[:-]00)?")
EDITOR = re.compile(r"adobe|gimp|darktable|digikam|picasa|acdsee|paint|photo|capture one", re.IGNORECASE)
EPOCH = datetime(1970, 1, 1)  # Windows' own conversion refuses earlier times
MIDNIGHT = "T00:00:00"  # stands for a date with no time of day
WHOLE_SECONDS = len("2019-07-14T10:22:31")


class Capture(NamedTuple):
    taken: str | None = None  # by the camera's clock, as 2019-07-14T10:22:31 with any fraction
    latitude: float | None = None
    longitude: float | None = None
    camera: str = ""

    def completed_by(self, other: "Capture") -> "Capture":
        is_finer = other.taken and (not self.taken or other.taken.startswith(self.taken))
        place = self if self.latitude is not None else other
        return Capture(
            other.taken if is_finer else self.taken, place.latitude, place.longitude, self.camera or other.camera
        )


def same_moment(first: str | None, second: str | None) -> bool | None:
    """None unless both are known. An editor may drop the fraction of a second."""
    if not (first and second) or (first[:10] == second[:10] and MIDNIGHT in (first[10:], second[10:])):
        return None
    if min(len(first), len(second)) == WHOLE_SECONDS:
        return first[:WHOLE_SECONDS] == second[:WHOLE_SECONDS]
    return first.rstrip("0") == second.rstrip("0")


def from_exif(exif: Image.Exif) -> Capture:
    details, gps = exif.get_ifd(ExifTags.IFD.Exif), exif.get_ifd(ExifTags.IFD.GPSInfo)
    when = details.get(ExifTags.Base.DateTimeOriginal) or exif.get(ExifTags.Base.DateTimeOriginal)
    taken = moment(f"{tidy(str(when))}.{tidy(str(details.get(ExifTags.Base.SubsecTimeOriginal, '')))}")
    latitude = _degrees(gps.get(ExifTags.GPS.GPSLatitude), gps.get(ExifTags.GPS.GPSLatitudeRef))
    longitude = _degrees(gps.get(ExifTags.GPS.GPSLongitude), gps.get(ExifTags.GPS.GPSLongitudeRef))
    camera = _camera(str(exif.get(ExifTags.Base.Make) or ""), str(exif.get(ExifTags.Base.Model) or ""))
    return Capture(taken, *_place(latitude, longitude), camera)


def from_xmp(packet: Packet) -> Capture:
    def first(name: str) -> str:
        return packet.first(named(name))

    def degrees(name: str) -> float | None:
        """As 52,27.58N, or as a signed number with the side apart."""
        text = first(name)
        return _degrees(text.rstrip("NSEW").split(","), text[-1:] if text[-1:].isalpha() else first(f"{name}Ref"))

    taken = moment(first("exif:DateTimeOriginal")) or moment(first("photoshop:DateCreated"))
    place = _place(degrees("exif:GPSLatitude"), degrees("exif:GPSLongitude"))
    return Capture(taken, *place, _camera(first("tiff:Make"), first("tiff:Model")))


def from_json(record: dict[str, Any]) -> Capture:
    """Google Takeout gives the time in UTC alone. Flickr gives the camera's."""
    taken, place = moment(str(record.get("date_taken"))), _place(None, None)
    with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError):
        taken = moment((EPOCH + timedelta(seconds=int(record["photoTakenTime"]["timestamp"]))).isoformat())
    with contextlib.suppress(KeyError, TypeError, ValueError):
        place = _place(float(record["geoData"]["latitude"]), float(record["geoData"]["longitude"]))
    return Capture(taken, *place)


def made_in_exif(exif: Image.Exif) -> str | None:
    """Some cameras write only the time of the last change. An editor's says nothing, and it names itself."""
    is_cameras = exif.get(ExifTags.Base.Model) and not EDITOR.search(str(exif.get(ExifTags.Base.Software)))
    digitised = moment(str(exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeDigitized)))
    return digitised or (moment(str(exif.get(ExifTags.Base.DateTime))) if is_cameras else None)


def made_in_xmp(packet: Packet) -> str | None:
    """A capture time that is only a year or a month counts here, so that it never displaces a whole one."""
    names = "exif:DateTimeOriginal", "photoshop:DateCreated", "exif:DateTimeDigitized", "xmp:CreateDate"
    return next(filter(None, (_moment_or_start(packet.first(named(name))) for name in names)), None)


def made_in_iptc(date: str, time: str) -> str | None:
    """From 19650704 and 101112+0100. An unknown month or day is 00."""
    date, time = re.sub("[-:]", "", date), time.replace(":", "")
    day = f"{date[:4]}-{date[4:6]}-{date[6:8]}"
    return moment(f"{day} {time[:2]}:{time[2:4]}:{time[4:6]}") or _moment_or_start(day)


def made_in_png(text: str) -> str | None:
    """The standard asks for a date as in an e-mail, whose time of day tools then word as they like."""
    with contextlib.suppress(ValueError):
        return moment(text) or email.utils.parsedate_to_datetime(text).date().isoformat() + MIDNIGHT
    return None


def _moment_or_start(text: str) -> str | None:
    """An old scan may have only its year or month."""
    part = YEAR_OR_MONTH.fullmatch(text)
    return moment(f"{part[1]}-{part[2] or '01'}-01") if part else moment(text)


def _camera(make: str, model: str) -> str:
    """Some makers repeat their name in the model, and some add “Corporation”."""
    maker, model = tidy(make).partition(" ")[0], tidy(model)
    return model if not model or maker.lower() in model.lower() else f"{maker} {model}"


def is_about(first: str, second: str) -> bool:
    """Within a day, since a name's time may be in another zone."""
    return abs(datetime.fromisoformat(first[:10]) - datetime.fromisoformat(second[:10])).days <= 1


def moment(text: str) -> str | None:
    with contextlib.suppress(ValueError):  # cameras with no clock write zeros
        if found := MOMENT.match(text):
            year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
            return datetime(year, month, day, hour, minute, second).isoformat() + (f".{found[7]}" if found[7] else "")
    return None


def _degrees(parts: Any, side: object) -> float | None:
    """From degrees, minutes and seconds."""
    with contextlib.suppress(TypeError, ValueError, ZeroDivisionError):
        value = sum(float(part) / 60**place for place, part in enumerate(parts))
        return -abs(value) if str(side).startswith(("S", "W")) else value
    return None


def _place(latitude: float | None, longitude: float | None) -> tuple[float | None, float | None]:
    """Devices with no fix write 0, 0."""
    if latitude is None or longitude is None or not (abs(latitude) <= 90 and abs(longitude) <= 180):
        return None, None
    return (round(latitude, 6), round(longitude, 6)) if latitude or longitude else (None, None)
