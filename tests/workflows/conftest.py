import shlex
import time

import pytest
from curating import Curator
from samples import by_file, packet, save_clip, tool

from salic_desktop.library.handle import Library
from salic_desktop.workflows.ingest import importing
from salic_desktop.workflows.publish import handing_over
from salic_desktop.workflows.sidecars import managers
from salic_desktop.workflows.teach import proposing


@pytest.fixture
def curator(library, photos, task):
    return Curator(library, photos, task)


@pytest.fixture
def other(tmp_path, photos, task):
    with Library.open_or_create(tmp_path / "other.salic", "dinov2") as opened:
        yield Curator(opened, photos, task)


@pytest.fixture
def sidecar(curator, photos):
    """Of a.jpg, which has “old” embedded, and has been given “dog”."""
    save_clip(photos / "a.jpg", 1, ["old"])
    curator.say(a=True)
    assert curator.write() == (1, [])
    time.sleep(0.02)  # file times are coarser than the clock
    return photos / "a.jpg.xmp"


@pytest.fixture
def desk(curator, photos):
    """a has Hund inside it, b has it in a sidecar, and c has nothing."""
    for number, name in enumerate("abc", 1):
        save_clip(photos / f"{name}.jpg", number, ["Hund", "garden"] if name == "a" else [])
    (photos / "b.jpg.xmp").write_bytes(packet(["Hund", "park"]))
    importing.import_folder(curator.library, photos, curator.task)
    return curator


@pytest.fixture
def embed(desk, tmp_path):
    def export_and_run(then_rescan=True):
        choices = proposing.for_writing(desk.library, desk.library.concepts.all(), desk.task, promise=1)
        told = handing_over.export(desk.library, choices, managers.MANAGERS["lightroom"], tmp_path / "k", desk.task)
        tool(*shlex.split(str(told).splitlines()[-1]))
        if then_rescan:
            desk.rescan()

    return export_and_run


@pytest.fixture
def in_new_library(desk, tmp_path):
    def owners_keywords(name):
        with Library.open_or_create(tmp_path / "new.salic", "dinov2") as new:
            importing.import_folder(new, desk.photos, desk.task)
            return sorted(by_file(new)[name]["tags"])

    return owners_keywords
