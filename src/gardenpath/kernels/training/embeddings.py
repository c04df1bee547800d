"""For training: sums of a row from each of several tables, in one pass each way."""

import numpy as np

from gardenpath.kernels.jit.compiling import entry
from gardenpath.kernels.simd.vectors import LANES, add_row, load, store


@entry
def gather(tables: tuple[np.ndarray, ...], rows: np.ndarray, sums: np.ndarray) -> None:
    for place in range(len(rows)):
        for column in range(0, sums.shape[1], LANES):
            total = load(tables[0][rows[place, 0]], column)
            for feature in range(1, len(tables)):
                total = total + load(tables[feature][rows[place, feature]], column)
            store(sums[place], column, total)


@entry
def scatter(to_tables: tuple[np.ndarray, ...], rows: np.ndarray, to_sums: np.ndarray) -> None:
    for place in range(len(rows)):
        for feature in range(len(to_tables)):
            add_row(to_tables[feature][rows[place, feature]], to_sums[place])
