"""Generated trees and damaged text for property tests, and one very deep tree."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from gardenpath.trees.tree import Tree

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=[HealthCheck.too_slow],
)

DEPTH = 5000

tags = st.sampled_from(["NN", "DT", "VBZ", "IN", "PRP$", ",", ".", "-LRB-"])
labels = st.sampled_from(["S", "NP", "VP", "PP", "ADVP", "PRT"])
plain_words = st.sampled_from(["owl", "the", "hoots", "at", "*", "0", "猫", "12 500"])
odd_words = st.text(min_size=1, max_size=6) | st.text(
    "() \t\n\r\xa0#*<&\\]{", min_size=1, max_size=4
)


@st.composite
def trees_over(draw, leaves):
    """A clean tree over the given tagged words."""
    nodes = list(leaves)
    for _ in range(draw(st.integers(0, 2 * len(nodes)))):
        start = draw(st.integers(0, len(nodes) - 1))
        end = draw(st.integers(start + 1, len(nodes)))
        nodes[start:end] = [Tree(draw(labels), nodes[start:end])]
    return Tree("TOP", nodes)


def sentences(words=plain_words):
    return st.lists(st.builds(Tree, tags, st.tuples(words)), min_size=1, max_size=8)


def trees(words=plain_words):
    return sentences(words).flatmap(trees_over)


def tree_pairs():
    """Two trees over the same words and tags."""
    return sentences().flatmap(lambda leaves: st.tuples(trees_over(leaves), trees_over(leaves)))


def text_of(*fragments):
    """A jumble of a format's own fragments, white space and anything else."""
    pieces = st.sampled_from([*fragments, " ", " ", "\n", "\r\n"]) | st.text(max_size=2)
    return st.lists(pieces, max_size=25).map("".join)


def deep_tree():
    tree = Tree("NN", ["echo"])
    for _ in range(DEPTH):
        tree = Tree("NP", [tree])
    return Tree("TOP", [tree, Tree(".", ["!"])])
