"""NLTK's interface for parsers. See docs/integrations.md."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Unpack

import gardenpath
from gardenpath.errors import missing_extra
from gardenpath.files.reading import StrPath

try:
    import nltk
except ImportError:
    raise missing_extra("working with NLTK", "nltk") from None

if TYPE_CHECKING:
    from gardenpath.parser import Options, Parser

__all__ = ["NLTKParser"]


class NLTKParser(nltk.parse.ParserI):
    """Gives each sentence its `k` best trees. `options` are those of `Parser.parse`."""

    def __init__(
        self, model: Parser | StrPath = "english", *, k: int = 1, **options: Unpack[Options]
    ) -> None:
        self._parser = model if isinstance(model, gardenpath.Parser) else gardenpath.load(model)
        self._k, self._options = k, options

    def parse(self, sent: str | Sequence[str]) -> Iterator[nltk.Tree]:
        best = self._parser.k_best(sent, self._k, **self._options)
        return iter([tree.to_nltk() for tree, _ in best])

    def parse_sents(self, sents: Iterable[str | Sequence[str]]) -> Iterator[Iterator[nltk.Tree]]:
        if self._k != 1 and not isinstance(sents, str):  # parse_many refuses a string
            return map(self.parse, sents)
        return (iter([tree.to_nltk()]) for tree in self._parser.parse_many(sents, **self._options))

    # The rest are the methods that NLTK's CoreNLPParser adds.

    def raw_parse(self, sentence: str) -> Iterator[nltk.Tree]:
        return self.parse(sentence)

    def raw_parse_sents(self, sentences: Iterable[str]) -> Iterator[Iterator[nltk.Tree]]:
        return self.parse_sents(sentences)

    def parse_text(self, text: str) -> Iterator[nltk.Tree]:
        """The best tree of each sentence in running text."""
        return (tree.to_nltk() for tree in self._parser.parse_text(text, **self._options))

    def tag(self, sentence: str | Sequence[str]) -> list[tuple[str, str]]:
        return self._parser.parse(sentence, **self._options).pos()

    def tag_sents(self, sentences: Iterable[str | Sequence[str]]) -> list[list[tuple[str, str]]]:
        return [tree.pos() for tree in self._parser.parse_many(sentences, **self._options)]
