"""Storing a file that has been read, under the photo that it shows."""

from salic_desktop.facts import Fact, together
from salic_desktop.library.handle import Library
from salic_desktop.photos import scan
from salic_desktop.photos.names import is_raw, storable
from salic_desktop.store.catalogue import MISSING, OK, REMOVED, REPLACED, SKIPPED, File, Folder
from salic_desktop.workflows.ingest import file_tags, folders
from salic_desktop.workflows.ingest.reading import VERSION, Reading


def skip(library: Library, folder: Folder, path: str, reason: Fact) -> None:
    """A file that was readable before keeps its photo, and with it its labels."""
    before = library.catalogue.file_at(folder.id, path) or File(None, folder.id, path, None, SKIPPED)
    if before.is_unread and not library.answers.mention(before.photo or 0):
        before = before._replace(photo=None)
    library.catalogue.save_file(before._replace(status=SKIPPED, reason=storable(reason.stored)))


def record(library: Library, folder: Folder, reading: Reading) -> File | None:
    found, catalogue = reading.found, library.catalogue
    if reading.failure:
        skip(library, folder, found.path, reading.failure)
        return None
    before = catalogue.file_at(folder.id, found.path)
    listed = before.photo if before and before.is_unread and before.stamp == found.stamp else None
    photo = _store_photo(library, reading, listed)
    if reading.parted_from:
        library.doubts.add(reading.parted_from, photo)
    elif before and before.photo not in (
        photo,
        listed,
        None,
    ):  # its photo may have been edited, or may turn up elsewhere
        catalogue.save_file(before._replace(status=REPLACED, reason="", compared=False))
        before = None
    gone = _former_record(library, folder, photo, reading)
    lasting = [tag for file in (before, gone) if file for tag in file_tags.lasting(library, file)]
    file = File(
        id=before.id if before else None,
        folder=folder.id,
        path=found.path,
        photo=photo,
        status=OK,
        reason=storable(together(*problems).stored) if (problems := reading.metadata.problems) else "",
        width=reading.size[0],
        height=reading.size[1],
        digest=reading.digest,
        stamp=found.stamp,
        sidecar_stamp=found.sidecar_stamp,
        pixels=reading.pixels,
        reader=VERSION,
        orientation=reading.metadata.orientation,
        **reading.metadata.capture_of(found.path)._asdict(),
    )
    if (
        before
        and before._replace(stamp=file.stamp, sidecar_stamp=file.sidecar_stamp, digest=file.digest, reader=VERSION)
        == file
    ):
        catalogue.save_stamps(file)
    else:
        file = catalogue.save_file(file)
    former = None if before and not before.is_unread else gone
    edited_at = _edit_time(before or gone, file)
    if earlier := former or before:
        file_tags.note_reversals(library, earlier, file, reading.metadata.tags + lasting)
    file_tags.save_read_tags(library, folder, file, reading.metadata.tags + lasting, former, edited_at)
    # One that was replaced in this scan has yet to be compared with the file that took its place.
    if gone and (gone.status != REPLACED or gone.compared):
        catalogue.forget_file(gone.id)
    return file


def _edit_time(earlier: File | None, file: File) -> float | None:
    """When the owner last changed its keywords. None where a sidecar has gone or cannot be read, which is no edit."""
    if earlier is None or file.reason or file.sidecar_stamp.count(";") < earlier.sidecar_stamp.count(";"):
        return None
    return scan.last_modified(file.stamp, file.sidecar_stamp)


def _store_photo(library: Library, reading: Reading, listed: int | None) -> int:
    """`listed` is the photo that the file was given before it was read."""
    pictures = library.pictures
    known = reading.photo or pictures.with_pixels(reading.pixels)  # a copy may have been read along with it
    photo = known or listed or pictures.add()
    if known and listed and known != listed:
        if library.answers.mention(listed):  # it was answered before it turned out to be a copy, and stays apart
            photo = listed
            if reading.encoded is None:
                pictures.copy_picture(known, listed)
        else:
            pictures.merge(known, listed, keep_picture=True)
    pictures.add_appearance(photo, reading.pixels)
    if reading.encoded is not None and (reading.is_turned or not pictures.is_encoded(photo)):
        pictures.save_picture(photo, reading.thumbnail, *reading.encoded)
    return photo


def _former_record(library: Library, folder: Folder, photo: int, reading: Reading) -> File | None:
    """Where this file was before it moved, or before its drive was swapped. It takes over that record's CSV tags."""
    path = reading.found.path

    def is_gone(file: File) -> bool:
        if file.status in (REPLACED, REMOVED):
            return True
        if (file.folder, file.path) == (folder.id, path):
            return False
        has_left = file.status == MISSING or not library.locate(file).exists()
        return has_left and folders.is_present(library.catalogue.roots()[file.folder])  # or it is only unplugged

    same_kind = (file for file in library.catalogue.every_file_of(photo) if is_raw(file.path) == is_raw(path))
    return min(filter(is_gone, same_kind), key=lambda file: (file.path != path, file.status == REPLACED), default=None)
