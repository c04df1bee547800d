"""What the page tells of a sentence: each word's leading analyses, and the winner's rivals.

The winner is the analysis that grows into the final tree. A rival is one that parts from the
winner at some word, together with all that grows from it.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.incremental.measures import Increment, Increments
from gardenpath.incremental.reader import WordReader
from gardenpath.incremental.surprisal.lm_reading import pieces_of, surprisals
from gardenpath.incremental.surprisal.passages import Passage
from gardenpath.lm.texts import mixed
from gardenpath.text.cutting import Sentence
from gardenpath.trees.tree import Tree

if TYPE_CHECKING:
    from gardenpath.lm.scorer import Scorer

SHOWN_ANALYSES = 4
SHOWN_RIVALS = 3
_SMALLEST_RIVAL = 0.02  # of the probability, summed over the words; the strongest always shows

Family = tuple[int, int] | None  # where a rival begins, as (step, rank); None is the winner


class Analysis(NamedTuple):
    tree: Tree
    share: float
    rank: int  # from 1
    line: int | None  # its place among the story's lines, if it is on one


class LmFigures(NamedTuple):
    surprisal: float
    mixed: float


class Step(NamedTuple):
    token: str | None  # None is the end of the sentence
    increment: Increment
    analyses: list[Analysis]
    by_lm: LmFigures | None = None

    @property
    def highest_surprisal(self) -> float:
        return max(self.increment.surprisal, self.by_lm.surprisal if self.by_lm else 0)


class Line(NamedTuple):
    start: int  # the step at which it parts from the winner
    tree: Tree  # as it is there
    shares: list[float]  # [step]


class Story(NamedTuple):
    text: str
    steps: list[Step]
    lines: list[Line]  # the winner, then its rivals


class _Group(NamedTuple):
    tree: Tree
    share: float
    family: Family


def tell(reader: WordReader, sentence: Sentence) -> Story:
    tokens = [*sentence.tokens, None]
    increments = list(_read(reader, tokens, sentence.where))
    steps = list(_grouped(reader, increments))
    shares: dict[Family, list[float]] = defaultdict(lambda: [0.0] * len(steps))
    for step, groups in enumerate(steps):
        for group in groups:
            shares[group.family][step] += group.share
    rivals = sorted(filter(None, shares), key=lambda rival: -sum(shares[rival]))
    rivals[1:] = [r for r in rivals[1:SHOWN_RIVALS] if sum(shares[r]) >= _SMALLEST_RIVAL]
    line_of = {family: line for line, family in enumerate([None, *rivals])}
    lines = [Line(step, steps[step][rank].tree, shares[step, rank]) for step, rank in rivals]

    def leading(groups: list[_Group]) -> list[Analysis]:
        ranked = [
            Analysis(tree, share, rank, line_of.get(family))
            for rank, (tree, share, family) in enumerate(groups, 1)
        ]
        late_winner = [each for each in ranked[SHOWN_ANALYSES:] if each.line == 0]
        return ranked[: SHOWN_ANALYSES - len(late_winner)] + late_winner

    return Story(
        sentence.text or " ".join(sentence.tokens),
        list(map(Step, tokens, increments, map(leading, steps))),
        [Line(0, steps[-1][0].tree, shares[None]), *lines],
    )


def beside_lm(lm: Scorer, stories: list[Story], sentences: Sequence[Sentence]) -> Iterator[Story]:
    """The same stories, with a language model's figures. No sentence is another's context."""
    passages = list(map(Passage.of_sentence, sentences))
    found = surprisals(lm, [(passage, None) for passage in passages])
    for story, passage, theirs in zip(stories, passages, found, strict=True):
        *steps, end = story.steps
        ours = [step.increment.surprisal for step in steps]
        mixture = mixed(pieces_of(passage), ours, theirs, lm.options.weight)
        steps = [
            step if math.isnan(figures.mixed) else step._replace(by_lm=figures)
            for step, figures in zip(steps, map(LmFigures, theirs, mixture), strict=True)
        ]
        yield story._replace(steps=[*steps, end])


def _read(reader: WordReader, tokens: list[str | None], where: str) -> Iterator[Increment]:
    increments = Increments(reader, counts_depth=True).of([(token,) for token in tokens])
    for token, increment in zip(tokens, increments, strict=True):
        if not len(increment.after.items):
            raise GardenpathError(f"{where}: no analysis is left at {token!r}; try a wider --beam")
        yield increment


def _grouped(reader: WordReader, increments: list[Increment]) -> Iterator[list[_Group]]:
    """Each step's distinct trees, best first."""
    winners = [0]
    for increment in increments[:0:-1]:
        winners.append(increment.work.origins[winners[-1]])
    before: dict[int, Family] = {0: None}  # by place in the beam
    for step, (increment, winner) in enumerate(zip(increments, reversed(winners), strict=True)):
        groups: list[_Group] = []
        families: dict[int, Family] = {}
        for rank, (tree, share, places) in enumerate(reader.analyses(increment.after)):
            family = before[increment.work.origins[places[0]]] or (step, rank)
            groups.append(_Group(tree, share, None if winner in places else family))
            families |= dict.fromkeys(places, groups[-1].family)
        before = families
        yield groups
