"""What to do in each photo manager, before a write and after it."""

from salic_desktop.wording import tr
from salic_desktop.workflows.sidecars import managers
from salic_desktop.workflows.sidecars.managers import Manager


def title_of(manager: Manager) -> str:
    return manager.name or tr("Another, or none")


def before_writing(manager: Manager) -> str:
    return {
        managers.DARKTABLE: tr(
            "If darktable is set not to write sidecars, first select the photos there and choose history stack → "
            "“write sidecar files”, so that the sidecars hold your edits."
        ),
        managers.DIGIKAM: tr(
            "digiKam's reread replaces ratings and captions that only its catalogue holds. Unless it writes them "
            "already, first tick each kind under Settings → Configure digiKam → Metadata → Behavior, choose “Write to"
            " XMP sidecar only” under Sidecars, and then run “Sync Metadata and Database” under Tools → Maintenance, "
            "from the database to the files."
        ),
        managers.LIGHTROOM: tr(
            "First, in Lightroom, select the photos and choose Metadata → Save Metadata to Files, and then rescan "
            "here. Otherwise reading the tags back may lose edits that are only in its catalogue."
        ),
    }.get(manager.id, "")


def after_writing(manager: Manager) -> str:
    """The steps that show the tags there."""
    return {
        managers.DARKTABLE: tr(
            "Photos that you add to darktable from now on show the tags at once. For those already there, turn on "
            "preferences → storage → “look for updated XMP files on startup”, start it again, select all in the "
            "list that appears, and choose “keep the XMP edit”. Do that before you edit them, or darktable writes "
            "over the tags."
        ),
        managers.DIGIKAM: tr(
            "In digiKam, turn on Settings → Configure digiKam → Metadata → Sidecars → “Read from sidecar files”. "
            "Then open Tools → Maintenance, tick only “Sync Metadata and Database”, and choose the direction from "
            "the files to the database."
        ),
        managers.IMMICH: tr(
            "In Immich, open Administration → Jobs, and under Sidecar Metadata run Discover and then Sync."
        ),
        managers.LIGHTROOM: tr(
            "In Lightroom, select the photos and choose Metadata → Read Metadata from Files. That replaces what "
            "its catalogue holds with what the files hold, so do it only if you saved their metadata before this "
            "write."
        ),
        managers.BRIDGE: tr("In Bridge, choose View → Refresh in each folder."),
        managers.OTHER: tr("Have your photo manager read the photos' metadata again, with XMP sidecars on."),
    }.get(manager.id, "")
