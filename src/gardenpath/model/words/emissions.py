"""How a tag produces a word, as far as counts decide it.

The network chooses among a tag's entries: first a class of them, then one. A frequent tag-word
pair is an entry of its own. The others share the tag's tail entries, within which counts say

    P(word | tail entry) = its share of the entry's tokens,         for a pair seen in training;
                           P(new pair) P(form) P(word | form),      for any other.

So every word can take every tag, and the model stays normalised.
"""

import math

import numpy as np

from gardenpath.model.config import Config
from gardenpath.model.features import CASING, FORM, WORD, Features
from gardenpath.model.lexicon import Emissions

KNOWN_WORD_SHARE = 0.2  # of new pairs, those whose word was seen with some other tag
NEW_WORD_LOGPROB = math.log(1 - KNOWN_WORD_SHARE)

_OWN_TAIL_TOKENS = 3  # a (tag, form) with this many rare tokens is an entry
_SETTLED_COUNT = 30  # the search tries no new tag for a word seen more often
_USUAL_SHARE = 0.004  # nor a tag that is rarer than this for the word or its form
_ONE_CLASS = 32  # entries


def learn_emissions(config: Config, features: Features, counts: np.ndarray) -> Emissions:
    """`counts` is [listed word, tag]."""
    rows = np.array([features.row(word) for word in features.words], np.int32)
    word_counts = counts.sum(1)
    forms, tags = len(features.forms) + 1, counts.shape[1]
    word, tag = np.nonzero(counts)
    count, form = counts[word, tag], rows[word, FORM]
    rare = (
        (count < config.training.min_count)
        | (rows[word, WORD] == 0)
        | (config.network.vocabulary == "tags")
    )

    def by_form_and_tag(weights: np.ndarray) -> np.ndarray:
        return np.bincount(form * tags + tag, weights, forms * tags).reshape(forms, tags)

    # Entries, numbered for now as: one tail a tag, the tails of single forms, the frequent pairs.
    rare_tokens = by_form_and_tag(count * rare)
    own_form, own_tag = np.nonzero((rare_tokens >= _OWN_TAIL_TOKENS) & features.fold_case)
    tail_entry = np.tile(np.arange(tags), (forms, 1))
    tail_entry[own_form, own_tag] = tags + np.arange(len(own_tag))
    tails = tags + len(own_tag)
    pair_entry = np.where(rare, tail_entry[form, tag], tails + np.cumsum(~rare) - 1)
    entry_tag = np.concatenate([np.arange(tags), own_tag, tag[~rare]])
    entry_features = np.zeros((len(entry_tag), CASING), np.int32)
    entry_features[tags:tails, FORM] = own_form
    entry_features[tails:] = rows[word[~rare], :CASING]

    # A pair seen once stands for the pairs not yet seen, as in Good-Turing estimation.
    entry_tokens = np.bincount(pair_entry, count, len(entry_tag))
    singletons = by_form_and_tag(rare & (count == 1))
    form_prior = (singletons.sum(1, keepdims=True) + 1) / (singletons.sum() + forms)
    new_pairs = singletons + form_prior
    mass = entry_tokens + np.bincount(tail_entry.ravel(), new_pairs.ravel(), len(entry_tag))
    mass = np.maximum(mass, 1e-3)

    tag_shares = by_form_and_tag(word_counts[word] <= max(3, word_counts.min()))
    tag_shares += (tag_shares.sum(0) + 0.01) / (tag_shares.sum() + 0.01 * tags)
    tag_shares /= tag_shares.sum(1, keepdims=True)

    order, entry_class, class_tag = _classes(entry_tag, entry_tokens + 1)
    renumbered = np.argsort(order).astype(np.int32)
    words_of_form = np.bincount(rows[:, FORM], minlength=forms)
    return Emissions(
        pair_start=np.searchsorted(word, np.arange(len(counts) + 1)).astype(np.int32),
        pair_tag=tag.astype(np.int32),
        pair_count=count.astype(np.int32),
        pair_entry=renumbered[pair_entry],
        pair_logprob=np.log(count / mass[pair_entry]).astype(np.float32),
        pair_usual=count >= _USUAL_SHARE * word_counts[word],
        word_settled=word_counts > _SETTLED_COUNT,
        word_logprob=np.log(KNOWN_WORD_SHARE / np.maximum(words_of_form, 1)).astype(np.float32),
        tail_entry=renumbered[tail_entry],
        tail_logprob=np.log(new_pairs / mass[tail_entry]).astype(np.float32),
        tail_usual=tag_shares >= np.minimum(_USUAL_SHARE, tag_shares.max(1, keepdims=True)),
        entry_class=entry_class,
        entry_features=entry_features[order],
        class_tag=class_tag,
    )


def _classes(entry_tag: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, ...]:
    """Cut each tag's n entries into about sqrt(n) classes, the frequent ones into small classes."""
    order = np.lexsort((-weight, entry_tag))
    entry_class: list[np.ndarray] = []
    class_tag: list[int] = []
    for tag in range(entry_tag.max() + 1):
        shares = np.sqrt(weight[order][entry_tag[order] == tag])
        wanted = 1 if len(shares) <= _ONE_CLASS else math.isqrt(len(shares))
        before = (np.cumsum(shares) - shares) / shares.sum()
        _, classes = np.unique((before * wanted).astype(int), return_inverse=True)
        entry_class.append(len(class_tag) + classes)
        class_tag += [tag] * (classes[-1] + 1)
    return order, np.concatenate(entry_class).astype(np.int32), np.array(class_tag, np.int32)
