"""Build dist/salic-desktop, a folder that runs with no Python and no network.

python -m pip install . pyinstaller
python packaging/build_bundle.py
"""

import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from PySide6.QtGui import QImage

from salic_desktop.cli.console import progress
from salic_desktop.shipped import resource
from salic_desktop.workflows.ingest.encoding import fetch_models

HERE = Path(__file__).resolve().parent
PREPARED, BUNDLE = HERE.parent / "build" / "prepared", HERE.parent / "dist" / "salic-desktop"
LICENCE_NAMES = "licen", "copying", "notice", "thirdparty", "third-party"
COMMON_LICENCES = Path("/usr/share/common-licenses")


def dependencies(name: str, found: dict[str, metadata.Distribution]) -> dict[str, metadata.Distribution]:
    distribution = metadata.distribution(name)
    if distribution.name not in found:
        found[distribution.name] = distribution
        for requirement in map(Requirement, distribution.requires or []):
            if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
                dependencies(requirement.name, found)
    return found


def gather_licences(folder: Path) -> None:
    lines = [(HERE / "BUNDLE-NOTICE.md").read_text("utf-8"), "| package | version | licence |", "| --- | --- | --- |"]
    for name, distribution in sorted(dependencies("salic-desktop", {}).items()):
        about = distribution.metadata
        classified = [line.rpartition(":: ")[2] for line in about.get_all("Classifier", []) if "License" in line]
        licence = about.get("License-Expression") or "; ".join(classified) or about.get("License", "").split("\n")[0]
        lines.append(f"| {name} | {distribution.version} | {licence} |")
        for file in distribution.files or []:
            if file.name.lower().startswith(LICENCE_NAMES) and file.suffix not in (".py", ".pyc"):
                (folder / name).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.locate(), folder / name / "-".join(file.parts[1:]))
    # Qt's wheels and the models name their licences without carrying the texts.
    for name in "Apache-2.0", "GPL-3", "LGPL-3":
        if (COMMON_LICENCES / name).exists():
            shutil.copyfile(COMMON_LICENCES / name, folder / name)
    (folder / "README.md").write_text("\n".join(lines) + "\n", "utf-8")


def main() -> None:
    fetch_models(PREPARED / "models", ["siglip", "dinov2"], progress(), with_faces=True)
    QImage(str(resource("icon.svg"))).save(str(PREPARED / "icon.png"))
    spec = HERE / "salic-desktop.spec"
    subprocess.check_call(
        [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", spec], cwd=HERE.parent
    )
    shutil.copyfile(resource("icon.svg"), BUNDLE / "salic-desktop.svg")
    shutil.copy(HERE / "salic-desktop.desktop", BUNDLE)
    gather_licences(BUNDLE / "licences")
    print(f"Built {BUNDLE}")


if __name__ == "__main__":
    main()
