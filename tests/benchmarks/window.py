"""The window on 100,000 photos: launch, key presses, stalls and memory. Needs a display, such as Xvfb.

python tests/benchmarks/window.py [ROUNDS]
"""

import itertools
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

ROUNDS, EDITED = 200, 10_000
PACED_KEYS = 20  # in each tab


class Curator:
    """Uses the window, and times it."""

    def __init__(self, application, window):
        self.application, self.window = application, window
        self.space, self.session = window.workspace, window.workspace.session

    def longest_stall(self, done, each_tick=lambda: None):
        from PySide6.QtCore import QEventLoop, QTimer

        loop, ticks, timer = QEventLoop(), [time.perf_counter()], QTimer(interval=2)

        def tick():
            ticks.append(time.perf_counter())
            loop.quit() if done() else each_tick()

        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()
        return 1000 * max(later - earlier for earlier, later in itertools.pairwise(ticks))

    def settle(self):
        return self.longest_stall(lambda: not self.session.busy)

    def press(self, key, due=None):
        """From when the key was due until its result is painted."""
        from PySide6.QtTest import QTest

        due = due or time.perf_counter()
        if due > time.perf_counter():
            self.longest_stall(lambda: time.perf_counter() >= due)
        QTest.keySequence((self.application.activeModalWidget() or self.window).focusWidget(), key)
        self.application.processEvents()
        return 1000 * (time.perf_counter() - due)

    def answer(self, due=None):
        from generated import shows

        return self.press("Y" if shows(self.space.tab.current) else "N", due)

    def at_a_persons_pace(self, press, pause=0.6):
        """About a key a second, so that keys arrive at every stage of the training that the last one began."""
        return [press(time.perf_counter() + pause + 0.8 * step / PACED_KEYS) for step in range(PACED_KEYS)]

    def next_round(self):
        return max(self.press("R"), self.longest_stall(lambda: not self.session.turning_page))

    def open_tab(self, tab):
        number = 6 if tab is self.space.compare else self.space.pages.index(tab)
        return max(self.press(f"Ctrl+{number}"), self.settle())


def report_keys(what, times):
    nearly_all = f"99% under {sorted(times)[int(0.99 * len(times))]:.0f} ms, " if len(times) > 100 else ""
    print(f"{len(times)} keys {what}: median {median(times):.0f} ms, {nearly_all}worst {max(times):.0f} ms")


def launch(path, launched):
    from salic_desktop.gui.app.launch import start_application

    application = start_application()
    from salic_desktop.gui.app.window import MainWindow

    window = MainWindow()
    window.show()
    window.open_path(Path(path))
    while not window.workspace or window.workspace.session.thumbnails.busy or not window.windowHandle().isExposed():
        application.processEvents()
    application.processEvents()
    print(f"usable after {time.time() - float(launched):.2f} s")
    window.activateWindow()
    return Curator(application, window)


