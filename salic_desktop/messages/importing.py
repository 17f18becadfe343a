"""About an import, and about finding faces."""

from salic_desktop.wording import sentences, some_of, tr, trn
from salic_desktop.workflows.ingest.finding_faces import FaceCounts
from salic_desktop.workflows.ingest.importing import ImportReport, PassedOver

BEFORE_FACES = tr(
    "To learn people's names, the app finds the faces in your photos and keeps 128 numbers for each. It does so on "
    "this computer, with two small models that it fetches once (11 MB). The numbers stay in this library's file, and "
    "never go into a sidecar, an export or an automatic backup. Later scans find the faces in new photos too. You can "
    "have them all deleted at any time."
)
FACES_FORGOTTEN = tr(
    "The faces are deleted, and no more will be looked for. Answers and tags are kept. A whole copy of the library "
    "that you made yourself still has its own."
)


def about(report: ImportReport) -> str:
    counts = (
        report.read and tr("{count:,} read", count=report.read),
        report.unchanged and tr("{count:,} unchanged", count=report.unchanged),
        report.skipped and tr("{count:,} skipped", count=report.skipped),
        report.missing and tr("{count:,} missing", count=report.missing),
    )
    listed = ", ".join(str(count) for count in counts if count)
    return sentences(
        tr("Files: {counts}.", counts=listed) if listed else tr("Files: none found."),
        report.tagged_from_csv and tr("The tags file tagged {count:,}.", count=report.tagged_from_csv),
        report.copies and tr("Copies, each shown as one photo with its twin: {count:,}.", count=report.copies),
        report.with_problems
        and trn(report.with_problems, "1 file has doubtful metadata.", "{n:,} files have doubtful metadata."),
        report.in_doubt
        and trn(
            report.in_doubt,
            "1 photo has changed too much to be sure of.",
            "{n:,} photos have changed too much to be sure of.",
        ),
        about_passed_over(report.passed_over),
        report.left
        and trn(
            report.left,
            "1 file has left the library with its folder. Its answers are kept.",
            "{n:,} files have left the library with their folders. Their answers are kept.",
        ),
        *report.notes,
        report.advice,
    )


def about_passed_over(passed: PassedOver) -> str:
    return sentences(
        passed.videos and trn(passed.videos, "1 video was passed over.", "{n:,} videos were passed over."),
        passed.folders
        and trn(
            len(passed.folders),
            "1 folder was passed over: {names}.",
            "{n:,} folders were passed over: {names}.",
            names=some_of(passed.folders),
        ),
        passed.in_cloud
        and trn(
            passed.in_cloud,
            "1 photo is only in the cloud, and was not downloaded.",
            "{n:,} photos are only in the cloud, and were not downloaded.",
        ),
    )


def about_faces(found: FaceCounts) -> str:
    return sentences(
        trn(found.faces, "Found 1 face.", "Found {n:,} faces."),
        found.photos and trn(found.photos, "It is in 1 photo.", "They are in {n:,} photos."),
        found.waiting
        and trn(
            found.waiting,
            "1 photo could not be read, and will be tried at the next scan.",
            "{n:,} photos could not be read, and will be tried at the next scan.",
        ),
    )
