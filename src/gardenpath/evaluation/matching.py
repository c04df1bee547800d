"""Counting the brackets and tags that two trees share, for both ways of scoring."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import accumulate

from gardenpath.evaluation.params import Params, equals_of
from gardenpath.nodes.labels import category

Span = tuple[str, int, int]

_FUNCTION_TAGS = re.compile("[-=].*")


def scored_brackets(spans: Iterable[Span], kept: Sequence[bool], params: Params) -> list[Span]:
    """The spans that count, numbered over the words that are `kept`."""
    return [bracket for bracket, _ in scored_with_labels(spans, kept, params)]


def scored_with_labels(
    spans: Iterable[Span], kept: Sequence[bool], params: Params
) -> list[tuple[Span, str]]:
    """The spans that count, each with its label as it is written."""
    position = [0, *accumulate(kept)]
    deleted = set().union(*(equals_of(label, params.equal_labels) for label in params.deleted))
    return [
        ((bare, position[start], position[end]), label)
        for label, start, end in spans
        if position[start] < position[end]
        and (bare := _FUNCTION_TAGS.sub("", label)) not in deleted
    ]


def matched_pairs(
    gold: Iterable[Span], test: Iterable[Span], params: Params
) -> list[tuple[int, int]]:
    """The index of each gold bracket that is matched, with that of its test bracket."""
    unmatched: defaultdict[Span, deque[int]] = defaultdict(deque)
    for index, (label, start, end) in enumerate(test):
        unmatched[label if params.labelled else "", start, end].append(index)
    matched = []
    for index, (label, start, end) in enumerate(gold):
        equals = equals_of(label, params.equal_labels) if params.labelled else {""}
        candidates = [queue for equal in equals if (queue := unmatched.get((equal, start, end)))]
        if candidates:
            matched.append((index, min(candidates).popleft()))  # EVALB takes the first that fits
    return matched


def function_tags(label: str) -> set[str]:
    """`LOC` and `PRD` for `PP-LOC-PRD`, a label without indices."""
    return set(label.removeprefix(category(label)).split("-")) - {""}


def count_right_tags(tag_pairs: Iterable[tuple[str, str]], params: Params) -> int:
    return sum(
        gold == test or test in equals_of(gold, params.equal_labels) for gold, test in tag_pairs
    )


def count_crossing(gold: Sequence[Span], test: Iterable[Span], length: int) -> int:
    """How many test brackets cross a gold one. `gold` has parents before their children."""
    # A bracket crosses some gold one just when it crosses the innermost around one of its ends.
    innermost = []
    around = [(0, length + 1)]
    unopened = deque(gold)
    for position in range(length + 1):
        while around[-1][1] <= position:
            around.pop()
        innermost.append(around[-1])
        while unopened and unopened[0][1] == position:
            around.append(unopened.popleft()[1:])
    return sum(innermost[start][1] < end or innermost[end][0] > start for _, start, end in test)


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0
