"""A parse's dependencies in spaCy's own attributes."""

from collections.abc import Iterator, Sequence

import numpy as np
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from gardenpath.errors import GardenpathError
from gardenpath.trees.parse import Parse

_ATTRIBUTES = ["HEAD", "DEP", "POS", "LEMMA", "MORPH"]
_ROOT, _NO_FEATURES = "ROOT", "_"  # as spaCy spells them
_NOMINAL = ("NOUN", "PROPN", "PRON")
_BEFORE_A_NOUN = ("det", "amod", "nummod", "compound", "nmod")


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


def noun_chunks(tokens: Doc | Span) -> Iterator[tuple[int, int, int]]:
    """Each noun with the modifiers before it. spaCy's English rule would miss every object."""
    doc, chunks = tokens.doc, []
    if not doc.has_annotation("DEP"):
        raise GardenpathError("noun chunks need dependencies: run the gardenpath component first")
    for noun in tokens:
        if noun.pos_ in _NOMINAL:
            before = [word for word in noun.lefts if word.dep_.startswith(_BEFORE_A_NOUN)]
            name = [word for word in noun.rights if word.dep_.startswith("flat")]
            first, last = before[0].left_edge if before else noun, name[-1] if name else noun
            chunks.append(doc[max(first.i, tokens[0].i) : min(last.i, tokens[-1].i) + 1])
    label = doc.vocab.strings.add("NP")
    return ((chunk.start, chunk.end, label) for chunk in filter_spans(chunks))
