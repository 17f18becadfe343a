"""The window on 100,000 photos: launch, key presses, stalls and memory. Needs a display, such as Xvfb.

python tests/benchmarks/window.py
"""

import shutil
import subprocess
import sys
import time
from statistics import median

ROUNDS = 200


def drive(path, launched, new_photos, rounds):
    from salic_desktop.gui.launch import start_application

    application = start_application()
    from pathlib import Path

    from salic_desktop.gui.window import MainWindow

    window = MainWindow()
    window.show()
    window.open_path(Path(path))
    space, session = window.workspace, window.workspace.session
    while session.thumbnails.busy or not window.windowHandle().isExposed():
        application.processEvents()
    application.processEvents()
    print(f"usable after {time.time() - float(launched):.2f} s")

    import psutil
    from generated import shows
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtTest import QTest

    from salic_desktop.gui.import_dialog import ImportRequest

    def longest_stall(done, each_tick=lambda: None):
        loop, ticks, timer = QEventLoop(), [time.perf_counter()], QTimer(interval=2)

        def tick():
            ticks.append(time.perf_counter())
            loop.quit() if done() else each_tick()

        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()
        return 1000 * max(b - a for a, b in zip(ticks, ticks[1:], strict=False))  # noqa: RUF007

    def press(key):
        started = time.perf_counter()
        QTest.keySequence(window.focusWidget(), key)
        application.processEvents()
        return 1000 * (time.perf_counter() - started)

    window.activateWindow()
    print(f"loading: longest stall {longest_stall(lambda: not session.busy):.0f} ms")
    space.show_tab(space.photos)
    print(f"listing every photo: longest stall {longest_stall(lambda: not session.busy):.0f} ms")
    bar = space.photos.grid.verticalScrollBar()
    stall = longest_stall(
        lambda: bar.value() == bar.maximum(), lambda: bar.setValue(bar.value() + bar.maximum() // 600)
    )
    print(f"scrolling: longest stall {stall:.0f} ms")
    space.show_tab(space.review)
    presses, stalls, megabytes = [], [], []
    for _ in range(int(rounds)):
        press("R")
        stalls.append(longest_stall(lambda: not session.turning_page))
        presses += [press("Y" if shows(space.review.current) else "N") for _ in session.page]
        megabytes.append(psutil.Process().memory_info().rss / 1e6)
    nearly_all = sorted(presses)[int(0.99 * len(presses))]
    print(f"key press: median {median(presses):.0f} ms, 99% under {nearly_all:.0f} ms, worst {max(presses):.0f} ms")
    print(f"training: longest stall {max(stalls):.0f} ms, median round's longest {median(stalls):.0f} ms")
    print(
        "memory by tenths of the rounds (MB):",
        *(f"{value:.0f}" for value in megabytes[:: max(1, len(megabytes) // 10)]),
        f"{megabytes[-1]:.0f}",
    )
    space.show_tab(space.photos)
    window.commands.start_import(ImportRequest(Path(new_photos)))
    print(f"importing: longest stall {longest_stall(lambda: not session.busy):.0f} ms")
    import resource

    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB")
    window.close()


if __name__ == "__main__" and len(sys.argv) > 2:
    drive(*sys.argv[1:])
elif __name__ == "__main__":
    from generated import SCRATCH, library_of
    from samples import save_clip

    from salic_desktop.task import Task
    from salic_desktop.workflows import concepts, rounds
    from salic_desktop.workflows.library import Library

    with Library(copy := shutil.copy(library_of(100_000), SCRATCH / "copy.salic")) as library:
        rounds.next_round(library, concepts.named(library, "word1"), Task())
    for number in range(1, 301):
        save_clip(SCRATCH / "new" / f"{number}.jpg", number)
    sys.exit(
        subprocess.call(
            [sys.executable, __file__, copy, str(time.time()), SCRATCH / "new", *(sys.argv[1:] or [str(ROUNDS)])]
        )
    )
