"""A generated treebank, with adjunction, unary chains and attachments that the words decide."""

import random

from gardenpath import Tree

NOUNS = ["dog", "cat", "horse", "barn", "child", "park", "fork", "saw", "duck", "hill"]
RARE_NOUNS = [f"{start}{end}" for start in "bdfgklmnprstvz" for end in ("ation", "ickle", "omp")]


def _word(rng, tag, choices):
    return Tree(tag, [rng.choice(choices)])


def _noun_phrase(rng, depth):
    if rng.random() < 0.25:
        return Tree("NP", [_word(rng, "NNP", ["Mary", "John", "Paris"])])
    adjectives = [_word(rng, "JJ", ["old", "big", "red"])] * (rng.random() < 0.3)
    noun = _word(rng, "NN", RARE_NOUNS if rng.random() < 0.08 else NOUNS)
    phrase = Tree("NP", [_word(rng, "DT", ["the", "a"]), *adjectives, noun])
    if depth and rng.random() < 0.25:
        return Tree("NP", [phrase, _preposition_phrase(rng, depth - 1, ["of", "with"])])
    return phrase


def _preposition_phrase(rng, depth, prepositions):
    return Tree("PP", [_word(rng, "IN", prepositions), _noun_phrase(rng, depth)])


def _verb_phrase(rng, depth):
    choice = rng.random()
    if choice < 0.25:
        parts = [_word(rng, "VBD", ["fell", "slept", "raced"])]
    elif choice < 0.4:
        bare = Tree("VP", [_word(rng, "VB", ["sleep", "duck", "run"])])
        infinitive = Tree("S", [Tree("VP", [Tree("TO", ["to"]), bare])])
        parts = [_word(rng, "VBD", ["wanted", "tried"]), infinitive]
    else:
        parts = [_word(rng, "VBD", ["saw", "liked", "chased"]), _noun_phrase(rng, depth)]
    if rng.random() < 0.25:
        parts.append(_preposition_phrase(rng, 0, ["in", "past", "with"]))
    return Tree("VP", parts)


def toy_trees(count, seed):
    rng = random.Random(seed)
    return [
        Tree("TOP", [Tree("S", [_noun_phrase(rng, 2), _verb_phrase(rng, 2), Tree(".", ["."])])])
        for _ in range(count)
    ]
