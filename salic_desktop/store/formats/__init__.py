"""The library's tables. A released migration is never edited: add one to the end."""

from salic_desktop.store.formats import format_1, format_2, format_3, format_4, format_5, format_6

APPLICATION_ID = int.from_bytes(b"SALC")
# A library's format is the number of these that it has had.
MIGRATIONS = [one.migrate for one in (format_1, format_2, format_3, format_4, format_5, format_6)]
