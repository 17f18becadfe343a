"""Every command, start-up included, on a small library and a large one.

python tests/benchmarks/commands.py [--sizes 300 100000] [--library FILE] [--baseline ANOTHER_SALIC]

A baseline must be able to open the library, so give one that it made.
"""

import argparse
import compileall
import csv
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from generated import SCRATCH, library_of, link_originals

import salic_desktop
from salic_desktop.library.handle import Library

SALIC = Path(sys.executable).with_name("salic")
COMMANDS = [
    "concepts LIB",
    "photos LIB",
    "photos LIB --json",
    "keywords LIB --json",
    "keywords LIB --json",  # the first has surveyed them
    "labels LIB word1 --json",
    "changed LIB",
    "merges LIB",
    "search LIB word7 --json",
    "search LIB a dog on a beach --json",
    "next LIB word1 --json",
    "label LIB word1 ANSWERS",
    "next LIB word1 --json",
    "suggest LIB word1 --json",
    "gain LIB word1 --json",
    "export scores LIB word1 OUT.csv",
    "tag LIB 0000/IMG_0000001.jpg --add dog",
    "keyword LIB word9 --rename Words|nine",
    "write-tags LIB word1 --json",
    "rescan LIB",
    "backup LIB OUT.salic",
]


def answer(listing, path):
    from generated import shows

    files = [json.loads(line)["file"] for line in listing.splitlines()]
    with path.open("w", newline="") as table:
        csv.writer(table).writerows([("file", "label"), *((name, int(shows(int(name[-11:-4])))) for name in files)])


def timings(program, library):
    shutil.rmtree(folder := SCRATCH / "commands", ignore_errors=True)
    folder.mkdir()
    names = {"LIB": shutil.copy(library, folder / "copy.salic"), "ANSWERS": folder / "answers.csv"}
    subprocess.run([program, "concepts", names["LIB"]], capture_output=True)  # any upgrade is not what is timed
    for command in COMMANDS:
        words = [names.get(word, word) for word in command.split()]
        started = time.perf_counter()
        done = subprocess.run([program, *words], cwd=folder, capture_output=True, text=True)
        yield "  none" if done.returncode else f"{time.perf_counter() - started:6.2f}"
        if command.startswith("next") and not done.returncode:
            answer(done.stdout, names["ANSWERS"])


def with_originals(size):
    with Library(path := library_of(size)) as library:
        if not library.catalogue.files_of(1)[0].stamp:
            link_originals(library)
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--sizes", type=int, nargs="*", default=[300, 100_000])
    parser.add_argument("--library", type=Path)
    parser.add_argument("--baseline", type=Path)
    options = parser.parse_args()
    compileall.compile_dir(Path(salic_desktop.__file__).parent, quiet=1)  # as an installer does
    runs = {f"{size:,}": (SALIC, with_originals(size)) for size in options.sizes}
    runs |= {"given": (SALIC, options.library)} if options.library else {}
    runs |= {"baseline": (options.baseline, options.library)} if options.baseline else {}
    for name, run in runs.items():
        print(f"{name}, in seconds:")
        for command, taken in zip(COMMANDS, timings(*run), strict=True):
            print(taken, command.replace(" LIB", ""), flush=True)
