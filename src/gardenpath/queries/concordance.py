"""What a search found, for people to read: one line for each hit."""

import re
from collections.abc import Iterable

from gardenpath.drawing.characters import columns, visible
from gardenpath.io.writers.records import lines
from gardenpath.queries.hits import Hit

KWIC_CONTEXT = 40  # characters on each side

_SPACES = re.compile(r"\s+")


def subtrees(hits: Iterable[Hit]) -> str:
    return lines(
        f"{hit.pattern}\t{hit.brackets()}" if hit.pattern else hit.brackets() for hit in hits
    )


def kwic(hits: Iterable[Hit], context: int) -> str:
    return lines(_kwic_line(hit, context) for hit in hits)


def _kwic_line(hit: Hit, context: int) -> str:
    """The place comes last, where its length does not shift the column of hits."""
    place = hit.wording.place(hit.node)
    left, right = hit.wording.context(hit.node, context)
    start, end = place[1:3] if place.start_char is None else place[3:5]
    notes = [f"{hit.batch.file}:{hit.sentence}:{start}-{end}", *filter(None, [hit.pattern])]
    notes += [f"{name}={hit.wording.place(node).text}" for name, node in hit.named.items()]
    margin = " " * (context - columns(_shown(left)))
    cells = [f"{left}[{place.text}]{right}", *notes]
    return margin + "\t".join(map(_shown, cells))


def _shown(text: str) -> str:
    return visible(_SPACES.sub(" ", text))
