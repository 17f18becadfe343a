"""Downloads, against a stand-in for the hub on this machine."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import constants

from salic_desktop.encoders.model_files import ModelFile, ModelFolder, ModelMissing
from salic_desktop.errors import Cancelled
from salic_desktop.task import Task

CONTENT, REVISION = bytes(range(256)) * 12_000, "a" * 40
FILE = ModelFile("maker/tiny", REVISION, "weights.bin", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append((self.path, self.headers["Authorization"]))
        self.send_response(200)
        for name, value in {"Content-Length": len(self.server.body), "ETag": '"e"', "X-Repo-Commit": REVISION}.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.body = [], CONTENT
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_model_is_fetched_once_at_its_revision_with_progress_and_no_credentials(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_private")
    seen = []
    assert ModelFolder(tmp_path).obtain(FILE, Task(seen.append)).read_bytes() == CONTENT
    assert set(hub.asked) == {(f"/maker/tiny/resolve/{REVISION}/weights.bin", None)}
    assert (seen[-1].done, seen[-1].total) == (3, 3) and "MB" in seen[-1].stage
    hub.asked.clear()
    ModelFolder(tmp_path).obtain(FILE, Task())
    assert not hub.asked


def test_a_truncated_download_is_never_used_and_is_repaired(hub, tmp_path, task):
    hub.body = CONTENT[:1000]
    with pytest.raises(ModelMissing, match="incomplete"):
        ModelFolder(tmp_path).obtain(FILE, task)
    (tmp_path / "tiny" / "weights.bin").write_bytes(hub.body)
    hub.body = CONTENT
    assert ModelFolder(tmp_path).obtain(FILE, task).read_bytes() == CONTENT


def test_a_download_can_be_cancelled(hub, tmp_path):
    task = Task(lambda _: task.cancel())
    with pytest.raises(Cancelled):
        ModelFolder(tmp_path).obtain(FILE, task)


def test_with_no_model_and_no_network_the_message_says_what_to_do(tmp_path, task, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelMissing, match="salic models fetch"):
        ModelFolder(tmp_path).obtain(FILE, task)
