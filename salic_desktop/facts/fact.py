"""A fact, how it is stored, and how it is put into the user's language."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from salic_desktop.wording import sentences, some_of, tr, trn


class Text(NamedTuple):
    text: str


class Counted(NamedTuple):
    """The value `n` chooses between them."""

    one: str
    many: str


class Kind(Enum):
    """Calling a member makes a fact. Libraries store members by name, so a stored one keeps its name."""

    def __call__(self, **values: "str | float | Path | Fact | Sequence[str | Fact]") -> "Fact":
        return Fact(self, tuple((name, _frozen(value)) for name, value in values.items()))


class Plain(Kind):
    AS_IT_IS = Text("{text}")  # the interface's own words, or a sentence that a library of format 3 stored
    TOGETHER = Text("{parts:sentences}")


@dataclass(frozen=True)
class Fact:
    kind: Kind
    values: tuple[tuple[str, Any], ...] = ()

    def __str__(self) -> str:
        values, wording = dict(self.values), self.kind.value
        if isinstance(wording, Counted):
            return trn(values.pop("n"), wording.one, wording.many, **values)
        return tr(wording.text, **values)

    @property
    def stored(self) -> str:
        return json.dumps(self, default=_packed, ensure_ascii=False)

    @staticmethod
    def from_stored(text: str) -> "Fact | None":
        if not text.startswith("{"):
            return Plain.AS_IT_IS(text=text) if text else None
        fact: Fact = json.loads(text, object_hook=_unpacked)
        return fact


def together(*parts: object) -> Fact:
    """One after another, without the parts that are no facts, as `count and fact` is when the count is 0."""
    facts = [part for part in parts if isinstance(part, Fact)]
    return facts[0] if len(facts) == 1 else Fact(Plain.TOGETHER, (("parts", _Listed(facts)),))


class _Listed(tuple[Any, ...]):
    """{names} gives them all, and {names:some} the first few."""

    def __format__(self, how: str) -> str:
        if how == "sentences":
            return sentences(*self)
        names = list(map(str, self))
        return some_of(names) if how == "some" else ", ".join(names) or tr("none")


def _frozen(value: object) -> object:
    if isinstance(value, list | tuple):
        return _Listed(value)
    return str(value) if isinstance(value, Path) else value


def _packed(fact: Fact) -> dict[str, Any]:
    return {"": f"{type(fact.kind).__name__}.{fact.kind.name}", **dict(fact.values)}


def _unpacked(fields: dict[str, Any]) -> Fact:
    family, _, name = fields.pop("").partition(".")
    return next(kinds for kinds in Kind.__subclasses__() if kinds.__name__ == family)[name](**fields)
