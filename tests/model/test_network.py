"""The network exists three times: for training, in plain NumPy, and compiled. They must agree."""

import copy
import math

import numpy as np
import pytest
import torch
from random_models import ODD_SHAPES, TREES, batch_of, random_model, random_setup

from gardenpath import Parser
from gardenpath.decoding.reference.search import Derivation, ReferenceSearch
from gardenpath.model.features import CASING, CASINGS
from gardenpath.model.network import Network
from gardenpath.model.words.plain import word_model_of
from gardenpath.trees.treebank import parse_tree

KINDS = [
    ("incremental", {}),
    ("incremental", {"summary_hidden": 0}),
    ("lookahead", {}),
    ("lookahead", {"cell": "tanh", "encoder_layers": 1}),
    ("paper-freq20", {}),
    ("paper-tags", {}),
    ("paper-child-label", {}),
    ("paper-all-labels", {}),
    ("paper-head-move", {}),
    ("paper-head-child", {}),
    ("paper-head-child", {"cell": "gated", "roles_by_move": True, "label_roles": "head,corner"}),
]
SAMPLE = np.arange(len(ODD_SHAPES) + 6)


def counted_part(reference, tree):
    """The share of the words' log-probability that is fixed by counts, and so not trained."""
    positions = reference.positions(*zip(*tree.pos(), strict=True))
    return sum(position.candidates[0].logprob for position in positions[:-1])


@pytest.mark.parametrize(("preset", "settings"), KINDS)
def test_training_the_reference_and_the_kernels_give_one_log_probability(preset, settings):
    setup, model = random_setup(preset, **settings)
    reference, parser = ReferenceSearch(model), Parser(model)
    losses = []
    for index in SAMPLE:
        tree = TREES[index]
        losses.append(setup.network.loss(batch_of(setup, [index]))[0].item())
        expected = pytest.approx(reference.score(tree), rel=1e-4)
        assert counted_part(reference, tree) - losses[-1] == expected
        assert parser.score(tree) == expected
    together = setup.network.loss(batch_of(setup, SAMPLE))[0].item()
    assert together == pytest.approx(sum(losses), rel=1e-4)


@pytest.mark.parametrize("preset", ["incremental", "lookahead", "paper-freq20"])
def test_new_words_and_new_tags_for_known_words_score_as_in_the_reference(preset):
    model = random_model(preset)
    tree = parse_tree("(S (NP (DT Zork) (NN the) (NN 1,5)) (VP (VBD DOG) (NN glorpation) (NN 猫)))")
    assert Parser(model).score(tree) == pytest.approx(ReferenceSearch(model).score(tree), rel=1e-4)


@pytest.mark.parametrize("preset", ["incremental", "lookahead", "paper-freq20"])
def test_eight_bits_stay_near_the_float_score(toy_model, preset):
    from gardenpath import load

    parser = load(toy_model(preset))
    for tree in TREES[-10:]:
        exact = parser.score(tree, precision="float32")
        rounded = parser.score(tree, precision="int8")
        assert rounded != exact
        assert rounded == pytest.approx(exact, rel=0.03, abs=0.2)


@pytest.mark.parametrize("preset", ["incremental", "paper-freq20", "lookahead"])
def test_the_hand_written_backward_pass_matches_finite_differences(preset):
    """Through the whole loss, with dropout on: one random direction in each weight."""
    setup, _ = random_setup(preset, dropout=0.2, input_dropout=0.1)
    network = copy.deepcopy(setup.network).double().train()

    def loss():
        return sum(network.loss(batch_of(setup, SAMPLE[:8], np.random.default_rng(0))))

    network.zero_grad()
    loss().backward()
    rng, step = np.random.default_rng(0), 1e-6
    for name, weight in network.named_parameters():
        if weight.grad is None:  # the paper's network predicts no casing
            assert "casing" in name
            continue
        direction = torch.from_numpy(rng.normal(size=weight.shape))
        with torch.no_grad():
            weight += step * direction
            above = loss().item()
            weight -= 2 * step * direction
            below = loss().item()
            weight += step * direction
        slope = (weight.grad.to_dense() * direction).sum().item()
        assert slope == pytest.approx((above - below) / (2 * step), rel=1e-5, abs=1e-5), name


@pytest.mark.parametrize(
    ("preset", "settings"), [*KINDS, ("lookahead", {"hidden": 80, "encoder_hidden": 32})]
)
def test_the_compiled_gradients_are_pytorch_s(preset, settings):
    """In 64 bits, PyTorch runs the LSTM and the steps."""
    setup, _ = random_setup(preset, spread=0.1, dropout=0.2, input_dropout=0.1, **settings)
    found = []
    for network in (setup.network, copy.deepcopy(setup.network).double()):
        loss = sum(network.loss(batch_of(setup, SAMPLE, np.random.default_rng(0))))
        gradients = torch.autograd.grad(loss, list(network.parameters()), allow_unused=True)
        found.append([part.to_dense().float() for part in (loss, *gradients) if part is not None])
    torch.testing.assert_close(*found, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("preset", ["incremental", "paper-head-child"])
def test_each_step_s_decisions_sum_to_one(preset):
    model = random_model(preset)
    reference = ReferenceSearch(model)
    position = reference.positions(["dog"], None)[0]
    word = reference.words.vector(position.row, position.candidates[0])
    for tree in ODD_SHAPES:
        derivation = Derivation(0.0)
        for decision in model.grammar.derive(tree):
            step = reference.step(derivation, position)
            assert np.exp(reference.network.decision_logprobs(step)).sum() == pytest.approx(1, 1e-5)
            derivation = Derivation(0.0, step, decision, word)


@pytest.mark.parametrize("preset", ["incremental", "paper-freq20"])
def test_a_tag_s_words_sum_to_at_most_one(preset):
    """Every listed word in every casing, and one stand-in for the new words of each form."""
    model = random_model(preset)
    network, features = Network(model), model.lexicon.features
    rows = [np.array(features.row(word)) for word in features.words]
    rows += [np.array([0, form, 0, 0, 0, -1]) for form in range(len(features.forms) + 1)]
    summary = ReferenceSearch(model).positions(["dog"], None)[0].context
    step, words = network.start(summary), word_model_of(model)
    for tag in (model.grammar.tag_ids["NN"], model.grammar.tag_ids["DT"]):
        total = 0.0
        for row in rows:
            [candidate] = words.candidates(row, tag)
            for row[CASING] in range(CASINGS) if features.fold_case else [CASINGS]:
                total += math.exp(words.logprob(step.history, summary, row, candidate))
        assert 0.7 < total <= 1 + 1e-5


def test_dropout_drops_its_share_and_keeps_the_mean():
    from gardenpath.training.network.dropout import dropout

    dropped = dropout(torch.ones(50_001, 8), 0.25, np.random.default_rng(0))
    np.testing.assert_allclose((dropped == 0).float().mean(0), 0.25, atol=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
    assert dropout(torch.ones(9), 0.25, None).tolist() == [1] * 9


def test_summary_dropout_hides_the_summaries_of_whole_sentences():
    setup, _ = random_setup("incremental", summary_dropout=0.5, input_dropout=0.0)
    network, batch = setup.network, batch_of(setup, SAMPLE, np.random.default_rng(0))
    summaries = network.encoder.summaries(network, batch, network._embed(batch.tensors["rows"]))
    hidden = (summaries == network.weights["summary_output_bias"]).all(1)
    sentences = hidden.split([len(TREES[index].leaves()) + 1 for index in SAMPLE])
    assert {frozenset(rows.tolist()) for rows in sentences} == {
        frozenset([True]),
        frozenset([False]),
    }
