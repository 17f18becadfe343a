"""About the automatic backups."""

from salic_desktop.store import backups
from salic_desktop.wording import tr
from salic_desktop.workflows.safekeeping import Backup


def kind_of(backup: Backup) -> str:
    return {
        backups.LATEST: tr("the latest"),
        backups.HOURLY: tr("earlier"),
        backups.BEFORE_REMOVAL: tr("before labels were changed or removed"),
        backups.SET_APART: tr("before the library was replaced"),
    }.get(backup.kind, "")
