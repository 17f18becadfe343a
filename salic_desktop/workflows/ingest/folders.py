"""The folders of a library: adding and removing one, and finding one that has moved."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from salic_desktop.errors import SalicError
from salic_desktop.facts import Fact, Note, Problem
from salic_desktop.library.handle import Library
from salic_desktop.photos.names import on_disk, storable
from salic_desktop.photos.passing_over import Choice
from salic_desktop.photos.scan import Found
from salic_desktop.store.catalogue import File, Folder
from salic_desktop.store.contents import Store
from salic_desktop.store.history import Changes

SAMPLE = 50


def is_present(root: Path) -> bool:
    """An unplugged drive leaves no folder, or an empty one."""
    try:
        return any(root.iterdir())
    except OSError:
        return False


def register(library: Library, path: Path) -> Folder:
    """The library's folder that holds `path`, which is added if it is new."""
    path, catalogue = path.resolve(), library.catalogue
    known = catalogue.folders()
    for folder in known:
        if path == folder.path or (path.is_relative_to(folder.path) and path.is_dir()):
            return folder
    if not path.is_dir():
        raise SalicError(Problem.NOT_A_FOLDER(path=path))
    if storable(str(path)) != str(path):
        raise SalicError(Problem.FOLDER_NOT_UNICODE(folder=storable(str(path))))
    with library.transaction():
        added = catalogue.add_folder(path)
        for folder in known:
            if folder.path.is_relative_to(path):
                catalogue.absorb_folder(added, folder, f"{folder.path.relative_to(path).as_posix()}/")
    return added


def absorb_moved(library: Library, folder: Folder, found: list[Found], notes: list[Fact]) -> Folder:
    """Take in the library's vanished folders whose files have turned up in this one, at any depth."""
    vanished = [one for one in library.catalogue.folders() if one.id != folder.id and not is_present(one.path)]
    known = library.catalogue.stamps(folder.id, 0) if vanished else {}
    new = [photo for photo in found if photo.path not in known]  # copies that were here before show no move
    for other in vanished:
        if (prefix := moved_to(library, other, new)) is not None:
            notes.append(Note.FOLDER_MOVED(path=other.path, place=folder.path / prefix))
            with library.transaction():
                if not prefix and not library.catalogue.sample_of(folder.id, 1):  # it is simply the same folder
                    library.catalogue.update_folder(folder := folder._replace(names_are_tags=other.names_are_tags))
                library.catalogue.absorb_folder(folder, other, prefix)
    return folder


def moved_to(store: Store, folder: Folder, found: Iterable[Found]) -> str | None:
    """If the folder is gone, the path under which most of its files are among `found`.

    Two cameras' cards hold the same names, so sizes are compared too.
    """
    if is_present(folder.path):
        return None
    sample, by_name = store.catalogue.sample_of(folder.id, SAMPLE), defaultdict(list)
    for file in sample:
        by_name[_name_and_size(file)].append(file.path)
    prefixes = Counter(
        photo.path.removesuffix(path)
        for photo in found
        for path in by_name.get(_name_and_size(photo), [])
        if f"/{photo.path}".endswith(f"/{path}")
    )
    return next((prefix for prefix, count in prefixes.most_common(1) if 2 * count > len(sample)), None)


def _name_and_size(file: File | Found) -> tuple[str, str]:
    return file.path.rpartition("/")[2], file.stamp.partition(":")[0]


def relink(library: Library, folder: Folder, path: Path) -> Folder:
    path = path.resolve()
    others = (other.path for other in library.catalogue.folders() if other.id != folder.id)
    if any(path.is_relative_to(other) or other.is_relative_to(path) for other in others):
        raise SalicError(Problem.FOLDERS_OVERLAP(path=path))
    sample = library.catalogue.sample_of(folder.id, SAMPLE)
    if 2 * sum(on_disk(path / file.path).is_file() for file in sample) <= len(sample):
        raise SalicError(Problem.OTHER_PHOTOS_THERE(path=path, folder=folder.path))
    library.catalogue.update_folder(moved := folder._replace(path=path))
    return moved


def remove(library: Library, folder: Folder) -> Changes:
    """Its photos leave the library. Their labels and tags wait, in case they are imported again."""
    library.catalogue.remove_folder(folder)
    return Changes(files=True)


def folder_at(library: Library, path: Path) -> Folder:
    folders = library.catalogue.folders()
    for folder in folders:
        if folder.path in (path, path.resolve()):  # a path from another system cannot be resolved
            return folder
    raise SalicError(Problem.NO_SUCH_FOLDER(path=path, names=[str(known.path) for known in folders]))


def choice_of(library: Library) -> Choice:
    return Choice(*map(tuple, library.meta.folder_patterns))


def unmatched(library: Library, patterns: Iterable[str]) -> list[str]:
    """Those that kept the last scans out of no folder."""
    stored, roots = library.meta.passed_over, library.catalogue.roots().items()
    passed = [(root, name) for id, root in roots for name in stored.get(str(id), {}).get("folders", ())]
    choices = {pattern: Choice().changed((pattern,), ()) for pattern in patterns}
    return [pattern for pattern, choice in choices.items() if not any(choice.excludes(*one) for one in passed)]


def choose(library: Library, exclude: Iterable[str] = (), include: Iterable[str] = ()) -> None:
    """It takes effect at the next scan."""
    before = choice_of(library)
    if (after := before.changed(tuple(exclude), tuple(include))) != before:
        library.meta.folder_patterns = list(map(list, after))
        library.catalogue.update_backups()
