"""Make resources/gain-runs.csv, which predicted gain is trained on, from a labelled collection.

python packaging/resource_scripts/make_gain_table.py DATA

Run it again after any change to the learner.
"""

import csv
import sys
from pathlib import Path

from salic_desktop.cli.console import progress
from salic_desktop.shipped import resource
from salic_desktop.studies.collection import Collection
from salic_desktop.studies.gain_studies import runs_table
from salic_desktop.studies.trials import Protocol
from salic_desktop.workflows.measure.forecasting import GAIN_TABLE

if __name__ == "__main__":
    records = runs_table(Collection.load(Path(sys.argv[1])), Protocol(seed=50), progress(), with_answers=True)
    with resource(GAIN_TABLE).open("w", newline="", encoding="utf-8") as table:
        writer = csv.DictWriter(table, list(records[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(records)
