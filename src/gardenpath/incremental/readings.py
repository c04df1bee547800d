"""Words that are cut into tokens in one way or another, according to what follows them.

`p.m.` is one token within a sentence and two at its end. A reader cannot know yet which it is, so
its row has the figures of the likelier reading, wherever it stands.
"""

from collections.abc import Sequence
from functools import lru_cache

from gardenpath.incremental.measures import Increment, Increments, Run
from gardenpath.text.conventions import Conventions
from gardenpath.text.tokens.tokenizer import Span, tokens_of

_SEQUELS = ("", " and", " 5", " And", " and'")  # one of each kind that the tokeniser tells apart


def likeliest_reading(
    increments: Increments,
    previous: Increment | None,
    run: Run,
    offsets: Sequence[Span],
    conventions: Conventions,
) -> Increment | None:
    """The increment of a run whose tokens have these `offsets`, if its last word is in doubt."""
    first = len(run) - 1
    while first and offsets[first - 1][1] == offsets[first][0]:
        first -= 1
    readings = _readings("".join(filter(None, run[first:])), conventions)
    if len(readings) < 2:
        return None
    found = (increments.after(previous, run[:first] + each) for each in readings)
    return min(found, key=lambda increment: (increment.unknown, increment.surprisal))


@lru_cache(1 << 12)
def _readings(word: str, conventions: Conventions) -> list[tuple[str, ...]]:
    if "." not in word and word[0] not in "'‘’":
        return []
    cuts = (zip(*tokens_of(word + sequel, conventions), strict=True) for sequel in _SEQUELS)
    return sorted({tuple(token for token, (_, end) in cut if end <= len(word)) for cut in cuts})
