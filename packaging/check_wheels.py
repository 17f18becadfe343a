"""Check that every dependency has a wheel on each supported system, so that nobody needs a compiler."""

import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
SYSTEMS = {
    "Windows, x64": "x86_64-pc-windows-msvc",
    "macOS 13, Intel": "x86_64-apple-darwin",
    "macOS 13, Apple silicon": "aarch64-apple-darwin",
    "Linux, x86-64": "x86_64-manylinux_2_34",
}
PYTHONS = "3.11", "3.13"


def resolves(target: str, python: str) -> bool:
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--system-certs", "--only-binary=:all:"]
    command += [f"--python-platform={target}", f"--python-version={python}", str(PROJECT)]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    return subprocess.call(command, env=environment, stdout=subprocess.DEVNULL) == 0


if __name__ == "__main__":
    lacking = [f"{name}, Python {one}" for name in SYSTEMS for one in PYTHONS if not resolves(SYSTEMS[name], one)]
    if lacking:
        sys.exit(f"Wheels are lacking for: {'; '.join(lacking)}")
    print(f"There are wheels for Python {' and '.join(PYTHONS)} on: {'; '.join(SYSTEMS)}")
