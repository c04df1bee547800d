"""Reshape the noun phrases and modifiers that MASC brackets its own way."""

from recipes.mending.nodes import NOUNS, Node, group
from recipes.mending.rules import rule


@rule("NML")
def measure_phrase(phrase: Node) -> bool:
    """`NML` belongs in noun phrases: `(ADJP (NP 63 years) old)`."""
    if phrase.parent.label not in ("ADJP", "ADVP"):
        return False
    phrase.label = "NP"
    return True


@rule("NP")
def possessed_noun(phrase: Node) -> bool:
    if phrase.labels != ["NP", "NP"] or phrase.children[0].labels[-1] != "POS":
        return False
    possessed = phrase.children[1]
    if not possessed.is_base:
        return False
    possessed.dissolve()
    return True


@rule("NP")
def title_before_name(phrase: Node) -> bool:
    """A title without a determiner modifies the name: `(NP (NML pastry chef) Ann Lee)`."""
    if phrase.labels != ["NP", "NP"]:
        return False
    title, name = phrase.children
    if set(name.labels) != {"NNP"} or not set(title.labels) <= {"JJ", "NML", "HYPH", *NOUNS}:
        return False
    if title.labels[-1] != "NN" or not title.children[-1].word.islower():
        return False
    name.dissolve()
    if len(title.children) == 1:
        title.dissolve()
    else:
        title.label = "NML"
    return True


@rule("CONJP")
def and_then(phrase: Node) -> bool:
    if phrase.words != ["and", "then"] or len(phrase.children) != 2:
        return False
    phrase.children[1].label = "RB"
    group("ADVP", phrase.children[1:])
    phrase.dissolve()
    return True


@rule("NP")
def stacked_modifiers(phrase: Node) -> bool:
    """Prepositional phrases that modify one noun are sisters."""
    if phrase.labels != ["NP", "PP"] or phrase.children[0].labels != ["NP", "PP"]:
        return False
    phrase.children[0].dissolve()
    return True


@rule("NP")
def one_word_conjuncts(phrase: Node) -> bool:
    conjuncts = [child for child in phrase.content if child.label != "CC"]
    if "CC" not in phrase.labels or len(conjuncts) < 2:
        return False
    if not all(c.label == "NP" and len(c.labels) == 1 and c.labels[0] in NOUNS for c in conjuncts):
        return False
    for conjunct in conjuncts:
        conjunct.dissolve()
    return True


@rule("RRC")
def lone_reduced_relative(phrase: Node) -> bool:
    """`RRC` is for a predicate with modifiers of its own."""
    if len(phrase.children) != 1 or phrase.children[0].word:
        return False
    phrase.dissolve()
    return True
