"""Trees written in the formats that allow gaps.

A sentence is a list of `Line`s, its words first. A phrase's number is 500 more than its place
among the phrases, and a parent of 0 is the root.
"""

from typing import NamedTuple
from xml.sax.saxutils import quoteattr


class Line(NamedTuple):
    word: str | None
    label: str
    edge: str
    parent: int


def lines_of(tree, marks=()):
    """Words with the tags in `marks` hang on the root."""
    words, phrases, pending = [], [], [(child, 0) for child in reversed(tree.children)]
    while pending:
        node, parent = pending.pop()
        if node.is_tag:
            parent *= node.label not in marks
            words.append(Line(node.children[0], node.label, "--", parent))
        else:
            pending += [(child, 500 + len(phrases)) for child in reversed(node.children)]
            phrases.append(Line(None, node.label, "--", parent))
    return words + phrases


def _numbered(sentence):
    words = [line for line in sentence if line.word]
    return [*enumerate(words, 1), *enumerate(sentence[len(words) :], 500)]


def as_export(sentences, version=4):
    text = [f"#FORMAT {version}"]
    for count, sentence in enumerate(sentences, 1):
        text.append(f"#BOS {count} 0 0 1")
        for number, (word, label, edge, parent) in _numbered(sentence):
            fields = [word or f"#{number}", *["--"] * (version - 3), label, "--", edge, str(parent)]
            text.append("\t".join(fields))
        text.append(f"#EOS {count}")
    return "\n".join(text) + "\n"


def as_tiger(sentences, encoding="UTF-8"):
    text = [f'<?xml version="1.0" encoding="{encoding}"?>', '<corpus id="toy"><body>']
    for count, sentence in enumerate(sentences, 1):
        lines, s = _numbered(sentence), f"s{count}"
        text.append(f'<s id="{s}"><graph root="{s}_0"><terminals>')
        for number, (word, label, _, _) in lines:
            if word:
                text.append(f'<t id="{s}_{number}" word={quoteattr(word)} pos="{label}"/>')
        text.append("</terminals><nonterminals>")
        for number, line in [*lines, (0, Line(None, "VROOT", "--", -1))]:
            if not line.word:
                text.append(f'<nt id="{s}_{number}" cat="{line.label}">')
                below = [(n, child.edge) for n, child in lines if child.parent == number]
                text += [f'<edge label="{edge}" idref="{s}_{n}"/>' for n, edge in below]
                text.append("</nt>")
        text.append("</nonterminals></graph></s>")
    return "\n".join(text) + "\n</body></corpus>\n"


def as_alpino(sentences):
    def nodes(lines, above):
        for number, (word, label, edge, parent) in lines:
            if parent == above and word:
                yield f'<node begin="{number}" rel="{edge}" pt="{label}" word={quoteattr(word)}/>'
            elif parent == above:
                yield from (f'<node cat="{label}" rel="{edge}">', *nodes(lines, number), "</node>")

    text = ['<?xml version="1.0" encoding="UTF-8"?>', "<alpino>"]
    for sentence in sentences:
        text += ['<alpino_ds><node cat="top" rel="top">', *nodes(_numbered(sentence), 0)]
        text.append("</node></alpino_ds>")
    return "\n".join(text) + "\n</alpino>\n"
