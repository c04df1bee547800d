"""A text's annotations as CoreNLP's JSON."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import orjson

from gardenpath.serve.corenlp.cutting import Tokens
from gardenpath.serve.corenlp.offsets import JavaOffsets
from gardenpath.serve.corenlp.properties import Wishes
from gardenpath.trees.dependencies import Word
from gardenpath.trees.parse import OK, Parse

ROOT = "ROOT"

Record = dict[str, Any]


def annotation(
    text: str, wishes: Wishes, sentences: Sequence[Tokens], parses: Iterable[Parse | None]
) -> bytes:
    """Each sentence is written at once, so that a long text neither holds the GIL nor piles up."""
    java, written = JavaOffsets(text), []
    ends_before = [0, *(sentence.offsets[-1][1] for sentence in sentences)]
    starts = [*(sentence.offsets[0][0] for sentence in sentences), len(text)]
    for index, sentence, parse in zip(count(), sentences, parses, strict=False):
        tokens = _tokens(text, sentence, ends_before[index], starts[index + 1], java)
        if wishes.codepoints:
            for token, (start, end) in zip(tokens, sentence.offsets, strict=True):
                token["codepointOffsetBegin"], token["codepointOffsetEnd"] = start, end
        record: Record = {"index": index}
        if parse is not None:
            _add_parse(record, tokens, parse, wishes.annotators)
        record["tokens"] = tokens
        written.append(orjson.dumps(record).decode())  # the bytes keep much spare room
    return f'{{"sentences":[{",".join(written)}]}}'.encode()


def _tokens(text: str, sentence: Tokens, first: int, last: int, java: JavaOffsets) -> list[Record]:
    """`first` and `last` are where the tokens on either side of the sentence end and start."""
    starts, ends = zip(*sentence.offsets, strict=True)
    gaps = [text[a:b] for a, b in zip((first, *ends), (*starts, last), strict=True)]
    columns = sentence.words, starts, ends, java.of(starts), java.of(ends), gaps, gaps[1:]
    return [
        {
            "index": index,
            "word": word,
            "originalText": text[start:end],
            "characterOffsetBegin": java_start,
            "characterOffsetEnd": java_end,
            "before": before,
            "after": after,
        }
        for index, word, start, end, java_start, java_end, before, after in zip(count(1), *columns)
    ]


def _add_parse(record: Record, tokens: list[Record], parse: Parse, asked: frozenset[str]) -> None:
    for token, (_, tag) in zip(tokens, parse.pos(), strict=True):
        token["pos"] = tag
    if parse.status != OK:
        record["status"] = parse.status
    if "parse" in asked:
        record["parse"] = str(parse)
    words = parse.dependencies() if asked & {"lemma", "depparse"} else []
    if "lemma" in asked:
        for token, word in zip(tokens, words, strict=True):
            token["lemma"] = word.lemma
    if "depparse" in asked:
        record["basicDependencies"] = _dependencies(words)


def _dependencies(words: Sequence[Word]) -> list[Record]:
    """The root's comes first."""
    forms = [ROOT, *(word.form for word in words)]
    return [
        {
            "dep": word.deprel if word.head else ROOT,
            "governor": word.head,
            "governorGloss": forms[word.head],
            "dependent": word.id,
            "dependentGloss": word.form,
        }
        for word in sorted(words, key=lambda word: word.head > 0)
    ]
