"""From the lines of a treebank in one of these formats to its continuous trees."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from gardenpath.errors import warn_once
from gardenpath.trees.formats.alpino import alpino_graph
from gardenpath.trees.formats.ancora import ancora_graph
from gardenpath.trees.formats.crossing import Graph, continuous
from gardenpath.trees.formats.export import read_export
from gardenpath.trees.formats.signs import EXPORT
from gardenpath.trees.formats.tiger import tiger_graph
from gardenpath.trees.formats.xml_sentences import fault, sentence_elements
from gardenpath.trees.tree import Tree


@dataclass
class Gaps:
    """Counts over all the files of a treebank, as Alpino has one for each sentence."""

    phrases: int = 0
    trees: int = 0
    trees_read: int = 0
    first: str = ""

    def add(self, phrases: int, where: str) -> None:
        self.trees_read += 1
        if phrases:
            self.phrases, self.trees = self.phrases + phrases, self.trees + 1
            self.first = self.first or where

    def report(self) -> None:
        if self.phrases:
            warn_once(
                f"phrases with gaps that were made continuous: {self.phrases:,}, in "
                f"{self.trees:,} of {self.trees_read:,} trees (the first: {self.first})"
            )


def read_continuous(
    format: str, lines: Iterable[str], name: str, clean: bool, gaps: Gaps
) -> Iterator[tuple[Tree, int]]:
    """Each tree with the line on which it starts. Unless `clean`, tags have function tags too."""
    for graph in read_export(lines, name) if format == EXPORT else _read_xml(lines, name, clean):
        tree, count = continuous(graph, name, tag_functions=not clean)
        gaps.add(count, f"{name}, line {graph.line}")
        yield tree, graph.line


def _read_xml(lines: Iterable[str], name: str, clean: bool) -> Iterator[Graph]:
    for sentence in sentence_elements(lines, name, ("s", "alpino_ds", "sentence")):
        if sentence.tag == "alpino_ds":
            yield alpino_graph(sentence, name)
        elif sentence.tag == "sentence":
            yield ancora_graph(sentence, clean)
        elif sentence.find("graph") is None:
            raise fault(sentence, name, "this sentence has no <graph>; add it, or remove the <s>")
        else:
            yield tiger_graph(sentence, name)
