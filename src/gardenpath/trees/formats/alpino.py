"""Alpino's XML, which Lassy uses too: nested nodes, where a word says which position it has."""

from xml.etree.ElementTree import Element

from gardenpath.trees.formats.crossing import Graph, Vertex
from gardenpath.trees.formats.xml_sentences import fault, line_of, required


def alpino_graph(sentence: Element, name: str) -> Graph:
    """A node with only an index repeats another, and is left out."""
    words: dict[int, Vertex] = {}
    pending: list[tuple[Element, Vertex | None]] = [(top, None) for top in sentence.findall("node")]
    while pending:
        node, parent = pending.pop()
        edge = node.get("rel", "")
        if children := node.findall("node"):
            phrase = Vertex(required(node, name, "cat"), edge, parent=parent)
            pending += [(child, phrase) for child in children]
        elif "word" in node.attrib:
            begin = required(node, name, "begin")
            if not (begin.isdecimal() and len(begin) < 10) or int(begin) in words:
                raise fault(node, name, 'give this word a position of its own, as in begin="3"')
            tag = required(node, name, "pt", "pos")  # the older releases have only the second
            words[int(begin)] = Vertex(tag, edge, required(node, name, "word"), parent)
    return Graph([words[position] for position in sorted(words)], line_of(sentence))
