"""A request's text as sentences of tokens, cut in the way that its properties ask."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gardenpath.serve.corenlp.properties import Wishes
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import running_text, typed_sentence
from gardenpath.text.tokens.offsets import Span

_NAME = "the text"
_LINE = re.compile(r"[^\r\n]+")
_LINE_END = re.compile(r"[\r\n\u2029]")
_BLANK_LINE = re.compile(r"\n\s*\n|\r\s*\r|\u2029")
_TOKEN = re.compile(r"[^\s\ufeff]++(?:[\xa0\u202f]++\S++)*+")  # a no-break space does not break
_STOP = re.compile(r"\.|[!?]+")
_CLOSER = re.compile(r"[)\]}'’”»]+|-R[RSC]B-")


class Tokens(NamedTuple):
    """A sentence. It is never empty, and its offsets count characters of the whole text."""

    words: Sequence[str]
    offsets: Sequence[Span]


def cut(text: str, wishes: Wishes, conventions: Conventions) -> list[Tokens]:
    if wishes.sentences in ("one", "never"):
        text = _LINE_END.sub(" ", text)
    passages = [(0, text)]
    if wishes.sentences in ("lines", "always"):
        passages = [(line.start(), line[0]) for line in _LINE.finditer(text)]
    is_whole = wishes.sentences in ("one", "lines")
    return [
        Tokens(words, [(start + a, start + b) for a, b in offsets] if start else offsets)
        for start, passage in passages
        for words, offsets in (
            _at_spaces(passage, is_whole)
            if wishes.whitespace
            else _as_the_model_does(passage, is_whole, conventions)
        )
        if words
    ]


def _as_the_model_does(passage: str, is_whole: bool, conventions: Conventions) -> Iterator[Tokens]:
    sentences = (
        [typed_sentence(passage, _NAME, conventions)]
        if is_whole
        else running_text([passage], _NAME, conventions)
    )
    return (Tokens(sentence.tokens, sentence.offsets or ()) for sentence in sentences)


def _at_spaces(passage: str, is_whole: bool) -> Iterator[Tokens]:
    """A token that is a stop ends a sentence, with any closing brackets and quotes after it."""
    words: list[str] = []
    offsets: list[Span] = []
    has_stopped = is_quoted = False
    for token in _TOKEN.finditer(passage):
        word = token[0]
        is_last = bool(_STOP.fullmatch(word))
        is_last |= has_stopped and (is_quoted if word == '"' else bool(_CLOSER.fullmatch(word)))
        is_apart = bool(words and _BLANK_LINE.search(passage, offsets[-1][1], token.start()))
        if not is_whole and (is_apart or (has_stopped and not is_last)):
            yield Tokens(words, offsets)
            words, offsets = [], []
        words.append(word)
        offsets.append(token.span())
        has_stopped, is_quoted = is_last, (is_quoted and not is_apart) != (word == '"')
    yield Tokens(words, offsets)
