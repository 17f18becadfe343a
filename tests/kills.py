"""Killing `salic` at a random moment of its work, and checking what is left."""

import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

from samples import digests, save_clip

from salic_desktop.cli.main import main
from salic_desktop.photos.metadata import from_xmp
from salic_desktop.workflows.ingest import demo

KINDS = "import", "run", "write-tags"
# Loading takes most of a short command's life, so the clock starts once that is done.
START = """
import sys, scipy.sparse.linalg, sklearn.svm, salic_desktop.encoders.vit
from salic_desktop.workflows.ingest import importing
from salic_desktop.workflows.teach import paper_rounds
from salic_desktop.workflows.publish import planning, write_back
from salic_desktop.cli.main import main
print(flush=True)
main(sys.argv[1:])
"""


def query(library, sql):
    with closing(sqlite3.connect(library)) as db:
        return db.execute(sql).fetchall()


def prepare(folder, kind):
    shutil.rmtree(folder / "demo", ignore_errors=True)
    library = demo.unpack(folder)
    pictures = library.with_name(demo.PICTURES)
    for number in range(1, 41) if kind == "import" else []:
        save_clip(pictures / f"new-{number}.jpg", number, ["new"], quality=50)
    arguments = {"import": [pictures], "run": ["animal"], "write-tags": ["animal", "--yes"]}[kind]
    return library, pictures, [kind, *map(str, [library, *arguments])]


def run_for(arguments, seconds):
    """How long it worked, and whether it had to be killed."""
    with subprocess.Popen(
        [sys.executable, "-c", START, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        process.stdout.readline()
        started = time.monotonic()
        try:
            process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            process.kill()
        return time.monotonic() - started, process.wait() != 0


def kill_and_check(folder, kind, seconds):
    library, pictures, arguments = prepare(folder, kind)
    by_person = "SELECT concept, photo, value, answer FROM labels WHERE source = 'person'"
    originals, decisions = digests(pictures), query(library, by_person)
    _, killed = run_for(arguments, seconds)
    assert main(["concepts", str(library)]) == 0
    assert query(library, "PRAGMA integrity_check") == [("ok",)] and not query(library, "PRAGMA foreign_key_check")
    assert query(library, by_person) == decisions
    assert all(from_xmp(path.read_bytes(), "sidecar").tags for path in pictures.glob("*.xmp"))
    assert main(arguments) == 0
    if kind == "import":
        assert query(library, "SELECT count(*) FROM files WHERE status = 'ok'") == [(len(originals),)]
    if kind == "write-tags":
        while main(["unwrite-tags", str(library)]) == 0:
            pass
    assert digests(pictures) == originals
    return killed
