"""Dependencies for the toy treebank, by rule."""

from toy_treebank import toy_trees

_UPOS = {"DT": "DET", "JJ": "ADJ", "NN": "NOUN", "NNP": "PROPN", "IN": "ADP", "TO": "PART"}
_UPOS |= {".": "PUNCT", "VB": "VERB", "VBD": "VERB"}
_LEMMAS = {"fell": "fall", "slept": "sleep", "saw": "see", "wanted": "want", "tried": "try"}
_HEADS = {"S": ["VP"], "VP": ["VP", "VBD", "VB"], "NP": ["NP", "NN", "NNP"], "PP": ["NP"]}
_RELATIONS = {"DT": "det", "JJ": "amod", "IN": "case", "TO": "mark", ".": "punct", "S": "xcomp"}
_RELATIONS |= {"S NP": "nsubj", "VP NP": "obj", "VP PP": "obl", "NP PP": "nmod"}


def _attach(node, rows):
    """Add the rows of a node's words, and return that of its head."""
    if node.is_tag:
        [form], is_past = node.children, node.label == "VBD"
        lemma = _LEMMAS.get(form, form[:-1]) if is_past else form
        feats = "Tense=Past" if is_past else "_"
        rows.append([len(rows) + 1, form, lemma, _UPOS[node.label], node.label, feats, 0, "root"])
        return rows[-1]
    labels, heads = zip(
        *((child.label, _attach(child, rows)) for child in node.children), strict=True
    )
    head = heads[next(labels.index(name) for name in _HEADS[node.label] if name in labels)]
    for label, row in zip(labels, heads, strict=True):
        if row is not head:
            row[6:] = head[0], _RELATIONS.get(label) or _RELATIONS[f"{node.label} {label}"]
    return head


def toy_conllu(count, seed):
    lines = []
    for tree in toy_trees(count, seed):
        _attach(tree.children[0], rows := [])
        lines += [*("\t".join(map(str, [*row, "_", "_"])) for row in rows), ""]
    return "\n".join([*lines, ""])
