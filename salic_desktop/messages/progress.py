"""About work that is under way."""

from salic_desktop.task import Progress
from salic_desktop.wording import duration, tr


def about(progress: Progress) -> str:
    text = str(progress.stage)
    if progress.total:
        text = tr("{stage}: {done:,} of {total:,}", stage=text, done=progress.done, total=progress.total)
    if progress.seconds_left is None:
        return text
    return tr("{progress}, {time} left", progress=text, time=duration(progress.seconds_left))
