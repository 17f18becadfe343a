"""Who is answering just now, and how long they take."""

import time
from dataclasses import dataclass, field

LONGEST_LOOK = 60  # seconds for one photo; more is a break


@dataclass
class Sitting:
    annotator: str = ""  # empty for the curator
    repeats: bool = False  # they are given the pages that others have answered, in the same order
    rounds: dict[int, int] = field(default_factory=dict)  # by concept, the one being repeated
    skipped: dict[int, set[int]] = field(default_factory=dict)  # by concept, on those pages
    _since: float | None = None

    def start_clock(self) -> None:
        self._since = time.monotonic()

    def seconds_each(self, photos: int) -> float | None:
        """Since the last answer, or since the photos appeared. None where nobody was timing, as for a file."""
        if self._since is None or not photos:
            return None
        seconds, self._since = (time.monotonic() - self._since) / photos, time.monotonic()
        return round(seconds, 6) if seconds <= LONGEST_LOOK else None
