"""Give punctuation its tags, and its place between phrases."""

import re

from recipes.mending.labels import LABELS
from recipes.mending.nodes import MARKS, QUOTES, SEPARATORS, Node
from recipes.mending.rules import rule

_CERTAIN = 4
_PARTNERS = {"``": "''", "''": "``", "-LRB-": "-RRB-", "-RRB-": "-LRB-"}
_EMOTICON = re.compile(r"[:;=]-?(?:-[LR]RB-|[DPp])+")
_ORNAMENT = re.compile(r"[-_=*#/~]{5,}|#{3,}|\|+")


@rule("TOP")
def quote_direction(root: Node) -> int:
    """Straight quotes open and close in turn, but a sentence may begin inside a quotation."""
    leaves = root.leaves()
    double = [leaf for leaf in leaves if leaf.word == '"']
    if any(leaf.word == "`" for leaf in leaves):  # then every single quote closes
        return _alternate(double)
    single = [leaf for leaf in leaves if leaf.word == "'" and leaf.label in QUOTES]
    return _alternate(double) + _alternate(single)


def _alternate(quotes: list[Node]) -> int:
    votes = [_opening_vote(quote) for quote in quotes]
    first_opens = sum(votes[::2]) >= sum(votes[1::2])
    changes = 0
    for place, (quote, vote) in enumerate(zip(quotes, votes, strict=True)):
        opens = vote > 0 if abs(vote) == _CERTAIN else first_opens == (place % 2 == 0)
        tag = "``" if opens else "''"
        changes += quote.label != tag
        quote.label = tag
    return changes


def _opening_vote(quote: Node) -> int:
    before, after = quote.neighbour(-1), quote.neighbour(1)
    if not before.word:
        return _CERTAIN
    if not after.word:
        return -_CERTAIN
    if before.word == ":" or before.label == "-LRB-":
        return 2
    if before.word in (".", "?", "!") or after.word in (",", ".", ";", "?", "!", "-RRB-"):
        return -2
    if before.word == ",":
        follows_verb = before.neighbour(-1).label.startswith("VB") and quote.parent.label == "VP"
        return 1 if follows_verb else -1
    return 0


@rule(",")
def sentence_end_tag(leaf: Node) -> bool:
    if leaf.word != "." and leaf.word.strip("?!"):
        return False
    leaf.label = "."
    return True


@rule(",", ".")
def separator_tag(leaf: Node) -> bool:
    """Only a comma is `,`. Colons, semicolons, dashes and an ellipsis within a sentence are `:`."""
    if leaf.word == ",":
        tag = ","
    elif leaf.label == "," or leaf.word in (":", ";", "-", "--"):
        tag = ":"
    else:
        return False
    changed, leaf.label = leaf.label != tag, tag
    return changed


@rule("UH", "ADD", "SYM", *SEPARATORS)
def ornament_tag(leaf: Node) -> bool:
    """Emoticons and ruled lines are `NFP`, and make no phrase."""
    if not (_EMOTICON.fullmatch(leaf.word) or _ORNAMENT.fullmatch(leaf.word)):
        return False
    leaf.label = "NFP"
    if leaf.parent.label == "INTJ" and len(leaf.parent.children) == 1 and not leaf.parent.is_top:
        leaf.parent.dissolve()
    return True


@rule(*LABELS - {"TOP", "LST"}, "REF")
def mark_at_edge(phrase: Node) -> int:
    """Lift marks out of a phrase's ends. Later rules take the paired ones down again."""
    if phrase.is_top:
        return 0
    lifted = 0
    while phrase.owner and (ends := [end for end in (0, -1) if _is_loose(phrase, end)]):
        mark = phrase.children.pop(ends[0])
        phrase.replace(*((mark, phrase) if ends[0] == 0 else (phrase, mark)))
        lifted += 1
        if not phrase.children:
            phrase.remove()
    return lifted


def _is_loose(phrase: Node, end: int) -> bool:
    """A pair around part of a phrase stays in it. So does a pair around the whole of an aside."""
    labels = phrase.labels
    mark = labels[end]
    if mark not in (("``", "-LRB-") if end == 0 else ("''", "-RRB-")):
        return mark in MARKS
    partners = labels.count(_PARTNERS[mark])
    if partners < labels.count(mark):
        return True
    return partners == 1 and labels[-1 - end] == _PARTNERS[mark] and phrase.label != "PRN"


@rule("PRN")
def parenthetical_marks(aside: Node) -> bool:
    """An aside holds the commas or dashes that set it off. Without any, only a clause is one."""
    if aside.children[0].label in MARKS or aside.is_top:
        return False
    before, after = aside.sister(-1), aside.neighbour(1)
    opening = [before] if _sets_off(before) else []
    closing = [after] if _sets_off(after) else []
    if not opening and not closing:
        if any(label.startswith("S") for label in aside.labels):
            return False
        aside.dissolve()
        return True
    for mark in opening + closing:
        mark.remove()
    aside.adopt([*opening, *aside.children, *closing])
    return True


def _sets_off(mark: Node) -> bool:
    return mark.label in SEPARATORS and mark.word in (",", "-", "--", "---", "–", "—")
