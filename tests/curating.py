"""A curator who answers by file name, and writes only what they have confirmed."""

from samples import by_file, exiftool, photo_ids

from salic_desktop.workflows.ingest import importing
from salic_desktop.workflows.publish import planning, write_back
from salic_desktop.workflows.sidecars import managers
from salic_desktop.workflows.teach import concepts, deciding, editing, proposing, renaming


class Curator:
    def __init__(self, library, photos, task):
        self.library, self.photos, self.task = library, photos, task

    def say(self, name="dog", **answers):
        """By each photo's stem."""
        importing.import_folder(self.library, self.photos, self.task)
        concept = concepts.find(self.library, name) or concepts.create(self.library, name)
        ids = {path.rpartition("/")[2].partition(".")[0]: photo for path, photo in photo_ids(self.library).items()}
        deciding.answer(self.library, concept, {ids[stem]: value for stem, value in answers.items()})

    def plan(self, manager=managers.OTHER, **options):
        choices = proposing.for_writing(self.library, self.library.concepts.all(), self.task, promise=1)
        return planning.plan(self.library, choices, self.task, planning.Options(managers.MANAGERS[manager], **options))

    def write(self, *manager, **options):
        return write_back.write(self.library, self.plan(*manager, **options), self.task)

    def undo(self):
        return write_back.undo(self.library, self.task)

    def rescan(self):
        return importing.rescan(self.library, self.task)

    def listed(self, name):
        return sorted(by_file(self.library)[name]["tags"]), by_file(self.library)[name]["written"]

    def answers(self, name="dog"):
        paths = dict(self.library.catalogue.photo_paths())
        answered = self.library.concepts.answered(concepts.named(self.library, name).id)
        return {paths[photo]: value for photo, value in answered.items()}


def lists(path):
    read = exiftool(path)
    return [read.get(name, []) for name in ("Subject", "HierarchicalSubject", "TagsList")]


def edit(desk, letters, add=(), remove=()):
    """Each letter is a photo's name."""
    return editing.edit(desk.library, [photo_ids(desk.library)[f"{name}.jpg"] for name in letters], add, remove)


def rename(desk, old, new, conflicts=None):
    renaming.rename(desk.library, planned := renaming.preview(desk.library, old, new), conflicts)
    return planned


def write_a_guess(desk, concept, name):
    choice = proposing.Proposed(concept, [photo_ids(desk.library)[f"{name}.jpg"]], unseen=1)
    found = concepts.find(desk.library, concept) or concepts.create(desk.library, concept)
    write_back.write(desk.library, planning.plan(desk.library, {found: choice}, desk.task), desk.task)
