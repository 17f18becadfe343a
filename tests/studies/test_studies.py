import json

import numpy as np
import pytest
from PIL import Image
from samples import csv_rows, save_clip
from worlds import THINGS, World

from salic_desktop.cli.main import main
from salic_desktop.learning.evidence import Topic
from salic_desktop.studies.catalogue import STUDIES, run_study
from salic_desktop.studies.collection import Collection
from salic_desktop.studies.trials import Protocol


@pytest.fixture(scope="module")
def collection():
    world = World(1500, tag_rate=0.5, width=32)
    test_vectors, test_truth = world.vectors[1000:], world.shows[1000:]
    world.vectors, world.tags = world.vectors[:1000], world.tags[:1000]
    pool, names = world.pool(), THINGS[:3]
    truths = (dict(zip(names, shows.T, strict=False)) for shows in (world.shows[:1000], test_truth))
    return Collection(pool, pool.project(test_vectors), {name: Topic.of(pool, name) for name in names}, *truths)


@pytest.mark.parametrize("name", STUDIES)
def test_each_study_writes_a_table_and_a_plot(collection, name, tmp_path):
    result = run_study(name, collection, Protocol(rounds=2))
    table, plot = result.save(tmp_path, name)
    assert np.isfinite([float(row[result.y]) for row in csv_rows(table)]).all() and len(csv_rows(table)) > 2
    assert Image.open(plot).width > 500
    json.dumps(result.records + result.summary)
    if name == "gain":
        assert {"spearman", "top_share", "error", "constant_error"} <= set(result.summary[-1])


def test_the_papers_method_needs_its_large_oracle(collection):
    large, small = (
        run_study("selection", collection, Protocol(large_oracle=one, rounds=5)).summary for one in (True, False)
    )
    assert large[0]["end"] > small[0]["end"] + 5
    assert small[-1]["series"] == "default" and small[-1]["end"] > small[0]["end"] + 10


def test_a_study_runs_from_a_folder(tmp_path, capsys):
    rows = [(f"{number}.jpg", "pool" if number < 25 else "test", number % 2) for number in range(1, 31)]
    for number, (name, split, _) in enumerate(rows, 1):
        save_clip(tmp_path / split / name, number)
    (tmp_path / "labels.csv").write_text("file,split,odd_one\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows))
    (tmp_path / "tags.csv").write_text(
        "file,tags\n" + "".join(f"{a},{'odd' if c else 'even'}\n" for a, _, c in rows[:24])
    )
    assert main(["study", "batch", str(tmp_path), "--oracle", "seed", "--out", str(tmp_path / "out"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["series"] == "one-shot batch"
    assert (tmp_path / "out" / "batch.png").exists()
