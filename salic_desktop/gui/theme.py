"""Light and dark looks. The system chooses unless the user has."""

from dataclasses import dataclass

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from salic_desktop.places import own_folder
from salic_desktop.shipped import resource

SYSTEM, LIGHT, DARK = "System", "Light", "Dark"


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    card: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    yes: str
    no: str
    overridden: str
    series: tuple[str, ...]


_LIGHT = Colours(
    *("#eef0f3", "#f9fafb", "#ffffff", "#d0d5dc", "#1b2028", "#596372", "#1f62c9", "#ffffff"),
    *("#14784a", "#4b5666", "#b94700"),
    ("#1f62c9", "#c75400", "#14784a", "#8a4fc2", "#b0306f", "#0b7f8c", "#7a6a00", "#596372"),
)
_DARK = Colours(
    *("#1b1e23", "#22262c", "#2c3139", "#414853", "#e8ebef", "#a0a9b6", "#6ea8ff", "#10151c"),
    *("#52cf94", "#aeb8c6", "#ffa057"),
    ("#6ea8ff", "#ffa057", "#52cf94", "#c39bf0", "#f084b8", "#4fcbd9", "#d9c74f", "#a0a9b6"),
)


def preferences() -> QSettings:
    """What only the window remembers: its layout, its look and the recent libraries."""
    return QSettings(str(own_folder("config") / "window.ini"), QSettings.Format.IniFormat)


def colours() -> Colours:
    return _DARK if QApplication.palette().window().color().lightness() < 128 else _LIGHT


def install(application: QApplication) -> None:
    application.setStyle("Fusion")
    application.styleHints().colorSchemeChanged.connect(lambda _: apply())
    apply()


def apply() -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    choice = preferences().value("theme", SYSTEM)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    c = _DARK if choice == DARK or (choice == SYSTEM and system_is_dark) else _LIGHT
    role, palette = QPalette.ColorRole, QPalette(QColor(c.card), QColor(c.window))
    for colour, roles in {
        c.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        c.surface: (role.Base,),
        c.card: (role.AlternateBase, role.ToolTipBase),
        c.muted: (role.PlaceholderText,),
        c.accent: (role.Highlight, role.Link, role.Accent),
        c.on_accent: (role.HighlightedText,),
    }.items():
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in role.WindowText, role.Text, role.ButtonText:
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(c.muted))
    application.setPalette(palette)
    application.setStyleSheet(f"""
        QLabel[look="muted"] {{ color: {c.muted}; }}
        QLabel[look="heading"] {{ font-weight: 600; }}
        QLabel[look="title"] {{ font-size: 15pt; font-weight: 600; }}
        QLabel[look="notice"] {{ background: {c.card}; border-left: 3px solid {c.accent}; padding: 6px 9px; }}
        QPushButton {{ background: {c.card}; border: 1px solid {c.line}; border-radius: 5px; padding: 5px 11px; }}
        QPushButton:hover {{ border-color: {c.accent}; }}
        QPushButton:pressed {{ background: {c.line}; }}
        QPushButton[look="primary"] {{ background: {c.accent}; color: {c.on_accent}; border-color: {c.accent}; }}
        QPushButton:focus, QPushButton[look="primary"]:focus {{ border: 2px solid {c.text}; padding: 4px 10px; }}
        QPushButton[look="quiet"] {{ background: none; border: 0; color: {c.accent}; text-align: left; }}
        QWidget[look="bar"] {{ border-bottom: 1px solid {c.line}; }}
        QPushButton:disabled {{ background: {c.window}; color: {c.muted}; border-color: {c.line}; }}
        QLineEdit {{ background: {c.surface}; border: 1px solid {c.line}; border-radius: 5px; padding: 4px; }}
        QLineEdit:focus {{ border-color: {c.accent}; }}
        QCheckBox::indicator {{ width: 13px; height: 13px; border: 1px solid {c.muted}; border-radius: 3px; }}
        QCheckBox::indicator:checked {{ background: {_LIGHT.accent}; image: url("{resource("tick.svg").as_posix()}"); }}
        QRadioButton::indicator {{ width: 12px; height: 12px; border: 1px solid {c.muted}; border-radius: 7px; }}
        QRadioButton::indicator:checked {{ width: 6px; height: 6px; border: 4px solid {c.accent}; }}
        QListView, QTableView, QTreeView {{ border: 1px solid {c.line}; border-radius: 5px; }}
        QListWidget:focus, QTreeView:focus, QTableView:focus {{ border-color: {c.accent}; }}
        QTabBar::tab {{ padding: 9px 18px; color: {c.muted}; border-bottom: 2px solid transparent; }}
        QTabBar::tab:selected {{ color: {c.text}; border-bottom-color: {c.accent}; }}
        QSplitter::handle {{ background: {c.window}; }}
        QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    """)
