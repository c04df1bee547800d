"""Give complements and subordinate clauses their place and their label."""

from recipes.mending.nodes import NOUNS, Node, group
from recipes.mending.rules import rule

_COMPLEMENTISERS = ("that", "whether", "if", "for")
_RAISING_VERBS = ("seem", "seems", "seemed", "appear", "appears", "appeared")
# After these, a clause with `that` is a relative clause with a silent `when`, `how` or `why`.
_ADVERBIAL_NOUNS = ("time", "times", "day", "year", "way", "ways", "reason", "place", "extent")


def _is_comparison(head: Node, clause: Node) -> bool:
    """`than`, `as` and the `that` of `so` belong to a degree word, and are rightly adjoined."""
    words, first = head.words, clause.words[0]
    if first == "than":
        return words[-1] not in ("other", "rather") and (head.label, words) != ("ADVP", ["more"])
    if first == "as":
        return bool({"as", "so", "same"} & set(words))
    return clause.label == "SBAR" and "so" in words[:-1]


@rule("ADJP", "ADVP")
def adjoined_complement(phrase: Node) -> bool:
    if len(phrase.children) < 2:
        return False
    head, complement = phrase.children[:2]
    if head.label != phrase.label or complement.label not in ("PP", "S", "SBAR"):
        return False
    if not head.is_base or _is_comparison(head, complement):
        return False
    first = complement.children[0]
    if complement.label == "SBAR" and first.word and first.word.lower() not in _COMPLEMENTISERS:
        return False
    head.dissolve()
    return True


@rule("NP")
def adjoined_noun_complement(phrase: Node) -> bool:
    if phrase.labels[:2] not in (["NP", "S"], ["NP", "SBAR"]):
        return False
    head, clause, *modifiers = phrase.children
    if head.labels[-1] not in NOUNS or not head.is_base:
        return False
    if clause.label == "SBAR" and (
        clause.children[0].word not in ("that", "whether") or head.words[-1] in _ADVERBIAL_NOUNS
    ):
        return False
    if modifiers:
        group("NP", [head, clause])
    head.dissolve()
    return True


@rule("SINV")
def make_sure(clause: Node) -> bool:
    if clause.labels != ["ADJP", "SBAR"] or clause.parent.label != "VP":
        return False
    clause.label = "ADJP"
    clause.children[0].dissolve()
    return True


@rule("SBAR")
def subordinator_once(clause: Node) -> bool:
    if clause.labels != ["ADVP", "S"] or (adverb := clause.children[0]).words != ["once"]:
        return False
    adverb.replace(Node("IN", word=adverb.leaves()[0].word))
    return True


@rule("SBAR")
def preposition_before_gerund(clause: Node) -> bool:
    """`after leaving` is a `PP`, as `after dinner` is."""
    if clause.labels[-2:] != ["IN", "S"]:
        return False
    preposition, gerund = clause.children[-2:]
    if preposition.word.lower() not in ("after", "before", "since") or "NP" in gerund.labels:
        return False
    verbs = [leaf.label for leaf in gerund.leaves() if leaf.label.startswith(("VB", "MD"))]
    if verbs[:1] != ["VBG"]:
        return False
    clause.label = "PP"
    return True


@rule("VP")
def raised_predicate(phrase: Node) -> bool:
    """`seem` and `appear` take a small clause: `(VP seems (S (ADJP fine)))`."""
    if phrase.labels[1:2] != ["ADJP"] or phrase.children[0].word.lower() not in _RAISING_VERBS:
        return False
    group("S", phrase.children[1:2])
    return True
