"""The demo collection, which needs no download."""

import tempfile
import zipfile
from pathlib import Path

from salic_desktop.places import own_folder
from salic_desktop.shipped import resource
from salic_desktop.store import leftovers, opening
from salic_desktop.store.contents import Store

ARCHIVE, LIBRARY, PICTURES, TRUE_LABELS = "demo.zip", "Demo.salic", "pictures", "true-labels.csv"


def is_demo(library: Path) -> bool:
    return library.name == LIBRARY and library.with_name(TRUE_LABELS).exists()


def unpack(parent: Path | None = None) -> Path:
    """The demo's library. It is unpacked once, and then keeps the curator's work like any other."""
    folder = (parent or own_folder("data")).resolve() / "demo"
    if not (folder / LIBRARY).exists():
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch, zipfile.ZipFile(resource(ARCHIVE)) as archive:
            archive.extractall(folder, [name for name in archive.namelist() if name != LIBRARY])
            draft = Path(archive.extract(LIBRARY, scratch))
            with Store(opening.open_to_write(draft)) as library, library.transaction():
                library.catalogue.update_folder(library.catalogue.folders()[0]._replace(path=folder / PICTURES))
                for photo, name in dict(library.catalogue.photo_paths()).items():
                    library.pictures.save_thumbnail(photo, (folder / PICTURES / name).read_bytes())
            leftovers.discard_foreign(folder / LIBRARY)
            draft.replace(folder / LIBRARY)
    return folder / LIBRARY
