"""Where the arcs of a dependency tree go, below its words."""

from collections.abc import Sequence
from typing import NamedTuple


class Arcs(NamedTuple):
    """For each word, its head's number from 1 or else 0, and its relation."""

    heads: Sequence[int]
    relations: Sequence[str]


class Fan(NamedTuple):
    """The arcs from a word to its dependents on one side, which share a line."""

    head: int  # a position, from 0
    side: int  # -1 or 1
    dependents: list[int]
    level: int  # from 0, and deeper than any fan within it


def fans_of(heads: Sequence[int]) -> list[Fan]:
    groups: dict[tuple[int, int], list[int]] = {}
    for word, head in enumerate(heads):
        if head:
            groups.setdefault((head - 1, 1 if word >= head else -1), []).append(word)
    spans = {key: (min(key[0], words[0]), max(key[0], words[-1])) for key, words in groups.items()}
    used, fans = [0] * len(heads), []  # how many levels are taken after each word
    for key in sorted(groups, key=lambda key: spans[key][1] - spans[key][0]):
        start, end = spans[key]
        fans.append(Fan(*key, groups[key], level := max(used[start:end])))
        used[start:end] = [level + 1] * (end - start)
    return fans
