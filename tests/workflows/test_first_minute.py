"""A large import can be worked with long before it ends."""

import shutil
import threading

import numpy as np
import pytest
from samples import by_file, labelled, photo_ids, save_clip

from salic_desktop.encoders import siglip2
from salic_desktop.errors import Cancelled
from salic_desktop.library import importing_now
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import importing, ordering
from salic_desktop.workflows.teach import concepts, deciding, paper_rounds


@pytest.fixture
def many(photos, monkeypatch):
    """Sixty photos, a third of them with a keyword, count as a large import."""
    monkeypatch.setattr(importing, "MANY", 10)
    for number in range(1, 61):
        save_clip(photos / f"{number:02}.jpg", number, ["rex" if number % 15 == 0 else "park"] * (number % 3 == 0))
    return photos


@pytest.fixture
def import_until(stop_when):
    def run(library, photos, count, tags=None):
        task = stop_when(lambda progress: str(progress.stage) == "Importing photos" and progress.done >= count)
        with pytest.raises(Cancelled):
            importing.import_folder(library, photos, task, tags)

    return run


def test_photos_are_listed_with_their_tags_before_they_are_read(library, many, tmp_path, task, import_until):
    (tags := tmp_path / "tags.csv").write_text("file,tags\n59.jpg,sea")
    import_until(library, many, 1, tags)
    listed = by_file(library)
    assert len(listed) == 60 and (listed["15.jpg"]["tags"], listed["59.jpg"]["tags"]) == (["rex"], ["sea"])
    assert str(library.how_much_is_read()).startswith(f"{library.pictures.count()} of 60 photos")
    importing.rescan(library, task)
    assert by_file(library) == listed and not library.how_much_is_read()


def test_the_first_photos_are_a_sample_that_favours_keywords(library):
    files = [ordering.Found(f"{number:04}.jpg", "") for number in range(3000)]
    unread = {file.path: (number + 1, number % 4 == 0) for number, file in enumerate(files)}
    order = np.array([int(file.path[:4]) for file in ordering.in_reading_order(library, files, unread)])
    assert sorted(order) == list(range(3000))
    assert 0.4 < np.mean(order[:300] % 4 == 0) < 0.6 and 1350 < order[:300].mean() < 1650


def test_an_answer_given_before_a_photo_is_read_stays_with_it(library, many, task, import_until):
    shutil.copy(many / "01.jpg", many / "copy.jpg")
    shutil.copy(many / "02.jpg", many / "another copy.jpg")
    (many / "broken.jpg").write_bytes((many / "03.jpg").read_bytes()[:2000])
    import_until(library, many, 1)
    unread = [file.path for file in library.catalogue.files() if file.is_unread and file.path[:2].isdigit()][-2:]
    ids, dog = photo_ids(library), concepts.create(library, "dog")
    deciding.answer(library, dog, {ids[name]: True for name in unread})
    save_clip(many / unread[1], 99)
    importing.rescan(library, task)
    assert [name for name in labelled(library, dog) if "replaced" not in name] == unread[:1]
    ids = photo_ids(library)
    assert ids["01.jpg"] == ids["copy.jpg"] and by_file(library)["broken.jpg"]["status"] == "skipped"
    assert library.loaded(task).pool.size == 60


def test_a_first_page_comes_during_the_import_from_the_concepts_own_photos(library, many, monkeypatch):
    monkeypatch.setattr("salic_desktop.library.handle.FIRST_SAMPLE", 8)
    monkeypatch.setattr(importing_now, "FIRST_SAMPLE", 8)
    monkeypatch.setattr(importing, "COMMIT_EVERY", 2)
    started = threading.Event()
    running = Task(lambda progress: str(progress.stage) == "Listing photos" and started.set())
    (importer := threading.Thread(target=importing.import_folder, args=[library, many, running])).start()
    started.wait(60)
    paper_rounds.propose_seed(library, rex := concepts.create(library, "rex"), task := Task())
    pool = library.loaded(task).pool
    importer.join()
    assert deciding.page(library, rex) and pool.word_counts[pool.words.index("rex")] == 4 and pool.size < 60


def test_a_name_is_read_by_the_text_tower_once(demo, demo_path, task, monkeypatch):
    read, real = [], siglip2.Text.__call__
    monkeypatch.setattr(siglip2.Text, "__call__", lambda self, text: read.append(text) or real(self, text))
    rex = concepts.create(demo, "Rex", description="a fish")
    for _ in range(2):
        paper_rounds.propose_seed(demo, rex, task)
    demo.close()
    with Library(demo_path, writable=False) as again:
        scores = learner_for(again, rex, task).fit.scores
        best = again.loaded(task).photos[np.argsort(-scores)[:8]].tolist()
        words = [
            text for photo in best for file in again.catalogue.files_of(photo) for text, _ in again.tags.of(file.id)
        ]
    assert sorted(read) == ["a fish", "rex"] and "fish" in words


def test_wide_vectors_are_never_held_whole_and_score_alike(demo, animal, task):
    photos, narrow = demo.pictures.vectors(lambda *_: None)
    wide = np.hstack([narrow, np.abs(narrow)])
    demo.pictures.begin_encoder("siglip@2")
    demo.pictures.save_next([(photo, vector, b"") for photo, vector in zip(photos.tolist(), wide, strict=True)])
    demo.pictures.finish_encoder()
    learner = learner_for(demo, animal, task)
    vectors = demo.pictures.vectors(lambda *_: None)[1]
    assert learner.pool.features.shape[1] < vectors.shape[1] / 2
    assert learner.pool.portable(learner.fit.classifier)(vectors) == pytest.approx(learner.fit.picture_scores, abs=0.01)
