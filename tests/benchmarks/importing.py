"""Import with the light encoder, and rescan, each beside its baseline.

python tests/benchmarks/importing.py [FOLDER_OF_SMALL_PHOTOS [PYTHON_WITH_TORCH_AND_TRANSFORMERS]]
"""

import os
import resource
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from statistics import median

from generated import SCRATCH, large_jpegs
from PIL import Image

from salic_desktop.library.handle import Library
from salic_desktop.photos import scan
from salic_desktop.store.catalogue import File
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import importing, reading

SMALL_COUNT, UNCHANGED = 1000, 100_000


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def new_library():
    (path := SCRATCH / "import.salic").unlink(missing_ok=True)
    return Library.open_or_create(path, "dinov2")


def import_rate(folder):
    with new_library() as library:
        took = seconds(lambda: importing.import_folder(library, folder, Task()))
        count = library.pictures.count()
    return (
        count / took,
        library.path.stat().st_size / count / 1000,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9,
    )


def draft_rate(folder):
    def draft(path):
        with Image.open(path) as image:
            image.draft(None, (320, 240))
            image.load()

    paths = sorted(folder.iterdir())
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return len(paths) / seconds(lambda: list(threads.map(draft, paths)))


def pytorch_rate(folder, python):
    return float(
        subprocess.check_output(
            [python, Path(__file__).with_name("pytorch_baseline.py"), folder], stderr=subprocess.DEVNULL
        )
    )


def rescan_ratio():
    folder = SCRATCH / "unchanged"
    for number in range(0 if (folder / "199" / f"IMG_{UNCHANGED - 1}.jpg").exists() else UNCHANGED):
        (folder / str(number // 500)).mkdir(parents=True, exist_ok=True)
        (folder / str(number // 500) / f"IMG_{number}.jpg").touch()

    def walk():
        for parent, _, names in os.walk(folder):
            for name in names:
                os.stat(os.path.join(parent, name))  # noqa: PTH116, PTH118

    with new_library() as library:
        with library.transaction():
            root = library.catalogue.add_folder(folder.resolve())
            for found in scan.scan(folder, Task()).photos:
                library.catalogue.save_file(
                    File(None, root.id, found.path, None, "ok", stamp=found.stamp, reader=reading.VERSION)
                )
        assert importing.rescan(library, Task()).unchanged == UNCHANGED
        return [median(seconds(work) for _ in range(5)) for work in (lambda: importing.rescan(library, Task()), walk)]


def in_new_process(work, *arguments):
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        return fresh.submit(work, *arguments).result()


if __name__ == "__main__":
    folders = {"12 MP JPEGs": in_new_process(large_jpegs)}
    for source in sys.argv[1:2]:
        shutil.rmtree(small := SCRATCH / "small", ignore_errors=True)
        small.mkdir()
        for path in sorted(Path(source).iterdir())[:SMALL_COUNT]:
            shutil.copyfile(path, small / path.name)
        folders["small photos"] = small
    for name, folder in folders.items():
        rate, kilobytes, peak = in_new_process(import_rate, folder)
        print(f"{name}: {rate:.1f}/s, {kilobytes:.1f} kB a photo, peak {peak:.2f} GB")
        print(f"  {rate / (draft := draft_rate(folder)):.0%} of draft decoding alone ({draft:.1f}/s)")
        for python in sys.argv[2:3]:
            print(f"  {rate / (slow := pytorch_rate(folder, python)):.1f}× PyTorch ({slow:.1f}/s)")
    took, floor = rescan_ratio()
    print(f"rescan of {UNCHANGED:,}: {took:.2f} s = {took / floor:.1f}× walking and stat ({floor:.2f} s)")
