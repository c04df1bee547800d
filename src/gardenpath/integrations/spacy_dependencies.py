"""A parse's dependencies in spaCy's own attributes."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc, Span

from gardenpath.trees.parse import Parse

_ATTRIBUTES = ["HEAD", "DEP", "POS", "LEMMA", "MORPH"]
_ROOT, _NO_FEATURES = "ROOT", "_"  # as spaCy spells them


def set_dependencies(
    doc: Doc, sentences: Sequence[Span], places: Sequence[list[int]], parses: Sequence[Parse]
) -> None:
    """`places` are those of each sentence's words. White space hangs from the word before it."""
    heads, names = list[int](), list[str]()
    for sentence, positions, parse in zip(sentences, places, parses, strict=True):
        words = dict(zip(positions, parse.dependencies(), strict=True))
        latest = positions[0] if positions else sentence.start
        for position in range(sentence.start, sentence.end):
            if word := words.get(position):
                latest, head = position, positions[word.head - 1] if word.head else position
                relation, rest = word.deprel, (word.upos, word.lemma, word.feats or _NO_FEATURES)
            else:
                head, relation, rest = latest, "dep", ("SPACE", doc[position].text, _NO_FEATURES)
            heads.append(head - position)
            names += (_ROOT if head == position else relation, *rest)
    numbers = np.array(list(map(doc.vocab.strings.add, names)), np.uint64).reshape(-1, 4)
    doc.from_array(
        _ATTRIBUTES, np.column_stack([np.array(heads, np.int64).view(np.uint64), numbers])
    )
