"""How the new model will cut text: as its base does, by the Penn rules, or by a new cutter."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from gardenpath.errors import warn
from gardenpath.languages import Language, recognised
from gardenpath.text.conventions import Conventions
from gardenpath.training.cutting.aligning import read_text
from gardenpath.training.cutting.learning import learn_cutter
from gardenpath.training.data.sources import Sources
from gardenpath.trees.tree import Tree

_MOST_SENTENCES = 60_000  # that a cutter learns from; a larger treebank is sampled
_NOT_FOR_CUTTERS = ("ordinals", "join_percent", "join_ranges", "hanging_hyphens", "split_dashes")

_log = logging.getLogger("gardenpath")


def conventions_for(trees: Iterable[Tree], count: int, sources: Sources) -> Conventions:
    """`trees` can be read many times. See docs/cutting.md."""
    base = sources.base.conventions if sources.base else None
    if base and not (sources.language or sources.text):
        return base
    language = sources.language or (base and base.language)
    language = language or recognised(word for tree in trees for word in tree.leaves())
    conventions = Conventions.learn((tree.leaves() for tree in trees), language)
    if not sources.text and language.text_rules == "penn":
        return conventions
    if not sources.text and base and base.cutter and base.language == language:
        return replace(conventions, cutter=base.cutter)
    _warn_of_unused_keys(language)
    _log.info("learning where tokens and sentences end")
    text = read_text(sources.text, sources.encoding) if sources.text else None
    sample = islice(trees, 0, None, -(-count // _MOST_SENTENCES))
    cutter = learn_cutter((tree.leaves() for tree in sample), conventions, text)
    return replace(conventions, cutter=cutter)


def _warn_of_unused_keys(language: Language) -> None:
    unused = [key for key in _NOT_FOR_CUTTERS if getattr(language, key)]
    if unused and not language.is_bundled:
        warn(
            f"the record's {', '.join(unused)} will have no effect, as the model learns such "
            "tokens from the treebank: remove that from the record"
        )
