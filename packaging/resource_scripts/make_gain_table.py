"""Make resources/gain-runs.csv, which predicted gain is trained on, from labelled collections.

python packaging/resource_scripts/make_gain_table.py DATA DATA…

Run it again after any change to the learner.
"""

import csv
import sys
from pathlib import Path

from salic_desktop.cli.console import progress
from salic_desktop.shipped import resource
from salic_desktop.studies.collection import Collection
from salic_desktop.studies.gain_studies import runs_across
from salic_desktop.studies.trials import Protocol
from salic_desktop.workflows.measure.forecasting import GAIN_TABLE

if __name__ == "__main__":
    collections = {folder.name: Collection.load(folder) for folder in map(Path, sys.argv[1:])}
    records = runs_across(collections, Protocol(seed=50), progress(), with_answers=True)
    with resource(GAIN_TABLE).open("w", newline="", encoding="utf-8") as table:
        writer = csv.DictWriter(table, list(records[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(records)
