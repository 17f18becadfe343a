"""The part of an import that runs on every core: a file to its tags, thumbnail and vector."""

import threading
from dataclasses import dataclass, field
from pathlib import Path

from salic_desktop.encoders.registry import Encode, Encoded, encoder_named
from salic_desktop.facts import Cause, Fact
from salic_desktop.library.handle import Library
from salic_desktop.photos import decode, sidecars
from salic_desktop.photos.metadata import Metadata
from salic_desktop.photos.names import is_raw, on_disk
from salic_desktop.photos.opening import Unreadable
from salic_desktop.photos.scan import Found, changed_at, file_digest
from salic_desktop.store.catalogue import SKIPPED, File, Folder
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import sameness

VERSION = 3  # of what is read from a file. Files read by an earlier one are read again, but not encoded again
SAME_PICTURES_SINCE = 2  # and from this one on, not decoded again either


@dataclass
class Reading:
    found: Found
    path: Path
    failure: Fact | None = None
    digest: str = ""
    pixels: str = ""  # a digest that survives a change of metadata
    size: tuple[int, int] = 0, 0
    photo: int | None = None  # if the library already has it
    thumbnail: bytes = b""
    encoded: Encoded | None = None
    metadata: Metadata = field(default_factory=Metadata)
    is_turned: bool = False  # the file is the same, but now stands another way up
    parted_from: int | None = None  # the photo that format 1 mistook it for


class Reader:
    def __init__(self, library: Library, folder: Folder, task: Task, trust_nothing: bool = False) -> None:
        self._library, self.folder, self._task, self._trust_nothing = library, folder, task, trust_nothing
        self._loading = threading.Lock()
        self._encode: Encode | None = None
        self._load_failure: Exception | None = None

    def read(self, found: Found) -> Reading:
        reading = Reading(found, on_disk(self.folder.path / found.path))
        said = sidecars.read([on_disk(self.folder.path / name) for name in found.sidecars], found.is_in_cloud)
        before, orientation = self._library.catalogue.file_at(self.folder.id, found.path), said[0].orientation
        try:
            reading.digest = (
                before.digest if before and self._is_untouched(before, found) else file_digest(reading.path)
            )
            if before and self._has_its_picture(before, reading.digest, orientation):
                reading.metadata = sidecars.around(decode.read_metadata(reading.path), said)
                reading.photo, reading.pixels = before.photo, before.pixels
                reading.size = before.width or 0, before.height or 0
                return reading
            decoded = decode.decode(reading.path, orientation=orientation)
        except (Unreadable, OSError) as error:
            reading.failure = (
                error.fact if isinstance(error, Unreadable) else Cause.UNREADABLE(reason=str(error.strerror))
            )
            return reading
        reading.metadata = sidecars.around(decoded.metadata, said)
        reading.size, reading.pixels = (decoded.width, decoded.height), decoded.pixels
        reading.photo = self._known_photo(reading, decoded, before)
        if before and before.digest == reading.digest and before.pixels != reading.pixels:
            reading.is_turned = before.orientation != orientation or (before.width, before.height) != reading.size
        if reading.photo is None or reading.is_turned or not self._library.pictures.is_encoded(reading.photo):
            reading.thumbnail, reading.encoded = decode.thumbnail(decoded.picture), self._encoder()(decoded.picture)
        return reading

    def _is_untouched(self, before: File, found: Found) -> bool:
        """Only its sidecars have changed."""
        has_same_stamps = (before.stamp, changed_at(before.sidecar_stamp)) == (
            found.stamp,
            changed_at(found.sidecar_stamp),
        )
        return bool(before.digest) and has_same_stamps and not self._trust_nothing

    def _has_its_picture(self, before: File, digest: str, orientation: int | None) -> bool:
        is_same = (before.digest, before.orientation) == (digest, orientation) and before.reader >= SAME_PICTURES_SINCE
        return is_same and before.status != SKIPPED and self._library.pictures.is_encoded(before.photo or 0)

    def _known_photo(self, reading: Reading, decoded: decode.Decoded, before: File | None) -> int | None:
        """One that the library has if at all possible, so that its labels carry over."""
        catalogue = self._library.catalogue
        by_pixels = self._library.pictures.with_pixels(reading.pixels)
        if before and before.photo and before.digest == reading.digest:
            if decoded.unseen and not by_pixels and self._was_lumped(before):
                reading.parted_from = before.photo
                return None
            return before.photo
        return catalogue.photo_with_digest(reading.digest) or by_pixels or self._other_half(reading, decoded)

    def _was_lumped(self, file: File) -> bool:
        """Format 1 took pictures that differ only in transparency or later frames for the first of them."""
        first = min(self._library.catalogue.files_of(file.photo or 0), key=lambda other: other.id or 0)
        return not file.reader and first.digest != file.digest

    def _other_half(self, reading: Reading, decoded: decode.Decoded) -> int | None:
        """The photo of the RAW file that goes with this one, or the other way round."""
        path = reading.found.path
        stem = path.rpartition(".")[0]
        for other in self._library.catalogue.files_named_like(self.folder.id, stem):
            is_pair = other.path.rpartition(".")[0] == stem and is_raw(other.path) != is_raw(path)
            if is_pair and sameness.is_same_exposure(self._library, other, decoded.picture, reading.metadata.capture):
                return other.photo
        return None

    def _encoder(self) -> Encode:
        """Loaded on first need, so that a rescan of moved or retagged photos needs no model."""
        with self._loading:
            if self._load_failure:
                raise self._load_failure
            if self._encode is None:
                try:
                    self._encode = encoder_named(self._library.encoder).load(
                        self._library.settings.models(), self._task
                    )
                except Exception as error:
                    self._load_failure = error
                    raise
            return self._encode
