"""Trees made by rule from other trees."""

from collections import Counter

import pytest
from test_mending import tree_of

from recipes.variants import JOINERS, MAKERS, variants

CUTS = "(S (NP The/DT mill/NN) (VP cuts/VBZ (NP the/DT logs/NNS)) ./.)"
SOLD = "(S (NP The/DT mills/NNS) (VP were/VBD (VP sold/VBN (PP to/IN (NP Ann/NNP)))) ./.)"
CLOSED = "(S (NP The/DT road/NN) (VP closed/VBD) ./.)"
WILL = "(S (NP We/PRP) (VP will/MD (VP oil/VB (NP saws/NNS))) ./.)"
IF = "(S (SBAR If/IN (S (NP we/PRP) (VP pay/VBP))) ,/, (NP they/PRP) (VP work/VBP) ./.)"
WHO = "(NP (NP The/DT men/NNS) (SBAR (WHNP who/WP) (S (VP left/VBD))))"
OLD = "(S (NP It/PRP) (VP is/VBZ (ADJP old/JJ)) ./.)"
# A kind, the trees that it is made from, and a phrase that it then has.
CASES = [
    (
        "late verb",
        ["(S (NP The/DT road/NN) (ADVP soon/RB) (VP closed/VBD) ./.)"],
        "road/NN) (SQ (ADVP soon/RB) (VP closed/VBD)) ?/.",
    ),
    ("subject question", [CUTS], "(SQ (VP cuts/VBZ (NP the/DT logs/NNS)))"),
    (
        "inverted question",
        [SOLD],
        "were/VBD (NP the/DT mills/NNS) (VP sold/VBN (PP to/IN (NP Ann/NNP)))",
    ),
    ("long subject", [f"(S {WHO} (VP are/VBP (ADJP old/JJ)) ./.)"], f"are/VBP {WHO} (ADJP old/JJ)"),
    ("relative subject", [f"(S {WHO} (VP won/VBD) ./.)", OLD], f"are/VBP {WHO} (ADJP old/JJ) ?/."),
    ("headline", [CUTS], "(NP mill/NN) (VP cuts/VBZ (NP logs/NNS))"),
    (
        "caption",
        ["(S (NP A/DT boy/NN) (VP is/VBZ (VP sawing/VBG (NP logs/NNS))) ./.)"],
        "(NP (NP A/DT boy/NN) (VP sawing/VBG (NP logs/NNS))",
    ),
    ("instruction", [WILL], "(S (VP Oil/VB (NP saws/NNS))"),
    ("list item", [WILL], "(VP Oil/VB (NP saws/NNS))"),
    ("learner", [CUTS], "(VP cut/VBP (NP"),
    ("fronted clause", [IF], "(VP pay/VBP))) (NP they/PRP)"),
    ("fronted verb", [IF, CLOSED], "(VP pay/VBP))) (NP the/DT road/NN) (VP closed/VBD)"),
    ("reduced relative", [SOLD, CLOSED], "(S (NP (NP The/DT mills/NNS) (VP sold/VBN (PP"),
]


def written(tree):
    if tree.is_tag:
        return f"{tree.children[0]}/{tree.label}"
    return f"({tree.label} {' '.join(map(written, tree.children))})"


@pytest.mark.parametrize(("kind", "sources", "phrase"), CASES, ids=[case[0] for case in CASES])
def test_a_kind_is_made_up_to_its_quota(kind, sources, phrase):
    counts = Counter()
    made = list(variants([tree_of(text) for text in sources] * 20, {kind: 6}, counts))
    assert len(made) == counts[kind] == 6
    assert any(phrase.lower() in written(tree).lower() for tree in made)
    assert all(not tree.leaves()[0].islower() for tree in made)


def test_every_kind_has_a_case():
    assert {kind for kind, *_ in CASES} == {*MAKERS, *JOINERS}


def test_a_clause_with_a_gap_makes_no_sentence():
    relative = "(SBAR (WHNP that/WDT) (S (NP the/DT mill/NN) (VP cuts/VBZ (ADVP well/RB))))"
    tree = tree_of(f"(S (NP (NP Logs/NNS) {relative}) ,/, (VP sell/VBP) ./.)")
    assert not list(variants([tree], {"subject question": 1, "headline": 1}, Counter()))
