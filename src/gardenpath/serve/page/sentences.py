"""The jobs Parse and Word by word, which take typed text and keep nothing."""

import math
from itertools import pairwise
from typing import Any

from gardenpath.errors import GardenpathError, collected_warnings
from gardenpath.io.writers.shares import span_shares
from gardenpath.nodes.labels import category
from gardenpath.parser import Parser, model_of, open_pipeline
from gardenpath.serve.page.asked import Asked
from gardenpath.serve.page.limits import check_length
from gardenpath.serve.page.pictures import pictured
from gardenpath.text.arguments import given_tokens
from gardenpath.text.cutting import Sentence, running_text
from gardenpath.text.spans import read_spans
from gardenpath.trees.parse import OK, Parse

K_BEST = 16  # as in docs/models.md, which says how far to trust a share
_TREES_SHOWN = 5


def parsed(parser: Parser, asked: Asked) -> dict[str, Any]:
    """The sentences of a `text`, or the one sentence of `tokens` with its given `spans`."""
    model = model_of(parser)
    with collected_warnings() as notes:
        if tokens := asked.get("tokens", list[str]()):
            where = "this sentence"
            check_length(" ".join(tokens := given_tokens(tokens, where)))
            spans = read_spans(asked.get("spans", []), len(tokens), "token", where)
            sentences = [Sentence(tokens, where, spans=spans)]
        else:
            check_length(text := asked.get("text", ""))
            sentences = list(running_text([text], "the text", model.conventions))
        pipeline = open_pipeline(
            parser,
            k_best=K_BEST,
            function_tags=asked.get("function_tags", False),
            dependencies=asked.get("dependencies", False),
        )
        found = [
            {"tokens": sentence.tokens, "words": _as_typed(sentence), "trees": _trees(parses)}
            for sentence, parses in zip(sentences, pipeline.parses(sentences), strict=True)
            if sentence.tokens
        ]
    return {"sentences": found, "labels": model.grammar.phrase_labels, "notes": notes}


def _as_typed(sentence: Sentence) -> list[str]:
    """Each token, with a space after it if the text has one."""
    places = sentence.places_in_text
    gaps = [" " * (end < start) for (_, end), (start, _) in pairwise(places)]
    text = sentence.text or ""
    return [text[start:end] + gap for (start, end), gap in zip(places, [*gaps, ""], strict=False)]


def _trees(parses: list[Parse]) -> list[dict[str, Any]]:
    """Each has its share of the probability, and the best has one for each phrase too."""
    logprobs = [parse.logprob or 0.0 for parse in parses]
    weights = [math.exp(logprob - logprobs[0]) for logprob in logprobs]
    spans = [[(category(name), start, end) for name, start, end in p.spans()] for p in parses]
    shares = span_shares(spans, logprobs)
    return [
        pictured(parse, parse._arcs(), () if rank else shares)
        | {"share": weights[rank] / sum(weights), "is_parsed": parse.status == OK}
        for rank, parse in enumerate(parses[:_TREES_SHOWN])
    ]


def explored(parser: Parser, asked: Asked) -> str:
    """The explorer's page, for a `text` with a sentence a line."""
    check_length(text := asked.get("text", ""))
    if not (lines := [line for line in text.splitlines() if line.strip()]):
        raise GardenpathError("there is no sentence to read: type one or more, each on its line")
    return str(parser.explore(*lines))
