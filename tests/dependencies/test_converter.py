"""The converter's kernel against its plain twin, its lemmas, its training and its file."""

import json
import random
from dataclasses import replace
from functools import reduce
from itertools import product

import numpy as np
import pytest
import torch
from commands import run
from random_trees import random_tree
from toy_dependencies import toy_conllu

import gardenpath
from gardenpath import GardenpathError, Tree
from gardenpath.dependencies.analyser import Analyser, analyser_for, english_analyser
from gardenpath.dependencies.converter import (
    CONVERTER,
    ENGLISH_CONVERTER,
    RISEN,
    Widths,
    own_converter,
)
from gardenpath.dependencies.lemmas import learn_lemmas
from gardenpath.dependencies.projective import WIDEST
from gardenpath.loading import load_model
from gardenpath.model.storage import save_model
from gardenpath.training.dependencies.examples import NO_TARGET, Annotated, class_of, examples_of
from gardenpath.training.dependencies.network import Network, batch_of
from gardenpath.trees.columns import Columns
from gardenpath.trees.dependencies import MAY_RISE, Word


@pytest.fixture(scope="module")
def trained(toy_model, tmp_path_factory):
    """A folder with the toy treebank, and a toy model that has learned it."""
    folder = tmp_path_factory.mktemp("converter")
    for name, count, seed in ("train", 150, 1), ("dev", 40, 2):
        (folder / f"{name}.conllu").write_text(toy_conllu(count, seed))
    files = folder / "train.conllu", "--dev", folder / "dev.conllu", "-o", folder / "mine.gp"
    flags = "--dependencies", "--from", toy_model(), "--epochs", 1, "--credit", "Made by rule."
    done = run("train", *files, *flags)
    assert done.status == 0, done.err
    return folder


@pytest.fixture(scope="module")
def converter(trained):
    return own_converter(load_model(trained / "mine.gp"))


def random_columns(count, seed):
    rng = random.Random(seed)
    return [Columns.of_tree(random_tree(rng)) for _ in range(count)]


def is_projective_tree(heads):
    """The root heads itself."""

    def path(node):
        return [node := heads[node] for _ in heads]

    roots = [node for node, head in enumerate(heads) if node == head]
    return len(roots) == 1 and all(
        path(node)[-1] == roots[0]
        and all(head in path(inner) for inner in range(min(node, head) + 1, max(node, head)))
        for node, head in enumerate(heads)
    )


def test_the_kernel_makes_the_choices_that_the_plain_network_scores_best(converter):
    torch.manual_seed(1)
    network = Network(converter, Widths(32, 16, 48), None)
    for weight in network.weights.values():
        weight.data += 0.3 * torch.randn_like(weight)
    plain = np.array([name != "root" and RISEN not in name for name in converter.relations])
    network.weights["relation_bias"].data[~plain] = -1e4
    converter = replace(converter, weights=network.export(), sides=np.stack([plain, plain]))
    analyser, rng = Analyser(converter, quantized=False), random.Random(1)
    wide = [
        Tree("NP", [Tree(rng.choice(converter.tags), ["a"]) for _ in range(5)]) for _ in range(6)
    ]
    trees = random_columns(30, 1) + [Columns.of_tree(Tree("TOP", [tree])) for tree in wide]
    found = [Annotated(t, analyser.of_columns(t).words(t.words, t.tags)) for t in trees]
    batch = batch_of(examples_of(converter, found), np.arange(len(trees)))
    arcs, relations, classes = (scores.detach().numpy() for scores in network(batch))

    children, words = batch.children, [word for each in found for word in each.words]
    assert children["is_reachable"].all()
    for first in np.flatnonzero(children["place"] == 0):
        size, pair = children["sisters"][first], batch.dependents.searchsorted(first)
        scores = arcs[pair : pair + size * size].reshape(size, size)
        possible = filter(is_projective_tree, product(range(size), repeat=size))
        best = max(possible, key=lambda heads: scores[range(size), heads].sum())
        assert tuple(children["head"][first : first + size]) == best
    for child, scores in zip(children, relations, strict=True):
        if child["head"] != child["place"]:
            assert scores.argmax() == child["relation"]
    for word, scores in zip(words, classes, strict=False):
        allowed = converter.allowed[converter.relations.index(word.deprel)]
        assert converter.classes[np.where(allowed, scores, -np.inf).argmax()] == class_of(word)


def test_any_tree_gets_one_root_and_each_phrase_one_head_in_any_batch():
    flat = Tree("TOP", [Tree("NN", ["a"]), Tree(",", [","])] * (2 * WIDEST))
    trees = [*random_columns(40, 2), Columns.of_tree(flat), Columns.unparsed(["one"])]
    together, start = english_analyser().of_columns(*trees), 0
    for tree in trees:
        found = english_analyser().of_columns(tree)
        assert found == together.part(start, start := start + len(tree.words))
        words = found.words(tree.words, tree.tags)
        assert all(reduce(lambda n, _: n and found.heads[n - 1], words, w.id) == 0 for w in words)
        assert found.heads.count(0) == 1 and all(w.head < w.id for w in words if w.deprel == "conj")
        assert [head == 0 for head in found.heads] == [name == "root" for name in found.deprels]
        for first, end in zip(tree.starts, tree.ends, strict=True):
            outward = [word for word in words[first:end] if not first < word.head <= end]
            assert sum(word.deprel not in MAY_RISE for word in outward) <= 1


