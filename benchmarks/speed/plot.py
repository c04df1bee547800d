"""Speed beside spaCy, each kernel beside the limit, and F1 against speed beside BLLIP."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from benchmarks.speed.bench import Figures
from benchmarks.speed.page import kernel_figures
from benchmarks.speed.settings import LARGE, ROWS, Row

_COLOURS = {"english": "#1d4f91", "english-incremental": "#c8651b", "english-large": "#2b7a4b"}
_INK, _GREY, _FAINT = "#1a1a1a", "#66707c", "#e6e9ed"
_BARS = {
    "parse_texts": "gardenpath",
    "the release's parse_text": "gardenpath 0.1.0",
    "tuned spaCy": "spaCy, tuned",
    "spaCy": "spaCy's tagger\nand parser",
}


def draw(results: Figures, path: Path) -> None:
    figure, rows = Figure(figsize=(10, 6.6), layout="constrained"), results["rows"]
    figure.suptitle(f"On one core of an {results['processor']}", color=_GREY, fontsize=10)
    top, bottom = figure.subfigures(2, height_ratios=(2, 3.6))
    (speeds, shares), axes = top.subplots(1, 2), bottom.subplots()
    found = {title: round(rows[name]["speed"], -2) for name, title in _BARS.items()}
    colours = [_COLOURS["english"], "#8fa9cc", _GREY, _GREY]
    _bars(speeds, "Words a second, from Python", found, colours, "{:,.0f}")
    kernels = list(kernel_figures(results))
    found = {f"{model}: {kernel}": figures["share"] for model, kernel, figures in kernels}
    colours = [_COLOURS[model] for model, _, _ in kernels]
    _bars(shares, "Share of the arithmetic limit", found, colours, "{:.0%}")
    shares.set_xlim(0, 1.1)
    for row in ROWS:
        is_drawn = not row.flags or "--rerank" in row.flags or "--slack" in row.flags
        if is_drawn and row.model in _COLOURS and row.command == "parse" and row.threads == 1:
            _mark(axes, row, (rows[row.name]["speed"], rows[row.name]["f1"]))
    point = rows["BLLIP"]["speed"], results["on_sample"]["BLLIP"]
    axes.plot(*point, "s", color=_GREY)
    name = f"BLLIP, trained on the WSJ, on {results['sample']} of the sentences"
    axes.annotate(name, point, (9, 0), textcoords="offset points", va="center", color=_INK)
    _decorate(axes, "Accuracy against speed, on MASC dev")
    figure.savefig(path, dpi=150)


def _bars(axes: Axes, title: str, values: dict[str, float], colours: list[str], form: str) -> None:
    drawn = axes.barh(list(values), list(values.values()), color=colours)
    axes.bar_label(drawn, fmt=form, padding=4, color=_INK, fontsize=9)
    axes.set_title(title, loc="left", fontweight="bold", color=_INK)
    axes.margins(x=0.2)
    axes.invert_yaxis()
    axes.set_xticks([])
    axes.tick_params(left=False, labelcolor=_INK, labelsize=9)
    axes.spines[:].set_visible(False)


def _mark(axes: Axes, row: Row, point: tuple[float, float]) -> None:
    """A model's defaults are a star with its name, and a slower setting a dot with its flags."""
    colour = _COLOURS[row.model]
    axes.plot(*point, "o" if row.flags else "*", color=colour, markersize=5 if row.flags else 15)
    axes.annotate(
        row.flags or row.model,
        point,
        (0, 13 if "--rerank" in row.flags or row == LARGE else -15),
        textcoords="offset points",
        ha="center",
        va="center",
        color=colour,
        fontsize=8.5 if row.flags else 10,
        fontweight="normal" if row.flags else "bold",
    )


def _decorate(axes: Axes, title: str) -> None:
    axes.set_xscale("log")
    axes.margins(x=0.08, y=0.18)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda speed, _: f"{speed:,.0f}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("Tokens a second", color=_INK)
    axes.set_ylabel("Labelled F1", color=_INK)
    axes.set_title(title, loc="left", fontweight="bold", color=_INK)
    axes.grid(axis="y", color=_FAINT)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(_GREY)
    axes.tick_params(which="both", color=_GREY, labelcolor=_INK)
