"""Adopting keywords, Continue among them, shared answers, new photos, and carrying a concept."""

from unittest.mock import patch

import pytest
from samples import demo_truth, photo_ids, save_clip

from salic_desktop.errors import SalicError
from salic_desktop.learning import learner
from salic_desktop.learning.tagging import next_round
from salic_desktop.library import loaded
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for
from salic_desktop.messages.keywords import headline
from salic_desktop.photos.tags import CSV, Tag
from salic_desktop.workflows import carrying
from salic_desktop.workflows.browse import listing
from salic_desktop.workflows.ingest import demo as demo_files
from salic_desktop.workflows.ingest import encoding, file_tags, importing
from salic_desktop.workflows.measure import keyword_rows
from salic_desktop.workflows.publish import exporting, planning, write_back
from salic_desktop.workflows.teach import (
    adopting,
    annotators,
    concepts,
    deciding,
    editing,
    proposing,
    refreshing,
    rounds,
    scheduling,
)

NAMES = "animal", "food", "fruit", "vehicle"


@pytest.fixture
def careful(demo, task):
    """The demo with no concepts, in which two photos in five have all their keywords and the others none."""
    truth = {name: demo_truth(demo, name) for name in NAMES}
    for concept in demo.concepts.all():
        concepts.delete(demo, concept)

    def tags(file):
        own = [f"Things|{name.title()}" for name in NAMES if truth[name][file.photo]]
        return [Tag(text, CSV) for text in (*own, "2019", "Canon EOS 5D")] if file.id % 5 < 2 else []

    file_tags.replace(demo, [CSV], {file: tags(file) for file in demo.catalogue.files()}, task)
    return demo, truth


def test_from_keywords_to_one_write_and_one_undo(careful, task, monkeypatch, many_keywords):
    library, truth = careful
    monkeypatch.setattr(learner, "learn", None)  # the survey stands in for each concept's own learner
    listed = {keyword.spelling: keyword for keyword in adopting.keywords(library, task)}
    assert not listed["2019"].learnable and not listed["Canon EOS 5D"].learnable and listed["Things|Food"].learnable
    with pytest.raises(SalicError, match=r"“nonsense”\. Nothing was adopted"):
        adopting.adopt(library, ["food", "nonsense"], task)
    adopted = adopting.adopt(library, [name.upper() for name in NAMES], task)
    assert [concept.keyword for concept in adopted] == [f"Things|{name.title()}" for name in NAMES]
    assert not any(choice.photos for choice in proposing.for_writing(library, adopted, task).values())

    asked = set()
    for _ in range(8):
        concept = scheduling.next_page(library, task)
        page = rounds.open_page(library, concept)
        assert scheduling.next_page(library, task) == concept  # it stays until the page is answered
        deciding.answer(library, concept, {item.photo: truth[concept.word][item.photo] for item in page})
        asked.add(concept)
    refreshing.refresh(library, adopted, task)
    choices = proposing.for_writing(library, adopted, task)
    assert all(choice.photos == proposing.choose(library, concept, task).photos for concept, choice in choices.items())
    right = [truth[concept.word][photo] for concept, choice in choices.items() for photo in choice.photos]
    assert len(asked) > 1 and len(right) > 80 and sum(right) >= 0.9 * len(right)
    looks, _, found = scheduling.progress(library)[-1]
    assert looks == library.concepts.count_looks() and found == pytest.approx(sum(right), rel=0.1)

    monkeypatch.setattr(library, "loaded", None)
    assert headline(keyword_rows.rows(library)).startswith(f"Found {len(right)} more tags")
    plan = planning.plan(library, choices, task)
    assert len({change.sidecar for change in plan.changes}) == len(plan.changes) < len(right)
    assert write_back.write(library, plan, task) == write_back.undo(library, task) == (len(plan.changes), [])


def test_a_keywords_plan_outlasts_an_edit_of_another_but_not_an_answer(careful, task, many_keywords):
    library, truth = careful
    (food,) = adopting.adopt(library, ["food"], task)
    refreshing.refresh(library, [food], task)
    before = library.results.proposals(food.id)
    editing.edit(library, library.tags.photos_with(["food"])[:1], add=["lunch"])
    with patch.object(next_round, "plan", wraps=next_round.plan) as plan:
        assert refreshing.outdated(library) == [food]
        refreshing.refresh(library, [food], task)
        assert not plan.called and library.results.proposals(food.id).tags_per_look == before.tags_per_look > 0
        photo = library.results.proposed_photos(food.id)[1][0]
        deciding.answer(library, food, {photo: truth["food"][photo]})
        refreshing.refresh(library, [food], task)
        assert plan.called


