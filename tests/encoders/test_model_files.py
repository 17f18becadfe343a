"""Downloads, against a stand-in for the hub on this machine."""

import contextlib
import hashlib
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import close_session, constants

from salic_desktop.encoders.model_files import ModelFile, ModelFolder, ModelMissing
from salic_desktop.errors import Cancelled
from salic_desktop.task import Task

CONTENT, REVISION = bytes(range(256)) * 12_000, "a" * 40
FILE = ModelFile("maker/tiny", REVISION, "weights.bin", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) if self.server.has_ranges else 0
        self.server.asked.append((self.path, self.headers["Authorization"], start))
        self.send_response(206 if self.server.has_ranges else 200)
        self.send_header("Content-Length", len(self.server.body) - start)
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(self.server.body[start:])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.body, server.has_ranges = [], CONTENT, True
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
    assert set(hub.asked) == {(f"/maker/tiny/resolve/{REVISION}/weights.bin", None, 0)}
    assert (seen[-1].done, seen[-1].total) == (3, 3) and "MB" in str(seen[-1].stage)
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


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_cancelled_download_goes_on_from_where_it_was(hub, tmp_path, has_ranges, stop_when):
    hub.has_ranges, task = has_ranges, stop_when(lambda progress: progress.done)
    with pytest.raises(Cancelled):
        ModelFolder(tmp_path).obtain(FILE, task)
    assert ModelFolder(tmp_path).obtain(FILE, Task()).read_bytes() == CONTENT
    assert hub.asked[-1][2] == (2_000_000 if has_ranges else 0)


def test_a_socks_proxy_is_used_and_named_when_it_fails(hub, tmp_path, task, monkeypatch):
    greetings = []

    def hang_up(proxy):
        with proxy.accept()[0] as client:
            greetings.append(client.recv(1))

    with socket.create_server(("127.0.0.1", 0)) as proxy:
        threading.Thread(target=hang_up, args=[proxy], daemon=True).start()
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.getsockname()[1]}")
        close_session()
        with pytest.raises(ModelMissing, match="proxy"):
            ModelFolder(tmp_path).obtain(FILE, task)
        close_session()
    assert greetings == [b"\x05"]


@pytest.mark.parametrize("is_the_users", [False, True])
def test_weights_that_the_app_fetched_go_once_their_graphs_are_built(hub, tmp_path, task, is_the_users):
    if is_the_users:
        (tmp_path / "tiny").mkdir()
        (tmp_path / "tiny" / "weights.bin").write_bytes(CONTENT)
    for _ in range(2):
        (graph,) = ModelFolder(tmp_path).graphs(FILE, {"a.onnx": lambda weights: weights.read_bytes()[:9]}, task)
    assert graph.read_bytes() == CONTENT[:9] and len(hub.asked) == (not is_the_users)
    assert (tmp_path / "tiny" / "weights.bin").exists() == is_the_users


def test_with_no_model_and_no_network_the_message_says_what_to_do(tmp_path, task, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelMissing, match="salic models fetch"):
        ModelFolder(tmp_path).obtain(FILE, task)
