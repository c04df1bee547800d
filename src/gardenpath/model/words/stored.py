"""The word model in a model file: its tables, the shapes of its weights, and their checks."""

from typing import Any

import numpy as np

from gardenpath.model.checks import require
from gardenpath.model.config import NetworkConfig
from gardenpath.model.features import CASING, CASINGS, Features
from gardenpath.model.lexicon import Lexicon
from gardenpath.model.words.emissions import Emissions, no_emissions

_PREFIX = "emissions."
_LOGPROB_RANGE = (-1e6, 1e-3)  # the search counts on scores that only fall


def word_tensors(lexicon: Lexicon) -> dict[str, np.ndarray]:
    tensors = {}
    for name, array in lexicon.emissions._asdict().items():
        narrow = array.dtype.kind == "i" and array.max(initial=0) < 2**16
        tensors[_PREFIX + name] = array.astype(np.uint16) if narrow else array
    return tensors


def stored_lexicon(features: Features, tensors: dict[str, np.ndarray]) -> Lexicon:
    """Build the lexicon, and remove its tables from `tensors`."""
    tables = (
        tensors.pop(_PREFIX + name).astype(empty.dtype, casting="safe")
        for name, empty in no_emissions()._asdict().items()
    )
    return Lexicon(features, Emissions(*tables))


def word_shapes(config: NetworkConfig, lexicon: Lexicon, tags: int) -> dict[str, tuple[int, ...]]:
    width = config.embedding
    classes, entries = len(lexicon.emissions.class_tag), len(lexicon.emissions.entry_class)
    shapes = {
        "embed_tag": (tags, width),
        "embed_class": (classes, width),
        "class_bias": (classes,),
        "entry_bias": (entries,),
    }
    if config.vocabulary == "words":
        return shapes | {"entry_casing_bias": (entries, CASINGS)}
    return shapes | {"embed_pair": (entries, width), "embed_entry": (entries, width)}


def validate_words(config: NetworkConfig, lexicon: Lexicon, tags: int) -> None:
    if config.predicts_words:
        _validate(lexicon.emissions, lexicon.features, tags)
    else:
        require(not any(map(np.size, lexicon.emissions)), "it has tables that it cannot use")
        shapes = [[table.ndim for table in each] for each in (lexicon.emissions, no_emissions())]
        require(shapes[0] == shapes[1], "a table has the wrong shape")


def _validate(emissions: Emissions, features: Features, tags: int) -> None:
    words, forms = len(features.words), len(features.forms) + 1
    pairs, entries = emissions.pair_tag.size, emissions.entry_class.size
    classes = emissions.class_tag.size
    sizes = np.array(list(features.sizes.values())[:CASING])
    # Each table's shape, and the bound on its values if they are indexes.
    tables: dict[str, tuple[tuple[int, ...], Any]] = {
        "pair_start": ((words + 1,), pairs + 1),
        "pair_tag": ((pairs,), tags),
        "pair_count": ((pairs,), 2**31),
        "pair_entry": ((pairs,), entries),
        "pair_logprob": ((pairs,), None),
        "pair_usual": ((pairs,), 2),
        "word_settled": ((words,), 2),
        "word_logprob": ((forms,), None),
        "tail_entry": ((forms, tags), entries),
        "tail_logprob": ((forms, tags), None),
        "tail_usual": ((forms, tags), 2),
        "entry_class": ((entries,), classes),
        "entry_features": ((entries, CASING), sizes),
        "class_tag": ((classes,), tags),
    }
    for name, table in emissions._asdict().items():
        shape, bound = tables[name]
        require(table.shape == shape, f"the table {name} has the wrong shape")
        lowest, bound = _LOGPROB_RANGE if bound is None else (0, bound)
        valid = (table >= lowest) & (table < bound)
        require(valid.all(), f"the table {name} has a value out of range")
    for groups, count in ((emissions.entry_class, classes), (emissions.class_tag, tags)):
        steps = np.diff(groups, prepend=-1, append=count)
        require(
            steps[0] == steps[-1] == 1 and np.isin(steps, (0, 1)).all(), "a class is out of order"
        )
    require((np.diff(emissions.pair_start) >= 0).all(), "its pairs are out of order")
    entry_tag = emissions.class_tag[emissions.entry_class]
    require((entry_tag[emissions.pair_entry] == emissions.pair_tag).all(), "a pair has another tag")
    require((entry_tag[emissions.tail_entry] == np.arange(tags)).all(), "a tail has another tag")
