"""Questions, made from statements."""

from random import Random

from recipes.mending.nodes import Node
from recipes.mending.slips import BE, HAVE, verb_of
from recipes.variants.parts import after_be, has_noun, inside, is_plain, sentence, statements, word

_NOUN_PHRASE = frozenset({"JJ", "NN", "NNS"})


def subject_question(top: Node, rng: Random) -> Node | None:
    """`The judges chose it` gives `Which judges chose it ?`"""
    for subject, predicate in statements(top, 18):
        if predicate.children[0].word.lower() in BE and predicate.labels[-1] != "VP":
            continue  # the treebanks have `What is it ?` as an inversion
        if predicate.children[0].word.isalpha() and (asked := _wh_phrase(subject, predicate, rng)):
            end = "?" if rng.random() < 0.9 else ""
            return sentence("SBARQ", [asked, Node("SQ", [predicate])], end)
    return None


def question_with_late_verb(top: Node, rng: Random) -> Node | None:
    """The same where an adverb comes before the verb, or two verb phrases are joined."""
    for clause in top.nodes():
        labels = [child.label for child in clause.content] if clause.label == "S" else []
        if labels not in (["NP", "VP"], ["NP", "ADVP", "VP"]) or len(clause.leaves()) > 20:
            continue
        subject, *rest = clause.content
        is_late = len(rest) == 2 or rest[-1].labels[0] == "VP"
        if not is_late or verb_of(rest[-1]).label not in ("VBD", "VBZ"):
            continue
        if asked := _wh_phrase(subject, rest[-1], rng):
            return sentence("SBARQ", [asked, Node("SQ", rest)], "?")
    return None


def _wh_phrase(subject: Node, predicate: Node, rng: Random) -> Node | None:
    if subject.labels == ["NP", "PP"]:
        head = _wh_phrase(subject.children[0], predicate, rng)
        is_whole = head and len(head.children) > 1
        return Node("WHNP", [head, subject.children[1]]) if head and is_whole else None
    nouns = inside(subject).children[subject.labels[0] in ("DT", "PRP$", "CD") :]
    if nouns and _NOUN_PHRASE.issuperset(node.label for node in nouns) and nouns[-1].label != "JJ":
        if nouns[-1].label == "NNS" and rng.random() < 0.4:
            return Node("WHNP", [Node("WHADJP", [word("WRB", "how"), word("JJ", "many")]), *nouns])
        tag, text = rng.choice([("WDT", "which"), ("WDT", "what")] * 3 + [("WP$", "whose")])
        return Node("WHNP", [word(tag, text), *nouns])
    if predicate.labels[0] == "VBP" or subject.labels == ["EX"] or rng.random() < 0.8:
        return None  # pronouns are many, and would crowd out the nouns
    is_thing = subject.words in (["it"], ["this"], ["that"])
    return Node("WHNP", [word("WP", "what" if is_thing else "who")])


def inverted_question(top: Node, rng: Random) -> Node | None:
    """`The shop has closed` gives `Has the shop closed ?`, or the same after `Why`."""
    for subject, predicate in statements(top, 16):
        if has_noun(subject) and _inverts(predicate):
            return _inverted(subject, predicate, rng)
    return None


def question_with_long_subject(top: Node, rng: Random) -> Node | None:
    """The same where the subject has a verb of its own, so that its end is hard to find."""
    for subject, predicate in statements(top, 20):
        if any(node.label == "VP" for node in subject.nodes()) and _inverts(predicate):
            return _inverted(subject, predicate, rng)
    return None


def _inverts(predicate: Node) -> bool:
    verb, rest = predicate.children[0], predicate.labels[1:]
    if not verb.word.isalpha() or not rest or rest[0] == "RB":
        return False
    is_auxiliary = verb.label == "MD" or verb.word.lower() in HAVE
    return verb.word.lower() in BE or (is_auxiliary and rest[-1] == "VP")


def _inverted(subject: Node, predicate: Node, rng: Random) -> Node:
    verb, *rest = predicate.children
    children = [verb, inside(subject), *rest]
    if rng.random() < 0.7:
        return sentence("SQ", children, "?")
    asked = Node("WHADVP", [word("WRB", rng.choice(["why", "why", "when", "how"]))])
    return sentence("SBARQ", [asked, Node("SQ", children)], "?")


def noun_with_relative(top: Node, rng: Random) -> Node | None:
    for phrase in top.nodes():
        if phrase.label == "NP" and phrase.labels == ["NP", "SBAR"] and is_plain(phrase, 9):
            head, clause = phrase.children
            if head.labels[-1] in ("NN", "NNS") and clause.labels == ["WHNP", "S"]:
                return phrase
    return None


def copular_clause(top: Node, rng: Random) -> Node | None:
    for _, predicate in statements(top, 12):
        rest = after_be(predicate)
        is_whole = predicate.children[0].word.isalpha()
        if is_whole and rest and rest.label in ("ADJP", "VP", "PP") and is_plain(rest, 4):
            return predicate
    return None


def with_subject(subject: Node, predicate: Node) -> Node:
    """`the keys that I lost` and `was found` give `Were the keys that I lost found ?`"""
    verb, rest = predicate.children
    singular, plural = ("was", "were") if verb.label == "VBD" else ("is", "are")
    verb.word = plural if subject.children[0].labels[-1] == "NNS" else singular
    verb.label = {"is": "VBZ", "are": "VBP"}.get(verb.word, "VBD")
    return sentence("SQ", [verb, inside(subject), rest], "?")
