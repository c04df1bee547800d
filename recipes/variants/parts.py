"""Finding the parts of a plain statement, and typing a sentence that was made of them."""

from collections.abc import Iterator

from recipes.mending.nodes import MARKS, Node
from recipes.mending.slips import BE, FINITE

ARTICLES = ("a", "an", "the")


def word(tag: str, text: str) -> Node:
    return Node(tag, word=text)


def is_plain(phrase: Node, longest: int) -> bool:
    """Short, and with no punctuation that a cut could leave unpaired."""
    leaves = phrase.leaves()
    return len(leaves) <= longest and not any(leaf.label in MARKS for leaf in leaves)


def statements(top: Node, longest: int) -> Iterator[tuple[Node, Node]]:
    """The subject and the finite `VP` of each plain clause, from the outside in."""
    for clause in reversed(top.nodes()):
        if clause.label == "S" and clause.labels[-1:] == ["."]:
            parts = clause.children[-3:-1]
        else:
            parts = clause.children[-2:] if clause.label == "S" else []
        if [part.label for part in parts] not in (["NP", "VP"], ["S", "VP"]):
            continue
        subject, predicate = parts
        if subject.label == "S" and subject.leaves()[0].label != "VBG":
            continue
        # Inside a relative clause or a question, a statement may have a gap.
        if predicate.labels[0] not in FINITE or _is_under_wh_phrase(clause):
            continue
        if is_plain(subject, longest) and is_plain(predicate, longest - len(subject.leaves())):
            yield subject, predicate


def _is_under_wh_phrase(clause: Node) -> bool:
    while clause.owner:
        clause = clause.owner
        if clause.label == "SBARQ" or (clause.label == "SBAR" and clause.parent.label != "VP"):
            return True
        if clause.labels[0].startswith("WH"):
            return True
    return False


def has_noun(phrase: Node) -> bool:
    return any(leaf.label.startswith("NN") for leaf in phrase.leaves())


def after_be(predicate: Node) -> Node | None:
    """The only complement of a form of `be`."""
    is_copular = len(predicate.children) == 2 and predicate.children[0].word.lower() in BE
    return predicate.children[1] if is_copular else None


def inside(phrase: Node) -> Node:
    """The phrase as it is spelled when it does not come first."""
    first = phrase.leaves()[0]
    if not first.label.startswith("NNP") and first.word != "I" and first.word.istitle():
        first.word = first.word.lower()
    return phrase


def sentence(label: str, children: list[Node], end: str = ".") -> Node:
    top = Node(label, [*children, word(".", end)] if end else children)
    first = top.leaves()[0]
    first.word = first.word[0].upper() + first.word[1:]
    return top


def drop_articles(phrase: Node) -> int:
    articles = [
        leaf
        for leaf in phrase.leaves()
        if leaf.label == "DT" and leaf.word.lower() in ARTICLES and leaf.sister(1).label
    ]
    for article in articles:
        article.remove()
    return len(articles)
