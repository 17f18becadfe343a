"""A keyword is its whole path, such as Animals|Dog, compared without case or Unicode form."""

import functools
import re
from collections.abc import Iterable

from salic_desktop.photos.text import fold

Levels = tuple[str, ...]


@functools.lru_cache(maxsize=50_000)
def levels(keyword: str) -> Levels:
    """Equal for two spellings of one keyword. A slash parts levels too, since digiKam takes it for that."""
    return tuple(filter(None, map(fold, re.split("[|/]", keyword))))


def leaf_of(keyword: str) -> str:
    return keyword.rpartition("|")[2]


def is_flat(keyword: str) -> bool:
    return "|" not in keyword


def is_same(first: str, second: str) -> bool:
    return levels(first) == levels(second)


def is_below(finer: str, keyword: str) -> bool:
    depth = len(levels(keyword))
    return len(levels(finer)) > depth and levels(finer)[:depth] == levels(keyword)


def passes_through(path: str, word: str) -> bool:
    """Whether a flat list that is derived from the path may have this word."""
    whole, part = levels(path), levels(word)
    return any(whole[start : start + len(part)] == part for start in range(len(whole)))


def are_namesakes(first: str, second: str) -> bool:
    """One word on two branches, as People|Rose and Flowers|Rose. A path that only skips levels is on the same one."""
    (*above_first, first_leaf), (*above_second, second_leaf) = fold(first).split("|"), fold(second).split("|")
    shared = set(above_first) & set(above_second)
    return first_leaf == second_leaf and shared not in (set(above_first), set(above_second))


def without_echoes(keywords: Iterable[str]) -> list[str]:
    """Tools repeat the levels of each path in their flat list, where those are no keywords of their own."""
    keywords = list(keywords)
    if not (paths := [keyword for keyword in keywords if not is_flat(keyword)]):
        return keywords
    return paths + [one for one in filter(is_flat, keywords) if not any(passes_through(path, one) for path in paths)]


def covers(keywords: Iterable[str], wanted: str) -> bool:
    """Whether a photo with these keywords has no need of that one: it has it, or a finer one on the same branch."""
    word = fold(leaf_of(wanted))
    for keyword in without_echoes(keywords):
        if is_same(keyword, wanted) or is_below(keyword, wanted):
            return True
        parts = keyword.split("|")
        branches = ("|".join(parts[: depth + 1]) for depth, part in enumerate(parts) if fold(part) == word)
        if any(not are_namesakes(branch, wanted) for branch in branches):
            return True
    return False
