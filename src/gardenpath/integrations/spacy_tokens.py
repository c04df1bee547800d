"""Words for a `Doc` in a script without spaces, which most of spaCy's tokenizers leave uncut."""

from itertools import chain, pairwise

from spacy.tokens import Doc

from gardenpath.languages.scripts import UNSPACED
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import running_text

# Between its letters, such text has a word's end at about every second place.
_FEWEST_ENDS = 0.1


def cut_into_words(doc: Doc, conventions: Conventions) -> Doc:
    """The same `Doc`, unless it is uncut. Splitting in place would take quadratic time."""
    if not _is_uncut(doc, text := doc.text):
        return doc
    ours = chain.from_iterable(
        sentence.offsets or () for sentence in running_text([text], "the text", conventions)
    )
    theirs = ((token.idx, token.idx + len(token)) for token in doc)
    edges = sorted({*chain.from_iterable(chain(ours, theirs))})
    spaces = {token.idx + len(token) for token in doc if token.whitespace_}
    spans = [(start, end) for start, end in pairwise(edges) if start not in spaces]
    words = [text[start:end] for start, end in spans]
    cut = Doc(doc.vocab, words, [end in spaces for _, end in spans], user_data=doc.user_data)
    cut.ents = [cut.char_span(each.start_char, each.end_char, each.label) for each in doc.ents]
    cut.cats, cut._context = doc.cats, doc._context  # `nlp.pipe` keeps a tuple's other half there
    return cut


def _is_uncut(doc: Doc, text: str) -> bool:
    letters = len(UNSPACED.findall(text))
    if 2 * letters <= len(text):
        return False
    words = pairwise(token.text for token in doc)
    ends = sum(bool(UNSPACED.match(left[-1]) and UNSPACED.match(right)) for left, right in words)
    return ends < _FEWEST_ENDS * letters
