"""What a tag is, which tags belong to the owner, and the words that the learner reads in them."""

import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

from salic_desktop.photos.keyword_paths import is_flat, is_same, leaf_of, levels, without_echoes
from salic_desktop.photos.text import UNSPACED, fold, tidy

EMBEDDED, SIDECAR, CSV, CAPTION, FOLDER = "embedded", "sidecar", "csv", "caption", "folder"
CATALOGUE, CATALOGUE_CAPTION = "catalogue", "catalogue caption"
TYPED, REMOVED = "typed", "removed "  # in this app. The second goes before the source that the tag came from
KEYWORD_SOURCES, CAPTION_SOURCES = (EMBEDDED, SIDECAR, CSV, CATALOGUE, TYPED), (CAPTION, CATALOGUE_CAPTION)
# Marks: a keyword that this app wrote, a level above one, and one that the owner then took out of the sidecar.
WRITTEN, IMPLIED, TAKEN_OUT = "written", "implied", "taken out"
MARKS = WRITTEN, IMPLIED, TAKEN_OUT
WEAK = 0.5  # what a caption's word or a folder's name counts for beside a keyword

# Photo managers flatten hierarchies when they export, so the leaf itself must show that it was inferred.
INFERRED_BRANCH, INFERRED_MARK = "SALIC", " (SALIC)"
COMPANION_MARK = " (added by SALIC)"  # a second keyword, in a tool that has no other place for the app's record
INTERNAL_BRANCHES = {fold(INFERRED_BRANCH), "darktable", "_digikam_internal_tags_", "_digikam_root_tag_"}
CAMERA_CAPTION = re.compile(
    r".*digital (still )?camera\W*|(sony )?dsc|default|untitled|screenshot|dcim[\\/].*|created with (the )?gimp.*"
    r"|<.*>|(samsung|konica minolta|minolta|pentax|casio|lg) (csc|dsc|camera pictures)|exif_jpeg_\w+|oplus_\d+"
    r"|(processed|edited) with .*|[a-z_]{0,5}[-_ ]?\d{3,}[\d_ -]*|.*\.(jpe?g|png|heic|tiff?|dng|nef|cr[23]|arw)"
)
FILLER = re.compile(r"the|and|with|for|from|this|that|are|was|were|our|his|her|its|their|has|have|into|you|but")
# Python counts the vowel signs of Hebrew, Arabic, and South and South-East Asia as no letters.
WORD = re.compile(r"[\w\u05b0-\u05bd\u05c1\u05c2\u064b-\u065f\u0900-\u0963\u0966-\u0eff\u1000-\u1049\u1780-\u17d3]+")
IN_UNSPACED_SCRIPT = re.compile(f"[{UNSPACED}]")
MAX_CAPTION_WORDS = 40


class Tag(NamedTuple):
    text: str  # a hierarchy is written a|b|c
    source: str


as_tag = functools.lru_cache(maxsize=50_000)(Tag._make)  # from a stored row; most rows recur on many files


def plain_keyword(name: str) -> str:
    """A name as one level of a hierarchy."""
    return name.replace("|", "¦")


def marked_keyword(concept: str) -> str:
    # Each of these separates levels or keywords in some tool, so look-alikes stand in for them.
    leaf = concept.translate(str.maketrans("|/,;", "¦∕‚⁏"))
    return f"{INFERRED_BRANCH}|{leaf}{INFERRED_MARK}"


def is_marked(keyword: str) -> bool:
    return fold(keyword).endswith(INFERRED_MARK.lower())


def tidied(tags: Iterable[Tag]) -> list[Tag]:
    """The tags once each per source, without any that a tool keeps for itself. A marked keyword becomes a mark."""
    paths = [(_levels(part), tag.source) for tag in tags for part in _unjoined(tag)]
    internal = [path for path, _ in paths if path and _is_internal(path)]
    owned = [path for path, _ in paths if len(path) > 1 and not _is_internal(path)]
    # darktable also lists each level of its own tags as a flat keyword.
    echoes = {level for path in internal for level in path} - {level for path in owned for level in path}
    kept: dict[tuple[str, str], Tag] = {}
    for path, source in filter(lambda pair: pair[0], paths):
        texts = ["|".join(path), path[-1]]
        if source in MARKS:
            texts = texts[:1]
        elif fold(path[-1]).endswith(COMPANION_MARK.lower()) and source in KEYWORD_SOURCES:
            texts, source = [path[-1][: -len(COMPANION_MARK)]], WRITTEN
        elif is_marked(path[-1]) and source in KEYWORD_SOURCES:
            texts, source = [f"{INFERRED_BRANCH}|{path[-1]}"], WRITTEN
        elif (
            _is_internal(path)
            or (len(path) == 1 and path[0] in echoes)
            or (source in CAPTION_SOURCES and CAMERA_CAPTION.fullmatch(fold(path[0])))
        ):
            continue
        for text in texts:
            kept.setdefault((fold(text), source), Tag(text, source))
    return list(kept.values())


