"""What is searched: the trees of treebanks, of our JSON, or of text that is parsed on the way."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.files import StrPath, display_name, read_blocks
from gardenpath.output.records import KEYS
from gardenpath.queries.forest import Forest
from gardenpath.queries.forests import BATCH_TREES, cleaned_forests, plain_trees, read_forests
from gardenpath.queries.vocabulary import Vocabulary
from gardenpath.text.cutting import Sentence
from gardenpath.text.inputs import Reader, whole_lines
from gardenpath.trees.node import ROOT_LABEL
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import parse_tree

if TYPE_CHECKING:
    from gardenpath.search.outcomes import Outcomes
    from gardenpath.search.pipeline import Pipeline

_WIDEST_GAP = 10_000  # between tokens, in the text that is made from their offsets


class Batch(NamedTuple):
    """Some trees of one file. Each file starts with a batch that has none, and no other has."""

    file: str
    before: int  # the number of sentences before these, in the file
    forest: Forest
    sentences: Sequence[Sentence] | None = None  # None for a treebank

    def where(self, tree: int) -> str:
        return f"{self.file}, sentence {self.before + tree + 1}"


def _opening(file: str) -> Batch:
    return Batch(file, 0, Forest.of_trees([], Vocabulary()))


def tree_batches(paths: Iterable[StrPath], encoding: str, clean: bool) -> Iterator[Batch]:
    vocabulary = Vocabulary()
    for path in paths:
        name, before = display_name(path), 0
        yield _opening(name)
        blocks = read_blocks(path, encoding, lambda: None)  # a pause in a pipe ends a batch
        start = []
        for block in blocks:
            start.append(block)
            if block.strip():
                break
        blocks, opening = chain(start, blocks), "".join(start).lstrip()[:1]
        if opening.isalnum():
            raise GardenpathError(
                f"{name} does not start with a tree such as (NP (NN tea)); "
                "to parse it first, give --input text"
            )
        parts: Iterable[tuple[Forest, Sequence[Sentence] | None]]
        if opening == "{":
            parts = _of_records(whole_lines(blocks, name), name, vocabulary, clean)
        elif clean:
            parts = (
                (f, None) for f in cleaned_forests(whole_lines(blocks, name), name, vocabulary)
            )
        else:
            parts = ((forest, None) for forest in read_forests(blocks, name, vocabulary))
        for forest, sentences in parts:
            if len(forest):
                yield Batch(name, before, forest, sentences)
            before, vocabulary = before + len(forest), forest.vocabulary


def parsed_batches(
    paths: Iterable[StrPath], encoding: str, reader: Reader, pipeline: Pipeline
) -> Iterator[Batch]:
    from gardenpath.search.pipeline import Flow

    def items() -> Iterator[Sentence | str]:
        for path in paths:
            yield (name := display_name(path))
            yield from reader.sentences(reader.blocks(path, encoding), name)

    file, before, vocabulary = "", 0, Vocabulary()
    with closing(Flow[str](pipeline).run(items())) as done:
        for item in done:
            if isinstance(item, str):
                file, before = item, 0
                yield _opening(file)
            elif item.sentences:
                pipeline.warn(item.failures.values(), item.strange_tags)
                vocabulary = vocabulary.renewed()
                yield Batch(file, before, _best_trees(item, vocabulary), item.sentences)
                before += len(item.sentences)


def _best_trees(outcomes: Outcomes, vocabulary: Vocabulary) -> Forest:
    if not outcomes.failures:
        brackets = outcomes.results.brackets()
        best = (brackets[ranked[0]] if ranked else f"({ROOT_LABEL})" for ranked in outcomes.ranked)
        forest, _ = plain_trees("".join(best), vocabulary)
        if forest is not None:
            return forest
    trees = (outcomes.parses(index)[0] for index in range(len(outcomes.sentences)))
    return Forest.of_trees(trees, vocabulary)


def _of_records(
    lines: Iterable[str], name: str, vocabulary: Vocabulary, clean: bool
) -> Iterator[tuple[Forest, list[Sentence]]]:
    """From what `parse --format json` wrote."""
    trees: list[Tree] = []
    sentences: list[Sentence] = []
    last = None
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            tree, sentence = _read_record(line, f"{name}, line {number}", clean)
        except GardenpathError:
            yield Forest.of_trees(trees, vocabulary), sentences
            raise
        if last and _continues(last, sentence):
            sentence = sentence._replace(where=last.where)
        trees.append(tree)
        sentences.append(last := sentence)
        if len(trees) == BATCH_TREES:
            yield Forest.of_trees(trees, vocabulary := vocabulary.renewed()), sentences
            trees, sentences = [], []
    yield Forest.of_trees(trees, vocabulary), sentences


def _continues(last: Sentence, sentence: Sentence) -> bool:
    """Whether two sentences are of one document."""
    if last.carried != sentence.carried or not last.offsets or not sentence.offsets:
        return False
    return last.offsets[-1][1] <= sentence.offsets[0][0]


def _read_record(line: str, where: str, clean: bool) -> tuple[Tree, Sentence]:
    try:
        record = json.loads(line)
        brackets = record["tree"]
        tree = Tree(ROOT_LABEL) if brackets is None else parse_tree(brackets, clean=clean)
        tokens, offsets = record.get("tokens", []), record.get("offsets")
        text = None
        if offsets and len(tokens) == len(tree.leaves()):
            text = _laid_out(tokens, offsets)
    except (ValueError, LookupError, TypeError, RecursionError):
        raise GardenpathError(
            f"{where}: this is not a record of parse --format json, with its tree; "
            "for documents that are yet to be parsed, give --input jsonl"
        ) from None
    fields = {key: value for key, value in record.items() if key not in KEYS}
    return tree, Sentence(tokens, where, None, text, offsets if text else None, fields or None)


def _laid_out(tokens: list[str], offsets: list[Any]) -> str | None:
    """The sentence as it was typed, but with plain spaces. None if the offsets do not fit."""
    pieces, position = [], offsets[0][0]
    for token, (start, end) in zip(tokens, offsets, strict=True):
        if not 0 <= start - position <= _WIDEST_GAP or end - start != len(token):
            return None
        pieces += [" " * (start - position), token]
        position = end
    return "".join(pieces)
