"""What is searched: the trees of treebanks, of our JSON, or of text that is parsed on the way."""

from __future__ import annotations

import re
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import chain, groupby
from typing import TYPE_CHECKING, NamedTuple

from gardenpath.batching import in_batches
from gardenpath.errors import GardenpathError
from gardenpath.files.reading import BYTE_ORDER_MARK
from gardenpath.io.document import Document
from gardenpath.io.faults import Faults
from gardenpath.io.formats import TREE_FORMATS
from gardenpath.io.formats.trees import first_mark, read_records
from gardenpath.io.input_file import whole_lines
from gardenpath.io.options import ReadOptions
from gardenpath.io.reading import documents_of, open_source, sentences_of
from gardenpath.io.sources import Source
from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.queries.treebanks import BATCH_TREES, cleaned_arrays, plain_trees, read_arrays
from gardenpath.text.cutting import Origin, Sentence
from gardenpath.trees.formats.reading import Gaps
from gardenpath.trees.tree import Tree
from gardenpath.tregex.tree_arrays import TreeArrays
from gardenpath.tregex.vocabulary import Vocabulary

if TYPE_CHECKING:
    from gardenpath.decoding.parsed_batch import ParsedBatch
    from gardenpath.decoding.pipeline import Pipeline

_LIST_MARK = re.compile(
    r"(?:[-*+•◦▪‣·–]|o(?=\t)|\d{1,2}[.)]|[a-z][.)]|\((?:\d{1,2}|[a-z])\))\s+(?=\S)"
)


class TreeBatch(NamedTuple):
    """Some trees of one file. Each file starts with a batch that has none.

    A file that cannot be read to its end also finishes with such a batch, which has the `fault`.
    """

    file: str
    before: int  # the number of sentences before these, in the file
    arrays: TreeArrays
    sentences: Sequence[Sentence] | None = None  # None for a treebank
    fault: str | None = None

    def where(self, tree: int) -> str:
        return f"{self.file}, sentence {self.before + tree + 1}"


def empty_batch(file: str, fault: GardenpathError | None = None) -> TreeBatch:
    no_trees = TreeArrays.of_trees([], Vocabulary())
    return TreeBatch(file, 0, no_trees, fault=str(fault) if fault else None)


def read_batches(
    sources: Iterable[Source],
    options: ReadOptions,
    open_pipeline: Callable[[], Pipeline],
    clean: bool,
    faults: Faults,
) -> Generator[TreeBatch, None, None]:
    """Trees are read as they are, and anything else is parsed."""
    pipeline = cache(open_pipeline)
    for are_trees, group in groupby(sources, lambda source: source.format in TREE_FORMATS):
        if are_trees:
            batches = _of_trees(group, options, clean)
        else:
            batches = _parsed(group, options, pipeline(), clean)
        with closing(batches):
            for batch in batches:
                yield batch
                if batch.fault:
                    faults.of_file(batch.fault)
                if faults.must_stop:
                    return


def _of_trees(
    sources: Iterable[Source], options: ReadOptions, clean: bool
) -> Generator[TreeBatch, None, None]:
    vocabulary, gaps = Vocabulary(), Gaps()
    for source in sources:
        try:
            for batch in _of_tree_file(source, options, vocabulary, clean, gaps):
                yield batch
                vocabulary = batch.arrays.vocabulary if len(batch.arrays) else vocabulary
        except GardenpathError as error:
            yield empty_batch(source.name, error)
    gaps.report()


def _of_tree_file(
    source: Source, options: ReadOptions, vocabulary: Vocabulary, clean: bool, gaps: Gaps
) -> Iterator[TreeBatch]:
    name, before = source.name, 0
    # A pause in a pipe ends a batch.
    try:
        opening, blocks = first_mark(open_source(source, options, lambda: None).blocks())
    except GardenpathError:
        yield empty_batch(name)
        raise
    blocks = chain(filter(None, [next(blocks, "").removeprefix(BYTE_ORDER_MARK)]), blocks)
    lines = whole_lines(blocks, name)
    if opening == "{":
        yield from _of_records(lines, name, vocabulary, clean)
        return
    yield empty_batch(name)
    if opening.isalnum():
        raise GardenpathError(
            f"{name} does not start with a tree such as (NP (NN tea)); "
            "to parse it first, give --input text"
        )
    read, pieces = (cleaned_arrays, lines) if clean else (read_arrays, blocks)
    for arrays in read(pieces, name, vocabulary, gaps):
        yield TreeBatch(name, before, arrays)
        before += len(arrays)


