"""`salic-desktop --self-test`: a round on a scratch copy of the demo, from opening it to drawing the chart."""

import os
import sys
import tempfile
import time
from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QMessageBox

from salic_desktop.gui.app.window import MainWindow
from salic_desktop.wording import tr
from salic_desktop.workflows.ingest import demo
from salic_desktop.workflows.teach import label_files

PATIENCE = 120  # seconds for each step


def self_test() -> int:
    surprises: list[BaseException] = []
    sys.excepthook = lambda _kind, error, _traceback: surprises.append(error)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SALIC_HOME"] = scratch
        window = MainWindow()
        window.show()
        try:
            _walk(window)
        except Exception as error:
            surprises.append(error)
        finally:
            window.close()
    print(f"Self-test failed: {surprises[0]!r}" if surprises else "Self-test passed.", file=sys.stderr)
    return int(bool(surprises))


def _wait(what: str, until: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not until():
        QApplication.processEvents()
        time.sleep(0.005)
        if boxes := [box for box in QApplication.topLevelWidgets() if isinstance(box, QMessageBox)]:
            raise RuntimeError(boxes[0].text())
        if time.monotonic() > deadline:
            raise TimeoutError(what)


def _walk(window: MainWindow) -> None:
    window.open_demo()
    _wait("the demo did not open", lambda: window.workspace)
    assert window.workspace is not None
    space, session, actions = window.workspace, window.workspace.session, window.command_actions
    assert session.concept is not None
    library = session.library.path
    truth, _ = label_files.read_labels(session.library, library.with_name(demo.TRUE_LABELS), session.concept.name)
    _wait("no round was open", lambda: session.round)
    first = session.round.number if session.round else 1
    for number in first, first + 1:
        _wait("no round came", lambda: not session.busy and session.round and session.round.number == number)  # noqa: B023
        for item in list(session.page):
            space.review.reveal([item.photo])
            actions["yes" if truth[item.photo] else "no"].trigger()
        _wait("the answers were not stored", lambda: not session.is_saving)
        if not session.page or any(item.photo not in session.labels for item in session.page):
            raise RuntimeError("the answers were not stored")
        actions["next_round"].trigger()
    _wait("the last round did not end", lambda: not session.busy)
    space.show_tab(space.gain)
    chart = space.gain.by_round
    _wait("the chart stayed empty", lambda: {tr("Predicted"), tr("Actual")} <= {series.name for series in chart.series})
    chart.export(picture := library.with_name("chart.png"))
    if not picture.stat().st_size:
        raise RuntimeError("the chart was not drawn")
