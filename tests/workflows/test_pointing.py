"""Regions and other languages, with the real encoder."""

import itertools

import numpy as np
import pytest
from PIL import Image
from samples import clip, labelled, photo_ids, truth_of

from salic_desktop.errors import Cancelled
from salic_desktop.learning.pointing import Box
from salic_desktop.learning.scores import average_precision
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for, remember_names
from salic_desktop.workflows.browse import browsing, searching
from salic_desktop.workflows.ingest import encoding, importing
from salic_desktop.workflows.teach import concepts, deciding, rounds

CORNER = Box(2 / 3, 2 / 3, 1, 1)


def test_a_library_is_offered_best_and_keeps_its_answers_through_an_interrupted_change(
    library, dog, photos, task, stop_when
):
    library.meta.best_was_offered = 1  # as an earlier release left it
    assert library.may_see_more
    for number in range(7, 36):
        clip(number).save(photos / f"{number}.jpg")
    importing.rescan(library, task)
    with pytest.raises(Cancelled):
        encoding.change_encoder(
            library, "siglip", stop_when(lambda step: str(step.stage).startswith("Enc") and step.done)
        )
    assert library.loaded(task).pool.regions is None and not any(library.pictures.regions([1, 2]))
    encoding.change_encoder(library, "siglip", task)
    assert all(library.pictures.regions(list(photo_ids(library).values()))) and not library.may_see_more
    assert labelled(library, dog) == ["1.jpg"] and learner_for(library, dog, task).fit.classifier.regions
    encoding.change_encoder(library, "dinov2", task)
    assert not any(library.pictures.regions([1, 2])) and len(library.tags.meaning("rex")) == 384


def test_an_empty_library_that_changes_its_encoder_reads_its_words_again(library, task):
    remember_names(library, [concepts.create(library, "dog")])
    library.close()
    with Library.open_or_create(library.path, "siglip") as changed:
        remember_names(changed, changed.concepts.all())
        assert len(changed.tags.meaning("dog")) == 768


@pytest.mark.parametrize("name", ["bird", "Vogel", "oiseau", "птица", "鳥"])
def test_a_name_in_any_language_teaches_and_searches(demo, task, name):
    truth, loaded = truth_of(demo, "bird"), demo.loaded(task)
    concept = concepts.find(demo, name) or concepts.create(demo, name)
    scores = learner_for(demo, concept, task, labels=[]).fit.scores
    assert average_precision(np.array([truth[photo] for photo in loaded.photos.tolist()]), scores) > 0.7
    concepts.delete(demo, concept)
    assert np.mean([truth[photo] for photo in searching.find(demo, name, task).photos[:8]]) > 0.7


@pytest.fixture
def collages(library, demo, photos, task):
    """Nine clips each, and no bird but in the bottom right of the first four."""
    birds, names = truth_of(demo, "bird"), {photo: int(name[5:8]) for name, photo in photo_ids(demo).items()}
    animals = truth_of(demo, "animal")
    bird = next(names[photo] for photo in searching.find(demo, "a penguin", task).photos if birds[photo])
    others = [number for photo, number in names.items() if not animals[photo]]
    for number in range(24):
        collage = Image.new("RGB", (480, 480), "white")
        for place in range(9):
            part = clip(bird if number < 4 and place == 8 else others[9 * number + place]).resize((160, 160))
            collage.paste(part, (160 * (place % 3), 160 * (place // 3)))
        collage.save(photos / f"{number:02}.jpg")
    library.pictures.set_encoder(demo.encoder)
    importing.import_folder(library, photos, task)
    return [photo for _, photo in sorted(photo_ids(library).items())]


def test_a_round_points_at_a_small_thing_and_a_box_finds_and_teaches_it(library, collages, task):
    with_bird = set(collages[:4])
    rounds.next_page(library, named := concepts.create(library, "penguin"), task)
    boxes = [Box(*item.box) for item in rounds.open_page(library, named) if item.photo in with_bird and item.box]
    assert len(boxes) >= 2 and all(min(box.right, box.bottom) > 0.85 for box in boxes)

    assert set(browsing.by_part(library, collages[0], CORNER, np.array(collages), task)[:4]) == with_bird

    deciding.point_at(library, concepts.create(library, "Bello"), collages[0], CORNER)
    bello = concepts.named(library, "Bello")
    assert set(browsing.by_score(library, bello, np.array(collages), task)[:4]) == with_bird
    deciding.answer(library, bello, {collages[0]: False})
    assert learner_for(library, bello, task).topic.boxed is None
    library.history.undo(), library.history.undo()
    assert not concepts.named(library, "Bello").boxes and not labelled(library, bello)


def test_any_box_finds_the_thing_whatever_the_encoder_reads_into_its_name(library, collages, task):
    for name, boxed in itertools.product(["Bello", "Mimi", "Otto", "penguin"], collages[:4]):
        deciding.point_at(library, concepts.create(library, name), boxed, CORNER)
        concept = concepts.named(library, name)
        assert set(browsing.by_score(library, concept, np.array(collages), task)[:4]) == set(collages[:4])
        assert (learner_for(library, concept, task).topic.description is not None) == (name == "penguin")
        library.history.undo(), library.history.undo()
