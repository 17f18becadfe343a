"""What a kill would leave on disk at a chosen moment, without a second process."""

import contextlib
import shutil


@contextlib.contextmanager
def killed_at(library, statement, *folders):
    """Afterwards the library is closed, and the folders are as they were just before that SQL statement ran."""
    left, frozen = statement, {folder: folder.with_name(f"{folder.name} at the kill") for folder in folders}

    def freeze():
        for folder, copy in frozen.items():
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copytree(folder, copy)

    def count(_sql):
        nonlocal left
        left -= 1
        if left == 0:
            freeze()

    library.db.rows("PRAGMA cache_size = 1")  # pages then reach the file before the commit, as in a large transaction
    library.db._db.conn.set_trace_callback(count)
    yield
    library.db._db.conn.set_trace_callback(None)
    if left > 0:
        freeze()
    library.close()
    for folder, copy in frozen.items():
        shutil.rmtree(folder)
        copy.rename(folder)
