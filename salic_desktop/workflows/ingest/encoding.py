"""Vectors for the library's words, a change of encoder, and models for a machine with no network."""

import itertools
import shutil
from pathlib import Path

import numpy as np

from salic_desktop.atomic import replacing
from salic_desktop.encoders.model_files import FACE_MODELS, ModelMissing
from salic_desktop.encoders.registry import encoder_named
from salic_desktop.facts import Doing, Fact, Note, together
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import remember_names
from salic_desktop.library.parallel import in_parallel
from salic_desktop.library.settings import Settings
from salic_desktop.photos import decode
from salic_desktop.task import Task

FEWEST_MEANINGS, MOST_MEANINGS = 500, 50_000  # rarer words still match by spelling
COMMIT_EVERY = 64


def encode_words(library: Library, task: Task, most: int = MOST_MEANINGS) -> list[Fact]:
    """The commonest words. Returns notes for the curator."""
    encoder = encoder_named(library.encoder)
    afforded = max(FEWEST_MEANINGS, round(encoder.meanings_per_photo * library.pictures.latest()))
    if not (words := library.tags.words_without_meaning(min(most, afforded))):
        return []
    try:
        encode = encoder.meanings(library.settings.models(), task)
    except ModelMissing as error:
        return [Note.NO_LANGUAGE_MODEL(cause=error.fact)]
    with in_parallel(library, lambda word: (word, encode(word)), words) as meanings:
        for done in range(0, len(words), COMMIT_EVERY):
            task.report(Doing.READING_MEANINGS(), done, len(words))
            library.tags.save_meanings(itertools.islice(meanings, COMMIT_EVERY))
    return []


def change_encoder(library: Library, name: str, task: Task) -> Fact:
    """The library works with its old vectors until every new one is ready. Stopping loses nothing."""
    encoder = encoder_named(name)
    if encoder.id == library.encoder:
        return Note.SAME_ENCODER(name=encoder.name)
    encode = encoder.load(library.settings.models(), task)
    from_thumbnails = []

    def encoded(photo: int) -> tuple[int, np.ndarray, bytes]:
        if (picture := library.decoded(photo, decode.THUMBNAIL_SIDE)) is None:
            from_thumbnails.append(photo)
        return photo, *encode(picture or decode.from_thumbnail(library.pictures.thumbnail(photo)))

    photos = library.pictures.begin_encoder(encoder.id)
    with in_parallel(library, encoded, photos) as results:
        for done in range(0, len(photos), 16):
            task.report(Doing.ENCODING(encoder=encoder.name), done, len(photos))
            library.pictures.save_next(list(itertools.islice(results, 16)))
    library.pictures.finish_encoder()
    notes = encode_words(library, task)
    remember_names(library, library.concepts.all())
    if from_thumbnails:
        notes.insert(0, Note.FROM_THUMBNAILS(n=len(from_thumbnails)))
    return together(Note.NEW_ENCODER(name=encoder.name), *notes)


def fetch_models(folder: Path, names: list[str], task: Task, with_faces: bool = False) -> None:
    """Fill `folder` with all that these encoders need, ready to run."""
    usual = Settings.load().models()
    needed = [(usual.obtain(file, task), folder / file.model / file.name) for file in FACE_MODELS if with_faces]
    for encoder in map(encoder_named, names):
        encoder.load(usual, task)
        needed += [(usual.obtain(file, task), folder / file.model / file.name) for file in encoder.model_files]
        if weights := encoder.weights:
            needed += [(built, folder / weights.model / built.name) for built in usual.all_built(weights)]
    for source, target in task.each(Doing.COPYING_MODELS(), needed):
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.resolve() != target.resolve():
            with replacing(target) as scratch:
                shutil.copyfile(source, scratch)
