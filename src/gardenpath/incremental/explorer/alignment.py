"""Which sentences are the conditions of one item, and how their words line up."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from gardenpath.incremental.explorer.story import Story
from gardenpath.incremental.node_counts import is_word

Column = dict[int, int]  # the number of a condition -> its step, if it has one in this column

_SHARED = 0.5  # of the words of two neighbouring sentences, if they are conditions of one item


def items_of(stories: Sequence[Story]) -> list[list[Story]]:
    items = [[stories[0]]]
    for story in stories[1:]:
        if all(_shared(story, other) < _SHARED for other in items[-1]):
            items.append([])
        items[-1].append(story)
    return items


def lined_up(conditions: Sequence[Sequence[str]]) -> list[Column]:
    """A shared word has one column, and so do words that take each other's place."""
    columns: list[Column] = []
    for number, words in enumerate(conditions):
        held = ([conditions[other][step] for other, step in each.items()] for each in columns)
        known = [next((word for word in its if word in words), its[0]) for its in held]
        merged: list[Column] = []
        for _, first, last, start, stop in SequenceMatcher(None, known, words, False).get_opcodes():
            block = columns[first:last] + [{} for _ in range(stop - start - (last - first))]
            for column, step in zip(block, range(start, stop), strict=False):
                column[number] = step
            merged += block
        columns = merged
    return columns


def keys_of(story: Story) -> list[str]:
    """The end of the sentence is the empty string."""
    return [(step.token or "").casefold() for step in story.steps]


def _shared(story: Story, other: Story) -> float:
    words, others = ([*filter(is_word, keys_of(each))] for each in (story, other))
    return SequenceMatcher(None, words, others, False).ratio()