def _unjoined(tag: Tag) -> list[Tag]:
    """Some tools join all keywords into one, in which a marked one must not hide."""
    if not any(mark.lower() in tag.text.lower() for mark in (INFERRED_MARK, COMPANION_MARK)):
        return [tag]
    parts = [Tag(part, tag.source) for part in re.split("[,;]", tag.text)]
    return [*parts, tag] if tag.text.endswith(COMPANION_MARK) else parts  # its own name may have a comma


def _levels(tag: Tag) -> list[str]:
    parts = [tag.text] if tag.source in CAPTION_SOURCES else tag.text.split("|")
    return [level for level in map(tidy, parts) if level]


def _is_internal(path: list[str]) -> bool:
    return fold(path[0]) in INTERNAL_BRANCHES or is_marked(path[-1])


def owners(tags: Iterable[Tag]) -> list[Tag]:
    """Without what this app wrote, wherever other tools have put it since."""
    tags = [tag for tag in tags if not tag.source.startswith(REMOVED)]
    unmarked = [tag for tag in tags if tag.source not in MARKS]
    if len(unmarked) == len(tags):
        return tags
    apps = {levels(text) for text, source in tags if source == WRITTEN}
    echoes = {levels(leaf_of(text)) for text, _ in tags if levels(text) in apps}
    implied = {levels(text) for text, source in tags if source == IMPLIED}
    # A CSV or a catalogue can have taken in a level above a written tag only along with that tag.
    echoing = {SIDECAR, EMBEDDED, *(source for text, source in unmarked if levels(text) in apps | echoes)}
    paths = (tag for tag in unmarked if not is_flat(tag.text) and levels(tag.text) not in apps)
    owners_words = {(levels(leaf_of(text)), source) for text, source in paths}

    def is_the_apps(text: str, source: str) -> bool:
        if not is_flat(text) or source == TYPED:
            return levels(text) in apps and source != TYPED
        is_echo = levels(text) in apps | echoes or (levels(text) in implied and source in echoing)
        return is_echo and (levels(text), source) not in owners_words

    return [tag for tag in unmarked if not (tag.source in KEYWORD_SOURCES and is_the_apps(*tag))]


def from_sources(tags: Iterable[Tag], *sources: str) -> list[str]:
    return [text for text, source in tags if source in sources]


def is_among(keyword: str, texts: Iterable[str]) -> bool:
    """By its path, or by its word in a list that has no hierarchy for it."""
    texts = list(texts)
    if any(is_same(text, keyword) for text in texts):
        return True
    return any(is_same(text, leaf_of(keyword)) for text in without_echoes(texts) if is_flat(text))


def written(tags: Iterable[Tag]) -> list[str]:
    """The keywords that this app wrote, and that are still there."""
    tags = list(tags)
    marks = [text for text, source in tags if source == WRITTEN and Tag(text, TAKEN_OUT) not in tags]
    in_files = from_sources(tags, SIDECAR, EMBEDDED) if marks else []
    return [mark for mark in marks if is_marked(mark) or is_among(mark, in_files)]


def keywords(tags: Iterable[Tag]) -> list[str]:
    """The owner's keywords from every source, merged."""
    merged: dict[str, str] = {}
    for text, source in owners(tags):
        if source in KEYWORD_SOURCES:
            merged.setdefault(fold(text), text)
    return list(merged.values())


def words(tags: Iterable[Tag]) -> dict[str, float]:
    """Each folded word that the owner's tags hold, with its weight."""
    weights: dict[str, float] = {}
    for text, source in owners(tags):
        if source in CAPTION_SOURCES:
            found = [word for word in WORD.findall(fold(text)) if _says_something(word)]
            found = found[:MAX_CAPTION_WORDS]
        else:
            found = fold(text).split("|")
        for word in found:
            weights[word] = max(weights.get(word, 0), 1 if source in KEYWORD_SOURCES else WEAK)
    return weights


def _says_something(word: str) -> bool:
    return (len(word) >= 3 and not FILLER.fullmatch(word)) or bool(IN_UNSPACED_SCRIPT.search(word))
