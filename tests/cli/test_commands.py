import json
import re
import subprocess
import sys
from pathlib import Path

import click
import numpy as np
import pytest
from samples import csv_rows, digests, photo_ids, save_clip

from salic_desktop.cli.main import main, salic
from salic_desktop.learning.scores import sigmoid
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for
from salic_desktop.library.tagging import proposals_for
from salic_desktop.task import Task
from salic_desktop.workflows.teach import concepts

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def run(capsys):
    def call(*arguments, fails=False):
        code = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert bool(code) == fails, err
        if fails:
            assert len(err.splitlines()) == 1
            return err
        return [json.loads(line) for line in out.splitlines()] if "--json" in arguments else out

    return call


def in_new_python(code, *arguments):
    done = subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_whole_job_never_touches_the_network(tmp_path, photos, monkeypatch):
    # ONNX Runtime's native telemetry escapes Python's audit hook, but leaves a device id in the home folder.
    for name in "CI", "ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME":
        monkeypatch.delenv(name, raising=False)
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    for number in range(1, 13):
        save_clip(photos / f"{number}.jpg", number, ["puppy"] if number < 5 else ["tool"])
    (answers := tmp_path / "answers.csv").write_text(
        "file,label\n" + "".join(f"{n}.jpg,{n < 5}\n" for n in range(2, 8))
    )
    script = """
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo", "socket.sendto") and os._exit(9))
from salic_desktop.cli.main import main
library, photos, answers, model = sys.argv[1:]
for command in (
    ["import", library, photos], ["label", library, "dog", answers],
    ["suggest", library, "dog"], ["run", library, "dog"],
    ["export", "model", library, "dog", model], ["write-tags", library, "dog", "--yes"], ["apply", library, model],
):
    assert main(command) == 0, command
assert "huggingface_hub" not in sys.modules and "torch" not in sys.modules
"""
    assert "12.jpg" in in_new_python(script, tmp_path / "a.salic", photos, answers, tmp_path / "model")
    assert not any(home.iterdir())


def test_help_and_listings_load_nothing_heavy(demo_path):
    script = """
import sys
from salic_desktop.cli.main import main
for command in ["--help"], ["photos", sys.argv[1]], ["labels", sys.argv[1], "animal"], ["concepts", sys.argv[1]]:
    assert main(command) == 0
print("loaded:", {"PySide6", "sklearn", "onnxruntime"} & set(sys.modules))
"""
    assert "loaded: set()" in in_new_python(script, demo_path)


def test_suggest_label_and_measure(run, demo_path, tmp_path):
    batch = run("suggest", demo_path, "ANIMAL", "--count", 7, "--json")
    assert [list(one) for one in batch] == [["file", "side", "p_v", "p_t", "p_vt"]] * 7
    (answers := tmp_path / "answers.csv").write_text("file,label\n" + "".join(f"{one['file']},no\n" for one in batch))
    run("label", demo_path, "animal", answers)
    assert sum(one["round"] == 1 for one in run("labels", demo_path, "animal", "--json")) == 7
    assert [one["answers"] for one in run("gain", demo_path, "animal", "--json")] == [0, 7]
    assert "text only" in run("compare", demo_path, "animal", "--strategy", "text only")
    assert len(run("check", demo_path, "animal", "--draw", 5, "--json")) == 155
    run("concept", demo_path, "animal", "--rename", "beast", "--for", "rex")
    assert "beast" in run("concepts", demo_path)
    run("undo", demo_path)
    assert "animal" in run("concepts", demo_path)


def test_adopt_answer_search_and_write_unattended(run, demo_path, tmp_path):
    listed = run("keywords", demo_path, "--json")
    keyword = next(one["keyword"] for one in listed if one["learnable"] and one["keyword"] != "animal")
    assert run("adopt", demo_path, keyword.upper(), "--json") == [{"concept": keyword, "keyword": keyword}]
    tagged = {one["file"] for one in run("search", demo_path, f'tag:"{keyword}"', "--json")}
    file = next(one["file"] for one in run("search", demo_path, "untagged", "--json"))
    (answers := tmp_path / "answers.csv").write_text(f"file,label\n{file},yes\n")
    run("label", demo_path, keyword, answers)
    assert {one["file"] for one in run("search", demo_path, f'"{keyword}"', "--json")} >= {*tagged, file}
    run("rescan", demo_path)
    run("write-tags", demo_path, "--yes")
    photo = next(one for one in run("photos", demo_path, "--json") if one["file"] == file)
    assert photo["tags"] == [] and photo["written"] == [keyword]
    assert run("write-tags", demo_path, "--json") == []


def test_a_library_restored_from_its_backup_writes_as_it_did(run, demo_path):
    run("write-tags", demo_path, "animal", "--promise", "confirmed", "--marked", "--manager", "immich", "--yes")
    demo_path.unlink()
    run("restore", demo_path)
    with Library(demo_path) as restored:
        assert (restored.meta.manager, restored.meta.marked_style) == ("immich", True)


