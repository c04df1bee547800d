"""The tags that came with sentences, as the search reads them."""

from collections.abc import Sequence

from gardenpath.errors import GardenpathError
from gardenpath.kernels.memory.records import FREE_TAG
from gardenpath.model.model import Model
from gardenpath.nodes.node import escape
from gardenpath.text.cutting import Sentence

# Maps each tag that the model lacks, or None for a missing tag, to a warning about its first use.
StrangeTags = dict[str | None, str]


def require_tags(sentence: Sentence) -> None:
    """Refuse a sentence without tags, which a model that reads only tags cannot parse."""
    if sentence.tokens and not any(sentence.tags or ()):
        raise GardenpathError(
            f"{sentence.where}: this model reads only tags, and the sentence has none: "
            "use --input tagged, or --input trees --gold-tags, or tags= in Python"
        )


def tag_numbers(
    sentences: Sequence[Sentence], model: Model
) -> tuple[list[list[int] | None], StrangeTags]:
    known, strange = model.grammar.tag_ids, StrangeTags()
    remedy = "the parser tags such tokens itself"
    if model.config.network.vocabulary == "tags":
        remedy = "this model reads only tags, so it guesses such tags without seeing the words"

    def number(token: str, tag: str | None, where: str) -> int:
        if tag and (escaped := escape(str(tag))) in known:  # taggers write -LRB- as (
            return known[escaped]
        fault = f"the model has no tag {tag!r}" if tag else f"{token!r} has no tag"
        strange.setdefault(tag or None, f"{where}: {fault}; {remedy}")
        return FREE_TAG

    def numbers(sentence: Sentence) -> list[int] | None:
        if sentence.tags is None:
            return None
        return [
            known[tag] if tag in known else number(token, tag, sentence.where)
            for token, tag in zip(sentence.tokens, sentence.tags, strict=True)
        ]

    return [numbers(sentence) for sentence in sentences], strange
