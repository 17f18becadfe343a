"""What a tag is, which tags belong to the owner, and the words that the learner reads in them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from salic_desktop.photos.text import fold, tidy

EMBEDDED, SIDECAR, CSV, CAPTION, FOLDER = "embedded", "sidecar", "csv", "caption", "folder"
KEYWORD_SOURCES = EMBEDDED, SIDECAR, CSV
WEAK = 0.5  # what a caption's word or a folder's name counts for beside a keyword

# Photo managers flatten hierarchies when they export, so the leaf itself must show that it was inferred.
INFERRED_BRANCH, INFERRED_MARK = "SALIC", " (SALIC)"
INTERNAL_BRANCHES = {fold(INFERRED_BRANCH), "darktable", "_digikam_internal_tags_", "_digikam_root_tag_"}
CAMERA_CAPTION = re.compile(r"digital camera$|^(sony dsc|default|dcim\\.*|created with gimp|screenshot)$")
FILLER = re.compile(r"the|and|with|for|from|this|that|are|was|were|our|his|her|its|their|has|have|into|you|but")
MAX_CAPTION_WORDS = 40


class Tag(NamedTuple):
    text: str  # a hierarchy is written a|b|c
    source: str


def inferred_tag(concept: str) -> str:
    # Each of these separates levels or keywords in some tool, so look-alikes stand in for them.
    leaf = concept.translate(str.maketrans("|/,;", "¦∕‚⁏"))
    return f"{INFERRED_BRANCH}|{leaf}{INFERRED_MARK}"


def owners_tags(tags: Iterable[Tag]) -> list[Tag]:
    """The tags once each per source, without any that this app inferred or a tool keeps for itself."""
    paths = [(_levels(part), tag.source) for tag in tags for part in _unjoined(tag)]
    internal = [levels for levels, _ in paths if levels and _is_internal(levels)]
    owned = [levels for levels, _ in paths if len(levels) > 1 and not _is_internal(levels)]
    # darktable also lists each level of its own tags as a flat keyword.
    echoes = {level for levels in internal for level in levels} - {level for levels in owned for level in levels}
    kept: dict[tuple[str, str], Tag] = {}
    for levels, source in paths:
        if not levels or _is_internal(levels) or (len(levels) == 1 and levels[0] in echoes):
            continue
        if source == CAPTION and CAMERA_CAPTION.search(fold(levels[0])):
            continue
        for text in "|".join(levels), levels[-1]:
            kept.setdefault((fold(text), source), Tag(text, source))
    return list(kept.values())


def _unjoined(tag: Tag) -> list[Tag]:
    """Some tools join all keywords into one, in which an inferred tag must not hide."""
    if INFERRED_MARK.lower() not in tag.text.lower():
        return [tag]
    return [Tag(part, tag.source) for part in re.split("[,;]", tag.text)]


def _levels(tag: Tag) -> list[str]:
    parts = [tag.text] if tag.source == CAPTION else tag.text.split("|")
    return [level for level in map(tidy, parts) if level]


def _is_internal(levels: list[str]) -> bool:
    return fold(levels[0]) in INTERNAL_BRANCHES or fold(levels[-1]).endswith(INFERRED_MARK.lower())


def keywords(tags: Iterable[Tag]) -> list[str]:
    """Keywords from every source, merged."""
    merged: dict[str, str] = {}
    for text, source in tags:
        if source in KEYWORD_SOURCES:
            merged.setdefault(fold(text), text)
    return list(merged.values())


def words(tags: Iterable[Tag]) -> dict[str, float]:
    """Each folded word that the tags hold, with its weight."""
    weights: dict[str, float] = {}
    for text, source in tags:
        if source == CAPTION:
            found = [word for word in re.findall(r"\w{3,}", fold(text)) if not FILLER.fullmatch(word)]
            found = found[:MAX_CAPTION_WORDS]
        else:
            found = fold(text).split("|")
        for word in found:
            weights[word] = max(weights.get(word, 0), 1 if source in KEYWORD_SOURCES else WEAK)
    return weights
