"""Choosing among one model's best trees with the help of a generative model."""

from collections.abc import Callable, Sequence

import numpy as np

from gardenpath.decoding.derivations import Derivations
from gardenpath.decoding.engine import Engine, Tokens
from gardenpath.derivation.grammar import Grammar
from gardenpath.derivation.moves import JOINS

CANDIDATES = 16  # trees, unless more are asked for
GENERATIVE_WEIGHT = 0.5

_LACKING = -1  # a decision that the search never takes


def rerank(
    engine: Engine,
    reranker: Engine,
    sentences: Sequence[Tokens],
    found: Derivations,
    abandoned: Callable[[], bool] = bool,
) -> Derivations:
    """Order each sentence's derivations anew. Each `logprob` becomes its share among them.

    If the reranker can derive none of them, the first model's scores decide.
    """
    if not len(found.finished):
        return found
    theirs = reranker.scores(sentences, translated(engine, reranker, sentences, found), abandoned)
    firsts, owners = np.unique(found.firsts(), return_inverse=True)
    ours, has_any = found.finished["logprob"], np.maximum.reduceat(theirs, firsts) > -np.inf
    mixed = (1 - GENERATIVE_WEIGHT) * ours + GENERATIVE_WEIGHT * theirs
    mixed = np.where(has_any[owners], mixed, ours)
    return found.scored(mixed - np.logaddexp.reduceat(mixed, firsts)[owners])


def translated(
    engine: Engine, reranker: Engine, sentences: Sequence[Tokens], found: Derivations
) -> Derivations:
    """The same trees as the reranker derives them."""
    ours, theirs = engine.model.grammar, reranker.model.grammar
    if _transforms(ours) == _transforms(theirs):  # only the numbers of decisions differ
        numbers = {name: n for n, name in enumerate([*theirs.labels, *theirs.tags], JOINS)}
        symbols = [numbers.get(name, _LACKING) for name in (*ours.labels, *ours.tags)]
        table = np.array([*range(JOINS), *symbols], np.int32)
        return found._replace(decisions=table[found.decisions])
    trees = engine.trees(sentences, found)
    derived = [reranker.decisions_of(trees.tree(n)) for n in range(len(found.finished))]
    return Derivations.listed(found.finished["sentence"].tolist(), derived)


def _transforms(grammar: Grammar) -> tuple[object, ...]:
    rules = grammar.head_rules
    return {chain for chain in grammar.labels if len(chain) > 1}, rules and rules.text
