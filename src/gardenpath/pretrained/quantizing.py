"""Making the 8-bit copy of an encoder: a folder of arrays that can be mapped.

A few channels of these encoders are far larger than the rest, and would leave the rest only a few
of the 255 steps. So each channel is centred and scaled by what some ordinary sentences show of it,
and the weights make up for that. In 64-bit floats, all machines come to the same bytes.
"""

import shutil
from itertools import chain
from pathlib import Path

import numpy as np

from gardenpath.errors import GardenpathError
from gardenpath.kernels.simd.matrices import MATRIX_ARRAYS, Packer
from gardenpath.pretrained import plain
from gardenpath.pretrained.architecture import CONFIG, TOKENIZER, Weights
from gardenpath.pretrained.subwords import Subwords

VERSION = 1  # of the copy. A change here or in the sentences needs a new one.

_SENTENCES = Path(__file__).with_name("calibration.txt")
_INPUT_SHARE = 0.6  # of the evening out; the weights get the rest
_TABLE_ROWS = 8192  # converted at a time


def write_copy(source: Path, target: Path) -> None:
    weights = Weights(source)
    architecture = weights.architecture
    subwords = Subwords((source / TOKENIZER).read_text("utf-8"), architecture.positions, True)
    if not subwords.fits(weights.subword_count()):
        raise GardenpathError("its tokenizer does not fit it")
    sentences = [line.split() for line in _SENTENCES.read_text("utf-8").splitlines()]
    # Heads are trained on this copy's rounding, so a new rule of spelling must not change it.
    windows = subwords.windows(sentences, respell=False).pieces
    del subwords
    _write_table(weights, target / "subwords.npy")
    positions, first_norm = weights.positions(), weights.first_norm()
    table = np.load(target / "subwords.npy", "r")
    hidden = table[list(chain(*windows))] + np.vstack([positions[: len(w)] for w in windows])
    hidden = plain.normalize(hidden, first_norm, architecture.epsilon)

    packer, norms = Packer(quantized=True), []
    widest = max(architecture.width, architecture.inner)
    balance = np.zeros((architecture.layers, len(architecture.products), 2, widest))
    for number in range(architecture.layers):
        layer = weights.layer(number)
        hidden, inputs = plain.run_layer(architecture, layer, hidden, list(map(len, windows)))
        norms.append(layer.norms)
        for (matrix, bias), rows, kept in zip(layer.products, inputs, balance[number], strict=True):
            centre, gain = kept[:, : len(matrix)] = _balance(rows, matrix)
            packer.add(np.divide(matrix, gain[:, None], order="C"), bias + centre @ matrix)

    floats = {"positions": positions, "first_norm": first_norm, "norms": np.array(norms)}
    floats["balance"] = balance.reshape(-1, 2, widest)
    for name, array in floats.items():
        np.save(target / f"{name}.npy", array.astype(np.float32))
    matrices = packer.finish()
    for name in MATRIX_ARRAYS:
        np.save(target / f"{name}.npy", getattr(matrices, name))
    for name in (CONFIG, TOKENIZER):
        shutil.copyfile(source / name, target / name)


def _balance(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    centre = rows.mean(0)
    peaks, weight_peaks = np.abs(rows - centre).max(0), np.abs(matrix).max(1)
    # A channel that was quiet in so few sentences may not be in others.
    peaks = np.maximum(peaks, max(np.median(peaks), 1e-6))
    gain = np.maximum(weight_peaks, 1e-6) ** (1 - _INPUT_SHARE) / peaks**_INPUT_SHARE
    return np.array([centre, gain], np.float32)


def _write_table(weights: Weights, path: Path) -> None:
    count, width = weights.subword_count(), weights.architecture.width
    with path.open("wb") as file:
        header = {"descr": "<f2", "fortran_order": False, "shape": (count, width)}
        np.lib.format.write_array_header_1_0(file, header)
        for first in range(0, count, _TABLE_ROWS):
            rows = weights.subwords(first, min(first + _TABLE_ROWS, count))
            file.write(rows.astype("<f2").tobytes())