def browse(curator):
    print(f"loading: longest stall {curator.settle():.0f} ms")
    print(f"listing every photo: longest stall {curator.open_tab(curator.space.photos):.0f} ms")
    bar = curator.space.photos.grid.verticalScrollBar()
    stall = curator.longest_stall(
        lambda: bar.value() == bar.maximum(), lambda: bar.setValue(bar.value() + bar.maximum() // 600)
    )
    print(f"scrolling: longest stall {stall:.0f} ms")


def timed(curator, what, begin, is_shown):
    started = time.perf_counter()
    begin()
    stall = max(1000 * (time.perf_counter() - started), curator.longest_stall(is_shown))
    shown = 1000 * (time.perf_counter() - started)
    print(f"{what}: shown after {shown:.0f} ms, longest stall {max(stall, curator.settle()):.0f} ms")


def edit_keywords(curator):
    from PySide6.QtCore import QItemSelection, QItemSelectionModel

    from salic_desktop.gui.dialogs import renaming

    space, session = curator.space, curator.session
    tab, panel, model = space.photos, space.side.keywords, space.photos.grid.model()
    everything = len(tab.grid.photos)
    timed(curator, "the first search", lambda: tab.search.setText("word7"), lambda: len(tab.grid.photos) < everything)
    timed(curator, "clearing it", tab.search.clear, lambda: len(tab.grid.photos) == everything)
    for keyword, first in ("Hund", 0), ("Hunde", EDITED):
        chosen = QItemSelection(model.index(first), model.index(first + EDITED - 1))
        tab.grid.go_to(first)
        tab.grid.selectionModel().select(chosen, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        curator.settle()
        timed(
            curator,
            f"giving {EDITED:,} photos a keyword",
            lambda keyword=keyword: panel.edit(add=[keyword]),
            lambda keyword=keyword: any((one.keyword, one.photos) == (keyword, EDITED) for one in panel.entries),
        )
    tab.grid.go_to(0)
    print(f"listing the keywords: longest stall {curator.open_tab(space.keywords):.0f} ms")
    timed(
        curator,
        "merging those two, with its preview",
        lambda: renaming.confirm(space, session, "Hunde", "Hund", lambda _: None, is_sure=True),
        lambda: not any(row.key == "hunde" for row in space.keywords.table.rows),
    )


def review(curator, rounds):
    import psutil

    curator.open_tab(curator.space.review)
    presses, stalls, megabytes = [], [], []
    for _ in range(rounds):
        stalls.append(curator.next_round())
        presses += [curator.answer() for _ in curator.session.page]
        megabytes.append(psutil.Process().memory_info().rss / 1e6)
    report_keys("back to back", presses)
    print(f"training: longest stall {max(stalls):.0f} ms, median round's longest {median(stalls):.0f} ms")
    tenths = (f"{value:.0f}" for value in [*megabytes[:: max(1, rounds // 10)], megabytes[-1]])
    print("memory by tenths of the rounds (MB):", *tenths)


def answer_everywhere(curator):
    space = curator.space
    curator.next_round()
    for tab, kind in (space.review, ""), (space.photos, "lacking"), (space.photos, "yes"), (space.compare, ""):
        space.photos.filter.setCurrentIndex(space.photos.filter.findData(kind))
        stall = curator.open_tab(tab)
        tab.move_on(from_start=True)
        change = curator.answer
        if kind == "yes" or tab is space.compare:  # their photos have labels, which only a correction changes

            def change(due, tab=tab):
                return curator.press("N" if curator.session.labels[tab.current].value else "Y", due)

        report_keys(f"in {tab.title} {kind} (opened in {stall:.0f} ms)", curator.at_a_persons_pace(change))
    curator.open_tab(space.review)
    curator.next_round()
    stall = max(curator.press("Space"), curator.settle())
    report_keys(f"in the viewer (opened in {stall:.0f} ms)", curator.at_a_persons_pace(curator.answer))
    curator.press("Space")
    curator.settle()
    curator.window.activateWindow()
    curator.longest_stall(curator.window.isActiveWindow)
    space.photos.filter.setCurrentIndex(0)
    report_keys("of undo", curator.at_a_persons_pace(lambda due: curator.press("Ctrl+Z", due)))


def check(curator):
    from generated import shows

    def answer(due=None):
        return curator.press("Y" if shows(curator.application.activeModalWidget().picture.photo) else "N", due)

    print(f"hands-free: longest stall {max(curator.press('Ctrl+Shift+R'), curator.settle()):.0f} ms")
    print(f"drawing check photos: longest stall {max(curator.press('Ctrl+K'), curator.settle()):.0f} ms")
    report_keys("on check photos", curator.at_a_persons_pace(answer))
    while curator.session.checking:
        last = answer()
    print(f"measuring and charting gain: longest stall {max(last, curator.settle()):.0f} ms")
    curator.window.activateWindow()
    curator.longest_stall(curator.window.isActiveWindow)
    print(f"comparing: longest stall {curator.open_tab(curator.space.compare):.0f} ms")
    curator.next_round()
    report_keys("while gain is measured", curator.at_a_persons_pace(curator.answer, pause=1.5))


def import_more(curator, folder):
    import resource

    from salic_desktop.gui.dialogs.import_photos import ImportRequest

    curator.open_tab(curator.space.photos)
    curator.window.start_import(ImportRequest(Path(folder), library=curator.session.library.path))
    stall = curator.longest_stall(lambda: not curator.window.is_between_libraries and not curator.session.busy)
    print(f"importing: longest stall {stall:.0f} ms")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB")


def drive(path, launched, new_photos, rounds):
    curator = launch(path, launched)
    browse(curator)
    edit_keywords(curator)
    review(curator, int(rounds))
    answer_everywhere(curator)
    check(curator)
    import_more(curator, new_photos)
    curator.window.close()


if __name__ == "__main__" and len(sys.argv) > 2:
    drive(*sys.argv[1:])
elif __name__ == "__main__":
    from generated import SCRATCH, large_jpegs, library_of, link_originals

    from salic_desktop.library.handle import Library
    from salic_desktop.task import Task
    from salic_desktop.workflows.teach import concepts, paper_rounds

    with Library(copy := shutil.copy(library_of(100_000), SCRATCH / "copy.salic")) as library:
        paper_rounds.next_round(library, concepts.named(library, "word1"), Task())
        link_originals(library)
    os.sync()  # or the launch would wait for the fresh copy to reach the disk
    sys.exit(
        subprocess.call(
            [sys.executable, __file__, copy, str(time.time()), large_jpegs(), *(sys.argv[1:] or [str(ROUNDS)])]
        )
    )
