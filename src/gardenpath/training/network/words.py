"""The word model in training: a batch's targets, its loss, and adapting it."""

from collections.abc import Callable, Hashable, Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gardenpath.model.features import CASING, CASINGS, END_OF_SENTENCE, FORM, LISTED
from gardenpath.model.lexicon import Lexicon, group_starts
from gardenpath.model.model import Model
from gardenpath.training.network.choices import choice_loss, choices_of

_ABSENT = -1


class WordTargets:
    def __init__(self, lexicon: Lexicon, tags: int) -> None:
        self._emissions = emissions = lexicon.emissions
        sizes = np.diff(emissions.pair_start)
        self._pair_entry = np.full((len(sizes) + 1, tags), _ABSENT, np.int32)  # and for new words
        owners = np.repeat(np.arange(len(sizes)), sizes)
        self._pair_entry[owners, emissions.pair_tag] = emissions.pair_entry
        self._class_start = group_starts(emissions.class_tag, tags)
        self._entry_start = group_starts(emissions.entry_class, len(emissions.class_tag))

    def arrays(self, rows: np.ndarray, tags: np.ndarray) -> dict[str, np.ndarray]:
        is_word = rows[:, CASING] != END_OF_SENTENCE
        entries = self._pair_entry[rows[:, LISTED], tags]
        tails = self._emissions.tail_entry[rows[:, FORM], tags]
        entries = np.where(entries == _ABSENT, tails, entries)
        classes = self._emissions.entry_class[entries[is_word]]
        return {
            "entries": entries,
            "class_choices": choices_of(self._class_start, tags[is_word], classes),
            "entry_choices": choices_of(self._entry_start, classes, entries[is_word]),
        }


class WordLoss(nn.Module):
    """The part of a word's probability that counts decide is constant, and is left out."""

    entry_features: Tensor

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        features = torch.tensor(lexicon.emissions.entry_features).long()
        self.register_buffer("entry_features", features, persistent=False)

    def forward(
        self,
        weights: nn.ParameterDict,
        embed: Callable[[Tensor], Tensor],
        tensors: Mapping[str, Tensor],
        history: Tensor,
        summaries: Tensor | None,
    ) -> Tensor:
        """`history` has the vector of the step that shifted each word."""
        words, tied = tensors["word_rows"], "embed_entry" not in weights
        queries = history @ weights["predict_query"] + weights["predict_query_bias"]
        if summaries is not None:
            queries = queries + summaries.index_select(0, words)
        classes = weights["embed_class"], weights["class_bias"], tensors["class_choices"]
        entries = embed(self.entry_features) if tied else weights["embed_entry"]
        loss = choice_loss(queries, *classes)
        loss = loss + choice_loss(queries, entries, weights["entry_bias"], tensors["entry_choices"])
        if not tied:
            return loss
        scores = history @ weights["predict_casing"] + weights["predict_casing_bias"]
        scores = scores + weights["entry_casing_bias"].index_select(0, tensors["entries"][words])
        casings = tensors["rows"][words, CASING].clamp(max=CASINGS)
        return loss + functional.cross_entropy(
            scores, casings, ignore_index=CASINGS, reduction="sum"
        )


def word_sources(base: Model, model: Model) -> dict[str, np.ndarray]:
    """For each entry and each class of `model`, the one of `base` that it takes after, or -1."""
    places = {name: place for place, name in enumerate(_entry_names(base))}
    entries = np.array([places.get(name, -1) for name in _entry_names(model)], int)
    # Classes are cut anew by frequency; each takes after the one that gave it most entries.
    old, new, known = base.lexicon.emissions, model.lexicon.emissions, entries >= 0
    shared = np.zeros((len(new.class_tag), len(old.class_tag)), np.int32)
    np.add.at(shared, (new.entry_class[known], old.entry_class[entries[known]]), 1)
    return {"entry": entries, "class": np.where(shared.any(1), shared.argmax(1), -1)}


def _entry_names(model: Model) -> list[Hashable]:
    emissions, words = model.lexicon.emissions, [None, *model.lexicon.features.words]
    tags = emissions.class_tag[emissions.entry_class]
    return [
        (model.grammar.tags[tag], words[word], form)
        for tag, (word, form, *_) in zip(tags, emissions.entry_features.tolist(), strict=True)
    ]
