"""Trees for the node counts that come from elsewhere: a treebank, or a better parser."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, groupby

from gardenpath.errors import GardenpathError, warn
from gardenpath.incremental.given_trees import letters_of, matches
from gardenpath.incremental.surprisal.passages import Leaves, Passage
from gardenpath.trees.tree import Tree

# It is given the tokens of each sentence, which a treebank has no use for.
TreeSource = Callable[[Sequence[Sequence[str]]], Iterable[Tree]]

_QUOTED = 6  # tokens, in a message


def with_counts(passages: Sequence[Passage], source: TreeSource) -> list[Passage]:
    """The passages with their `leaves`. A tree may go on from one passage to the next."""
    sentences = [sentence.tokens for passage in passages for sentence in passage.sentences]
    tokens = [token for sentence in sentences for token in sentence]
    leaves: list[Leaves | None] = [None if letters_of(token) else [] for token in tokens]
    found = list(matches(source(sentences), sentences))
    if not found and None in leaves:
        raise GardenpathError(
            f"none of the trees has the words of the text, which begins "
            f"{' '.join(tokens[:_QUOTED])!r}; give the trees of this text"
        )
    for tree, owners, covered in found:
        for place in covered:
            leaves[place] = []
        for leaf, owner in enumerate(owners):
            leaves[owner] = [*(leaves[owner] or ()), (tree, leaf)]
    counted = []
    for passage, end in zip(passages, accumulate(len(p.starts) for p in passages), strict=True):
        its = slice(end - len(passage.starts), end)
        _warn_of_gaps(passage.where, tokens[its], leaves[its])
        counted.append(passage._replace(leaves=leaves[its]))
    return counted


def _warn_of_gaps(where: str, tokens: Sequence[str], leaves: Sequence[Leaves | None]) -> None:
    words = (pair for pair in zip(tokens, leaves, strict=True) if letters_of(pair[0]))
    for is_gap, run in groupby(words, lambda pair: pair[1] is None):
        if is_gap:
            gap = [token for token, _ in run]
            warn(
                f"{where}: no tree has exactly the {len(gap)} words from "
                f"{' '.join(gap[:_QUOTED])!r} on, so their node counts are NA"
            )
