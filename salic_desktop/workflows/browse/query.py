"""The search language: words, quotes, -word, AND, OR, brackets, and fields such as tag: and taken:."""

import re
from collections import deque
from typing import NamedTuple

from salic_desktop.errors import SalicError
from salic_desktop.facts import Problem
from salic_desktop.photos.text import fold

TAG, FOLDER, NAME, TAKEN, CAMERA, UNTAGGED = "tag", "folder", "name", "taken", "camera", "untagged"
FIELD = rf"(?i:({TAG}|{FOLDER}|{NAME}|{TAKEN}|{CAMERA}):)"
# A bracket within a word, as in IMG(1), is part of it. A quotation that is still being typed runs to the end.
TOKEN = re.compile(rf"""([()]|-(?=\S))|{FIELD}?(?:["“„]([^"“”]*)["“”]?|((?:[^\s()]|\([^\s()]*\))+))""")
DATE = re.compile(r"(\d{4}(-\d\d){0,2})?")
MAX_LENGTH, DEEPEST = 2000, 50


class Term(NamedTuple):
    field: str  # empty for a bare word
    text: str


class Group(NamedTuple):
    operator: str  # AND, OR, or - for the opposite of its one part
    parts: list["Term | Group"]


Query = Term | Group


def parse(text: str) -> Group:
    if len(text) > MAX_LENGTH or text.count("(") > DEEPEST:
        raise SalicError(Problem.SEARCH_TOO_LONG(most=MAX_LENGTH, deepest=DEEPEST))
    tokens = deque(map(_token, TOKEN.finditer(text)))
    query = _any_of(tokens)
    if tokens:
        raise SalicError(Problem.STRAY_BRACKET())
    return query


def is_plain(query: Query) -> bool:
    """Only bare words, so that it may be a description."""
    if isinstance(query, Term):
        return not query.field
    return (query.operator == "AND" or (query.operator == "OR" and len(query.parts) == 1)) and all(
        map(is_plain, query.parts)
    )


def _token(found: re.Match[str]) -> Term | str:
    sign, field, quoted, word = found.groups()
    if sign or (word in ("AND", "OR") and not field):
        return sign or word
    if not field and word and word.lower() == UNTAGGED:
        return Term(UNTAGGED, "")
    term = Term((field or "").lower(), fold(word or quoted or ""))
    if term.field == TAKEN and not all(map(DATE.fullmatch, term.text.split("..", 1))):
        raise SalicError(Problem.NOT_A_DATE(text=term.text))
    return term


def _any_of(tokens: deque[Term | str]) -> Group:
    """AND binds more tightly than OR, and goes without saying."""
    choices: list[list[Query]] = [[]]
    while tokens and tokens[0] != ")":
        if tokens[0] in ("AND", "OR"):
            if tokens.popleft() == "OR":
                choices.append([])
        else:
            choices[-1].append(_one(tokens))
    return Group("OR", [Group("AND", parts) for parts in choices if parts] or [Group("AND", [])])


def _one(tokens: deque[Term | str]) -> Query:
    is_opposite = False
    while tokens and tokens[0] == "-":
        is_opposite ^= bool(tokens.popleft())
    token = tokens.popleft() if tokens and tokens[0] != ")" else "-"
    part: Query = token if isinstance(token, Term) else _any_of(tokens) if token == "(" else Term("", token.lower())
    if token == "(" and tokens:
        tokens.popleft()
    return Group("-", [part]) if is_opposite else part
