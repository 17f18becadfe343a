"""A sidecar's keyword lists, read and edited by whole paths. The flat list follows the paths."""

from collections.abc import Collection, Mapping

from salic_desktop.photos.keyword_paths import is_below, is_same, leaf_of, levels, passes_through
from salic_desktop.photos.xmp.keywords import BARRED, HIERARCHY, LISTS, SLASHED, SUBJECT, TAGS_LIST, entry_for

PATH_LISTS = *BARRED, *SLASHED  # the app writes two of them, and other tools spread its keywords to the rest
EVERY_LIST = SUBJECT, *PATH_LISTS


class KeywordLists:
    def __init__(self, entries: Mapping[str, list[str]]) -> None:
        self.entries = {name: list(some) for name, some in entries.items() if name in EVERY_LIST}

    def __getitem__(self, name: str) -> list[str]:
        return self.entries.setdefault(name, [])

    @property
    def paths(self) -> list[str]:
        barred = self[HIERARCHY]
        known = set(map(levels, barred))
        slashed = (entry for entry in self[TAGS_LIST] if levels(entry) not in known)
        # “AC/DC” is one level where the flat list spells it whole.
        return barred + [entry if entry in self[SUBJECT] else entry.replace("/", "|") for entry in slashed]

    def has_path(self, keyword: str, name: str) -> bool:
        return levels(keyword) in map(levels, self[name])

    def flat_entries(self, keyword: str) -> list[str]:
        """Those that stand for the keyword: its last level, or in some tools its whole path."""
        spellings = [keyword, *(entry for entry in self[HIERARCHY] if is_same(entry, keyword))]
        forms = {levels(keyword), *(levels(leaf_of(spelling)) for spelling in spellings)}
        return [entry for entry in self[SUBJECT] if levels(entry) in forms]

    def others_with_its_word(self, keyword: str) -> list[str]:
        """Namesakes and finer keywords, which would put the same word in the flat list."""
        word = leaf_of(keyword)
        return [path for path in self.paths if not is_same(path, keyword) and passes_through(path, word)]

    def holds(self, keyword: str) -> bool:
        """Every tool edits the flat list, but may leave a path behind in a list that it does not know."""
        if not self.flat_entries(keyword):
            return False
        in_use = [name for name in (HIERARCHY, TAGS_LIST) if self[name]]
        return all(self.has_path(keyword, name) for name in in_use) or not self.others_with_its_word(keyword)

    def mentions(self, keyword: str) -> bool:
        return self.holds(keyword) or any(self.has_path(keyword, name) for name in filter(self.entries.get, PATH_LISTS))

    def add(self, keyword: str) -> None:
        if not self.flat_entries(keyword):
            self[SUBJECT].append(leaf_of(keyword))
        for name in HIERARCHY, TAGS_LIST:
            if not self.has_path(keyword, name):
                self[name].append(entry_for(keyword, name))

    def words_on_the_way_to(self, keyword: str) -> list[str]:
        """Bare words that the path would seem to explain, and so take along if it were removed."""
        return [word for word in self.bare_words if passes_through(keyword, word) and not is_same(keyword, word)]

    def remove(self, keyword: str) -> None:
        """Its word stays in the flat list while another path has it."""
        flat = self.flat_entries(keyword)
        for name in filter(self.entries.get, PATH_LISTS):
            self.entries[name] = [entry for entry in self[name] if not is_same(entry, keyword)]
        self.remove_unused(flat)

    def remove_to_respell(self, keyword: str) -> None:
        """The levels that it has left in the flat list take the new spelling."""
        spellings = {levels(level): level for level in keyword.split("|")} if self.spelt(keyword) else {}
        self.remove(keyword)
        self.entries[SUBJECT] = [spellings.get(levels(word), word) for word in self[SUBJECT]]

    def remove_unused(self, words: Collection[str]) -> None:
        paths = self.paths
        unused = {levels(word) for word in words if not any(passes_through(path, word) for path in paths)}
        self.entries[SUBJECT] = [entry for entry in self[SUBJECT] if levels(entry) not in unused]

    def without(self, keywords: Collection[str], words: Collection[str] = ()) -> "KeywordLists":
        """As if those keywords, and those words of the flat list, had never been added."""
        rest = KeywordLists(self.entries)
        for keyword in keywords:
            rest.remove(keyword)
        rest.remove_unused(words)
        return rest

    @property
    def bare_words(self) -> list[str]:
        """Those of the flat list that no path explains."""
        paths = self.paths
        return [word for word in self[SUBJECT] if not any(passes_through(path, word) for path in paths)]

    def spelling_of(self, keyword: str) -> str | None:
        """Its own path, or else its word with no hierarchy. None if it is absent, or a finer keyword depends on it."""
        listed = self.paths + self.bare_words
        if any(is_below(path, keyword) for path in listed):
            return None
        return next((one for form in (keyword, leaf_of(keyword)) for one in listed if is_same(one, form)), None)

    def spelt(self, keyword: str) -> str | None:
        return next((one for one in self.paths + self.bare_words if is_same(one, keyword)), None)

    def remove_with_levels(self, keyword: str) -> None:
        """Some tools list the levels above it too."""
        self.remove(keyword)
        self.remove_unused(keyword.split("|"))

    def completed(self) -> "KeywordLists":
        """With all three lists. One that is absent has what a tool would have fallen back on."""
        paths = self[HIERARCHY] or self.paths + self.bare_words
        return KeywordLists({name: self[name] or [entry_for(path, name) for path in paths] for name in LISTS})
