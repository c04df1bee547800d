"""TIGER-XML: a sentence lists its words, and then its phrases with edges to their children."""

from xml.etree.ElementTree import Element

from gardenpath.trees.formats.crossing import Graph, Vertex
from gardenpath.trees.formats.xml_sentences import fault, line_of, required


def tiger_graph(sentence: Element, name: str) -> Graph:
    """Secondary edges are left out."""
    vertices: dict[str, Vertex] = {}
    for element in (*sentence.iter("t"), *sentence.iter("nt")):
        if (key := required(element, name, "id")) in vertices:
            raise fault(element, name, f"this sentence has the id {key[:40]!r} twice; change one")
        if element.tag == "t":
            word = required(element, name, "word", "form")
            vertices[key] = Vertex(required(element, name, "pos", "pt", "postag"), word=word)
        else:
            vertices[key] = Vertex(required(element, name, "cat"))
    for phrase in sentence.iter("nt"):
        for edge in phrase.findall("edge"):
            child = vertices.get(key := required(edge, name, "idref"))
            if not child:
                raise fault(edge, name, f"this sentence has no id {key[:40]!r}; correct the edge")
            if child.parent:
                raise fault(edge, name, f"{key[:40]!r} has two parents; make one edge a <secedge>")
            child.parent, child.edge = vertices[required(phrase, name, "id")], edge.get("label", "")
    words = [vertex for vertex in vertices.values() if vertex.word is not None]
    return Graph(words, line_of(sentence))
