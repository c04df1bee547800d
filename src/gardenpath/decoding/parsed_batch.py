"""What became of each sentence in a batch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gardenpath.decoding.found_trees import FoundTrees
from gardenpath.decoding.tags import StrangeTags
from gardenpath.languages import Language
from gardenpath.text.cutting import Sentence
from gardenpath.trees.parse import EMPTY, FALLBACK, OK, Parse
from gardenpath.trees.tree import Tree, flat_tree


@dataclass
class ParsedBatch:
    sentences: Sequence[Sentence]
    trees: FoundTrees
    ranked: Sequence[Sequence[int]]  # [sentence] -> the numbers of its trees, best first
    failures: dict[int, str]  # [sentence] -> why it has none, with its place
    strange_tags: StrangeTags
    language: Language

    def status(self, index: int) -> str:
        return OK if self.ranked[index] else FALLBACK if index in self.failures else EMPTY

    def parses(self, index: int) -> list[Parse]:
        """A sentence's trees, best first. One that has none gets a flat tree."""
        sentence, trees = self.sentences[index], self.trees
        found: list[tuple[Tree, float | None]]
        found = [(trees.tree(number), trees.logprobs[number]) for number in self.ranked[index]]
        return [
            Parse(tree, self.status(index), logprob, sentence.text, sentence.offsets, self.language)
            for tree, logprob in found or [(flat_tree(sentence.tokens), None)]
        ]

    def before(self, index: int) -> ParsedBatch:
        """The part of the batch before its first failure, which is at `index`."""
        sentences, ranked = self.sentences[:index], self.ranked[:index]
        return replace(self, sentences=sentences, ranked=ranked, failures={})
