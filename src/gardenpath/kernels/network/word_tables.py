"""The word model's tables and weights, as `words.py` reads them."""

from typing import NamedTuple

import numpy as np

from gardenpath.kernels.simd.matrices import Packer
from gardenpath.model.features import CASINGS
from gardenpath.model.lexicon import Emissions, group_starts
from gardenpath.model.model import Model
from gardenpath.model.words.plain import word_model_of


class WordTables(NamedTuple):
    emissions: Emissions
    class_start: np.ndarray  # [tag]
    entry_start: np.ndarray  # [class]
    casing_bias: np.ndarray  # [entry, casing]
    query: int  # the numbers of matrices
    first_tag: int
    first_class: int


def pack_words(model: Model, packer: Packer) -> WordTables:
    emissions, weights = model.lexicon.emissions, model.weights
    class_start = group_starts(emissions.class_tag, len(model.grammar.tags))
    entry_start = group_starts(emissions.entry_class, len(emissions.class_tag))
    entries = word_model_of(model).entry_vectors()
    return WordTables(
        emissions,
        class_start,
        entry_start,
        weights.get("entry_casing_bias", np.zeros((0, CASINGS), np.float32)),
        packer.add(weights["predict_query"], weights["predict_query_bias"]),
        packer.add_choices(weights["embed_class"], weights["class_bias"], class_start),
        packer.add_choices(entries, weights["entry_bias"], entry_start),
    )
