"""Turn the table that `gardenpath surprisal` gives for a TextGrid into regressors for EEG.

    python examples/eeg_regressors.py TABLE OUT --rate 128 --measures surprisal bottom_up

OUT is a CSV file with a row for each sample. A regressor is 0 except at the onsets of words. There
`word` is 1, and each measure has the word's value in standard deviations from the mean.
"""

import argparse

import numpy as np
import pandas as pd


def regressors(
    words: pd.DataFrame, measures: list[str], rate: float, seconds: float
) -> pd.DataFrame:
    values = words[measures].astype(float)
    standard = ((values - values.mean()) / values.std()).fillna(0)  # so NA counts as the mean
    standard.insert(0, "sentence_start", (words.token_id == 1).astype(float))
    standard.insert(0, "word", 1.0)
    samples = np.arange(round(seconds * rate))
    impulses = standard.groupby((words.onset * rate).round().astype(int)).sum()
    return impulses.reindex(samples, fill_value=0).set_index(pd.Index(samples / rate, name="time"))


def main() -> None:
    options = argparse.ArgumentParser(description="Make regressors from a table of spoken words.")
    options.add_argument("table")
    options.add_argument("out")
    options.add_argument("--rate", type=float, required=True, help="samples a second")
    options.add_argument("--measures", nargs="+", default=["surprisal"], metavar="COLUMN")
    options.add_argument(
        "--seconds", type=float, help="default: until a second after the last word"
    )
    arguments = options.parse_args()
    words = pd.read_csv(arguments.table, sep="\t").dropna(subset="onset")
    if not words.onset.is_monotonic_increasing:
        options.error("the onsets start again, so this table has several recordings; give one")
    seconds = arguments.seconds or words.offset.max() + 1
    found = regressors(words, arguments.measures, arguments.rate, seconds)
    found.round(7).to_csv(arguments.out)
    print(f"{len(found):,} samples, {found.word.sum():.0f} words. The measures correlate so:")
    print(words[arguments.measures].corr().round(2).to_string())


if __name__ == "__main__":
    main()
