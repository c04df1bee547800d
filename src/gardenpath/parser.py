"""`Parser`: a loaded model, and all that it can be asked."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Unpack

from gardenpath.decoding.engine import Engine
from gardenpath.decoding.pipeline import Pipeline, TreePass
from gardenpath.decoding.reranking import CANDIDATES
from gardenpath.decoding.settings import MAX_TOKENS, Settings
from gardenpath.dependencies.analyser import DependencyPass, dependencies_of
from gardenpath.errors import GardenpathError
from gardenpath.files.reading import StrPath
from gardenpath.function_tags.tagger import tagger_for
from gardenpath.incremental.explorer.page import Page, explore
from gardenpath.incremental.options import DEFAULT_BEAM, chosen_measures
from gardenpath.incremental.reader import WordReader, is_generative, require_generative
from gardenpath.incremental.state import State
from gardenpath.incremental.surprisal.arguments import for_the_parser, given_passage, with_trees
from gardenpath.incremental.surprisal.lm_reading import surprisals
from gardenpath.incremental.surprisal.rows import Row, SurprisalTable
from gardenpath.io.document import Document
from gardenpath.io.reading import sentences_of
from gardenpath.language_model import LanguageModel, load_lm, scorer_of
from gardenpath.languages import ENGLISH, PLAIN
from gardenpath.loading import load_model
from gardenpath.model.model import Model
from gardenpath.model.search_options import ReadingOptions, SearchOptions
from gardenpath.model.storage import DEFAULT_MODEL
from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.text.arguments import (
    Tags,
    given_documents,
    given_sentence,
    given_sentences,
    warned_of_texts,
)
from gardenpath.text.cutting import Sentence, running_text, with_spans
from gardenpath.text.spans import Spans, read_spans
from gardenpath.trees.clean import clean_tree
from gardenpath.trees.parse import Parse
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import parse_tree

if TYPE_CHECKING:
    from gardenpath.lm.scorer import Scorer


class Options(SearchOptions, total=False):
    """The keywords that every way of parsing takes. See docs/parsing.md."""

    rerank: Parser | StrPath | None
    function_tags: bool
    dependencies: bool
    device: str
    threads: int
    strict: bool
    root: str


def load(model: StrPath = DEFAULT_MODEL, *, abbreviations: str | Iterable[str] = ()) -> Parser:
    """The parser of a bundled model's name, or of a model file.

    The `abbreviations`, such as `["approx.", "Abb."]`, are added to those that it knows.
    """
    loaded = load_model(model)
    return Parser(replace(loaded, conventions=loaded.conventions.knowing(abbreviations)))


class Parser:
    """Made by `load` or `train`. Threads may share one, and it pickles."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._engines: dict[tuple[str, str], Engine] = {}
        self._rerankers: dict[str, Parser] = {}
        self._lms: dict[StrPath, LanguageModel] = {}

    def parse(
        self,
        sentence: str | Sequence[str],
        *,
        tags: Tags | None = None,
        spans: Spans | None = None,
        **options: Unpack[Options],
    ) -> Parse:
        """The best tree of one sentence: a string, or a list of tokens.

        It has a phrase over each of the `spans`: `(start, end)` or `(start, end, label)` in tokens.
        """
        return self.k_best(sentence, 1, tags=tags, spans=spans, **options)[0][0]

    def parse_many(
        self,
        sentences: Iterable[str | Sequence[str]],
        *,
        tags: Iterable[Tags | None] | None = None,
        spans: Iterable[Spans | None] | None = None,
        **options: Unpack[Options],
    ) -> Iterator[Parse]:
        """The best tree of each sentence, in order. It reads a batch ahead of what it yields."""
        if isinstance(sentences, str):
            raise GardenpathError("parse_many takes many sentences: for a string, use parse_text")
        pipeline = open_pipeline(self, **_known(options, Options))
        conventions = self._model.conventions
        given = given_sentences(sentences, tags, conventions, spans)
        return (parses[0] for parses in pipeline.parses(warned_of_texts(given, conventions)))

    def parse_text(
        self, document: str | Document, *, spans: Spans | None = None, **options: Unpack[Options]
    ) -> list[Parse]:
        """The best tree of each sentence in running text, or in what `read_documents` gave.

        Here `spans` count characters of the text.
        """
        if not isinstance(document, str | Document):
            advice = "; for many, use parse_texts" * isinstance(document, Iterable)
            kind = type(document).__name__
            raise GardenpathError(f"parse_text takes a string, not {kind}{advice}")
        sentences = self._sentences(document, spans, "the text")
        pipeline = open_pipeline(self, **_known(options, Options))
        return [parses[0] for parses in pipeline.parses(sentences)]

    def parse_texts(
        self,
        documents: Iterable[str | Document | None],
        *,
        spans: Iterable[Spans | None] | None = None,
        **options: Unpack[Options],
    ) -> Iterator[list[Parse]]:
        """`parse_text` of each document, in order. It reads a batch ahead of what it yields.

        A missing value, as a column of a data frame may have, gives an empty list.
        """
        given = given_documents(documents, spans, Document)
        pipeline = open_pipeline(self, **_known(options, Options))
        return pipeline.documents(list(self._sentences(*each)) for each in given)

    def _sentences(
        self, document: str | Document, spans: Spans | None, name: str
    ) -> Iterator[Sentence]:
        conventions = self._model.conventions
        if isinstance(document, Document):
            written = () if spans is None else spans
            given = read_spans(written, len(document.text), "character", document.where)
            plain = replace(document, prose=None, spans=given)  # so that offsets count in its text
            return (sentence for sentence in sentences_of([plain], conventions) if sentence.tokens)
        sentences = running_text([document], name, conventions)
        if spans is not None and (given := read_spans(spans, len(document), "character", name)):
            return with_spans(sentences, given, document, name, conventions)
        return sentences

    def k_best(
        self,
        sentence: str | Sequence[str],
        k: int,
        *,
        tags: Tags | None = None,
        spans: Spans | None = None,
        **options: Unpack[Options],
    ) -> list[tuple[Parse, float | None]]:
        """Up to `k` different trees, best first, each with its log-probability."""
        pipeline = open_pipeline(self, k_best=k, **_known(options, Options))
        given = given_sentence(sentence, tags, "the sentence", self._model.conventions, spans)
        [parses] = pipeline.parses([given])
        return [(parse, parse.logprob) for parse in parses]

    def score(self, tree: Tree | str, *, precision: str | None = None) -> float:
        """The natural log of a tree's probability: -inf if the model cannot derive it."""
        config = self._model.config
        tree = parse_tree(str(tree), keep_function_tags=True) if isinstance(tree, str) else tree
        if not isinstance(tree, Tree):
            kind = f"{type(tree).__module__}.{type(tree).__name__}"
            raise GardenpathError(f"score takes a gardenpath.Tree or its brackets, not {kind}")
        if (length := len(tree.leaves())) > MAX_TOKENS:
            raise GardenpathError(
                f"the tree has {length:,} tokens, and the limit is {MAX_TOKENS:,}"
            )
        if isinstance(tree, Parse):  # its root may have any label
            tree = Tree(ROOT_LABEL, tree.children)
        tree = clean_tree(tree, keep_function_tags=config.training.keep_function_tags)
        return engine_of(self, Settings.choose(config, precision=precision).precision).score(tree)

    def start(self, beam: int | None = None, **options: Unpack[ReadingOptions]) -> State:
        """The state before a sentence's first word."""
        reader = open_reader(self, beam, **_known(options, ReadingOptions))
        return State(reader, reader.start())

    def surprisal(
        self,
        sentence: str | Sequence[str] | Tree,
        *,
        unit: str = "word",
        end: bool = False,
        measures: str | Iterable[str] = (),
        beam: int | None = None,
        any_language: bool = False,
        trees: Iterable[Tree] | None = None,
        lm: LanguageModel | StrPath | None = None,
        **options: Unpack[ReadingOptions],
    ) -> list[Row]:
        """The rows of `gardenpath surprisal`, as dictionaries, for a string, tokens or a tree.

        With `unit="region"` it takes a list of words or regions as typed, and gives a row for each.
        """
        model, reader, known = self._model, None, _known(options, ReadingOptions)
        if lm is None or is_generative(model):
            reader = open_reader(self, beam, **known)
        measures = chosen_measures(measures, trees is not None)
        table = SurprisalTable(reader, unit, end, measures, lm=self._scorer(lm))
        passage = given_passage(sentence, model.conventions, model, unit == "region")
        by_lm = surprisals(table.lm, [(passage, None)])[0] if table.lm else None
        if reader and not any_language:
            passage = for_the_parser(passage, model.conventions.language, has_lm=lm is not None)
        return table.rows(passage if trees is None else with_trees(passage, trees), 1, by_lm)

    def explore(
        self,
        *sentences: str | Sequence[str],
        beam: int | None = None,
        lm: LanguageModel | StrPath | None = None,
        **options: Unpack[ReadingOptions],
    ) -> Page:
        """The page of `gardenpath explore`. A notebook shows it, and `str` gives its HTML."""
        reader = open_reader(self, beam, **_known(options, ReadingOptions))
        given = list(given_sentences(sentences, None, self._model.conventions))
        return explore(reader, given, self._scorer(lm))

    def _scorer(self, lm: LanguageModel | StrPath | None) -> Scorer | None:
        """A model that is given by its name is loaded once."""
        if lm is not None and not isinstance(lm, LanguageModel):
            lm = self._lms[lm] = self._lms.get(lm) or load_lm(lm)
        return None if lm is None else scorer_of(lm)

    def __reduce__(self) -> tuple[type, tuple[Model]]:
        return Parser, (self._model,)

    def __repr__(self) -> str:
        return f"<Parser {self._model.about.get('preset')}>"

    @cached_property
    def _function_tag_passes(self) -> list[TreePass]:
        return [tagger] if (tagger := tagger_for(self._model)) else []

    @cached_property
    def _dependency_pass(self) -> TreePass:
        return DependencyPass(self._model)