def ideas_without_tags(library, task):
    file_tags.replace(library, [CSV], {file: [] for file in library.catalogue.files()}, task)
    return {keyword.word: keyword for keyword in adopting.keywords(library, task)}


def test_a_library_with_no_tags_is_given_names_that_its_pictures_show(demo, task):
    ideas = ideas_without_tags(demo, task)
    animal = demo_truth(demo, "animal")
    assert all(animal[photo] for photo in ideas["bird"].examples) and "skiing" not in ideas
    assert [concept.adopted for concept in adopting.adopt(demo, ["bird"], task)] == [False]


@pytest.mark.parametrize(("keyword", "is_offered"), [("Birds", False), ("Tiere|Vogel", False), ("Holiday", True)])
def test_no_idea_doubles_a_keyword_of_the_owners(demo, task, keyword, is_offered):
    birds = ideas_without_tags(demo, task)["bird"].examples
    editing.edit(demo, birds[:2], [keyword])
    encoding.encode_words(demo, task)
    assert ("bird" in {one.word for one in adopting.keywords(demo, task)}) == is_offered


def test_answers_are_shared_up_down_and_across(library, photos, task):
    for number in range(1, 5):
        save_clip(photos / f"{number}.jpg", number, ["Animals|Dog", "Animals|Cat"] * (number == 4))
    importing.import_folder(library, photos, task)
    animals, dog, cat = (concepts.create(library, name) for name in ("animals", "dog", "cat"))
    for concept in dog, cat:
        concepts.set_exclusive_group(library, concept, "Pet")
    refreshing.refresh(library, library.concepts.all(), task)
    ids = photo_ids(library)
    deciding.answer(library, dog, {ids["1.jpg"]: True, ids["3.jpg"]: False})
    deciding.answer(library, animals, {ids["2.jpg"]: False})

    def labels(name):
        return {one["file"]: one["label"] for one in listing.labels(library, concepts.named(library, name))}

    assert labels("animals") == {"1.jpg": "yes", "2.jpg": "no"} and labels("cat") == {"1.jpg": "no", "2.jpg": "no"}
    assert proposing.current(library, animals, task).photos == [ids["1.jpg"]]
    refreshing.refresh(library, library.concepts.all(), task)
    annotators.sit(library, "Ann")
    deciding.answer(library, dog, {ids["1.jpg"]: False})
    assert not proposing.current(library, animals, task).photos  # a disputed answer is not passed on
    library.history.undo(), annotators.sit(library, "")
    deciding.clear(library, dog, [ids["1.jpg"]])
    assert labels("animals") == {"2.jpg": "no"} and not proposing.current(library, animals, task).photos


def test_new_photos_are_noted_added_to_what_is_loaded_and_written_alone(library, dog, photos, task, monkeypatch):
    monkeypatch.setattr(loaded, "FEWEST_EXTENDED", 1)
    monkeypatch.setattr(loaded, "GROWTH", 2)
    library.loaded(task)
    save_clip(photos / "new.jpg", 9)
    importing.rescan(library, task)
    new, seen = photo_ids(library)["new.jpg"], library.meta.seen_up_to
    assert library.catalogue.count_photos_after(seen) == 1 and [first for first, _ in library.meta.imports] == [new]
    extended = library.loaded(task)
    assert extended.first_size == 6
    assert extended.pool.features == pytest.approx(loaded.read_into_memory(library, task).pool.features, abs=1e-4)
    deciding.answer(library, dog, {new: True})
    plan = planning.plan(library, proposing.for_writing(library, [dog], task), task, after=seen)
    assert [change.file.path for change in plan.changes] == ["new.jpg"]


@pytest.mark.parametrize("by_model", [False, True])
def test_a_concept_is_carried_into_another_library(demo, animal, task, tmp_path, by_model):
    concepts.edit(demo, animal, "Zork", [], [])
    source = tmp_path / "model.json" if by_model else demo.path
    exporting.export_model(demo, concepts.named(demo, "Zork"), tmp_path / "model.json", task)
    with Library(demo_files.unpack(tmp_path / "other")) as other:
        assert "Zork" in carrying.on_offer(source)
        carried, truth = carrying.carry(other, source, "Zork", task), demo_truth(other, "animal")
        best = other.loaded(task).photos[learner_for(other, carried, task).fit.scores.argsort()[-40:]]
        assert sum(truth[photo] for photo in best.tolist()) >= 36 and not proposing.choose(other, carried, task).photos
        rounds.next_page(other, carried, task)
        assert rounds.open_page(other, carried)
