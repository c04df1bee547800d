"""What `Parser.surprisal` is given, as a passage. The advice here is for Python callers."""

from collections.abc import Iterable, Sequence
from typing import Any

from gardenpath.errors import GardenpathError, warn
from gardenpath.incremental.reader import uncut
from gardenpath.incremental.surprisal.mistakes import evidence_of, region_marks
from gardenpath.incremental.surprisal.passages import Passage
from gardenpath.incremental.surprisal.tree_counts import with_counts
from gardenpath.languages import Language
from gardenpath.languages.verdicts import not_in
from gardenpath.model.model import Model
from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.text.arguments import given_tokens
from gardenpath.text.conventions import Conventions
from gardenpath.trees.clean import clean_tree
from gardenpath.trees.parse import Parse
from gardenpath.trees.tree import Tree


def given_passage(
    given: object, conventions: Conventions, model: Model | None, as_regions: bool
) -> Passage:
    where = "the sentence"
    if as_regions:
        passage = Passage.typed(_checked_regions(given), where, conventions)
    elif isinstance(given, Tree):
        tree = clean_tree(given)
        passage = Passage.of_tokens([tree.leaves()], where, tree)
    elif isinstance(given, str):
        passage = _without_marks(Passage.typed([given], where, conventions))
    else:
        tokens = given_tokens(given, where)
        if model:
            _require_tokens(model, tokens)
        passage = Passage.of_tokens([tokens], where)
    return passage


def for_the_parser(passage: Passage, language: Language, has_lm: bool) -> Passage:
    """Text in another language is refused, unless a language model is there to score it."""
    found = evidence_of(passage, language).verdict()
    if not found or found == language.name:
        return passage
    fault = f"this text {not_in(language, found)}"
    if_wrong = "if that is a mistake, give any_language=True"
    if not has_lm:
        raise GardenpathError(f"{fault}: load a model for its language, or {if_wrong}")
    warn(f"{fault}, so the parser's figures are None; {if_wrong}")
    return passage.unscored_from(passage.starts)


def with_trees(passage: Passage, given: Any) -> Passage:
    is_many = isinstance(given, Iterable) and not isinstance(given, Tree)
    trees: list[Any] = list(given if is_many else [given])
    if not all(isinstance(tree, Tree) for tree in trees):
        raise GardenpathError("trees takes a list of trees, such as read_trees or parse_text gives")
    rooted = (Tree(ROOT_LABEL, t.children) if isinstance(t, Parse) else t for t in trees)
    return with_counts([passage], lambda _: map(clean_tree, rooted))[0]


def _without_marks(passage: Passage) -> Passage:
    if marks := region_marks(passage):
        warn(
            f"'{marks[0][0]}' seems to mark regions, so the figures are None from there to the end "
            f'of the sentence; call surprisal(text.split("{marks[0][0]}"), unit="region"), or if '
            "it is a word, give a list of tokens"
        )
    return passage.unscored_from(mark.start() for mark in marks)


def _checked_regions(given: object) -> list[str]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise GardenpathError(
            'with unit="region", give a list of words or regions, such as text.split("|")'
        )
    regions = list(given)
    for number, region in enumerate(regions, 1):
        if not isinstance(region, str):
            raise GardenpathError(f'region {number} is {region!r}; give a string, or "" for none')
    return regions


def _require_tokens(model: Model, tokens: Sequence[str]) -> None:
    """Refuse a list that holds typed words or sentences, and not the tokens of one sentence."""
    is_cut = not {*".,;:!?"}.isdisjoint(tokens)  # by a treebank's rules, which need not be ours
    for token in tokens:
        if not is_cut and (len(token.split()) > 1 or uncut(model, token)):
            raise GardenpathError(
                f"{token!r} is not one token. For a list of words or regions as they were typed, "
                'call surprisal(words, unit="region"); for a list of sentences, call '
                "surprisal(sentence) for each"
            )
