"""Mend the Penn Treebank layer of MASC: python -m recipes.masc SOURCE OUT_FILE

The raw files hold transcribers' codes, escaped characters and a few stray labels, and often
leave the Penn guidelines. A parser would learn all of that. docs/conventions.md lists the rules.
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import StrPath
from gardenpath.nodes.node import UNKNOWN_TAG, fold
from gardenpath.trees.clean import clean_tree
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import read_trees
from recipes.mending import (
    characters,
    clauses,
    complements,
    pairs,
    phrases,
    punctuation,
    quantities,
    tags,
)
from recipes.mending.junk import fault
from recipes.mending.labels import LABELS, TAGS
from recipes.mending.rules import apply_rules, write_trees

# Each group relies on those before it: tokens, then marks between phrases, phrases, pairs, tags.
RULES = (
    characters.escaped_character,
    characters.lost_apostrophe,
    characters.broken_ellipsis,
    characters.debris_after_quote,
    characters.lost_mark,
    characters.split_dash,
    punctuation.quote_direction,
    characters.lost_dash,
    punctuation.sentence_end_tag,
    punctuation.ornament_tag,
    punctuation.separator_tag,
    clauses.one_top_phrase,
    punctuation.mark_at_edge,
    clauses.speaker_name,
    clauses.reference,
    clauses.unlike_clauses,
    clauses.bare_top_phrase,
    clauses.labelled_value,
    clauses.question_tag,
    tags.number_tag,
    tags.clock_tag,
    complements.adjoined_complement,
    complements.adjoined_noun_complement,
    complements.make_sure,
    complements.subordinator_once,
    complements.preposition_before_gerund,
    complements.raised_predicate,
    quantities.partitive,
    quantities.simple_quantity,
    quantities.unit_in_quantity,
    phrases.measure_phrase,
    phrases.possessed_noun,
    phrases.title_before_name,
    phrases.and_then,
    phrases.stacked_modifiers,
    phrases.one_word_conjuncts,
    phrases.lone_reduced_relative,
    pairs.torn_brackets,
    pairs.bracketed_aside,
    pairs.torn_quotes,
    pairs.aside_after_predicate,
    punctuation.parenthetical_marks,
    tags.which_tag,
    tags.preposition_to,
    tags.adverb_so,
    tags.quantifier_most,
    tags.particle_tag,
    tags.fixed_phrase_tags,
    tags.slash_tag,
    tags.name_tag,
)

_RETAGGED = {
    "-LSB-": "-LRB-",
    "-RSB-": "-RRB-",
    "'": "''",
    "PRO$": "PRP$",
    "HVS": "VBZ",
    "BES": "VBZ",
}
_MARKUP = re.compile("</?(?:bracket|curly)>")


def mend(tree: Tree, counts: Counter[str] | None = None) -> Tree:
    """Mend a clean tree. One that held only codes is left without children."""
    return apply_rules(RULES, without_markup(tree), counts)


def without_markup(tree: Tree) -> Tree:
    """A clean tree without codes and stray labels, but still in MASC's own conventions."""
    quote_tags = cycle(["``", "''"])

    def mended(node: Tree, children: list[list[Tree]]) -> list[Tree]:
        if node.is_tag:
            return _mended_leaf(node.label, node.children[0], quote_tags)
        kept = [piece for pieces in children for piece in pieces]
        is_known = node.label in LABELS or node.label == "REF"
        return [Tree(node.label, kept)] if kept and is_known else kept

    return clean_tree(Tree("", fold(tree, mended)))


def _mended_leaf(tag: str, word: str, quote_tags: Iterator[str]) -> list[Tree]:
    if tag == "CODE" and word in ("-LRB-", "-RRB-"):
        tag = word
    word = _MARKUP.sub("", word.replace("RSQUO", "'").replace("$$", "/"))
    if tag in ("CODE", "SU") or not word:
        return []
    tag = next(quote_tags) if tag == '"' else _RETAGGED.get(tag, tag)
    return [Tree(tag if tag in TAGS else UNKNOWN_TAG, [word])]


def write_mended(source: StrPath, out: StrPath, *, training: bool = False) -> None:
    """Mend raw files or clean trees. For `training`, leave out the trees beyond mending."""
    counts: Counter[str] = Counter()
    kept = []
    for tree in read_trees(source):
        mended = mend(tree, counts)
        if training and (reason := fault(mended)):
            counts[f"left out: {reason}"] += 1
        else:
            kept.append(mended)
    write_trees(kept, out, counts)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m recipes.masc", description="Mend MASC.")
    parser.add_argument("source", metavar="SOURCE", help="a folder of .mrg files, or a tree file")
    parser.add_argument("out", metavar="OUT_FILE", help="gets one tree a line")
    parser.add_argument("--training", action="store_true", help="leave out trees beyond mending")
    arguments = parser.parse_args(argv)
    try:
        write_mended(arguments.source, arguments.out, training=arguments.training)
    except GardenpathError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
