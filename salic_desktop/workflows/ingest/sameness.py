"""Whether two files show the same photo, from their pictures and the times at which they were taken."""

from enum import Enum, auto

from PIL import Image

from salic_desktop.library.handle import Library
from salic_desktop.photos import decode
from salic_desktop.photos.capture import WHOLE_SECONDS, Capture, same_moment
from salic_desktop.store.catalogue import File

# Correlations of fine detail. On 30 photos, turns, crops and edits gave 0.89 or more, and neighbouring shots of one
# album, or a part with something new in it, 0.44 or less.
SURELY, PERHAPS, IN_EVERY_PART = 0.88, 0.5, 0.55


class Verdict(Enum):
    SAME = auto()
    UNSURE = auto()
    DIFFERENT = auto()


def stored_picture(library: Library, photo: int | None) -> Image.Image | None:
    thumbnail = library.pictures.thumbnail(photo or 0)
    return decode.from_thumbnail(thumbnail) if thumbnail else None


def judge(library: Library, old: File, new: File) -> Verdict:
    from salic_desktop.photos.likeness import overlay  # slow to load, and seldom needed

    at_once = same_moment(old.taken, new.taken)
    first, second = stored_picture(library, old.photo), stored_picture(library, new.photo)
    if first is None or second is None:
        return Verdict.DIFFERENT if at_once is False else Verdict.UNSURE
    if at_once is False:  # the next frame of a burst, unless an edit also corrected the date
        is_alike = overlay(first, second, enough=SURELY, search_crops=False).detail >= SURELY
        return Verdict.UNSURE if is_alike else Verdict.DIFFERENT
    detail, worst_part = overlay(first, second, enough=SURELY)
    # A part that differs is a retouch, or something that moved between two frames. A fraction of a second settles it.
    is_one_frame = at_once and min(len(old.taken or ""), len(new.taken or "")) > WHOLE_SECONDS
    if (detail >= SURELY and worst_part >= IN_EVERY_PART) or (detail >= PERHAPS and is_one_frame):
        return Verdict.SAME
    return Verdict.UNSURE if at_once or detail >= PERHAPS else Verdict.DIFFERENT


def is_same_exposure(library: Library, known: File, picture: Image.Image, capture: Capture) -> bool:
    """For a RAW file and a JPEG of one name."""
    if (at_once := same_moment(known.taken, capture.taken)) or not (other := stored_picture(library, known.photo)):
        return bool(at_once)
    from salic_desktop.photos.likeness import overlay

    return overlay(other, picture, enough=SURELY).detail >= (SURELY if at_once is False else PERHAPS)
