"""Mend the labels at the top of a sentence, and MASC's own label `REF`."""

from recipes.mending.nodes import CLAUSES, MARKS, Node, group, without_edge_marks
from recipes.mending.rules import rule


@rule("TOP")
def one_top_phrase(root: Node) -> bool:
    """The root has one child, which holds the sentence's outer punctuation."""
    if len(root.children) == 1 and not root.children[0].word:
        return False
    content = root.content
    top = group("FRAG" if len(content) > 1 else "X", root.children)
    if len(content) == 1 and not content[0].word:
        top.label = content[0].label
        content[0].dissolve()
    return True


@rule("REF")
def speaker_name(name: Node) -> bool:
    """What is said is a phrase of its own beside the name: `(FRAG (NP Ann) : (S …))`."""
    turn = name.parent
    if name.is_top or name.place or turn.label in ("FRAG", "UCP"):
        return False
    said = turn.children[2 if name.sister(1).word == ":" else 1 :]
    said = without_edge_marks(said)
    if not said:
        return False
    if [node.label for node in said] != [turn.label]:
        phrase = group(turn.label, said)
        if phrase.label == "VP":
            group("S", [phrase])
    turn.label = "FRAG"
    return True


@rule("REF")
def reference(phrase: Node) -> bool:
    content = phrase.content
    if all(child.word for child in content):
        phrase.label = "NP"
    elif phrase.is_top and len(content) > 1:
        phrase.label = "FRAG"
    elif phrase.is_top:
        phrase.label = content[0].label
        content[0].dissolve()
    else:
        phrase.dissolve()
    return True


@rule("UCP")
def unlike_clauses(phrase: Node) -> bool:
    """Clauses side by side make an `S`, whatever their kinds."""
    labels = [child.label for child in phrase.content if child.children]
    if phrase.is_top:
        is_heading = phrase.labels[:2] == ["NP", ":"] and phrase.children[1].word == ":"
        if is_heading or not CLAUSES.intersection(labels):
            return False
    elif not labels or not CLAUSES.issuperset(labels):
        return False
    phrase.label = "S"
    return True


@rule("VP", "ADJP", "UCP", "ADVP", "PP", "SBAR")
def bare_top_phrase(phrase: Node) -> bool:
    """A heading may be a bare `PP`, `ADVP` or `SBAR`, but a sentence is a clause or a fragment."""
    if not phrase.is_top or not (inner := without_edge_marks(phrase.children)):
        return False
    label = phrase.label
    if label in ("ADVP", "PP", "SBAR") and "." not in phrase.labels:
        return False
    if label != "UCP" or "CC" in phrase.labels:
        group(label, inner)
    verbs = [leaf.label for leaf in phrase.leaves() if leaf.label.startswith(("VB", "MD"))]
    phrase.label = "S" if label == "VP" and verbs and verbs[0] != "VBN" else "FRAG"
    return True


@rule("S")
def labelled_value(clause: Node) -> bool:
    """`Humidity : 93 %` is a fragment."""
    if not clause.is_top or clause.labels[:3] != ["NP", ":", "NP"]:
        return False
    if clause.children[1].word != ":" or not MARKS.issuperset(clause.labels[3:]):
        return False
    clause.label = "FRAG"
    return True


@rule("SQ")
def question_tag(clause: Node) -> bool:
    """In `…, right?` the last word is an interjection, not a question."""
    if clause.is_top or len(leaves := clause.leaves()) != 1 or leaves[0].word.lower() != "right":
        return False
    clause.replace(Node("INTJ", [Node("UH", word=leaves[0].word)]))
    return True
