"""How far back a word makes the parser change its mind. docs/measures.md defines it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gardenpath.decoding.incremental import Beam
from gardenpath.derivation.grammar import Grammar
from gardenpath.derivation.moves import JOINS, PROJECT, SHIFT
from gardenpath.incremental.reader import WordReader
from gardenpath.nodes.node import ROOT_LABEL

# Shares of the probability. A token is revised when a role for it rises from one to the other.
_UNLIKELY, _LIKELY = 1 / 5, 1 / 3
_NEGLIGIBLE = 7.0  # nats below the whole beam


class Role(NamedTuple):
    token: int
    parent: str  # the label of the phrase that it was read into
    label: str  # of the largest phrase that begins with it; empty if none does


def revisions(reader: WordReader, tokens: Sequence[str]) -> np.ndarray:
    """For each token, the distance back to the earliest token whose role it revises, or 0."""
    distances, grammar = np.zeros(len(tokens), np.int64), reader.model.grammar
    for place, (before, after) in enumerate(pairwise(reader.read(reader.start(), tokens)), 1):
        # The moves that lead to this token are only made once it is read. Those that the parser
        # expected to make are no change of mind.
        expected = _shares(grammar, reader.expected(before, before.logprob - _NEGLIGIBLE))
        revised = (
            role.token
            for role, share in _shares(grammar, after).items()
            if share > _LIKELY and expected[role] < _UNLIKELY
        )
        distances[place] = place - min(revised, default=place)
    return distances


def _shares(grammar: Grammar, beam: Beam) -> defaultdict[Role, float]:
    shares = defaultdict[Role, float](float)
    for place in np.flatnonzero(beam.shares > np.exp(-_NEGLIGIBLE)).tolist():
        assert beam.history
        # The first token's phrase is the whole tree, which only grows.
        for role in _roles(grammar, beam.history.decisions(place)[:-1])[1:]:
            shares[role] += beam.shares[place]
    return shares


def _roles(grammar: Grammar, decisions: list[int]) -> list[Role]:
    roles: list[Role] = []
    stack = [(-1, ROOT_LABEL)]  # each node's first token and label
    for decision in decisions:
        if (move := grammar.move(decision)) == SHIFT:
            roles.append(Role(len(roles), stack[-1][1], ""))
            stack.append((len(roles) - 1, ""))
        elif move == PROJECT:
            chain, first = grammar.labels[decision - JOINS] or (ROOT_LABEL,), stack[-1][0]
            roles[first] = Role(first, roles[first].parent, chain[0])
            stack[-1] = first, chain[-1]
        else:
            stack.pop()
    return roles
