"""What an import would cost with each encoder, on this machine."""

from collections.abc import Iterable
from typing import NamedTuple

from salic_desktop.encoders import model_files
from salic_desktop.encoders.registry import BEST, LIGHT, Encoder
from salic_desktop.library.settings import Settings
from salic_desktop.photos.scan import Found
from salic_desktop.store.catalogue import File

FILE, DECODING = 0.006, 0.009  # seconds on one core: to open and store any file, and for each of its megabytes


class Cost(NamedTuple):
    megabytes: int  # to download
    seconds: float


def megabytes_of(photos: Iterable[Found | File]) -> float:
    return sum(int(photo.stamp.partition(":")[0] or 0) for photo in photos) / 1e6


def costs(settings: Settings, photos: int, megabytes: float) -> dict[Encoder, Cost]:
    from salic_desktop.encoders.speed import products_a_second

    models, found = settings.models(), {}
    for encoder in BEST, LIGHT:
        assert encoder.weights is not None
        download = models.megabytes_to_fetch(encoder.weights, [model_files.picture_graph(encoder.version)])
        download += sum(map(models.megabytes_to_fetch, encoder.model_files))
        encoding = encoder.products / products_a_second() + encoder.other_seconds
        seconds = photos * (FILE + encoding) + megabytes * DECODING
        found[encoder] = Cost(download, seconds / settings.readers)
    return found
