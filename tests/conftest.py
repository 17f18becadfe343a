import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from salic_desktop.learning.tagging import policy

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests themselves run in parallel
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"
KEPT_BETWEEN_RUNS = Path(os.environ.get("SALIC_TEST_FILES") or Path(tempfile.gettempdir()) / "salic-desktop-tests")


@pytest.fixture(scope="session", autouse=True)
def models():
    """The real models, downloaded once and kept between runs. Most tests use the light encoder."""
    from filelock import FileLock

    from salic_desktop.task import Task
    from salic_desktop.workflows.ingest import encoding

    folder = KEPT_BETWEEN_RUNS / "models"
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["SALIC_MODELS"] = str(folder)
    with FileLock(KEPT_BETWEEN_RUNS / "lock"):
        if not (folder / "siglip2-base-patch16-224" / "pictures-3.onnx").exists():
            encoding.fetch_models(folder, ["siglip", "siglip@2", "dinov2"], Task())
    return folder


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's settings or libraries."""
    monkeypatch.setenv("SALIC_HOME", str(home := tmp_path_factory.mktemp("home")))
    return home


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the folder of outside test photos, ../shared, is absent")
    return SHARED


@pytest.fixture
def task():
    from salic_desktop.task import Task

    return Task()


@pytest.fixture
def stop_when(monkeypatch):
    """Makes a task that is cancelled at the first progress that fits, however fast the machine is."""
    from salic_desktop.task import Task

    monkeypatch.setattr("salic_desktop.task.REPORT_INTERVAL", 0)

    def make(fits):
        stopping = Task(lambda progress: fits(progress) and stopping.cancel())
        return stopping

    return make


@pytest.fixture
def photos(tmp_path):
    (folder := tmp_path / "photos").mkdir()
    return folder


@pytest.fixture
def library(tmp_path):
    from salic_desktop.library.handle import Library

    with Library.open_or_create(tmp_path / "test.salic", "dinov2") as opened:
        yield opened


@pytest.fixture
def demo_path(tmp_path):
    """Without the keyword that it opens on, and so at the first round of “animal”."""
    from salic_desktop.library.handle import Library
    from salic_desktop.store import backups
    from salic_desktop.workflows.ingest import demo
    from salic_desktop.workflows.teach import concepts

    with Library(path := demo.unpack(tmp_path)) as library:
        concepts.delete(library, concepts.named(library, "clothing"))
        library.history.forget()
        library.meta.current_concept = concepts.named(library, "animal").id
    shutil.rmtree(backups.folder_of(path))
    return path


@pytest.fixture
def demo(demo_path):
    from salic_desktop.library.handle import Library

    with Library(demo_path) as opened:
        yield opened


@pytest.fixture
def animal(demo):
    from salic_desktop.workflows.teach import concepts

    return concepts.named(demo, "animal")


@pytest.fixture
def encoded(monkeypatch):
    """Grows by one for each photo that the real encoder sees."""
    from salic_desktop.encoders import vit

    calls, real = [], vit.VisionTransformer.__call__
    monkeypatch.setattr(vit.VisionTransformer, "__call__", lambda self, picture: calls.append(1) or real(self, picture))
    return calls


@pytest.fixture
def dog(library, photos, task):
    """Six photos, of which 1.jpg is labelled yes and has a tag from a CSV."""
    from samples import photo_ids, save_clip

    from salic_desktop.workflows.ingest import importing
    from salic_desktop.workflows.teach import concepts, deciding

    for number in range(1, 7):
        save_clip(photos / f"{number}.jpg", number)
    (tags := photos.parent / "tags.csv").write_text("file,tags\n1.jpg,rex")
    importing.import_folder(library, photos, task, tags)
    deciding.answer(library, concept := concepts.create(library, "dog"), {photo_ids(library)["1.jpg"]: True})
    return concept


@pytest.fixture
def many_keywords(monkeypatch):
    """Adopted keywords share the survey, as in a library with more of them than the demo has."""
    monkeypatch.setattr(policy, "FEW_THINGS", 0)
