"""Sentences whose start misleads. They are for the models that read ahead.

A model of word-by-word measures must go on finding them as rare as they are.
"""

from random import Random

from recipes.mending.nodes import Node
from recipes.variants.parts import after_be, has_noun, inside, is_plain, sentence, statements

_SUBORDINATORS = frozenset(
    {"after", "although", "as", "because", "before", "if", "once", "since", "though", "unless"}
    | {"until", "when", "whenever", "while"}
)


def without_comma(top: Node, rng: Random) -> Node | None:
    """`If it rains , we stay` gives `If it rains we stay`."""
    if top.labels != ["SBAR", ",", "NP", "VP", "."] or len(top.leaves()) > 22:
        return None
    top.children[1].remove()
    return top


def clause_to_verb(top: Node, rng: Random) -> Node | None:
    """An adverbial clause that ends in its verb, which the next noun could be the object of."""
    for clause in top.nodes():
        if clause.label != "SBAR" or clause.labels not in (["IN", "S"], ["WHADVP", "S"]):
            continue
        if clause.words[0] not in _SUBORDINATORS or clause.children[1].labels != ["NP", "VP"]:
            continue
        verb = clause.children[1].children[1]
        while verb.labels[-1:] == ["VP"]:
            verb = verb.children[-1]
        if verb.labels[0] not in ("VB", "VBD", "VBG", "VBP", "VBZ"):
            continue
        if verb.words[0] in ("be", "is", "are", "was", "were", "am") or not verb.words[0].isalpha():
            continue
        if verb.labels[1:] in (["PP"], ["ADVP"]):
            verb.children[1].remove()
        if len(verb.children) == 1 and is_plain(clause, 8):
            return clause
    return None


def main_clause(top: Node, rng: Random) -> Node | None:
    for subject, verb in statements(top, 10):
        if subject.label == "NP" and has_noun(subject):
            return Node("S", [subject, verb])
    return None


def fronted(clause: Node, main: Node) -> Node:
    return sentence("S", [clause, *inside(main).children])


def reduced_relative(top: Node, rng: Random) -> Node | None:
    """`The ship was sold to Peru` gives `the ship sold to Peru`."""
    for subject, verb in statements(top, 11):
        rest = after_be(verb)
        if not rest or rest.labels[:1] != ["VBN"] or len(rest.children) < 2:
            continue
        # Other participles cannot be taken for a past tense.
        if not rest.words[0].endswith(("d", "t")) or subject.label != "NP" or not subject.is_base:
            continue
        if has_noun(subject) and {"PP", "NP", "ADVP", "PRT"}.issuperset(rest.labels[1:]):
            return Node("NP", [subject, rest])
    return None


def predicate(top: Node, rng: Random) -> Node | None:
    """In the past tense, so that it agrees with any subject."""
    for _, verb in statements(top, 12):
        is_past = verb.labels[0] == "VBD" and verb.words[0] not in ("was", "were", "said")
        if is_past and is_plain(verb, rng.choice([2, 3, 6])):
            return verb
    return None


def as_subject(subject: Node, verb: Node) -> Node:
    return sentence("S", [subject, verb])
