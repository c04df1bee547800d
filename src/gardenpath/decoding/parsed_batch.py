"""What became of each sentence in a batch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gardenpath.decoding.found_trees import FoundTrees
from gardenpath.decoding.tags import StrangeTags
from gardenpath.languages import Language
from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.text.cutting import Sentence
from gardenpath.trees.columns import Columns
from gardenpath.trees.dependencies import Dependencies
from gardenpath.trees.parse import EMPTY, FALLBACK, OK, Analyse, Parse


@dataclass
class ParsedBatch:
    sentences: Sequence[Sentence]
    trees: FoundTrees
    ranked: Sequence[Sequence[int]]  # [sentence] -> the numbers of its trees, best first
    failures: dict[int, str]  # [sentence] -> why it has none, with its place
    strange_tags: StrangeTags
    language: Language
    analyse: Analyse | None = None  # for a parse that is asked for its dependencies later

    def status(self, index: int) -> str:
        return OK if self.ranked[index] else FALLBACK if index in self.failures else EMPTY

    def parses(self, index: int, root: str = ROOT_LABEL) -> list[Parse]:
        """A sentence's trees, best first. One that has none gets a flat tree."""
        sentence, trees = self.sentences[index], self.trees
        about = sentence.text, sentence.offsets, self.language
        if not self.ranked[index]:
            flat = Columns.unparsed(sentence.tokens, root)
            known = self.dependencies(index) if trees.has_dependencies else None
            return [Parse(flat, self.status(index), None, *about, known)]
        return [
            Parse(
                *(trees.columns(number, root), OK, trees.logprobs[number], *about),
                trees.dependencies(number) if trees.has_dependencies else self.analyse,
            )
            for number in self.ranked[index]
        ]

    def dependencies(self, index: int) -> Dependencies:
        """Those of a sentence's best tree, after the pass."""
        if numbers := self.ranked[index]:
            return self.trees.dependencies(numbers[0])
        return Dependencies.unparsed(self.sentences[index].tokens)

    def before(self, index: int) -> ParsedBatch:
        """The part of the batch before its first failure, which is at `index`."""
        sentences, ranked = self.sentences[:index], self.ranked[:index]
        return replace(self, sentences=sentences, ranked=ranked, failures={})
