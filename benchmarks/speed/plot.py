"""F1 against speed on one core, for the English models. SuPar has no F1, so it is a line."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from benchmarks.speed.bench import Figures
from benchmarks.speed.settings import ENGLISH, ROWS, SUPAR, Row

_COLOURS = {"english": "#1d4f91", "english-incremental": "#c8651b", "english-large": "#2b7a4b"}
_INK, _GREY, _FAINT = "#1a1a1a", "#66707c", "#e6e9ed"
# Where a label goes, in points, if straight below its mark would crowd another.
_LABEL_PLACES = {
    "english": (0, 16),
    "english --margin 0": (0, -27),
    "english --precision float32": (0, 32),
    "english-incremental --margin 0": (0, 13),
}


def draw(results: Figures, path: Path) -> None:
    figure = Figure(figsize=(10, 4.9), layout="constrained")
    axes, rows = figure.subplots(), results["rows"]
    for row in ROWS:
        if row.model in _COLOURS and row.command == "parse" and row.threads == 1:
            _mark(axes, row, (rows[row.name]["speed"], rows[row.name]["f1"]))
    _compare(axes, rows[SUPAR.name]["speed"], rows[ENGLISH.name]["speed"])
    _decorate(axes, f"MASC dev, on one core: {results['processor']}")
    figure.savefig(path, dpi=150)


def _mark(axes: Axes, row: Row, point: tuple[float, float]) -> None:
    """A model's defaults are a star with its name, and other settings a dot with their flags."""
    colour = _COLOURS[row.model]
    axes.plot(*point, "o" if row.flags else "*", color=colour, markersize=5 if row.flags else 15)
    place = _LABEL_PLACES.get(row.name, (0, -14))
    axes.annotate(
        row.flags or row.model,
        point,
        place,
        textcoords="offset points",
        ha="center",
        va="center",
        color=colour,
        fontsize=8.5 if row.flags else 10,
        fontweight="normal" if row.flags else "bold",
        arrowprops={"arrowstyle": "-", "color": colour, "linewidth": 0.5}
        if abs(place[1]) > 20
        else None,
    )


def _compare(axes: Axes, peer: float, ours: float) -> None:
    height, frame = 0.93, axes.get_xaxis_transform()
    axes.axvline(peer, color=_INK, linewidth=1.2)
    name = "SuPar's CRF parser (speed only)"
    axes.text(peer * 0.98, 0.02, name, transform=frame, rotation=90, ha="right", fontsize=9)
    arrow = {"arrowstyle": "->", "color": _INK, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", (ours, height), (peer, height), frame, frame, arrow)
    label = f"english is {ours / peer:.0f} times as fast"
    axes.text((peer * ours) ** 0.5, height + 0.015, label, transform=frame, ha="center", color=_INK)


def _decorate(axes: Axes, title: str) -> None:
    axes.set_xscale("log")
    axes.margins(x=0.08, y=0.18)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda speed, _: f"{speed:,.0f}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("Tokens a second, from text to trees", color=_INK)
    axes.set_ylabel("Labelled F1", color=_INK)
    axes.set_title(title, loc="left", fontweight="bold", color=_INK)
    axes.grid(axis="y", color=_FAINT)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(_GREY)
    axes.tick_params(which="both", color=_GREY, labelcolor=_INK)
