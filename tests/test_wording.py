import ast
import gettext
import string
from pathlib import Path

import salic_desktop
from salic_desktop import wording


def calls():
    for path in Path(salic_desktop.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "trn"):
                yield f"{path.name}:{node.lineno}", node


def test_every_message_is_a_literal_that_a_translator_can_find_and_has_its_values():
    found = list(calls())
    assert len(found) > 500
    for where, call in found:
        texts = call.args if call.func.id == "tr" else call.args[1:]
        assert all(isinstance(text, ast.Constant) for text in texts), where
        fields = {
            name.partition(".")[0] for text in texts for _, name, *_ in string.Formatter().parse(text.value) if name
        }
        assert fields - {"n"} == {keyword.arg for keyword in call.keywords}, where


def test_a_translation_chooses_its_own_plural_and_users_braces_stay_text(monkeypatch):
    class Polish(gettext.NullTranslations):
        def ngettext(self, one, many, n):
            return "{name}: {n} " + ("zdjęcie" if n == 1 else "zdjęcia" if n in (2, 3, 4) else "zdjęć")

    monkeypatch.setattr(wording, "_CATALOGUE", Polish())
    assert wording.trn(3, "1 photo of {name}", "{n} photos of {name}", name="{x}") == "{x}: 3 zdjęcia"
