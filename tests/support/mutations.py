"""Random damage to a model file."""

import copy
import math

import numpy as np

from gardenpath.model.config import NODE_ROLES, WORD_ROLES

VALUES = [
    *(None, True, False, 0, 1, -1, 2, 17, 2**31, 10**30, 0.5, math.nan, math.inf),
    *("", " ", "x", "TOP", "(", "\ud800", "gated", "tanh", "tags", "pairs", "words", "lstm"),
    *("none", "pretrained", "int8", "float32", [], [[]], ["NP"], ["NP"] * 5, {}, {"a": [1]}),
    *([role] for role in NODE_ROLES + WORD_ROLES),
]
TYPES = [bool, np.int8, np.uint16, np.int32, np.int64, np.float16, np.float32, np.float64]


def mutate_header(rng, header, tensors):
    node, key = header, rng.choice([*header, *["config", "grammar", "features"] * 3])
    while isinstance(node[key], dict | list) and node[key] and rng.random() < 0.85:
        node = node[key]
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
    old, choice = node[key], rng.random()
    if choice < 0.15:
        del node[key]
    elif choice < 0.5 and isinstance(old, int):
        node[key] = old + rng.choice([-1, 1, 16])
    elif choice < 0.5 and isinstance(old, list):
        node[key] = rng.choice([old[:-1], old[::-1], old + old[-1:]])
    else:
        node[key] = copy.deepcopy(rng.choice(VALUES))


def mutate_shape(rng, header, tensors):
    array = tensors.pop(name := rng.choice(sorted(tensors)))
    array = np.atleast_1d(array)
    shapes = [array[:-1], array[..., :-1], array[:0], array.T, array[None], array.ravel()]
    others = [np.concatenate([array, array[:1]]), array[::-1], array.sum(dtype=array.dtype)]
    if rng.random() < 0.9:
        name = rng.choice([name] * 9 + [f"{name}.scale", "embed_pair", "pretrained.x", "embed_tag"])
        tensors[name] = np.array(rng.choice([*shapes, *others, array.astype(rng.choice(TYPES))]))


def mutate_values(rng, header, tensors):
    tables = [name for name, array in tensors.items() if array.size and "emissions" in name]
    name = rng.choice(sorted(tables if tables and rng.random() < 0.7 else tensors))
    array = tensors[name].copy()
    if array.size:
        flat, place = array.reshape(-1), rng.randrange(array.size)
        near = [float(flat[place]) + 1, float(flat[place]) - 1, float(flat.max()) + 1, 0, -1]
        value = rng.choice([*near, 60_000, -60_000, 9e5, 1e38, math.nan, math.inf])
        flat[place if rng.random() < 0.7 else slice(None)] = np.array(value).astype(array.dtype)
    tensors[name] = array
