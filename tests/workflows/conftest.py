import time

import pytest
from curating import Curator
from samples import save_clip

from salic_desktop.library.handle import Library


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
