"""One HTML file with the comparisons' charts and tables, and the settings that reproduce them."""

import base64
import io
import itertools
from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from salic_desktop import __version__, system
from salic_desktop.atomic import write_atomically
from salic_desktop.learning.tuning import DEFAULT
from salic_desktop.library.handle import Library
from salic_desktop.messages.comparing import about, curve_title, title_of
from salic_desktop.shipped import resource
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.wording import tr
from salic_desktop.workflows.measure import between, comparing, oracles
from salic_desktop.workflows.measure.between import Comparison
from salic_desktop.workflows.publish.exporting import refuse_to_overwrite
from salic_desktop.workflows.teach import annotators, scheduling

TEMPLATE = "report.html"
MOST_PHOTOS, MOST_CURVES = 12, 12  # differing photos for each pair of oracles, and concepts with learning curves


def export(
    library: Library, path: Path, task: Task, pairs: Sequence[tuple[str, str]] = (), photos: bool = False
) -> None:
    """By default it compares each person with every other oracle. It holds no picture unless `photos`."""
    refuse_to_overwrite(library, path)
    concepts, offered = library.concepts.all(), oracles.available(library)
    pairs = pairs or [pair for pair in itertools.combinations(offered, 2) if pair[0] not in annotators.MACHINES]
    comparisons = [_section(library, one, photos) for one in between.compare_pairs(library, concepts, pairs, task)]
    page = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(resource(TEMPLATE).read_text("utf-8"))
    content = page.render(
        tr=tr,
        name=library.path.stem,
        comparisons=comparisons,
        curves=list(itertools.islice(filter(None, (_curves(library, one, task) for one in concepts)), MOST_CURVES)),
        progress=_progress(library),
        concepts=concepts,
        settings={
            "SALIC Desktop": __version__,
            tr("made on"): date.today(),
            tr("library"): library.path.name,
            tr("photos"): library.pictures.count(),
            tr("answers"): len(library.answers.ids()),
            tr("encoder"): library.encoder,
            tr("random seed"): library.meta.seed,
            tr("photos in a round"): library.settings.batch_size,
            tr("most hands-free rounds"): library.settings.rounds,
            **asdict(DEFAULT),
        },
    )
    write_atomically(path, content.encode(errors="replace"))


def _section(library: Library, comparisons: list[Comparison], with_photos: bool) -> dict[str, Any]:
    whole = comparisons[-1]
    differing = [
        {
            "judged": one,
            "file": next((file.name for file in library.catalogue.files_of(one.photo)), ""),
            "picture": _data("image/jpeg", library.pictures.thumbnail(one.photo)) if with_photos else "",
        }
        for one in whole.differing[:: 1 + len(whole.differing) // MOST_PHOTOS]
    ]
    with_kappa = [(one, kappa) for one in comparisons if (kappa := one.intervals[1])]

    def draw(axes: Axes) -> None:
        for place, (_, kappa) in enumerate(with_kappa):
            axes.plot([kappa.low, kappa.high], [place] * 2, "C0", kappa.value, place, "C0o")
        names = [one.concept.name[:30] if one.concept else tr("all concepts") for one, _ in with_kappa]
        axes.set_yticks(range(len(names)), names, parse_math=False)
        axes.set(xlabel=tr("Cohen's kappa, with its 95% interval"), ylim=(len(names) - 0.5, -0.5))

    return {
        "titles": list(map(title_of, whole.oracles)),
        "rows": comparisons,
        "whole": whole,
        "sentence": about(whole),
        "differing": differing,
        "chart": _chart(draw, 1 + 0.25 * len(with_kappa)) if with_kappa else "",
        "command": system.command_line("salic", "compare", library.path.name, "--between", *whole.oracles),
    }


def _curves(library: Library, concept: Concept, task: Task) -> tuple[str, str] | None:
    if not library.concepts.checks(concept.id) or not (curves := comparing.learning_curves(library, concept, task)):
        return None

    def draw(axes: Axes) -> None:
        for name, curve in curves.items():
            added, (values, low, high) = [one.added for one in curve], zip(*(one.gain for one in curve), strict=True)
            axes.plot(added, [100 * value for value in values], marker="o", label=curve_title(name))
            axes.fill_between(added, [100 * value for value in low], [100 * value for value in high], alpha=0.12)
        axes.set(xlabel=tr("Labels added"), ylabel=tr("Gain, points of AP"))
        axes.legend()

    return concept.name, _chart(draw)


def _progress(library: Library) -> str:
    if len(points := scheduling.progress(library)) < 2:
        return ""

    def draw(axes: Axes) -> None:
        looks, predicted, found = zip(*points, strict=True)
        axes.plot(looks, predicted, "--", label=tr("Predicted"))
        axes.plot(looks, found, label=tr("Found, by the answers since"))
        axes.set(xlabel=tr("Looks"), ylabel=tr("Right tags"))
        axes.legend()

    return _chart(draw)


def _chart(draw: Callable[[Axes], None], height: float = 3.2) -> str:
    """As a picture of its own, so that no text in it can become part of the page."""
    figure, content = Figure((6.5, height), layout="constrained"), io.BytesIO()
    draw(axes := figure.add_subplot())
    axes.grid(alpha=0.3)
    figure.savefig(content, format="png", dpi=150, metadata={"Software": None})
    return _data("image/png", content.getvalue())


def _data(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
