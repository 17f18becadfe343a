"""Run this checkout as a Windows program, under Debian's Wine.

.venv/bin/python packaging/wine.py                   the self-test, and the tests of the store, scanning and sidecars
.venv/bin/python packaging/wine.py -m pytest …       Python with those arguments

The first run installs Wine, as root, and a Windows Python with micromamba. Where that cannot be done, it says why and
exits with 0.
"""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
KEPT = Path(tempfile.gettempdir()) / "salic-desktop-tests"
HOME = KEPT / "wine"
PYTHON = HOME / "python"
PACKAGES = PYTHON / "Lib" / "site-packages"
BINUTILS = "x86_64-w64-mingw32-"
DEBIAN_PACKAGES = "wine", "wine64", "binutils-mingw-w64-x86-64", "xvfb", "xauth", "fonts-dejavu-core"
TESTS = [
    "tests/test_system.py",
    "tests/store",
    "tests/photos/test_capture.py",
    "tests/photos/test_ordinary_files.py",
    "tests/workflows/test_folders.py",
    "tests/workflows/test_safe_writing.py",
    "tests/workflows/test_write_back.py",
]
SELF_TEST = "from salic_desktop.gui.app.launch import main; raise SystemExit(main(['--self-test']))"
ENVIRONMENT = os.environ | {
    "LC_ALL": "C.UTF-8",
    "WINEDEBUG": "-all",
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEPATH": f"Z:{PYTHON};Z:{PYTHON}/Library/bin",
    # Wine's own C runtime crashes numpy. It would also offer to install Mono and Gecko, and start a debugger.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscms=n;mscoree=;mshtml=;winedbg.exe=",
    "PYTHONPATH": f"Z:{ROOT};Z:{HOME}/linked",
    "PYTHONPYCACHEPREFIX": "C:\\compiled",
    "QT_QPA_PLATFORM": "windows",
    "SALIC_HOME": "C:\\salic",
    "SALIC_TEST_FILES": f"Z:{KEPT}",
}


class Unavailable(Exception):
    pass


def provide(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), env=ENVIRONMENT, capture_output=True, text=True)
    if done.returncode:
        raise Unavailable(f"{command[0]} failed: {done.stderr.strip()[-500:]}")
    return done.stdout


def provide_wine_and_python() -> None:
    if sys.platform != "linux" or platform.machine() != "x86_64":
        raise Unavailable("it needs Linux on x86-64")
    if not shutil.which("micromamba"):
        raise Unavailable("micromamba, which fetches Python for Windows, is not installed")
    if not all(map(shutil.which, ("wine", "xvfb-run", f"{BINUTILS}ld"))):
        if os.geteuid() or not shutil.which("apt-get"):
            raise Unavailable(f"these are not all installed: {', '.join(DEBIAN_PACKAGES)}")
        provide("apt-get", "update")
        provide("apt-get", "install", "--yes", "--no-install-recommends", *DEBIAN_PACKAGES)
    shutil.rmtree(HOME, ignore_errors=True)
    wanted = "--platform=win-64", "--channel=conda-forge", "python=3.11", "icu"
    provide("micromamba", "create", "--yes", "--prefix", PYTHON, *wanted)
    shutil.rmtree(PYTHON / "lib", ignore_errors=True)  # Windows could not tell it from Lib
    provide("wine", "winecfg", "-v", "win10")
    provide("wineserver", "--wait")


def install_dependencies() -> None:
    """A failure here is the project's, and not a reason to skip."""
    command = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--system-certs", "--only-binary=:all:"]
    command += ["--python-platform=windows", "--python-version=3.11", f"--target={PACKAGES}"]
    for_tests = "pytest", "pytest-qt", "pytest-timeout", "hypothesis", "psutil"
    subprocess.check_call([*command, f"--requirements={ROOT / 'pyproject.toml'}", *for_tests])


def functions_needed(qt_file: str, library: str) -> list[str]:
    tables = provide(f"{BINUTILS}objdump", "-p", PACKAGES / "PySide6" / qt_file).split("DLL Name: ")
    table = next(one for one in tables if one.lower().startswith(library)).partition("\n\n")[0]
    return re.findall(r"^\s+[0-9a-f]+\s+\d+\s+(\w+)", table, re.MULTILINE)


def stand_in(library: str, redirections: dict[str, str]) -> None:
    """A DLL that passes each call on to another."""
    lines = [f"{name}={target}" for name, target in redirections.items()]
    (definition := HOME / f"{library}.def").write_text("\n".join(["EXPORTS", *lines, ""]))
    provide(f"{BINUTILS}ld", "--shared", "--entry=0", f"--output={PYTHON / library}.dll", definition)


def fill_wines_gaps() -> None:
    """Windows 10 has three system libraries that Wine 8 lacks."""
    stand_in("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})  # random numbers, for Rust
    programs = PYTHON / "Library" / "bin"
    version = next(programs.glob("icuuc[0-9]*.dll")).stem.removeprefix("icuuc")
    (programs / "icuuc.dll").unlink()
    stand_in("icuuc", {name: f"icuuc{version}.{name}_{version}" for name in functions_needed("Qt6Core.dll", "icuuc")})
    colour_functions = functions_needed("plugins/platforms/qwindows.dll", "mscms")
    stand_in("mscms", dict.fromkeys(colour_functions, "kernel32.IsDebuggerPresent"))  # it returns 0: no profile


def prepare() -> None:
    stamp = HOME / "prepared"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if not (stamp.exists() and stamp.read_text() == wanted):
        provide_wine_and_python()
        install_dependencies()
        fill_wines_gaps()
        (HOME / "linked").mkdir()
        (HOME / "linked" / "salic_desktop_resources").symlink_to(ROOT / "resources")
        stamp.write_text(wanted)


def python(*arguments: str) -> int:
    """Its streams must be pipes, since Wine gives it no handle for a file."""
    command = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1366x768x24", "wine", f"{PYTHON}/python.exe"]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*command, *arguments], cwd=ROOT, env=ENVIRONMENT, **streams) as running:
        running.stdin.close()
        shutil.copyfileobj(running.stdout, sys.stdout.buffer)
    subprocess.call(["wineserver", "--kill"], env=ENVIRONMENT)
    return running.returncode


def main() -> int:
    try:
        prepare()
    except Unavailable as reason:
        print(f"Skipped the run under Wine: {reason}")
        return 0
    if sys.argv[1:]:
        return python(*sys.argv[1:])
    return python("-c", SELF_TEST) or python("-m", "pytest", "-q", "-p", "no:cacheprovider", *TESTS)


if __name__ == "__main__":
    sys.exit(main())
