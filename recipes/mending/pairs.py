"""Make the two marks of a pair of brackets or quotes the children of one node."""

from recipes.mending.nodes import BRACKETS, MARKS, Node, group
from recipes.mending.rules import rule

Pair = tuple[Node, Node]


def find_pairs(root: Node, opening_tag: str, closing_tag: str) -> list[Pair]:
    """The matched marks, inner pairs first."""
    pairs = []
    unclosed: dict[bool, list[Node]] = {}  # single quotes are matched apart from double ones
    for leaf in root.leaves():
        if leaf.label in (opening_tag, closing_tag):
            waiting = unclosed.setdefault(leaf.word in ("`", "'", "‘", "’"), [])
            if leaf.label == opening_tag:
                waiting.append(leaf)
            elif waiting:
                pairs.append((waiting.pop(), leaf))
    return pairs


def is_torn(pair: Pair) -> bool:
    return pair[0].owner is not pair[1].owner


def _pieces(root: Node, pair: Pair) -> list[Node]:
    """The largest nodes that lie between the marks, and the marks themselves."""
    leaves = root.leaves()
    inside = set(leaves[leaves.index(pair[0]) + 1 : leaves.index(pair[1])])
    nodes = root.nodes()
    for node in nodes:
        if node.children and inside.issuperset(node.children):
            inside.add(node)
    return [pair[0], *(n for n in nodes if n in inside and n.owner not in inside), pair[1]]


def _join(pieces: list[Node]) -> None:
    """Make the pieces sisters, where the first that is no mark stands."""
    anchor = next((piece for piece in pieces if piece.label not in MARKS), pieces[0])
    for piece in pieces:
        if piece is not anchor:
            piece.remove()
    anchor.replace(*pieces)


def _enclose(pieces: list[Node]) -> bool:
    """See that a phrase holds just these sisters."""
    parent = pieces[0].parent
    content = [piece for piece in pieces if piece.label not in MARKS]
    if not content or (parent.content == content and (parent.is_top or parent.label == "LST")):
        return False
    if parent.children == pieces:
        return False
    is_object = parent.label == "PP" and parent.content[1:] == content
    aside = group("PRN", pieces)
    only = content[0]
    if len(content) == 1 and only.children and (only.label in ("PRN", "LST") or is_object):
        aside.label = only.label
        only.dissolve()
    return True


@rule("TOP")
def torn_brackets(root: Node) -> int:
    """The aside stays where its first word was attached, even if that cuts a phrase short."""
    torn = [pair for pair in find_pairs(root, "-LRB-", "-RRB-") if is_torn(pair)]
    for pair in torn:
        _join(_pieces(root, pair))
    return len(torn)


@rule("TOP")
def torn_apposition(root: Node) -> int:
    """As `torn_brackets`, for just the asides that follow a whole noun phrase."""
    joined = 0
    for pair in filter(is_torn, find_pairs(root, "-LRB-", "-RRB-")):
        if pair[0].parent.label == "NP" and pair[0].parent.labels[0] == "NP":
            _join(_pieces(root, pair))
            joined += 1
    return joined


@rule("TOP")
def bracketed_aside(root: Node) -> int:
    pairs = find_pairs(root, "-LRB-", "-RRB-")
    return sum(_enclose(_pieces(root, pair)) for pair in pairs if not is_torn(pair))


@rule("TOP")
def torn_quotes(root: Node) -> int:
    """A quotation may begin or end in the middle of a phrase. Such a pair has to stay torn."""
    joined = 0
    for pair in filter(is_torn, find_pairs(root, "``", "''")):
        pieces = _pieces(root, pair)
        owners = {piece.owner for piece in pieces if piece.label not in MARKS}
        crosses_aside = any(p.label in BRACKETS and p.parent.label == "PRN" for p in pieces)
        if len(owners) == 1 and not crosses_aside:
            _join(pieces)
            joined += 1
    return joined


@rule("PRN")
def aside_after_predicate(aside: Node) -> bool:
    """An aside in brackets that ends a clause belongs to the main verb, like other adjuncts."""
    clause, predicate = aside.parent, aside.sister(-1)
    if aside.labels[0] != "-LRB-" or clause.label != "S" or predicate.label != "VP":
        return False
    if clause.content[-1] is not aside:
        return False
    while predicate.labels[-1] == "VP" and predicate.labels.count("VP") == 1:
        predicate = predicate.children[-1]
    aside.remove()
    predicate.adopt([*predicate.children, aside])
    return True
