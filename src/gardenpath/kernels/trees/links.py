"""From the spans of finished trees to each node's relatives."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from gardenpath.kernels.jit.compiling import as_int, entry, kernel

NO_NODE = -1


class Links(NamedTuple):
    """Each array maps a node to a relative. The nodes are the words, the phrases, and NO_NODE."""

    parent: np.ndarray
    left: np.ndarray  # sisters
    right: np.ndarray
    first: np.ndarray  # children
    last: np.ndarray
    first_word: np.ndarray
    last_word: np.ndarray


def links_of(spans: np.ndarray, words: int) -> Links:
    """The spans are (label, start, end) rows, with parents first."""
    links = Links(*np.full((len(Links._fields), words + len(spans) + 1), NO_NODE))
    _link(spans, words, links)
    return links


def follow(paths: Sequence[str], nodes: np.ndarray, links: Mapping[str, np.ndarray]) -> np.ndarray:
    """[node, path] -> where a path such as "parent left" leads."""
    reached = {"": nodes}

    def end_of(path: str) -> np.ndarray:
        if path not in reached:
            way, _, step = path.rpartition(" ")
            reached[path] = links[step][end_of(way)]
        return reached[path]

    return np.stack([end_of(path) for path in paths], 1)


@entry
def _link(spans: np.ndarray, words: int, links: Links) -> None:
    span, above = 0, as_int(NO_NODE)
    for word in range(words):
        while span < len(spans) and spans[span, 1] == word:
            _attach(links, words + span, above)
            above = words + span
            links.first_word[above], links.last_word[above] = word, spans[span, 2] - 1
            span += 1
        _attach(links, word, above)
        links.first_word[word] = links.last_word[word] = word
        while above != NO_NODE and links.last_word[above] == word:
            above = links.parent[above]


@kernel
def _attach(links: Links, node: int, parent: int) -> None:
    if parent != NO_NODE:
        sister = links.last[parent]
        links.parent[node], links.left[node], links.last[parent] = parent, sister, node
        if sister == NO_NODE:
            links.first[parent] = node
        else:
            links.right[sister] = node
