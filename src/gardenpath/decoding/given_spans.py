"""Given spans and a model: whether it can build them, and the search for trees that have them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from gardenpath.decoding.derivations import Derivations
from gardenpath.decoding.engine import Engine, Tokens
from gardenpath.decoding.settings import Settings
from gardenpath.derivation.grammar import Grammar
from gardenpath.derivation.spans import MOST_LABELS, Unreachable, has_label, span_tables
from gardenpath.errors import GardenpathError
from gardenpath.kernels.beam.goals import pack_goals
from gardenpath.kernels.memory.records import SentenceArrays
from gardenpath.nodes.labels import category
from gardenpath.text.cutting import Sentence
from gardenpath.text.spans import GivenSpan, require_nested

# A phrase gets its label at its first word, and a span objects only at its last. Until then the
# derivations that it wants may be far behind.
_LEAST_BEAM, _LEAST_MARGIN = 16, 8.0


def derive_with_spans(
    engine: Engine,
    sentences: Sequence[Tokens],
    spans: Sequence[Sequence[GivenSpan]],
    settings: Settings,
    tags: Sequence[Sequence[int] | None],
    abandoned: Callable[[], bool],
) -> Derivations:
    """As `Engine.derive`. The wider search is spared where the one best tree has the spans."""
    batch, unmet = engine.prepare(sentences, tags), np.array([bool(own) for own in spans])
    found = engine.best(
        batch if settings.k_best == 1 else _only(batch, ~unmet), settings, abandoned
    )
    trees, owners = engine.trees(sentences, found), found.finished["sentence"]
    for number, sentence in enumerate(owners.tolist()):
        if unmet[sentence]:
            unmet[sentence] = not _has_spans(trees.spans(number), spans[sentence])
    if not unmet.any():
        return found
    wanted = [own if is_unmet else () for own, is_unmet in zip(spans, unmet, strict=True)]
    beam, margin = max(settings.beam, _LEAST_BEAM), max(settings.margin, _LEAST_MARGIN)
    again = engine.best(
        with_goals(_only(batch, unmet), wanted, engine.model.grammar),
        replace(settings, beam=beam, margin=margin),
        abandoned,
    )
    return found.take(~unmet[owners]).merged(again)


def with_goals(
    batch: SentenceArrays, spans: Sequence[Sequence[GivenSpan]], grammar: Grammar
) -> SentenceArrays:
    """The batch, for a search that keeps to each sentence's spans."""
    tables, lengths = span_tables(grammar), (np.diff(batch.starts) - 1).tolist()
    goals = [tables.goals(own, n) if own else () for own, n in zip(spans, lengths, strict=True)]
    return batch._replace(goals=pack_goals(goals, batch.starts))


def _only(batch: SentenceArrays, chosen: np.ndarray) -> SentenceArrays:
    """The search will pass over the other sentences."""
    return batch._replace(order=batch.order[chosen[batch.order]])


def _has_spans(of_tree: Sequence[tuple[str, int, int]], wanted: Sequence[GivenSpan]) -> bool:
    """`of_tree` is what `Tree.spans` gives, with the root first."""
    names: dict[tuple[int, int], list[str]] = {(span.start, span.end): [] for span in wanted}
    for name, start, end in of_tree[1:]:
        if (start, end) in names:
            names[start, end].append(name)
    return all(
        any(has_label(name, span.label) for name in names[span.start, span.end]) for span in wanted
    )


def require_possible(sentence: Sentence, grammar: Grammar) -> None:
    """Refuse a sentence unless the grammar has a tree with all its spans."""
    tokens, where, tables = sentence.tokens, sentence.where, span_tables(grammar)
    for span in sentence.spans:
        if span.label and span.label not in tables.labels:
            raise GardenpathError(
                f"{where}: the span {span.named(tokens)} has a label that the model lacks; "
                f"{_remedy(span.label, grammar)}"
            )
    require_nested(sentence.spans, tokens, where)
    try:
        tables.goals(sentence.spans, len(tokens))
    except Unreachable as fault:
        spine = [s for s in sentence.spans if s.start == fault.start and s.end >= fault.end]
        names = [span.named(tokens) for span in sorted(dict.fromkeys(spine), key=lambda s: s.end)]
        listed = ", ".join(names[: MOST_LABELS + 1])
        raise GardenpathError(
            f"{where}: this model can build no tree with the span{'s' * (len(names) > 1)} "
            f"{listed}; ask for fewer phrases over the same words"
        ) from None


def _remedy(label: str, grammar: Grammar) -> str:
    if category(label) in grammar.phrase_labels:
        return f"give {category(label)!r}, as function tags are added after the search"
    if label in grammar.tag_ids:
        return f"{label!r} is a word's tag: give it with tags=, or --input tagged"
    return (
        f"use one of {', '.join(grammar.phrase_labels)}, or none "
        "(--entities reads spans without their labels)"
    )
