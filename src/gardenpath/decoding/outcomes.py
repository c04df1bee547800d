"""What became of each sentence in a batch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from gardenpath.decoding.results import Results
from gardenpath.decoding.tags import StrangeTags
from gardenpath.languages import Language
from gardenpath.text.cutting import Sentence
from gardenpath.trees.parse import EMPTY, FALLBACK, OK, Parse
from gardenpath.trees.tree import Tree, flat_tree


@dataclass
class Outcomes:
    sentences: Sequence[Sentence]
    results: Results
    ranked: list[Sequence[int]]  # [sentence] -> the numbers of its results, best first
    failures: dict[int, str]  # [sentence] -> why it has none, with its place
    strange_tags: StrangeTags
    language: Language

    def status(self, index: int) -> str:
        return OK if self.ranked[index] else FALLBACK if index in self.failures else EMPTY

    def parses(self, index: int) -> list[Parse]:
        """A sentence's trees, best first. One that has none gets a flat tree."""
        sentence, results = self.sentences[index], self.results
        found: list[tuple[Tree, float | None]]
        found = [(results.tree(number), results.logprobs[number]) for number in self.ranked[index]]
        return [
            Parse(tree, self.status(index), logprob, sentence.text, sentence.offsets, self.language)
            for tree, logprob in found or [(flat_tree(sentence.tokens), None)]
        ]

    def before(self, index: int) -> Outcomes:
        """Those of the sentences before the first failure, which is at `index`."""
        sentences, ranked = self.sentences[:index], self.ranked[:index]
        return Outcomes(sentences, self.results, ranked, {}, self.strange_tags, self.language)