def test_two_annotators_are_compared_settled_and_exported(run, demo_path, tmp_path):
    answers, first = tmp_path / "answers.csv", run("next", demo_path, "animal", "--count", 6, "--json")
    files = [one["file"] for one in first]
    for name, count in ("Ann", 3), ("=Bo", 4):
        answers.write_text("file,label\n" + "".join(f"{file},{place < count}\n" for place, file in enumerate(files)))
        run("label", demo_path, "animal", answers, "--by", name)
    record = run("compare", demo_path, "animal", "--between", "ann", "=Bo", "--json")[-1]
    assert (record["judged"], record["agreed"], record["kappa"]) == (6, 5, pytest.approx(2 / 3))
    assert [one["file"] for one in run("disagreements", demo_path, "--json")] == [files[3]]
    answers.write_text(f"file,label\n{files[3]},yes\n")
    assert "empty" in run("label", demo_path, "animal", answers, "--by", " ", fails=True)
    assert "aminal" in run("label", demo_path, "aminal", answers, "--settle", fails=True)
    run("label", demo_path, "animal", answers, "--settle")
    assert run("disagreements", demo_path, "--json") == []
    run("export", "answers", demo_path, out := tmp_path / "out.csv")
    said = [(row["annotator"], row["label"]) for row in csv_rows(out) if row["file"] == files[3]]
    assert said == [("Ann", "no"), ("'=Bo", "yes"), ("curator", "yes")]


def test_an_exported_model_scores_nearly_as_the_library_does_and_as_the_docs_say(run, demo_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for kind, name in ("model", "dog.json"), ("scores", "scores.csv"), ("training-set", "set"):
        run("export", kind, demo_path, "animal", name)
    run("export", "features", demo_path, "features.npz")
    applied = {one["file"]: one["score"] for one in run("apply", demo_path, "dog.json", "--json")}
    with Library(demo_path) as library:
        animal, loaded = concepts.named(library, "animal"), library.loaded(Task())
        rows = {name: loaded.rows([photo])[0] for name, photo in photo_ids(library).items()}
        scores = sigmoid(learner_for(library, animal, Task()).fit.scores)
        probabilities = proposals_for(library, animal, Task()).probabilities()
    in_library = {name: scores[row] for name, row in rows.items()}
    exported = {row["file"]: float(row["score"]) for row in csv_rows(tmp_path / "scores.csv")}
    assert exported == pytest.approx({name: probabilities[row] for name, row in rows.items()}, abs=1e-5)
    assert applied == pytest.approx(in_library, abs=0.15)  # the library also knows each photo's other keywords
    plain, with_regions = re.findall(r"```python\n(.*?)```", (DOCS / "formats.md").read_text("utf-8"), re.S)
    exec(plain, names := {})
    assert np.corrcoef(names["scores"], [applied[file] for file in names["files"]])[0, 1] > 0.95
    exec(with_regions, names)
    assert dict(zip(names["files"], names["scores"], strict=True)) == pytest.approx(applied, abs=1e-4)
    assert [len(list((tmp_path / "set" / side).iterdir())) for side in ("positive", "negative")] == [6, 6]
    assert np.load("features.npz")["features"].shape == (len(applied), 768)


def test_failures_are_one_line_and_lose_nothing(run, demo_path, tmp_path):
    run("export", "model", demo_path, "animal", model := tmp_path / "model.json")
    model.write_text(model.read_text().replace("siglip@3", "siglip@1"))
    photo = demo_path.parent / "pictures" / "clip-001.jpg"
    before = digests(photo.parent)
    for arguments, cause in [
        (("apply", demo_path, model), "siglip@1.*siglip@3"),
        (("apply", demo_path, photo), "not a SALIC model"),
        (("photos", tmp_path / "none.salic"), "no library"),
        (("import", tmp_path / "none.salic", tmp_path / "nowhere"), "not a folder"),
        (("import", photo, photo.parent), "not a SALIC library"),
        (("suggest", demo_path, "unicorn"), "no concept “unicorn”"),
        (("suggest", demo_path, "animal", "--count", 0), "1 to 1,000"),
        (("label", demo_path, "animal", tmp_path / "none.csv"), "does not exist"),
        (("export", "model", demo_path, "animal", photo), "will not be replaced"),
        (("export", "features", demo_path, demo_path), "will not be replaced"),
        (("export", "labels", demo_path, "animal", tmp_path / "no" / "a.csv"), "No such file"),
        (("study", "nonsense", tmp_path), "no study"),
    ]:
        assert re.search(cause, run(*arguments, fails=True))
    assert digests(photo.parent) == before and not (tmp_path / "none.salic").exists()


def commands(group, prefix=""):
    for name, command in group.commands.items():
        yield from commands(command, f"{name} ") if isinstance(command, click.Group) else [(prefix + name, command)]


def test_the_manual_lists_exactly_the_real_commands_and_options():
    manual = (DOCS / "command-line.md").read_text("utf-8")
    documented = dict(re.findall(r"^\| `salic ([a-z-]+(?: [a-z-]+)?) (.*?)` \|", manual, re.M))
    assert set(documented) == {name for name, _ in commands(salic)}
    for name, command in commands(salic):
        options = {flag for one in command.params for flag in (*one.opts, *one.secondary_opts) if flag.startswith("--")}
        assert set(re.findall(r"--[a-z-]+", documented[name])) == options, name


def test_doubles_are_listed_also_while_the_window_has_the_library(demo, capsys):
    assert main(["merges", str(demo.path), "--json"]) == 0
    assert ("icons", "icon") in {
        (one["keyword"], one["into"]) for one in map(json.loads, capsys.readouterr().out.splitlines())
    }
