"""The date and time that a phone, a messenger or a scanner has put in a file's name."""

import re
from datetime import datetime, timedelta

from salic_desktop.photos.capture import EPOCH, moment

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
START, END = r"(?<![0-9])(?<![0-9][a-f])", r"(?![0-9])"
YEAR = r"(?P<year>19\d\d|20\d\d)"
# Right after the date, or after a word or two, as in “at 10.11.12 pm”, “a las 22.11.12” and “下午10.11.12”.
TIME = (
    r"(?:(?:[-_ T,]{0,3}| (?P<words>(?:[^\W\d]{1,5}\.? ?){1,2})(?=\d\d?[.:]))(?P<hour>\d\d|(?<=[^-_.\dT])\d)"
    r"(?P<colon>[-_.: ]?)(?P<minute>[0-5]\d)(?P=colon)(?P<second>[0-5]\d)(?:\d{3})?"
    r"(?:\s?(?P<half>(?i:[ap]))\.?\s?(?i:m)(?![a-z]))?)?"
)
DATES = [
    re.compile(START + date + TIME + END)
    for date in (
        # IMG-20210314-WA0003, PXL_20210314_101112345 and “Screenshot 2021-03-14 at 10.11.12”
        rf"{YEAR}(?P<dash>[-_.]?)(?P<month>[01]\d)(?P=dash)(?P<day>[0-3]\d)",
        # “Photo Mar 14 2021, 10 11 12 AM”
        rf"(?<![^\W_])(?P<month>(?ai:{'|'.join(MONTHS)})) (?P<day>[0-3]?\d),? {YEAR}",
        # Dots put the day first everywhere, and so does Telegram after its @. Otherwise only a day past 12 tells.
        rf"(?:(?<=@)|(?=\d\d\.|1[3-9]|[23]\d))(?P<day>[0-3]\d)[-.](?P<month>[01]\d)[-.]{YEAR}",
        rf"(?P<month>[01]\d)-(?P<day>1[3-9]|[23]\d)-{YEAR}",
    )
]
MILLISECONDS = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_|IMG_)?(1[2-9]\d{11})(?:\.\w+)?")  # since 1970, in UTC
AFTERNOON, MORNING = ("오후", "下午", "午後"), ("오전", "上午", "午前")
RANDOM_NAME = re.compile(r"[0-9a-f]{16}|[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}", re.IGNORECASE)
STOCK_NAME = re.compile(
    r"(shutter|adobe|big|i)stock|pexels|depositphotos|dreamstime|fotolia|gettyimages", re.IGNORECASE
)


def taken(name: str) -> str | None:
    if counted := MILLISECONDS.fullmatch(name):
        when = EPOCH + timedelta(seconds=int(counted[1]) // 1000)
        return when.isoformat() if when.year <= datetime.now().year else None
    found = next(filter(None, (date.search(name) for date in DATES)), None)
    if not found or int(found["year"]) > datetime.now().year:
        return None
    if not found["hour"] and (RANDOM_NAME.search(name) or STOCK_NAME.match(name)):
        return None
    month = int(found["month"]) if found["month"].isdigit() else MONTHS.index(found["month"].lower()) + 1
    day = f"{found['year']}-{month:02}-{int(found['day']):02}"
    return (found["hour"] and moment(f"{day} {_hour(found):02}:{found['minute']}:{found['second']}")) or moment(day)


def _hour(found: re.Match[str]) -> int:
    hour, half, words = int(found["hour"]), (found["half"] or "").lower(), (found["words"] or "").strip()
    if half == "p" or words in AFTERNOON:
        return hour % 12 + 12
    return hour % 12 if half == "a" or words in MORNING else hour
