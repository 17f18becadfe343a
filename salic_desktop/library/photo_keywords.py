"""The keywords of many photos at once, as a curator thinks of them: whole paths, without their echoes."""

import functools
from collections.abc import Collection
from typing import NamedTuple

from salic_desktop.library.handle import Library
from salic_desktop.photos import tags
from salic_desktop.photos.keyword_paths import is_same, without_echoes
from salic_desktop.photos.tags import KEYWORD_SOURCES, SIDECAR, TYPED


class OnPhoto(NamedTuple):
    pixels: str
    owners: tuple[str, ...]
    written: tuple[str, ...]  # by the app
    in_sidecar: frozenset[str]  # or about to be

    def has(self, keyword: str) -> bool:
        return any(is_same(one, keyword) for one in self.owners)

    def has_written(self, keyword: str) -> bool:
        return any(is_same(one, keyword) for one in self.written)


def of(library: Library, photos: Collection[int]) -> dict[int, OnPhoto]:
    """Without those that have not been read yet. Copies of a photo pool their keywords."""
    pixels, pooled = dict(library.pictures.appearances_of(photos)), dict[int, list[tuple[str, str]]]()
    for (photo, _), stored in library.tags.of_photos(photos, listed_only=True).items():
        pooled.setdefault(photo, []).extend(stored)
    return {photo: OnPhoto(pixels[photo], *_sorted_out(tuple(its))) for photo, its in pooled.items() if photo in pixels}


@functools.lru_cache(maxsize=20_000)
def _sorted_out(stored: tuple[tuple[str, str], ...]) -> tuple[tuple[str, ...], tuple[str, ...], frozenset[str]]:
    its = list(map(tags.as_tag, stored))
    owned = [tag for tag in tags.owners(its) if tag.source in KEYWORD_SOURCES]
    written = tuple(dict.fromkeys(tags.written(its)))
    in_sidecar = frozenset([*tags.from_sources(owned, SIDECAR, TYPED), *written])
    return tuple(without_echoes(dict.fromkeys(tag.text for tag in owned))), written, in_sidecar
