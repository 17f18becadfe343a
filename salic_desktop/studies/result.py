"""A study's outcome, and writing it as a table and a plot."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from salic_desktop.photos import tables

Record = dict[str, Any]
WIDTH, HEIGHT = 7.5, 4.5


@dataclass(frozen=True)
class Result:
    title: str
    x: str  # the keys of the records that the plot's axes show; "series" names each line
    y: str
    records: list[Record]
    summary: list[Record] = field(default_factory=list)
    lines: bool = True

    def save(self, folder: Path, name: str) -> list[Path]:
        # A figure with no pyplot needs no window system.
        from matplotlib.figure import Figure

        folder.mkdir(parents=True, exist_ok=True)
        table, plot = folder / f"{name}.csv", folder / f"{name}.png"
        columns = list(dict.fromkeys(key for record in self.records for key in record))
        tables.write_table(table, columns, ([record.get(column) for column in columns] for record in self.records))
        figure = Figure((WIDTH, HEIGHT), layout="constrained")
        axes = figure.add_subplot(title=self.title, xlabel=self.x.replace("_", " "), ylabel=self.y.replace("_", " "))
        for series in dict.fromkeys(record["series"] for record in self.records):
            points = [(record[self.x], record[self.y]) for record in self.records if record["series"] == series]
            style = "-" if self.lines else ""
            axes.plot(*zip(*points, strict=True), linestyle=style, marker=".", label=series.replace("$", r"\$"))
        axes.grid(alpha=0.3)
        if self.records:
            figure.legend(loc="outside right upper", fontsize="small")
        figure.savefig(plot, dpi=130)
        return [table, plot]
