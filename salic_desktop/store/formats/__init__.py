"""The library's tables. A released migration is never edited: add one to the end."""

from salic_desktop.store.formats import format_1, format_2, format_3, format_4, format_5

APPLICATION_ID = int.from_bytes(b"SALC")
# A library's format is the number of these that it has had.
MIGRATIONS = [format_1.migrate, format_2.migrate, format_3.migrate, format_4.migrate, format_5.migrate]
