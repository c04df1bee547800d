"""Plot measures from a table that `gardenpath complexity` wrote, with a point for each document.

python examples/plot_complexity.py TABLE PICTURE [MEASURE...]
"""

import argparse
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

MOST_NAMED = 40  # documents whose names fit on the axis


def plot(table: pd.DataFrame, measures: list[str]) -> Figure:
    table = table.sort_values(measures[0])
    height = 1.2 + 0.25 * min(len(table), MOST_NAMED)
    figure = Figure(figsize=(1 + 2.6 * len(measures), height), layout="constrained")
    panels = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
    for panel, measure in zip(panels, measures, strict=True):
        panel.plot(table[measure], range(len(table)), "o", color="#0067b1", clip_on=False)
        panel.set(xlabel=measure, xlim=(0, None), ylim=(-0.5, len(table) - 0.5))
        panel.spines[["top", "right"]].set_visible(False)
    if len(table) <= MOST_NAMED:
        names = [Path(file).stem for file in table.file]
        panels[0].set_yticks(range(len(table)), names, parse_math=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description="Plot measures of syntactic complexity.")
    parser.add_argument("table")
    parser.add_argument("picture")
    parser.add_argument("measures", nargs="*", default=["MLT", "DC/C", "CN/C"])
    arguments = parser.parse_args()
    table = pd.read_csv(arguments.table, sep="\t", dtype={"file": str})
    plot(table, arguments.measures).savefig(arguments.picture, dpi=130)
    print(table[["file", "W", "T", *arguments.measures]].round(2).to_string(index=False))


if __name__ == "__main__":
    main()
