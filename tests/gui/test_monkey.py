"""Keys in no sensible order must never raise, whatever jobs are running."""

import random

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton

KEYS = ["Y", "N", "Y", "N", "S", "Return", "Right", "Left", "Down", "Shift+Right", "Delete", "M", "Space", "Esc"]
KEYS += [
    "R",
    "Ctrl+Return",
    "Ctrl+Shift+R",
    "Ctrl+E",
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Y",
    "Ctrl+B",
    "Ctrl+K",
    "Ctrl+T",
    "Ctrl+=",
    "Ctrl+Shift+T",
    "C",
    "A",
    "B",
    "K",
    "Shift+K",
    "1",
    "Ctrl+C",
    "Ctrl+V",
    "P",
]
KEYS += [f"Ctrl+{number}" for number in "01112236"]


@pytest.mark.parametrize("seed", range(2))
def test_random_keys(app, qtbot, seed):
    chance = random.Random(seed)
    for _ in range(250):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            assert "went wrong" not in dialog.text() and "unexpected" not in dialog.text()
            dialog.accept()
        elif dialog:
            app.press(chance.choice(["Y", "N", "Left", "Right", "Ctrl+Z", "Esc"]))
        elif chance.random() < 0.03:
            app.space.concepts.activated.emit(chance.randrange(app.space.concepts.count() or 1))
        elif chance.random() < 0.01:
            app.window.command_actions["delete_concept"].trigger()
        elif not isinstance(app.window.focusWidget(), QPushButton):  # a button might open a blocking file dialog
            app.press(chance.choice(KEYS))
        else:
            app.press("Ctrl+2")
        qtbot.wait(chance.choice([1, 1, 1, 60]))
    app.close_library()
    for box in QApplication.topLevelWidgets():
        if isinstance(box, QMessageBox):
            box.accept()
