"""Headlines, captions, instructions, items of lists and learners' sentences."""

from random import Random

from recipes.mending.nodes import Node
from recipes.mending.slips import BE, HAVE
from recipes.variants.parts import (
    after_be,
    drop_articles,
    has_noun,
    is_plain,
    sentence,
    statements,
    word,
)

_BULLETS = ("-", "-", "*", "*", "•", "•", "–", "·", "+", "1.", "2.", "3.", "4.")
_SMALL_WORDS = frozenset({"IN", "TO", "CC", "DT", "POS"})


def headline(top: Node, rng: Random) -> Node | None:
    """`The bank cuts its rates` gives `Bank cuts its rates`."""
    for subject, predicate in statements(top, 13):
        verb, rest = predicate.children[0], after_be(predicate)
        if subject.label != "NP" or not has_noun(subject) or len(subject.leaves()) > 4:
            continue
        if rest and rest.labels[:1] == ["VBN"] and len(rest.children) > 1 and rng.random() < 0.2:
            predicate = rest
        elif not _is_present(verb) or len(predicate.children) < 2 or "VP" in predicate.labels:
            continue
        drop_articles(clause := Node("S", [subject, predicate]))
        if rng.random() < 0.2:
            for leaf in clause.leaves():
                if leaf.label not in _SMALL_WORDS and leaf.word.islower():
                    leaf.word = leaf.word.capitalize()
        return sentence("S", clause.children, rng.choice(["", "."]))
    return None


def _is_present(verb: Node) -> bool:
    return verb.label in ("VBZ", "VBP") and verb.word.lower() not in BE | HAVE | {"s"}


def caption(top: Node, rng: Random) -> Node | None:
    """`A boy is feeding the ducks` gives `A boy feeding the ducks`. Or a noun phrase is cut out."""
    end = rng.choice(["", "."])
    for subject, predicate in statements(top, 14):
        rest = after_be(predicate)
        is_named = subject.label == "NP" and has_noun(subject) and subject.is_base
        if is_named and rest and rest.labels[:1] == ["VBG"] and len(rest.children) > 1:
            return sentence("NP", [subject, rest], end)
    for phrase in top.nodes():
        if phrase.label == "NP" and phrase.labels in (["NP", "VP"], ["NP", "PP"]):
            is_wanted = phrase.labels[1] == "VP" or rng.random() < 0.1
            if is_wanted and is_plain(phrase, 12) and has_noun(phrase.children[0]):
                return sentence("NP", phrase.children, end)
    return None


def instruction(top: Node, rng: Random) -> Node | None:
    """`You should wash the pan` gives `Wash the pan`, or `Wash pan`."""
    for phrase in top.nodes():
        if phrase.label != "VP" or phrase.labels[0] != "VB" or len(phrase.children) < 2:
            continue
        if phrase.words[0] in ("be", "have", "do") or not is_plain(phrase, 10):
            continue
        if phrase.leaves()[-1].label in ("IN", "TO") or not has_noun(phrase):
            continue
        if rng.random() < 0.3:
            drop_articles(phrase)
        return sentence("S", [phrase], rng.choice(["", ".", "."]))
    return None


def list_item(top: Node, rng: Random) -> Node | None:
    item = rng.choice([instruction, instruction, instruction, caption, _statement])(top, rng)
    if item:
        item.adopt([Node("LST", [word("LS", rng.choice(_BULLETS))]), *item.children])
    return item


def _statement(top: Node, rng: Random) -> Node | None:
    parts = next(statements(top, 12), None)
    return sentence("S", list(parts), rng.choice(["", "."])) if parts else None


def learners_sentence(top: Node, rng: Random) -> Node | None:
    """`The bus stops at the school` gives `The bus stop at school`."""
    for subject, predicate in statements(top, 15):
        verb = predicate.children[0]
        if verb.label != "VBZ" or not _is_present(verb) or not verb.word.islower():
            continue
        if verb.word.endswith("ies") and len(verb.word) > 4:
            verb.word = verb.word[:-3] + "y"
        else:
            has_vowel = verb.word.endswith(("sses", "shes", "ches", "xes", "oes"))
            verb.word = verb.word.removesuffix("es" if has_vowel else "s")
        verb.label = "VBP"
        for part in (subject, predicate):
            if rng.random() < 0.4:
                drop_articles(part)
        return sentence("S", [subject, predicate])
    return None
