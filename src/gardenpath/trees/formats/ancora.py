"""AnCora's XML: an element is named after its phrase, and a word is the attribute `wd`."""

from xml.etree.ElementTree import Element

from gardenpath.trees.formats.crossing import Graph, Vertex
from gardenpath.trees.formats.xml_sentences import line_of
from gardenpath.trees.multiwords import words_of

# A tag's first letter -> the places in it that stay: category and type, a noun's number, and a
# verb's mood and tense. The others become 0.
_KEPT = {"n": (0, 1, 3), "v": (0, 1, 2, 3)}
_WHOLE_TAGS = "fzwi"  # marks, numbers, dates and interjections


def ancora_graph(sentence: Element, clean: bool) -> Graph:
    """Elliptic nodes are left out. `clean` splits tokens into words, and shortens their tags."""
    words = []
    pending: list[tuple[Element, Vertex | None]] = [(sentence, None)]
    while pending:
        element, parent = pending.pop()
        edge, token = element.get("func", ""), element.get("wd")
        if token is None:
            phrase = Vertex(element.tag, edge, parent=parent)
            pending += [(child, phrase) for child in reversed(element)]
        elif token.strip("_ ") and element.get("elliptic") != "yes":
            tag = element.get("pos") or element.tag
            for word in words_of(token) if clean else [token]:
                words.append(Vertex(_short(tag) if clean else tag, edge, word, parent))
    return Graph(words, line_of(sentence))


def _short(tag: str) -> str:
    if tag[0] in _WHOLE_TAGS:
        return tag
    kept = _KEPT.get(tag[0], (0, 1))
    return "".join(letter if place in kept else "0" for place, letter in enumerate(tag))
