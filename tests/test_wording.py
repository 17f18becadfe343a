import ast
import gettext
import re
import string
from pathlib import Path

import salic_desktop
from salic_desktop import wording
from salic_desktop.facts import Cause, Doing, Fact, Note, Problem, Undoable, together
from salic_desktop.library.handle import Library
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import importing
from salic_desktop.workflows.teach import concepts

FAMILIES = Cause, Doing, Note, Problem, Undoable


def calls():
    for path in Path(salic_desktop.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call):
                yield f"{path.name}:{node.lineno}", node


def fields_of(texts):
    return {name.partition(".")[0] for text in texts for _, name, *_ in string.Formatter().parse(text) if name}


def test_every_message_is_a_literal_that_a_translator_can_find_and_has_its_values():
    found = [(where, call) for where, call in calls() if getattr(call.func, "id", "") in ("tr", "trn")]
    found = [(where, call) for where, call in found if not where.startswith("fact.py")]  # it words those tested below
    assert len(found) > 500
    for where, call in found:
        texts = call.args if call.func.id == "tr" else call.args[1:]
        assert all(isinstance(text, ast.Constant) for text in texts), where
        assert fields_of(text.value for text in texts) - {"n"} == {keyword.arg for keyword in call.keywords}, where


def test_every_kind_of_fact_is_used_and_is_given_its_values():
    kinds = {f"{family.__name__}.{name}": kind for family in FAMILIES for name, kind in family.__members__.items()}
    assert len(set(kinds.values())) == len(kinds) > 200
    source = "".join(path.read_text(encoding="utf-8") for path in Path(salic_desktop.__file__).parent.rglob("*.py"))
    assert kinds.keys() <= set(re.findall(r"\w+\.[A-Z_0-9]+", source))
    for where, call in calls():
        if kind := kinds.get(ast.unparse(call.func)):
            assert fields_of(kind.value) == {keyword.arg for keyword in call.keywords}, where


def test_what_a_library_stores_is_shown_in_the_language_of_whoever_opens_it(tmp_path, monkeypatch):
    class Shouting(gettext.NullTranslations):
        def gettext(self, text):
            return re.sub(r"\{.*?\}|(.)", lambda found: found[0].upper() if found[1] else found[0], text)

    (photos := tmp_path / "photos").mkdir()
    (photos / "a.jpg").touch()
    with Library.open_or_create(tmp_path / "new.salic") as library:
        importing.import_folder(library, photos, Task())
        concepts.create(library, '{"dog"}')
        monkeypatch.setattr(wording, "_CATALOGUE", Shouting())
        assert str(library.history.names()[0]) == 'NEW CONCEPT “{"dog"}”'
        assert [str(file.problem) for file in library.catalogue.files()] == ["IT IS EMPTY."]


def test_a_stored_fact_keeps_its_parts_and_a_sentence_that_an_earlier_format_stored_stays_as_it_is():
    fact = together(
        Cause.SIDECAR_UNREAD(name="ä.xmp", cause=Cause.NO_XMP()), 0, Note.ROWS_UNMATCHED(n=7, names=["a"] * 7)
    )
    assert Fact.from_stored(fact.stored) == fact
    assert (
        str(fact) == "Its sidecar ä.xmp was not read. It holds no XMP. 7 rows match no photo: a, a, a, a, a and 2 more."
    )
    assert str(Fact.from_stored("Delete “{dog}”")) == "Delete “{dog}”"
    assert Fact.from_stored("") is None


def test_a_translation_chooses_its_own_plural_and_users_braces_stay_text(monkeypatch):
    class Polish(gettext.NullTranslations):
        def ngettext(self, one, many, n):
            return "{name}: {n} " + ("zdjęcie" if n == 1 else "zdjęcia" if n in (2, 3, 4) else "zdjęć")

    monkeypatch.setattr(wording, "_CATALOGUE", Polish())
    assert wording.trn(3, "1 photo of {name}", "{n} photos of {name}", name="{x}") == "{x}: 3 zdjęcia"
