"""The presets of the paper's Table 2 are wired as the paper says, in all three networks."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from random_models import batch_of, setup_on

from gardenpath import Parser, read_trees
from gardenpath.decoding.reference.search import ReferenceSearch
from gardenpath.derivation.moves import HEAD_ATTACH, SHIFT
from gardenpath.model.presets import preset_config
from gardenpath.model.words.plain import word_model_of
from gardenpath.trees.treebank import parse_tree

ROLES = ("self", "ancestor", "corner", "child")
REPLACED = {f"paper-{role}-label": (role,) for role in ROLES} | {"paper-all-labels": ROLES}
HEADED = ("paper-head-move", "paper-head-word", "paper-head-child")
TREE = parse_tree(
    "(S (NP (DT the) (JJ old) (NN dog)) (VP (VBD saw) (NP (NNP Mary)) "
    "(PP (IN in) (NP (DT a) (NN barn)))) (. .))"
)


@pytest.fixture(scope="module")
def untrained(toy_files):
    """A preset's training setup and its model. Random weights show the wiring as well as any."""

    @cache
    def build(preset, **settings):
        small = {"hidden": 24, "embedding": 20, "min_count": 1, **settings}
        setup = setup_on(preset_config(preset).updated(small), toy_files[1])
        return setup, replace(setup.model, weights=setup.network.export())

    return build


def walk(model, tree=TREE):
    """The plain network, the steps of the tree's derivation, and the vector of each word."""
    search = ReferenceSearch(model)
    network = search.network
    positions = search.positions(*zip(*tree.pos(), strict=True))[:-1]
    words = [
        word_model_of(network.model).vector(position.row, position.candidates[0])
        for position in positions
    ]
    steps, unread = [network.start(None)], iter(words)
    for decision in model.grammar.derive(tree)[:-1]:
        word = next(unread) if model.grammar.move(decision) == SHIFT else None
        steps.append(network.follow(steps[-1], decision, word, None))
    return network, steps, words


def effects(model, role, part):
    """Whether each step changes when the node in one role gets another `history` or `symbol`."""
    network, steps, _ = walk(model)
    found = set()
    for step in steps:
        if node := step.roles.get(role):
            other = {"history": -node.history, "symbol": (node.symbol + 1) % model.grammar.root}
            changed = replace(step, roles=step.roles | {role: replace(node, **{part: other[part]})})
            found.add(not np.array_equal(network.evaluate(changed).history, step.history))
    return found


@pytest.mark.parametrize("preset", ["paper-freq200", *REPLACED, *HEADED])
@pytest.mark.parametrize("role", ROLES)
def test_a_role_gives_its_label_if_it_is_ablated_and_else_its_vector(untrained, preset, role):
    _, model = untrained(preset)
    ablated = role in REPLACED.get(preset, ())
    assert effects(model, role, "history") == {not ablated}
    assert effects(model, role, "symbol") == {ablated}


@pytest.mark.parametrize("preset", ["paper-freq200", *HEADED])
def test_only_the_last_head_variant_reads_the_head_child(untrained, preset):
    assert effects(untrained(preset)[1], "head", "history") == {preset == "paper-head-child"}


@pytest.mark.parametrize("preset", ["paper-freq200", *HEADED])
def test_only_the_last_two_head_variants_read_the_head_word(untrained, preset):
    network, steps, _ = walk(untrained(preset)[1])
    for step in steps[1:]:
        changed = replace(step, words=step.words | {"head_word": -step.words["head_word"]})
        unmoved = np.array_equal(network.evaluate(changed).history, step.history)
        assert unmoved == (preset not in HEADED[1:])


@pytest.mark.parametrize("preset", ["paper-freq200", *HEADED])
def test_head_variants_mark_each_head_that_is_not_a_first_child(untrained, preset):
    # dog, barn and the VP; the heads of the VP and the PP come first.
    marked = untrained(preset)[1].grammar.derive(TREE).count(HEAD_ATTACH)
    assert marked == (3 if preset in HEADED else 0)


def test_roles_hold_the_nodes_and_words_that_the_paper_names(untrained):
    _, model = untrained("paper-head-child")
    _, steps, words = walk(model)
    names = [*("-".join(chain) for chain in model.grammar.labels), *model.grammar.tags, "ROOT"]

    def latest(label):
        step = next(step for step in reversed(steps) if names[step.symbol] == label)
        found = {role: names[node.symbol] for role, node in step.roles.items()}
        for role in model.config.network.word_roles:
            [place] = [i for i, word in enumerate(words) if word is step.words[role]]
            found[role] = TREE.leaves()[place]
        return found

    assert latest("S") == {
        **{"self": "S", "ancestor": "ROOT", "corner": "NP", "child": ".", "head": "VP"},
        **{"first_word": "the", "last_word": ".", "head_word": "saw"},
    }
    assert latest("VP") == {
        **{"self": "VP", "ancestor": "S", "corner": "VBD", "child": "PP", "head": "VBD"},
        **{"first_word": "saw", "last_word": "barn", "head_word": "saw"},
    }


def test_a_file_replaces_the_head_rules(untrained, tmp_path):
    (tmp_path / "last.heads").write_text("* right\n")
    _, model = untrained("paper-head-move", head_rules=str(tmp_path / "last.heads"))
    assert model.grammar.derive(TREE).count(HEAD_ATTACH) == 5  # each phrase of several children


@pytest.mark.parametrize("preset", [*REPLACED, *HEADED])
def test_training_and_the_compiled_search_have_the_plain_wiring(untrained, toy_files, preset):
    setup, model = untrained(preset)
    reference, parser = ReferenceSearch(model), Parser(model)
    for number, tree in enumerate(list(read_trees(toy_files[1]))[:5]):
        plain = reference.score(tree)
        assert parser.score(tree) == pytest.approx(plain, abs=2e-3)
        positions = reference.positions(*zip(*tree.pos(), strict=True))[:-1]
        from_counts = sum(position.candidates[0].logprob for position in positions)
        loss, _ = setup.network.loss(batch_of(setup, [number]))
        assert from_counts - loss.item() == pytest.approx(plain, abs=2e-3)


@pytest.mark.parametrize("preset", [*REPLACED, *HEADED])
def test_a_variant_differs_from_the_baseline_in_its_wiring_alone(preset):
    wiring = ("vector_roles", "label_roles", "word_roles", "heads")
    baseline = preset_config("paper-freq200")
    restored = preset_config(preset).updated({name: baseline.by_name()[name] for name in wiring})
    assert restored == baseline