def test_a_wrong_bracket_teaches_no_relation_and_no_odd_head(converter):
    right = "(TOP (VP (VBD saw) (NP (NP (NN owls)) (PP (IN with) (NP (DT a) (NN fork))))))"
    tree = Columns.of_tree(Tree.from_string(right))

    def annotated(head, relation):
        arcs = (0, "root"), (1, "obj"), (5, "case"), (5, "det"), (head, relation)
        rows = enumerate(zip(tree.words, arcs, strict=True), 1)
        return Annotated(tree, [Word(n, w, w, "X", "", "", *arc) for n, (w, arc) in rows])

    children = examples_of(converter, [annotated(2, "nmod"), annotated(1, "obl")]).children
    agrees, disagrees = (children[(children["first_word"] == n)][0] for n in (2, 7))
    assert (agrees["head"], converter.relations[agrees["relation"]]) == (0, "nmod")
    assert (disagrees["head"], disagrees["relation"]) == (0, NO_TARGET)
    assert agrees["is_reachable"] and not disagrees["is_reachable"]


def test_lemmas_come_from_exceptions_and_from_rules_that_prefer_known_words():
    past = {"Walked": "walk", "talked": "talk", "jumped": "jump", "liked": "like", "baked": "bake"}
    examples = [(word, "VERB Past", lemma) for word, lemma in (past | {"went": "go"}).items()]
    examples += [("found", "VERB Past", "find"), ("found", "VERB", "found"), ("The", "DET", "the")]
    lemma = learn_lemmas([*examples, ("Ann", "PROPN", "Ann")], ["poke"]).lemma
    words = "poked", "Bumped", "WENT", "found"
    assert [lemma(word, "VERB Past") for word in words] == ["poke", "bump", "go", "find"]
    assert (lemma("found", "VERB"), lemma("Ted", "PROPN")) == ("found", "Ted")


def test_a_trained_converter_learns_its_treebank_and_keeps_the_parser(trained, toy_model):
    model, dev, output = trained / "mine.gp", trained / "dev.conllu", trained / "out.conllu"
    assert run("parse", "-m", model, dev, "-o", output).status == 0
    scores = json.loads(run("eval", dev, output, "--json").out)
    assert scores["LAS"]["f1"] > 85 and scores["Lemmas"]["f1"] > 95
    described = json.loads(run("info", model, "--json").out)
    assert described["dependencies"]["dev"]["LAS"] == pytest.approx(scores["LAS"]["f1"], abs=1)
    assert described["credit"] == ["Made by rule."]
    assert run("parse", "-m", model, dev).out == run("parse", "-m", toy_model(), dev).out


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        (("\t0\troot", "\t_\t_"), (), "line 1: the head of word"),
        (("\t0\troot", "\t1\troot"), (), "make no tree"),
        (("\tPUNCT", "\t_"), (), "a universal tag and a relation"),
        (("", ""), ("--set", "hidden=9"), "no setting hidden"),
        (("", ""), ("--resume",), "trains only a converter"),
    ],
)
def test_training_refuses_what_it_cannot_use(change, flags, message, toy_model, tmp_path):
    (path := tmp_path / "bad.conllu").write_text(toy_conllu(3, 1).replace(*change))
    files = path, "--dev", path, "-o", tmp_path / "out.gp", "--from", toy_model()
    done = run("train", "--dependencies", *files, *flags)
    assert done.status == 1 and message in done.err and not (tmp_path / "out.gp").exists()


def test_a_model_without_a_converter_says_so(toy_model):
    with pytest.raises(GardenpathError, match=r"for spanish has no converter.*--dependencies"):
        analyser_for(load_model("spanish"))
    model = load_model(toy_model())
    grammar = replace(model.grammar, tags=tuple(f"x{tag}" for tag in model.grammar.tags))
    with pytest.raises(GardenpathError, match=r"does not fit its labels and tags \(x"):
        analyser_for(replace(model, grammar=grammar))


def test_a_damaged_converter_is_refused(converter, trained, tmp_path):
    model, weights = load_model(trained / "mine.gp"), converter.weights
    for change in (
        {"relations": converter.relations[:-1]},
        {"relations": (*converter.relations[:-1], "a\tb")},
        {"labels": (*converter.labels, "NEW")},
        {"sides": converter.sides[:1]},
        {"weights": weights | {"embed_offset": weights["embed_offset"][:-1]}},
        {"weights": weights | {"arc": weights["arc"] * np.nan}},
        {"lemmatizer": replace(converter.lemmatizer, exceptions={"X a": "a\nb"})},
    ):
        save_model(replace(model, passes={CONVERTER: replace(converter, **change)}), tmp_path / "x")
        with pytest.raises(GardenpathError, match="is damaged"):
            gardenpath.load(tmp_path / "x")


def test_the_english_converter_is_small_and_accurate(shared, tmp_path):
    assert ENGLISH_CONVERTER.stat().st_size <= 6e6
    dev, output = shared / "dependencies" / "ewt-dev.conllu.gz", tmp_path / "out.conllu"
    assert run("parse", dev, "-o", output).status == 0
    scores = json.loads(run("eval", dev, output, "--json").out)
    for name, least in {"Words": 100, "LAS": 83, "UPOS": 95, "Lemmas": 96}.items():
        assert scores[name]["f1"] >= least, name
