"""The default encoder's import beside its baselines, and the first page of a large import.

python tests/benchmarks/encoder.py FOLDER_OF_PHOTOS SIGLIP2_WEIGHTS [PYTHON_WITH_TORCH_AND_TRANSFORMERS]
python tests/benchmarks/encoder.py --first-page
"""

import json
import shutil
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from unittest import mock

import numpy as np
from generated import LARGE_COUNT, SCRATCH, large_jpegs

from salic_desktop.encoders import merging_siglip, runtime, vit, vit_builders
from salic_desktop.encoders.registry import BEST, LIGHT
from salic_desktop.encoders.transformer_graph import TransformerGraph
from salic_desktop.library.handle import Library
from salic_desktop.library.settings import Settings
from salic_desktop.photos import decode
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import estimating, importing
from salic_desktop.workflows.teach import concepts, deciding, paper_rounds

PHOTOS, FP32_PHOTOS, REPEATS, CAMERA_PHOTOS = 96, 24, 2, 20_000
WIDTH = merging_siglip.WIDTH


def new_library(encoder=None):
    (path := SCRATCH / "encoder.salic").unlink(missing_ok=True)
    return Library.open_or_create(path, encoder)


def import_rate(folder, encoder):
    with new_library(encoder) as library:
        started = time.perf_counter()
        count = importing.import_folder(library, folder, Task()).read
        return count / (time.perf_counter() - started)


def fp32_rate(paths, weights):
    with mock.patch.object(TransformerGraph, "int8_linear", TransformerGraph.linear):
        (graph := SCRATCH / "fp32.onnx").write_bytes(vit_builders.siglip_pictures(weights))
    encode, started = vit.VisionTransformer(graph, 14, 16, [0.5] * 3, [0.5] * 3), time.perf_counter()
    with ThreadPoolExecutor(Settings().readers) as threads:
        list(threads.map(lambda path: encode(decode.decode(path).picture), paths))
    return len(paths) / (time.perf_counter() - started)


def milliseconds(run, inputs):
    times = []
    for _ in range(12):
        started = time.perf_counter()
        run(inputs)
        times.append(time.perf_counter() - started)
    return 1000 * median(times)


def bare_products():
    """The time of the encoder's int8 products alone: the same shapes, in as many layers, with nothing between."""
    total, count = 0, merging_siglip.GRID**2
    for merged in merging_siglip.MERGED:
        shapes = (count, 1, 3), (count, 1, 1), (count - merged, 1, 4), (count - merged, 4, 1)
        for tokens, inner, outer in shapes:
            graph = TransformerGraph(outer * WIDTH, 1, "none")
            product = graph.op("MatMulInteger", "input", np.ones((inner * WIDTH, outer * WIDTH), np.int8))
            first = graph.op("Cast", graph.op("Gather", product, np.array([0])), to=1)
            session = runtime.Session(graph.serialise(first, [tokens, inner * WIDTH], np.uint8))
            total += milliseconds(lambda x, run=session: run(input=x), np.ones((tokens, inner * WIDTH), np.uint8))
        count -= merged
    return total


def profile(graph):
    options = runtime.onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_profiling = 1, True
    options.profile_file_prefix = str(SCRATCH / "profile")
    session, spent = runtime.onnxruntime.InferenceSession(graph, options), Counter()
    milliseconds(lambda x: session.run(None, {"input": x}), np.random.default_rng(0).random((196, 768), np.float32))
    for event in json.loads(Path(session.end_profiling()).read_bytes()):
        if event.get("cat") == "Node":
            spent[event["args"]["op_name"]] += event["dur"]
    return ", ".join(f"{name} {part / spent.total():.0%}" for name, part in spent.most_common(8))


def compare(source, weights, python=None):
    shutil.rmtree(folder := SCRATCH / "encoder", ignore_errors=True)
    folder.mkdir()
    paths = [shutil.copyfile(path, folder / path.name) for path in sorted(source.iterdir())[:PHOTOS]]
    models = Settings.load().models()
    encode = BEST.load(models, Task())
    vit.siglip(models, Task())
    rates = [[import_rate(folder, name) for name in (BEST.id, "siglip@2")] for _ in range(REPEATS)]
    now, before = np.mean(rates, axis=0)
    print(f"import: {now:.1f}/s = {now / before:.2f}× siglip@2 ({before:.1f}/s); pairs: {np.round(rates, 1).tolist()}")
    print(f"  {now / (slow := fp32_rate(paths[:FP32_PHOTOS], weights)):.1f}× fp32 on ONNX Runtime ({slow:.1f}/s)")
    if python:
        script = Path(__file__).with_name("pytorch_baseline.py")
        slow = float(subprocess.check_output([python, script, folder, "siglip"], stderr=subprocess.DEVNULL))
        print(f"  {now / slow:.1f}× transformers on PyTorch ({slow:.1f}/s)")
    one, bare = milliseconds(encode, decode.decode(paths[0]).picture), bare_products()
    print(f"one photo on one core: {one:.0f} ms, of which bare int8 products would take {bare:.0f} ({bare / one:.0%})")
    print(f"  {profile(encode.graph)}")
    costs = estimating.costs(Settings.load(), PHOTOS, sum(path.stat().st_size for path in paths) / 1e6)
    for encoder, rate in (BEST, now), (LIGHT, import_rate(folder, LIGHT.id)):
        print(f"{encoder.name}: estimated {PHOTOS / costs[encoder].seconds:.1f}/s, measured {rate:.1f}/s")


def first_page():
    """The 12 MP files are linked many times over, so they come from the system's cache and not from a disk."""
    # A link changes a file's change time, so linking those that the other benchmarks share would have them read again.
    large, folder = shutil.copytree(large_jpegs(), SCRATCH / "camera-files", dirs_exist_ok=True), SCRATCH / "camera"
    for number in range(CAMERA_PHOTOS):
        if not (path := folder / f"{number // 400}" / f"IMG_{number}.jpg").exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.hardlink_to(large / f"{number % LARGE_COUNT + 1}.jpg")
    importing_task, stages, started = (
        Task(lambda step: stages.setdefault(str(step.stage), time.perf_counter())),
        {},
        time.perf_counter(),
    )
    with new_library() as library, ThreadPoolExecutor(1) as background:
        background.submit(importing.import_folder, library, folder, importing_task)
        while not stages:
            threading.Event().wait(0.01)
        paper_rounds.propose_seed(library, concept := concepts.create(library, "animal"), Task())
        print(f"a page of {len(deciding.page(library, concept))} after {time.perf_counter() - started:.0f} s")
        print(library.how_much_is_read(), {stage: round(at - started) for stage, at in stages.items()})
        importing_task.cancel()


if __name__ == "__main__":
    first_page() if "--first-page" in sys.argv else compare(*map(Path, sys.argv[1:]))
