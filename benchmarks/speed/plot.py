"""F1 against speed on one core: our beams as curves, and what has no F1 as upright lines."""

import re
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from benchmarks.speed.settings import DATA_SETS, ENGLISH
from benchmarks.speed.tables import Results, limit

_COLOURS = {"english": "#1d4f91", "english-incremental": "#c8651b", "english-large": "#2b7a4b"}
_INK, _GREY, _FAINT = "#1a1a1a", "#66707c", "#e6e9ed"
_DASHED = (0, (4, 3))
_PLAIN_BEAM = re.compile(r"--beam (\d+)(?: --margin 0)?")
_BOUNDS = {
    "roberta-base": "bound: roberta-base, forward pass",
    "gpt2": "bound: gpt2, forward pass",
}
_DEFAULT_MARK: dict[str, Any] = {"marker": "*", "markersize": 16, "markeredgecolor": "white"}
_OTHER_MARK: dict[str, Any] = {"marker": "D", "markersize": 4.5, "markerfacecolor": "white"}


def draw(results: Results, path: Path) -> None:
    figure = Figure(figsize=(11, 4.9), layout="constrained")
    panels = figure.subplots(1, len(DATA_SETS), sharex=True, sharey=True)
    for axes, (data, title) in zip(panels, DATA_SETS.items(), strict=True):
        rows = results["one-core"][data]
        for model, colour in _COLOURS.items():
            _draw_model(axes, rows, model, colour)
        _upright(axes, rows["supar"]["speed"], "SuPar CRF (speed only)", _INK, "solid")
        slower, faster = sorted(_BOUNDS, key=lambda name: rows[name]["speed"])
        _upright(axes, rows[slower]["speed"], _BOUNDS[slower], _GREY, _DASHED, on_left=True)
        _upright(axes, rows[faster]["speed"], _BOUNDS[faster], _GREY, _DASHED)
        if "arithmetic" in results:
            speed, label = limit(results, data, ENGLISH.name), "bound: english at the core's peak"
            _upright(axes, speed, label, _COLOURS[ENGLISH.model], _DASHED)
        _mark_speed_up(axes, rows["supar"]["speed"], rows[ENGLISH.name]["speed"])
        _decorate(axes, title)
    low, high = panels[0].get_ylim()
    panels[0].set_ylim(low, high + 0.12 * (high - low))  # room for the arrow
    panels[0].set_ylabel("Labelled F1", color=_INK)
    keys = [
        *(Line2D([], [], color=c, marker="o", label=m) for m, c in _COLOURS.items()),
        Line2D([], [], color=_GREY, linestyle="", label="default settings", **_DEFAULT_MARK),
        Line2D(
            [],
            [],
            color=_GREY,
            linestyle="",
            label="other settings; numbers are beams",
            **_OTHER_MARK,
        ),
    ]
    figure.legend(handles=keys, loc="outside upper center", ncols=len(keys), frameon=False)
    figure.savefig(path, dpi=150)


def _draw_model(axes: Axes, rows: Results, model: str, colour: str) -> None:
    curve = {}
    for name, row in rows.items():
        its_model, _, flags = name.partition(" ")
        if its_model != model:
            continue
        point = row["speed"], row["f1"]
        if beam := _PLAIN_BEAM.fullmatch(flags):
            curve[int(beam[1])] = point
        else:
            axes.plot(*point, color=colour, zorder=4, **(_OTHER_MARK if flags else _DEFAULT_MARK))
    points = [curve[beam] for beam in sorted(curve)]
    axes.plot(*zip(*points, strict=True), color=colour, marker="o", markersize=4.5, zorder=3)
    for beam, point in curve.items():
        style: dict[str, Any] = {"color": colour, "fontsize": 8.5, "ha": "right", "va": "top"}
        axes.annotate(str(beam), point, (-4, -3), textcoords="offset points", **style)


def _upright(
    axes: Axes, speed: float, label: str, colour: str, dashes: Any, on_left: bool = False
) -> None:
    axes.axvline(speed, color=colour, linestyle=dashes, linewidth=1.2)
    axes.annotate(
        label,
        (speed, 0.02),
        (-2 if on_left else 4, 0),
        xycoords=("data", "axes fraction"),
        textcoords="offset points",
        rotation=90,
        ha="right" if on_left else "left",
        va="bottom",
        color=colour,
        fontsize=9,
    )


def _mark_speed_up(axes: Axes, peer: float, ours: float) -> None:
    height, frame = 0.93, axes.get_xaxis_transform()
    arrow = {"arrowstyle": "->", "color": _INK, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", (ours, height), (peer, height), frame, frame, arrow)
    label = f"{ours / peer:.0f}× SuPar's speed"
    axes.text((peer * ours) ** 0.5, height + 0.015, label, transform=frame, ha="center", color=_INK)


def _decorate(axes: Axes, title: str) -> None:
    axes.set_xscale("log")
    axes.margins(x=0.08, y=0.08)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda speed, _: f"{speed:,.0f}"))
    axes.yaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10]))
    axes.set_xlabel("Tokens a second, text in to trees out, on one core", color=_INK)
    axes.set_title(title, loc="left", fontweight="bold", color=_INK)
    axes.grid(axis="y", color=_FAINT)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(_GREY)
    axes.tick_params(which="both", color=_GREY, labelcolor=_INK)
