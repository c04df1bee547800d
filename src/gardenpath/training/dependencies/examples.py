"""What the converter should do with a parser's trees, to come near a treebank's dependencies."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gardenpath.dependencies.converter import RISEN, Converter
from gardenpath.dependencies.inputs import Inputs, inputs_of, symbol_trees
from gardenpath.kernels.trees.links import NO_NODE, Links
from gardenpath.model.lexicon import Lexicon
from gardenpath.trees.columns import Columns
from gardenpath.trees.dependencies import Word

NO_TARGET = -100  # which PyTorch's losses ignore

# A child among its sisters. Those without any are left out, since there is nothing to choose.
CHILD = np.dtype(
    [
        (name, np.int64)
        for name in ("node", "place", "sisters", "head_word", "first_word", "head", "relation")
    ]
    + [("is_reachable", bool)]  # whether the treebank has an arc to `head`, a place among sisters
)


class Annotated(NamedTuple):
    tree: Columns  # from a parser
    words: Sequence[Word]  # from the treebank


class Examples(NamedTuple):
    inputs: Inputs
    classes: np.ndarray  # [word]
    children: np.ndarray  # of CHILD
    child_starts: np.ndarray  # [tree] -> its first child; and then the end


def class_of(word: Word) -> str:
    """It is left to people to say what is a typing error."""
    feats = "|".join(feat for feat in word.feats.split("|") if feat != "Typo=Yes")
    return f"{word.upos} {feats}".rstrip()


def examples_of(converter: Converter, sentences: Sequence[Annotated]) -> Examples:
    trees = symbol_trees(converter, [sentence.tree for sentence in sentences])
    inputs = inputs_of(converter, Lexicon(converter.features), trees)
    words = [word for sentence in sentences for word in sentence.words]
    heads = [at + word.head - word.id if word.head else NO_NODE for at, word in enumerate(words)]
    relations, classes = _numbered(converter.relations), _numbered(converter.classes)
    oracle = _Oracle(inputs.nodes.links, trees.symbols.tolist(), heads)
    children = np.array(list(oracle.children([word.deprel for word in words], relations)), CHILD)
    tree_of_child = np.searchsorted(inputs.starts, children["first_word"], "right") - 1
    return Examples(
        inputs,
        np.array([classes.get(class_of(word), NO_TARGET) for word in words]),
        children,
        np.searchsorted(tree_of_child, np.arange(len(inputs.starts))),
    )


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


class _Oracle:
    """A phrase's head is the child whose word has its head outside the phrase.

    Where the parser's brackets disagree with the treebank, several children have. The head is then
    the one that is most like the heads of other phrases, so that a wrong tree teaches no odd habit.
    """

    def __init__(self, links: Links, symbols: list[int], heads: list[int]) -> None:
        self._symbols, self._heads = symbols, heads
        self._first, self._last = links.first_word.tolist(), links.last_word.tolist()
        self._phrases: dict[int, list[int]] = {node: [] for node in range(len(heads), len(symbols))}
        parents = links.parent.tolist()
        for node in np.argsort(links.first_word[:-1], kind="stable").tolist():
            if parents[node] != NO_NODE:
                self._phrases[parents[node]].append(node)
        self._head_words = list(range(len(symbols)))
        self._seen, self._as_head = Counter[tuple[int, ...]](), Counter[tuple[int, ...]]()
        self._head_places: dict[int, int] = {}
        for _ in range(2):  # the second time with all the counts
            for phrase in reversed(self._phrases):
                self._find_head(phrase)

    def _find_head(self, phrase: int) -> None:
        children, symbols = self._phrases[phrase], self._symbols
        kinds = [
            (symbols[phrase], symbols[child], child == children[0], child == children[-1])
            for child in children
        ]
        inside = range(self._first[phrase], self._last[phrase] + 1)
        heads = (self._heads[self._head_words[child]] for child in children)
        outward = [place for place, head in enumerate(heads) if head not in inside]
        if len(outward) == 1:
            self._seen.update(kinds)
            self._as_head[kinds[outward[0]]] += 1
        self._head_places[phrase] = place = max(
            outward or range(len(children)),
            key=lambda place: self._as_head[kinds[place]] / (1 + self._seen[kinds[place]]),
        )
        self._head_words[phrase] = self._head_words[children[place]]

    def children(self, deprels: list[str], relations: dict[str, int]) -> Iterator[tuple[int, ...]]:
        """Rows of CHILD. A relation is taught only on an arc that the treebank has."""
        for phrase, children in self._phrases.items():
            if len(children) == 1:
                continue
            words, head_place = [self._head_words[c] for c in children], self._head_places[phrase]
            for place, (child, word) in enumerate(zip(children, words, strict=True)):
                head = self._heads[word]
                holders = (
                    other
                    for other, sister in enumerate(children)
                    if other != place and self._first[sister] <= head <= self._last[sister]
                )
                found = place if place == head_place else next(holders, None)
                target = head_place if found is None else found
                name = deprels[word] if words[target] == head else ""
                if found is None and head == self._heads[words[target]]:
                    name = deprels[word] + RISEN
                relation = relations.get(name, NO_TARGET)
                where = child, place, len(children), word, self._first[child]
                yield *where, target, relation, found is not None or relation != NO_TARGET
