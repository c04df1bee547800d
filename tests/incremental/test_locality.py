"""The costs of dependency locality theory."""

from dataclasses import replace

import pytest

import gardenpath
from gardenpath import GardenpathWarning
from gardenpath.incremental.locality import integration_costs, storage_costs
from gardenpath.loading import load_model
from gardenpath.trees.dependencies import Word

OBJECT_RELATIVE = """The DET 2 det, reporter NOUN 7 nsubj, who PRON 6 obj, the DET 5 det,
senator NOUN 6 nsubj, attacked VERB 2 acl:relcl, admitted VERB 0 root, the DET 9 det,
error NOUN 7 obj, . PUNCT 7 punct"""


def test_the_costs_of_an_object_relative_follow_the_formulas():
    rows = enumerate(map(str.split, OBJECT_RELATIVE.split(",")), 1)
    words = [
        Word(n, form, form, upos, "", "", int(head), rel) for n, (form, upos, head, rel) in rows
    ]
    assert integration_costs(words).tolist() == [0, 1, 0, 0, 1, 3, 3, 0, 1, 0]
    assert storage_costs(words).tolist() == [2, 1, 2, 3, 2, 1, 1, 1, 0, 0]


def test_integration_costs_more_at_the_verb_of_an_object_relative():
    parser, measures = gardenpath.load("english-incremental"), "tag upos integration_cost"
    at_verb = [
        row
        for clause in ("attacked the senator", "the senator attacked")
        for row in parser.surprisal(
            f"The reporter who {clause} admitted the error.", measures=measures, beam=20
        )
        if row["token"] == "attacked"
    ]
    assert [(row["upos"], row["integration_cost"]) for row in at_verb] == [("VERB", 1), ("VERB", 3)]
    rows = parser.surprisal("Owls don't sleep.", measures="final", end=True, beam=10)
    assert [row["tag"] for row in rows] == ["NNS", "VBP+RB", "VB+.", None]
    assert [row["storage_cost"] for row in rows] == [1, 1, 0, 0]


def test_a_model_without_a_converter_gives_the_other_final_measures(toy_model):
    model = load_model(toy_model())
    grammar = replace(model.grammar, tags=tuple(f"x{tag}" for tag in model.grammar.tags))
    parser = gardenpath.Parser(replace(model, grammar=grammar))
    with pytest.warns(GardenpathWarning, match="no converter.*NA for upos, integration_cost"):
        first, _ = parser.surprisal(["Mary", "slept"], measures="final", beam=3)
    assert (first["tag"], first["integration_cost"]) == ("xNNP", None) and first["top_down"]