def _known(options: Mapping[str, Any], kind: type) -> Mapping[str, Any]:
    """Keeps an internal keyword from becoming public by accident."""
    known = kind.__annotations__
    for name in options:
        if name not in known:
            raise TypeError(f"there is no option '{name}': choose from {', '.join(known)}")
    return options


# The rest serves the commands and the adapters, and is not public.


def model_of(parser: Parser) -> Model:
    return parser._model


def engine_of(parser: Parser, precision: str, device: str = "cpu") -> Engine:
    """Two threads may both build one; that wastes a moment, where a lock could hang a fork."""
    if (precision, device) not in parser._engines:
        parser._engines[precision, device] = Engine(parser._model, precision, device)
    return parser._engines[precision, device]


def open_reader(parser: Parser, beam: int | None, **options: Unpack[ReadingOptions]) -> WordReader:
    """It has no margin, which would drop the unlikely analyses that garden paths turn on."""
    require_generative(parser._model)
    beam = DEFAULT_BEAM if beam is None else beam
    settings = Settings.choose(parser._model.config, beam=beam, margin=math.inf, **options)
    return WordReader(engine_of(parser, settings.precision), settings)


def open_pipeline(
    parser: Parser,
    *,
    rerank: Parser | StrPath | None = None,
    function_tags: bool = False,
    dependencies: bool = False,
    device: str = "cpu",
    threads: int = 1,
    strict: bool = False,
    root: str = ROOT_LABEL,
    k_best: int = 1,
    **search: Unpack[SearchOptions],
) -> Pipeline:
    reranker, passes = None, parser._function_tag_passes if function_tags else []
    if dependencies:
        passes = [*passes, parser._dependency_pass]
    if rerank is not None:
        if not isinstance(rerank, Parser):
            name = os.fspath(rerank)
            rerank = parser._rerankers[name] = parser._rerankers.get(name) or load(rerank)
        config = rerank._model.config
        ours, theirs = (each._model.conventions.language.name for each in (parser, rerank))
        if not config.network.predicts_words:
            example = ", such as english-incremental" * (ours == ENGLISH)
            raise GardenpathError(f"reranking needs a generative model{example}")
        if ours != theirs and PLAIN not in (ours, theirs):
            raise GardenpathError(f"a model for {theirs} cannot rerank {ours}: train one that can")
        precision = Settings.choose(config, precision=search.get("precision")).precision
        reranker = engine_of(rerank, precision)
        if search.get("beam") is None:
            search["beam"] = max(CANDIDATES, k_best)
        search["margin"] = 0 if search.get("margin") is None else search["margin"]
    settings = Settings.choose(parser._model.config, k_best, **search)
    engine = engine_of(parser, settings.precision, device)
    analyse = partial(dependencies_of, parser._model)
    return Pipeline(engine, settings, reranker, threads, strict, passes, root, analyse)
