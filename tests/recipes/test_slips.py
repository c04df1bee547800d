"""Mending a teacher's trees, and finding shapes that gold trees lack."""

from collections import Counter

import pytest
from hypothesis import given
from test_mending import jumbles, tree_of
from tree_strategies import seeded

from benchmarks import unseen_rules
from gardenpath import read_trees
from recipes import shapes, silver
from recipes.mending import slips
from recipes.mending.rules import apply_rules

WHO, SANG = "(WHNP who/WP)", "(VP sang/VBD)"
MENDED = [
    ("doubled_clause", "(SQ (SQ is/VBZ (NP it/PRP)))", "(SQ is/VBZ (NP it/PRP))"),
    (
        "fronted_preposition",
        f"(SBAR (PP for/IN {WHO}) (S (NP I/PRP) {SANG}))",
        f"(SBAR (WHPP for/IN {WHO}) (S (NP I/PRP) {SANG}))",
    ),
    (
        "question_as_statement",
        f"(S (ADVP then/RB) ,/, {WHO} {SANG} ?/.)",
        f"(SBARQ (ADVP then/RB) ,/, {WHO} (SQ {SANG}) ?/.)",
    ),
    (
        "lost_clause",
        f"(SBARQ {WHO} (ADVP never/RB) {SANG} ?/.)",
        f"(SBARQ {WHO} (SQ (ADVP never/RB) {SANG}) ?/.)",
    ),
    ("lost_clause", f"(SBAR {WHO} {SANG})", f"(SBAR {WHO} (S {SANG}))"),
    ("statement_in_question", f"(SBARQ {WHO} (S {SANG}))", f"(SBARQ {WHO} (SQ {SANG}))"),
    (
        "inverted_main_verb",
        f"(SBARQ {WHO} (SQ sang/VBD (NP it/PRP)))",
        f"(SBARQ {WHO} (SQ (VP sang/VBD (NP it/PRP))))",
    ),
    (
        "inverted_quotation",
        f"(S (INTJ Oh/UH) ,/, {SANG} (NP Ann/NNP))",
        f"(SINV (INTJ Oh/UH) ,/, {SANG} (NP Ann/NNP))",
    ),
    (
        "clause_as_conjunct",
        f"(S (NP I/PRP) (VP (S {SANG}) and/CC (VP left/VBD)))",
        f"(S (NP I/PRP) (VP {SANG} and/CC (VP left/VBD)))",
    ),
    ("bare_gerund", "(PP by/IN (VP rowing/VBG))", "(PP by/IN (S (VP rowing/VBG)))"),
    (
        "bare_gerund",
        "(S (VP rowing/VBG) (VP helps/VBZ))",
        "(S (S (VP rowing/VBG)) (VP helps/VBZ))",
    ),
    (
        "bare_wh_adverb",
        f"(SBAR (ADVP even/RB) when/WRB (S (NP I/PRP) {SANG}))",
        f"(SBAR (WHADVP even/RB when/WRB) (S (NP I/PRP) {SANG}))",
    ),
    (
        "subordinator_as_adverb",
        f"(S (ADVP Although/RB) (NP I/PRP) {SANG})",
        f"(SBAR Although/IN (S (NP I/PRP) {SANG}))",
    ),
    ("bare_top_phrase", SANG, f"(S {SANG})"),
]
SOUND = [
    f"(SBARQ {WHO} (SQ {SANG}) ?/.)",
    f"(SBARQ {WHO} (SQ was/VBD (NP she/PRP)) ?/.)",
    f"(SBARQ {WHO} (SQ did/VBD (NP you/PRP) (VP see/VB)) ?/.)",
    f"(S (S (VP rowing/VBG)) ,/, (NP I/PRP) {SANG})",
    "(S (NP I/PRP) (VP was/VBD (VP rowing/VBG)))",
    f"(S (ADVP Although/RB) ,/, (NP I/PRP) {SANG})",
]


@pytest.mark.parametrize(("name", "before", "after"), MENDED)
def test_a_slip_is_mended(name, before, after):
    counts = Counter()
    assert apply_rules(slips.RULES, tree_of(before), counts) == tree_of(after)
    assert counts[name] == 1


def test_every_rule_has_a_case():
    assert {name for name, *_ in MENDED} == {rule.name for rule in slips.RULES}


@pytest.mark.parametrize("text", SOUND + [after for *_, after in MENDED])
def test_a_sound_tree_stays(text):
    assert apply_rules(slips.RULES, tree_of(text)) == tree_of(text)


@seeded
@given(jumbles())
def test_mending_keeps_the_words(tree):
    assert apply_rules(slips.RULES, tree).leaves() == tree.leaves()


def test_a_tree_that_keeps_a_shape_that_gold_trees_all_but_lack_is_left_out(tmp_path):
    sound, odd = tree_of(SOUND[0]), tree_of(f"(SBARQ {WHO} (ADJP tall/JJ))")
    labelled, mended = tmp_path / "labelled.trees", tmp_path / "mended.trees"
    labelled.write_text(f"{tree_of(f'(SBARQ {WHO} {SANG} ?/.)')}\n{odd}\n")
    silver.write_mended(labelled, mended, shapes.attested([sound] * 3 + [odd]))
    assert list(read_trees(mended)) == [sound]


def test_the_benchmark_counts_unseen_rules_and_questions_without_their_clause():
    known = {rule for text in SOUND for rule, _ in unseen_rules.rules(tree_of(text))}
    faulty = [f"(SBARQ {WHO} {SANG} ?/.)", f"(SBARQ {WHO} (S {SANG}) ?/.)"]
    texts = {"sound": map(tree_of, SOUND[:3]), "faulty": map(tree_of, [*faulty, faulty[0]])}
    *_, sound, faulty, both, _, top = unseen_rules.report(texts, known, top=1)
    assert sound == "| sound | 16 | 0.0 | 1 | 0 |"
    assert faulty == "| faulty | 13 | 230.8 | 3 | 3 |"
    assert both == "| all | 29 | 103.4 | 4 | 3 |"
    assert top.split(":")[0].split() == ["2", "SBARQ", "→", "WHNP", "VP"]
