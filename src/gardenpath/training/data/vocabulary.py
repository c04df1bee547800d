"""Learning a model's lexicon from its training corpus."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from gardenpath.model.config import Config
from gardenpath.model.encoders import kind_of
from gardenpath.model.features import Features, key_of
from gardenpath.model.lexicon import Lexicon
from gardenpath.model.model import Model
from gardenpath.model.words.emissions import learn_emissions
from gardenpath.training.data.corpus import Corpus

Pairs = Counter[tuple[str, int]]  # counts a word with the number of a tag


def learn_lexicon(
    config: Config, corpus: Corpus, stems: tuple[str, ...] = (), base: Model | None = None
) -> Lexicon:
    """`stems` replace those that the corpus would give. A `base` keeps its forms and affixes."""
    fold_case, keeps_words = config.network.vocabulary == "words", config.training.keep_vocabulary
    pairs = _pairs_of(base, corpus.grammar.tag_ids) if base and keeps_words else Counter()
    keys = [key_of(token, fold_case) for token in corpus.types]
    for token, tag, count in zip(*corpus.pairs.T.tolist(), strict=True):
        pairs[keys[token], tag] += count
    counts: Counter[str] = Counter()
    for (word, _), count in pairs.items():
        counts[word] += count

    features = Features.learn(
        counts,
        min_count=config.training.min_count,
        max_words=config.training.max_words,
        fold_case=fold_case,
    )
    if base:
        old = base.lexicon.features
        kept = old.words if keeps_words else ()
        embedded = dict.fromkeys([*kept[: old.embedded], *features.words[: features.embedded]])
        words = tuple(dict.fromkeys([*embedded, *kept, *features.words]))
        features = replace(old, words=words, embedded=len(embedded))
    elif stems:
        features = replace(features, stems=stems)

    if kind_of(config.network).is_pretrained:
        return Lexicon(Features((), 0, (), (), (), fold_case))
    if not config.network.predicts_words:
        return Lexicon(replace(features, words=features.words[: features.embedded]))
    return _counted_lexicon(config, features, pairs, len(corpus.grammar.tags))


def _counted_lexicon(config: Config, features: Features, pairs: Pairs, tags: int) -> Lexicon:
    table = np.zeros((len(features.words), tags), np.int32)
    listed = {word: index for index, word in enumerate(features.words)}
    for (word, tag), count in pairs.items():
        if word in listed:
            table[listed[word], tag] = count
    return Lexicon(features, learn_emissions(config, features, table))


def _pairs_of(base: Model, tag_ids: Mapping[str, int]) -> Pairs:
    """The base model's counts of pairs, with its tags numbered by `tag_ids`."""
    emissions, words = base.lexicon.emissions, base.lexicon.features.words
    tags = [tag_ids[tag] for tag in base.grammar.tags]
    sizes = np.diff(emissions.pair_start)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    triples = zip(owners, emissions.pair_tag, emissions.pair_count.tolist(), strict=True)
    return Counter({(words[word], tags[tag]): count for word, tag, count in triples})
