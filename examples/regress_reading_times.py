"""Regress reading times on the columns that `gardenpath surprisal --group-by` added.

    python examples/regress_reading_times.py TABLE TIME_COLUMN

The table needs the columns participant, item, position, length and log_frequency. Each participant
gets a regression, and the printed table has the mean and standard error of their coefficients.
"""

import argparse

import numpy as np
import pandas as pd

PREDICTORS = ["length", "log_frequency", "surprisal", "previous_surprisal"]


def with_spillover(table: pd.DataFrame) -> pd.DataFrame:
    """Joined by position, as a participant's rows may be out of order or missing."""
    words = table.drop_duplicates(["item", "position"])
    previous = words[["item"]].assign(
        position=words.position + 1, previous_surprisal=words.surprisal
    )
    return table.merge(previous, how="left", on=["item", "position"])


def coefficients(rows: pd.DataFrame, time: str) -> pd.Series:
    design = rows[PREDICTORS].assign(intercept=1.0)
    return pd.Series(np.linalg.lstsq(design, rows[time], rcond=None)[0], design.columns)


def main() -> None:
    options = argparse.ArgumentParser(description="Regress reading times on surprisal.")
    options.add_argument("table")
    options.add_argument("time", help="the column of reading times")
    arguments = options.parse_args()
    table = with_spillover(pd.read_csv(arguments.table, sep="\t"))
    table = table[table.unknown == 0].dropna(subset=[arguments.time, *PREDICTORS])
    fits = pd.DataFrame(
        coefficients(rows, arguments.time) for _, rows in table.groupby("participant")
    )
    summary = {"estimate": fits.mean(), "error": fits.sem(), "t": fits.mean() / fits.sem()}
    print(pd.DataFrame(summary).round(2))


if __name__ == "__main__":
    main()