def _of_records(
    lines: Iterable[str], name: str, vocabulary: Vocabulary, clean: bool
) -> Iterator[TreeBatch]:
    """Read what `parse --format json` wrote, which may cover several files."""
    file = None
    try:
        for file, documents in groupby(read_records(lines, name, clean), lambda d: d.file or name):
            yield empty_batch(file)
            for number, run in enumerate(in_batches(documents, BATCH_TREES)):
                trees, sentences = zip(*(_of_record(each, file) for each in run), strict=True)
                arrays = TreeArrays.of_trees(trees, vocabulary := vocabulary.renewed())
                yield TreeBatch(file, number * BATCH_TREES, arrays, sentences)
    except GardenpathError:
        if file is None:
            yield empty_batch(name)
        raise


def _of_record(document: Document, file: str) -> tuple[Tree, Sentence]:
    assert document.tree is not None and document.sentence
    origin = Origin(file, document.row, document.part)
    return document.tree, document.sentence._replace(carried=document.fields, origin=origin)


def _parsed(
    sources: Iterable[Source], options: ReadOptions, pipeline: Pipeline, clean: bool
) -> Generator[TreeBatch, None, None]:
    def items() -> Iterator[Sentence | TreeBatch]:
        for source in sources:
            yield empty_batch(source.name)
            try:
                documents = documents_of(source, options)
                sentences = sentences_of(documents, pipeline.engine.model.conventions)
                yield from map(_without_list_mark, sentences) if clean else sentences
            except GardenpathError as error:
                yield empty_batch(source.name, error)

    file, before, vocabulary = "", 0, Vocabulary()
    with closing(pipeline.run(items())) as done:
        for item in done:
            if isinstance(item, TreeBatch):
                file, before = item.file, 0
                yield item
            elif item.sentences:
                pipeline.warn(item.failures.values(), item.strange_tags)
                vocabulary = vocabulary.renewed()
                yield TreeBatch(file, before, _best_trees(item, vocabulary), item.sentences)
                before += len(item.sentences)


def without_list_marks(batch: TreeBatch, pipeline: Pipeline) -> TreeBatch:
    """A batch of parsed text as `clean` would have given it. Most need no second parse."""
    sentences = list(map(_without_list_mark, batch.sentences or ()))
    if sentences == list(batch.sentences or ()):
        return batch
    arrays = _best_trees(pipeline.parse(sentences), batch.arrays.vocabulary)
    return batch._replace(arrays=arrays, sentences=sentences)


def _without_list_mark(sentence: Sentence) -> Sentence:
    """Drop a typed bullet or item number, so that a list counts as it would in markup."""
    text, offsets = sentence.text, sentence.offsets
    if not (text and offsets and (mark := _LIST_MARK.match(text))):
        return sentence
    places = sentence.places_in_text
    count = sum(start < mark.end() for start, _ in places)
    return sentence._replace(
        tokens=sentence.tokens[count:],
        text=text[mark.end() :],
        offsets=offsets[count:],
        places=[(start - mark.end(), end - mark.end()) for start, end in places[count:]],
    )


def _best_trees(parsed: ParsedBatch, vocabulary: Vocabulary) -> TreeArrays:
    if not parsed.failures:
        brackets = parsed.trees.brackets()
        best = (brackets[ranked[0]] if ranked else f"({ROOT_LABEL})" for ranked in parsed.ranked)
        arrays, _ = plain_trees("".join(best), vocabulary)
        if arrays is not None:
            return arrays
    trees = (parsed.parses(index)[0] for index in range(len(parsed.sentences)))
    return TreeArrays.of_trees(trees, vocabulary)
