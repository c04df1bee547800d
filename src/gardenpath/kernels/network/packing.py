"""A model's weights, rearranged for the kernels: padded to whole vectors, and numbered."""

from typing import NamedTuple

import numpy as np

from gardenpath.derivation.grammar import Grammar, MoveTables
from gardenpath.derivation.transforms import LONGEST_CHAIN
from gardenpath.kernels.jit.compiling import kernel
from gardenpath.kernels.network.states import NONE, ROLE_COUNT
from gardenpath.kernels.network.word_tables import WordTables, pack_words
from gardenpath.kernels.simd.matrices import Matrices, Packer
from gardenpath.kernels.simd.shorts import as_shorts
from gardenpath.kernels.simd.vectors import LANES, NEVER, add_row, aligned, copy_row, padded
from gardenpath.model import wiring
from gardenpath.model.config import NODE_ROLES
from gardenpath.model.features import FEATURES, WORD
from gardenpath.model.model import Model
from gardenpath.nodes.node import ROOT_LABEL

# The matrices that score a state, from `Net.scores` on. The casings' columns follow the moves'.
MOVE_SCORES, LABEL_SCORES, TAG_SCORES = range(3)
_PREDICTED = (("move", "casing"), ("label",), ("tag",))

TAG_TABLE, PAIR_TABLE = len(FEATURES), len(FEATURES) + 1


class Embeddings(NamedTuple):
    rows: np.ndarray  # every table, one after another
    starts: np.ndarray  # [feature, then TAG_TABLE and PAIR_TABLE] -> its first row, or NONE
    summed: int  # how many features make a word's vector


class Net(NamedTuple):
    moves: MoveTables
    matrices: Matrices
    embeddings: Embeddings
    words: WordTables | None  # None in a model that predicts no words
    role_matrix: np.ndarray  # [kind of step, role] -> matrix or NONE; these are numbered first
    symbols: np.ndarray  # the tables for decisions, the top's symbol and the roles' symbols
    role_symbols: np.ndarray  # [node role] -> its first row in `symbols`, or NONE
    chain_names: np.ndarray  # [label] -> its places in `label_names`, innermost first, then NONE
    top_symbols: int
    scores: int  # the number of the first matrix of scores, which follows the roles' last
    hidden: int
    gated: bool  # if so, with 8-bit products, `symbols` and the roles' products are shorts
    most_roles: int  # the most roles that have a matrix, in any kind of step


def label_names(grammar: Grammar) -> list[str]:
    return [ROOT_LABEL, *grammar.phrase_labels]


def pad_gates(array: np.ndarray, gates: int) -> np.ndarray:
    """Pad each gate's share of the last axis to whole vectors."""
    split = array.reshape(*array.shape[:-1], gates, -1)
    result = aligned((*split.shape[:-1], padded(split.shape[-1])))
    result[..., : split.shape[-1]] = split
    return result.reshape(*array.shape[:-1], -1)


def _gate_columns(array: np.ndarray, gates: int, after_shift: bool = False) -> np.ndarray:
    """Put the recency gate last. A step after a shift has only one cell, and so does without it."""
    columns = pad_gates(array, gates)
    if gates == 1:
        return columns
    candidate, update, recency, output = np.split(columns, gates, -1)
    return np.hstack([candidate, update, output] + [recency] * (not after_shift))


def stacked(tables: list[np.ndarray | None], width: int) -> tuple[np.ndarray, np.ndarray]:
    sizes = np.array([0 if table is None else len(table) for table in tables])
    starts = np.where(sizes, np.cumsum(sizes) - sizes, NONE)
    rows = aligned((int(sizes.sum()), width))
    for start, table in zip(starts, tables, strict=True):
        if table is not None:
            rows[start : start + len(table), : table.shape[1]] = table
    return rows, starts


def pack_embeddings(model: Model) -> Embeddings:
    tables = [model.weights.get(f"embed_{name}") for name in (*FEATURES, "tag", "pair")]
    return Embeddings(*stacked(tables, padded(model.config.network.embedding)), len(FEATURES))


@kernel
def embed(embeddings: Embeddings, row: np.ndarray, target: np.ndarray) -> None:
    copy_row(target, embeddings.rows[embeddings.starts[WORD] + row[WORD]])
    for feature in range(WORD + 1, embeddings.summed):
        add_row(target, embeddings.rows[embeddings.starts[feature] + row[feature]])


def pack_net(model: Model, quantized: bool) -> Net:
    config, weights = model.config, model.weights
    gates = wiring.gate_count(config.network)
    packer, in_shorts = Packer(quantized), quantized and config.network.cell == "gated"
    add_role = packer.add_for_shorts if in_shorts else packer.add

    numbers: dict[str, int] = {}
    role_matrix = np.full((len(wiring.KINDS), ROLE_COUNT), NONE)
    for kind in range(len(wiring.KINDS)):
        roles = wiring.node_wiring(config.network, kind) + wiring.word_wiring(config.network)
        for role, name in roles:
            if name not in numbers:
                columns = _gate_columns(weights[name], gates, name.endswith("_shift"))
                numbers[name] = add_role(columns)
            role_matrix[kind, role] = numbers[name]

    tables = [weights.get(f"symbol_{name}") for name in ("decision", "top", *NODE_ROLES)]
    symbols, starts = stacked(
        [None if table is None else _gate_columns(table, gates) for table in tables],
        gates * padded(config.network.hidden),
    )
    scores = [packer.add(*_score_matrix(model, names)) for names in _PREDICTED]
    return Net(
        moves=model.grammar.tables,
        role_matrix=role_matrix,
        scores=scores[0],
        words=pack_words(model, packer) if config.network.predicts_words else None,
        matrices=packer.finish(),
        embeddings=pack_embeddings(model),
        symbols=as_shorts(symbols) if in_shorts else symbols,
        role_symbols=starts[2:],
        chain_names=_chain_names(model.grammar),
        top_symbols=int(starts[1]),
        hidden=padded(config.network.hidden),
        gated=config.network.cell == "gated",
        most_roles=int((role_matrix != NONE).sum(1).max()),
    )


def _score_matrix(model: Model, names: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    keys = [key for name in names if (key := f"predict_{name}") in model.weights]
    matrix = np.hstack([model.weights[key] for key in keys])
    bias = np.concatenate([model.weights[f"{key}_bias"] for key in keys])
    return pad_gates(matrix, 1), np.pad(bias, (0, -len(bias) % LANES), constant_values=NEVER)


def _chain_names(grammar: Grammar) -> np.ndarray:
    places = {name: place for place, name in enumerate(label_names(grammar))}
    table = np.full((grammar.root + 1, LONGEST_CHAIN), NONE)
    for label, chain in enumerate(grammar.labels):
        table[label, : len(chain)] = [places[name] for name in reversed(chain)]
    return table
