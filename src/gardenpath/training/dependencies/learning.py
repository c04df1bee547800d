"""Learning a converter from trees whose words have a treebank's dependencies."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch

from gardenpath.batching import in_batches
from gardenpath.dependencies.analyser import Analyser
from gardenpath.dependencies.converter import RISEN, Converter, Widths
from gardenpath.dependencies.lemmas import Example, learn_lemmas
from gardenpath.evaluation.dependencies import score_dependencies
from gardenpath.model.config import TrainingConfig
from gardenpath.model.features import Features, key_of
from gardenpath.training.dependencies.examples import Annotated, Examples, class_of, examples_of
from gardenpath.training.dependencies.network import Network, batch_of
from gardenpath.training.loop.optimizer import Optimizer
from gardenpath.trees.dependencies import MAY_RISE, ROOT, AnnotatedSentence, Layout, Word

WIDTHS = Widths(word=128, lstm=96, arc=160)
SETTINGS = TrainingConfig(epochs=20, batch_words=960, learning_rate=0.005, weight_decay=0.1)

_FEWEST_BATCHES = 30  # in an epoch, so that a small treebank still gets enough updates
_MIN_COUNT, _MAX_WORDS, _MAX_CLASSES = 3, 20_000, 2000
_RAREST = 1 / 40_000  # of the words, for a class or a relation; rarer ones are mostly slips

_log = logging.getLogger("gardenpath")


def learn_converter(
    sentences: Sequence[Annotated], settings: TrainingConfig, more_lemmas: Iterable[Example] = ()
) -> Converter:
    """A sentence may come several times, with the trees of different parsers."""
    stems = vectors = None
    if settings.word_vectors:
        from gardenpath.pretrained import tuned

        stems, vectors = tuned.word_vectors(settings.word_vectors, WIDTHS.word // 2)
    converter = untrained(sentences, stems, more_lemmas)
    torch.manual_seed(settings.seed)
    network = Network(converter, WIDTHS, vectors)
    fit(network, examples_of(converter, sentences), settings)
    return replace(converter, weights=network.export())


def dev_scores(converter: Converter, sentences: Sequence[Annotated]) -> dict[str, float]:
    analyser, gold, test = Analyser(converter), [], []
    for tree, words in sentences:
        layout, found = Layout((), (), {}), analyser.of_columns(tree).words(tree.words, tree.tags)
        gold.append(AnnotatedSentence(list(words), layout, ""))
        test.append(AnnotatedSentence(found, layout, ""))
    counts = score_dependencies(gold, test)
    scores = {name: round(counts[name].f1, 2) for name in ("LAS", "UPOS", "UFeats", "Lemmas")}
    _log.info(f"dependencies, dev: {', '.join(f'{name} {f1:.2f}' for name, f1 in scores.items())}")
    return scores


def untrained(
    sentences: Sequence[Annotated], stems: tuple[str, ...] | None, more_lemmas: Iterable[Example]
) -> Converter:
    """All but the weights."""
    distinct = dict.fromkeys(tuple(sentence.words) for sentence in sentences)
    words = [word for sentence in distinct for word in sentence]
    keys = Counter(key_of(word.form, fold_case=True) for word in words)
    features = Features.learn(keys, min_count=_MIN_COUNT, max_words=_MAX_WORDS, fold_case=True)
    features = replace(
        features, words=features.words[: features.embedded], stems=stems or features.stems
    )
    relations = (ROOT, *_common([word.deprel for word in words if word.deprel != ROOT]))
    relations += tuple(name + RISEN for name in relations if name in MAY_RISE)
    classes = _common([class_of(word) for word in words])[:_MAX_CLASSES]
    lemmas = (example for sentence in distinct for example in _lemma_examples(sentence))
    return Converter(
        tuple(sorted({label for sentence in sentences for label in sentence.tree.labels})),
        tuple(sorted({tag for sentence in sentences for tag in sentence.tree.tags})),
        *(relations, classes, features),
        learn_lemmas([*lemmas, *more_lemmas], features.stems),
        *_attested(words, relations, classes),
        weights={},
    )


def _lemma_examples(words: Sequence[Word]) -> Iterator[Example]:
    """The first piece of a word that was typed with a space has the lemma of the whole."""
    broken = {word.head for word in words if word.deprel == "goeswith"}
    for word in words:
        if word.id not in broken and word.lemma not in ("", "_") and word.lemma.isprintable():
            yield word.form, class_of(word), word.lemma


def _common(names: list[str]) -> tuple[str, ...]:
    return tuple(name for name, n in Counter(names).most_common() if n > _RAREST * len(names))


def _attested(
    words: Iterable[Word], relations: Sequence[str], classes: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The treebank's sides for each relation's head, and its universal tags for each relation."""
    seen = {(word.deprel, word.head > word.id, word.upos) for word in words}
    with_side = {(relation, side) for relation, side, _ in seen if relation != ROOT}
    with_tag = {(relation, tag) for relation, _, tag in seen}
    sides = [[(r, side) in with_side or RISEN in r for r in relations] for side in (False, True)]
    tags = [name.partition(" ")[0] for name in classes]
    allowed = [[(r.removesuffix(RISEN), tag) in with_tag for tag in tags] for r in relations]
    return np.array(sides), np.array(allowed)


def fit(network: Network, examples: Examples, settings: TrainingConfig) -> None:
    rng, optimizer = np.random.default_rng(settings.seed), Optimizer(network, settings)
    sizes = np.diff(examples.inputs.starts).tolist()
    size = min(settings.batch_words, sum(sizes) // _FEWEST_BATCHES + 1)
    for epoch in range(settings.epochs):
        parts = list(in_batches(rng.permutation(len(sizes)).tolist(), size, sizes.__getitem__))
        steps, total = len(parts), 0.0
        for step, part in enumerate(parts):
            loss = network.loss(batch_of(examples, np.array(part)), rng) / size
            gradients = torch.autograd.grad(loss, optimizer.parameters)
            # Two biases that are only added to each other would share one tensor as their gradient.
            gradients = tuple(each.clone() if each.ndim == 1 else each for each in gradients)
            optimizer.step(gradients, (epoch + (step + 1) / steps) / settings.epochs, memory=1)
            total += loss.item() / steps
        _log.info(f"dependencies, epoch {epoch + 1}/{settings.epochs}: loss {total:.3f}")
