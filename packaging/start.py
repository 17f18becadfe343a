"""Set SALIC Desktop up from a checkout, with nothing but Python, and start it.

python packaging/start.py [FOLDER | LIBRARY | --demo]    opens the window
python packaging/start.py --test [PYTEST ARGUMENTS]      runs the tests
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")

INSTALLERS = ["apt-get install -y --no-install-recommends", "dnf install -y", "pacman -S --needed --noconfirm"]
# What Qt's wheels leave to the system, with each library's package under the three installers.
QT_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
}


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def provide_qt_libraries() -> None:
    missing = [library for library in QT_LIBRARIES if not loads(library)]
    if not missing:
        return
    for column, installer in enumerate(INSTALLERS):
        if shutil.which(installer.split()[0]):
            command = installer.split() + sorted({QT_LIBRARIES[library][column] for library in missing})
            if os.geteuid() != 0:
                sys.exit(f"Qt needs some system libraries. Run this, then start again:\n\n  sudo {' '.join(command)}")
            if command[0] == "apt-get":
                run("apt-get", "update", "-qq")
            run(*command)
            return
    sys.exit(f"Qt needs these system libraries. Install them, then start again: {', '.join(missing)}")


def provide_environment(for_tests: bool) -> None:
    """Installs only when pyproject.toml has changed, so that later starts need no network."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = ENVIRONMENT / ("installed-for-tests" if for_tests else "installed")
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. This happens once.", file=sys.stderr)
    run(sys.executable, "-m", "venv", ENVIRONMENT)
    run(PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--editable", ".[dev]" if for_tests else ".")
    for done in stamp, ENVIRONMENT / "installed":
        done.write_text(wanted)


def run(*command: object) -> None:
    words = list(map(str, command))
    if subprocess.call(words, cwd=ROOT, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"}):
        sys.exit(f"This failed, for the reason above: {' '.join(words)}")


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("SALIC Desktop needs Python 3.11 or later.")
    arguments = sys.argv[1:]
    for_tests = arguments[:1] == ["--test"]
    if sys.platform == "linux":
        provide_qt_libraries()
    provide_environment(for_tests)
    if for_tests:
        return subprocess.call([PROGRAMS / "python", "-m", "pytest", "-q", "-n", "auto", *arguments[1:]], cwd=ROOT)
    return subprocess.call([PROGRAMS / "salic-desktop", *arguments])


if __name__ == "__main__":
    sys.exit(main())
