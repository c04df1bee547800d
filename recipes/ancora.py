"""AnCora's XML as bracketed trees."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from gardenpath import GardenpathError, Tree

# A tag's first letter -> the places in it that stay: category and type, a noun's number, and a
# verb's mood and tense. The others become 0.
_KEPT = {"n": (0, 1, 3), "v": (0, 1, 2, 3)}


def read_ancora(path: Path) -> Iterator[Tree]:
    try:
        sentences = ElementTree.parse(path).iter("sentence")
    except ElementTree.ParseError as error:
        raise GardenpathError(f"{path} is not XML ({error}): give AnCora's files") from None
    for sentence in sentences:
        if phrases := _converted(sentence):
            yield Tree("TOP", phrases)


def _converted(element: ElementTree.Element) -> list[Tree]:
    """An empty subject gives nothing, and `Banco_de_España` three words with one tag."""
    if (token := element.get("wd")) is not None:
        words = token.replace("_", " ").split()
        return [Tree(_tag(element), (word,)) for word in words]
    children = [tree for child in element for tree in _converted(child)]
    return [Tree(element.tag, children)] if children else []


def _tag(element: ElementTree.Element) -> str:
    tag = element.get("pos") or element.tag
    if tag[0] in "fzwi":
        return tag
    kept = _KEPT.get(tag[0], (0, 1))
    return "".join(letter if place in kept else "0" for place, letter in enumerate(tag))
