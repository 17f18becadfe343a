"""The folders of a library: adding one, and finding one that has moved."""

from pathlib import Path

from salic_desktop.errors import SalicError
from salic_desktop.library.handle import Library
from salic_desktop.photos.text import is_storable, storable
from salic_desktop.store.catalogue import Folder

SAMPLE = 50


def register(library: Library, path: Path) -> Folder:
    """The library's folder that holds `path`, which is added, or recognised as moved, if it is new."""
    path, catalogue = path.resolve(), library.catalogue
    known = catalogue.folders()
    for folder in known:
        if path == folder.path or (path.is_relative_to(folder.path) and path.is_dir()):
            return folder
    if not path.is_dir():
        raise SalicError(f"{path} is not a folder.")
    if not is_storable(str(path)):
        raise SalicError(f"The name of {storable(str(path))} is not valid Unicode. Rename the folder.")
    for folder in known:
        if not folder.path.is_dir() and _holds_files_of(library, path, folder, same_size=True):
            return relink(library, folder, path)
    with library.db.transaction():
        added = catalogue.add_folder(path)
        for folder in known:
            if folder.path.is_relative_to(path):
                catalogue.absorb_folder(added, folder)
    return added


def relink(library: Library, folder: Folder, path: Path) -> Folder:
    path = path.resolve()
    others = (other.path for other in library.catalogue.folders() if other.id != folder.id)
    if any(path.is_relative_to(other) or other.is_relative_to(path) for other in others):
        raise SalicError(f"{path} overlaps another of the library's folders.")
    if not _holds_files_of(library, path, folder, same_size=False):
        raise SalicError(f"{path} does not hold the photos that were in {folder.path}.")
    library.catalogue.update_folder(moved := folder._replace(path=path))
    return moved


def folder_at(library: Library, path: Path) -> Folder:
    folders = library.catalogue.folders()
    for folder in folders:
        if folder.path in (path, path.resolve()):  # a path from another system cannot be resolved
            return folder
    raise SalicError(f"{path} is not in the library, which has: {', '.join(str(known.path) for known in folders)}.")


def _holds_files_of(library: Library, path: Path, folder: Folder, same_size: bool) -> bool:
    """Two cameras' cards hold the same names, so a guess also compares sizes."""
    files = [file for file in library.catalogue.files() if file.folder == folder.id and file.photo]
    sample = files[:: max(1, len(files) // SAMPLE)]
    present = [file for file in sample if (path / file.path).is_file()]
    if same_size:
        present = [file for file in present if file.stamp.startswith(f"{(path / file.path).stat().st_size}:")]
    return 2 * len(present) > len(sample)
