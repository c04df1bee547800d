"""Compiling a model's kernels ahead of their first use, by running each on a sentence."""

from contextlib import suppress
from functools import partial

from gardenpath.errors import GardenpathError
from gardenpath.parser import Parser

SENTENCE = ("The", "old", "owl", "saw", "a", "mouse", ".")
_REPEATS = 100  # these make a sentence so long that the search must reclaim states


def warm_up(parser: Parser, tags: list[str] | None = None) -> bool:
    """`tags` are those of `SENTENCE`. Returns whether the model gives dependencies."""
    parser.parse(SENTENCE * _REPEATS, tags=tags and tags * _REPEATS, beam=1)
    parse = partial(parser.parse, SENTENCE, tags=tags)
    parse()
    with suppress(GardenpathError):  # not every model can do these
        parse(function_tags=True)
    with suppress(GardenpathError):
        parser.surprisal(SENTENCE, any_language=True)
    try:
        parse(dependencies=True)
    except GardenpathError:
        return False
    return True
