"""Regress reading times on the columns that `gardenpath surprisal --group-by` added.

    python examples/regress_reading_times.py TABLE TIME_COLUMN

The table needs the columns participant, item, position, length and log_frequency. Each participant
gets a regression, and the first printed table has the mean and standard error of their
coefficients. If the table was made with --lm, a second one compares the models.
"""

import argparse

import numpy as np
import pandas as pd

BASELINE = ["length", "log_frequency"]
SURPRISALS = ["surprisal", "lm_surprisal", "mixed_surprisal"]
MODELS = {
    "parser": ["surprisal"],
    "lm": ["lm_surprisal"],
    "mixed": ["mixed_surprisal"],
    "both": ["surprisal", "lm_surprisal"],
}


def with_spillover(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Joined by position, as a participant's rows may be out of order or missing."""
    words = table.drop_duplicates(["item", "position"])
    previous = words[columns].add_prefix("previous_")
    previous = previous.assign(item=words["item"], position=words.position + 1)
    return table.merge(previous, how="left", on=["item", "position"])


def predictors(columns: list[str]) -> list[str]:
    return [*BASELINE, *columns, *(f"previous_{column}" for column in columns)]


def coefficients(rows: pd.DataFrame, time: str, columns: list[str]) -> pd.Series:
    design = rows[predictors(columns)].assign(intercept=1.0)
    return pd.Series(np.linalg.lstsq(design, rows[time], rcond=None)[0], design.columns)


def log_likelihood(table: pd.DataFrame, time: str, columns: list[str]) -> float:
    """Less a constant, for one regression in which each participant has an intercept."""
    figures = table[[time, *predictors(columns)]]
    centred = figures - figures.groupby(table.participant).transform("mean")
    times = centred.pop(time)
    residuals = times - centred @ np.linalg.lstsq(centred, times, rcond=None)[0]
    return -len(table) / 2 * np.log((residuals**2).mean())


def main() -> None:
    options = argparse.ArgumentParser(description="Regress reading times on surprisal.")
    options.add_argument("table")
    options.add_argument("time", help="the column of reading times")
    arguments = options.parse_args()
    table, time = pd.read_csv(arguments.table, sep="\t"), arguments.time
    present = [column for column in SURPRISALS if column in table]
    table = with_spillover(table, present)
    table = table[table.unknown == 0].dropna(subset=[time, *predictors(present)])
    fitted = [column for column in MODELS["both"] if column in present]
    participants = table.groupby("participant")
    fits = pd.DataFrame(coefficients(rows, time, fitted) for _, rows in participants)
    summary = {"estimate": fits.mean(), "error": fits.sem(), "t": fits.mean() / fits.sem()}
    print(pd.DataFrame(summary).round(2))
    if present == SURPRISALS:
        baseline = log_likelihood(table, time, [])
        gains = {name: log_likelihood(table, time, its) - baseline for name, its in MODELS.items()}
        print(f"\n{pd.DataFrame({'gain': gains}).round(1)}")


if __name__ == "__main__":
    main()
