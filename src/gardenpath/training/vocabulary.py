"""Learning a model's lexicon from its training corpus."""

from collections import Counter
from dataclasses import replace

from gardenpath.model.config import Config
from gardenpath.model.features import Features, key_of
from gardenpath.model.lexicon import Lexicon
from gardenpath.model.model import Model
from gardenpath.training.corpus import Corpus
from gardenpath.training.words import counted_lexicon, pairs_of


def learn_lexicon(
    config: Config, corpus: Corpus, stems: tuple[str, ...] = (), base: Model | None = None
) -> Lexicon:
    """`stems` replace those that the corpus would give. A `base` keeps its forms and affixes."""
    fold_case, keeps_words = config.network.vocabulary == "words", config.training.keep_vocabulary
    pairs = pairs_of(base, corpus.grammar.tag_ids) if base and keeps_words else Counter()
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

    if config.network.has_pretrained:
        return Lexicon(Features((), 0, (), (), (), fold_case))
    if not config.network.predicts_words:
        return Lexicon(replace(features, words=features.words[: features.embedded]))
    return counted_lexicon(config, features, pairs, len(corpus.grammar.tags))
