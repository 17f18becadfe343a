"""The library file: all SQL, migrations and backups."""
