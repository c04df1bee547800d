"""Function tags: the labeller against its plain twins, and every way to ask for it."""

import json
import pickle
import random
import re
import shutil
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from commands import run, toy_lines
from model_files import FIXTURES, opened, rewrite
from mutations import mutate_header, mutate_shape, mutate_values
from toy_settings import SMALL
from toy_treebank import toy_trees

import gardenpath
from gardenpath import GardenpathError, Tree
from gardenpath.decoding.engine import Engine
from gardenpath.function_tags.labeller import (
    ENGLISH_LABELLER,
    SYMBOL_PATHS,
    WORD_PATHS,
    english_labeller,
)
from gardenpath.function_tags.learning import Network
from gardenpath.function_tags.tagged_trees import read_tagged
from gardenpath.function_tags.tagger import FunctionTagger, contexts, symbol_numbers
from gardenpath.loading import load_model
from gardenpath.model.lexicon import Lexicon
from gardenpath.model.storage import save_model
from gardenpath.nodes.heads import rules_at
from gardenpath.trees.clean import clean_tree
from recipes.function_tags import with_tags_of

TEXT = "Yesterday the owl was sleepy. It was seen in the barn by a child.\n"
PLAIN_MODEL = FIXTURES / "format-1-generative.gp"


def with_toy_tags(tree, parent=""):
    """The place decides some of these, and the word the others."""
    if tree.is_tag:
        return tree
    function = {("S", "NP"): "-SUBJ-1", ("VP", "NP"): "-OBJ"}.get((parent, tree.label), "")
    if (parent, tree.label) == ("VP", "PP"):
        function = {"in": "-WHERE", "past": "-WHERE-WAY", "with": ""}[tree.leaves()[0]]
    return Tree(
        tree.label + function, [with_toy_tags(child, tree.label) for child in tree.children]
    )


def write(path, trees):
    path.write_text("".join(f"{tree}\n" for tree in trees))
    return path


@pytest.fixture(scope="module")
def tagged_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagged")
    return [
        write(folder / f"{seed}.trees", map(with_toy_tags, toy_trees(count, seed)))
        for count, seed in ((200, 1), (40, 2))
    ]


def train(files, path, *flags):
    settings = [f"--set={name}={value}" for name, value in SMALL.items()]
    settings = [] if "--from" in flags else settings
    return run("train", files[0], "--dev", files[1], "-o", path, *settings, *flags)


@pytest.fixture(scope="module")
def own_model(tagged_files, tmp_path_factory):
    path = tmp_path_factory.mktemp("own") / "own.gp"
    assert train(tagged_files, path, "--epochs=3", "--function-tags").status == 0
    return path


@pytest.fixture(scope="module")
def random_trees(tmp_path_factory):
    labeller, rng = english_labeller(), random.Random(1)

    def grown(depth):
        if not depth or rng.random() < 0.3:
            tag = rng.choice(["IN", "NN", "VBD", "DT", ",", "TO", "RB", "ODD"])
            return Tree(tag, [rng.choice([*labeller.features.words[:300], "Zork"])])
        label = rng.choice(["S", "NP", "VP", "PP", "SBAR", "ADVP", "FRAG"])
        return Tree(label, [grown(depth - 1) for _ in range(rng.randint(1, 4))])

    trees = [Tree("TOP", [grown(4)]) for _ in range(40)]
    flat = read_tagged([write(tmp_path_factory.mktemp("random") / "r.trees", trees)])
    labels, tags = symbol_numbers(labeller, flat.labels, flat.tags)
    symbols = np.append(tags[flat.word_tags], labels[flat.spans[:, 0]])
    return trees, flat, contexts(labeller, flat.spans, symbols)


def plain_links(trees, rules):
    """A dictionary of links for each phrase, parents first."""
    phrases, words = [], []

    def visit(tree):
        node = {"label": tree.label}
        if tree.is_tag:
            node |= {"word": len(words), "head": node, "first_word": node, "last_word": node}
            words.append(node)
            return node
        phrases.append(node)
        children = [visit(child) for child in tree.children]
        for left, child, right in zip([{}, *children], children, [*children[1:], {}], strict=False):
            child |= {"parent": node, "left": left, "right": right}
        place = rules.head_index(tree.label, [child["label"] for child in children])
        after = [child for child in children[place + 1 :] if "word" not in child]
        alike = [child for child in after if child["label"] == tree.label]
        chosen = [*alike[::-1], *after, {"head": {}}][0]
        node |= {"first": children[0], "first_word": children[0]["first_word"]}
        node |= {"last": children[-1], "last_word": children[-1]["last_word"]}
        node["head"] = children[place]["head"]
        node["complement"] = children[place].get("complement") or chosen["head"]
        return node

    for tree in trees:
        visit(tree)
    return phrases


def test_the_contexts_are_those_of_a_walk_over_the_tree(random_trees):
    (trees, _, found), labeller = random_trees, english_labeller()
    phrases, names = plain_links(trees, rules_at(None)), ["", *labeller.labels, *labeller.tags]

    def reached(node, path):
        for step in path.split():
            node = node.get(step, {})
        return node

    assert len(found.phrases) > 200
    for place, symbols, words in zip(*found, strict=True):
        labels = [reached(phrases[place], path).get("label", "") for path in SYMBOL_PATHS]
        assert [names[symbol] for symbol in symbols] == [x.replace("ODD", "") for x in labels]
        assert list(words) == [reached(phrases[place], path).get("word", -1) for path in WORD_PATHS]


def test_the_kernel_chooses_as_the_trained_network_does(random_trees):
    (_, flat, found), labeller = random_trees, english_labeller()
    network = Network(labeller).eval()
    network.weights.load_state_dict({k: torch.tensor(v) for k, v in labeller.weights.items()})
    rows = Lexicon(labeller.features).encode([flat.words])[found.words, :5]
    scores = network(torch.tensor(found.symbols), torch.tensor(rows).long()).detach().numpy()
    scores[:, 1:][~labeller.allowed[found.symbols[:, 0], 1:]] = -np.inf
    tagger = FunctionTagger(labeller, flat.labels, flat.tags)
    chosen = tagger.functions(flat.words, flat.word_tags, flat.spans)[found.phrases]
    assert len(set(chosen)) > 5
    assert (scores[np.arange(len(chosen)), chosen] > scores.max(1) - 1e-3).all()


@pytest.mark.parametrize("model", ["english", "english-incremental"])
def test_english_gets_its_tags_and_keeps_its_trees(model):
    parser = gardenpath.load(model)
    tagged = parser.parse_text(TEXT, function_tags=True)
    assert [clean_tree(tree) for tree in tagged] == parser.parse_text(TEXT)
    found = {(c.label, c.text) for tree in tagged for c in tree.constituents()}
    assert found >= {("NP-TMP", "Yesterday"), ("NP-SBJ", "the owl"), ("ADJP-PRD", "sleepy")}
    assert {label for label, _ in found} >= {"NP-LGS", "PP-LOC"}
    assert run("parse", "-m", model, "--function-tags", stdin=TEXT).lines == list(map(str, tagged))


@pytest.mark.parametrize("format", ["brackets", "json", "pretty", "draw", "svg", "latex"])
def test_every_format_shows_them(format):
    assert "NP-SBJ" in run("parse", "--function-tags", "--format", format, stdin=TEXT).out


@pytest.mark.parametrize("flags", [["--k-best", 8], ["--k-best", 3, "--rerank", PLAIN_MODEL]])
def test_tags_change_nothing_else_in_a_record(own_model, flags):
    text = "\n" + toy_lines(30) + "a " * 10_001 + "\n"
    command = ("parse", "-m", own_model, "--input", "tokens", "--format", "json", *flags)
    tagged = run(*command, "--function-tags", "--threads", 2, stdin=text)
    assert re.sub("(-[A-Z]+)+", "", tagged.out) == run(*command, stdin=text).out
    for record in tagged.records[1:-1]:
        assert [tuple(span) for span in record["spans"]] == Tree.from_string(record["tree"]).spans()
        assert "NP-SUBJ" in record["tree"]
        assert all("NP-SUBJ" in other["tree"] for other in record["alternatives"][:2])


def test_a_span_s_share_ignores_the_tags_of_its_rivals():
    command = ("parse", "--k-best", 30, "--format", "json")
    both = [run(*command, *flag, stdin=TEXT).records for flag in ([], ["--function-tags"])]
    assert [r["span_shares"] for r in both[0]] == [r["span_shares"] for r in both[1]]


def test_a_treebank_s_own_tags_are_learned_and_scored(own_model, tagged_files):
    dev = tagged_files[1]
    parsed = run("parse", "-m", own_model, "--input", "trees", "--function-tags", dev).out
    report = json.loads(run("eval", dev, "-", "--function-tags", "--json", stdin=parsed).out)
    assert report["function_tags"]["f1"] > 97
    assert set(report["function_tags"]["by_tag"]) == {"SUBJ", "OBJ", "WHERE", "WAY"}
    described = json.loads(run("info", own_model, "--json").out)["function_tags"]
    assert (described["tags"], described["dev_f1"]) == (["OBJ", "SUBJ", "WAY", "WHERE"], 100)
    copy = pickle.loads(pickle.dumps(gardenpath.load(own_model)))
    assert "NP-SUBJ" in str(copy.parse("Mary slept .", function_tags=True))


def test_an_adapted_model_keeps_its_labeller(own_model, toy_files, tmp_path):
    assert train([toy_files[1]] * 2, tmp_path / "m", "--from", own_model, "--epochs=1").status == 0
    assert (
        "NP-SUBJ" in run("parse", "-m", tmp_path / "m", "--function-tags", stdin="John fell.").out
    )


def test_a_parser_that_gives_tags_itself_is_left_alone(tagged_files, tmp_path):
    path, flags = tmp_path / "m.gp", ("--epochs=2", "--set=keep_function_tags=true")
    assert "leave out that setting" in train(tagged_files, path, *flags, "--function-tags").err
    train(tagged_files, path, *flags)
    tagged = run("parse", "-m", path, "--function-tags", stdin=toy_lines(5)).out
    assert "NP-SUBJ" in tagged
    assert tagged == run("parse", "-m", path, stdin=toy_lines(5)).out


def test_training_without_tags_is_refused_before_it_starts(toy_files, tmp_path):
    result = train(toy_files, tmp_path / "m.gp", "--function-tags")
    assert (result.status, list(tmp_path.iterdir())) == (1, [])
    assert "train.trees has a function tag" in result.err


def test_english_tags_are_not_put_on_another_language(tmp_path):
    model = load_model(PLAIN_MODEL)
    grammar = replace(model.grammar, tags=tuple(tag.lower() for tag in model.grammar.tags))
    save_model(replace(model, grammar=grammar), tmp_path / "other.gp")
    result = run("parse", "-m", tmp_path / "other.gp", "--function-tags", stdin=TEXT)
    assert (result.status, result.out) == (1, "")
    assert "train it with --function-tags" in result.err


def test_only_phrases_that_match_are_scored(tmp_path):
    gold = """( (S (NP-SBJ-1 (NN a)) (NP-TMP (-NONE- *)) (, ,) (VP (VB b) (PP-LOC-PRD (IN c))
        (ADVP-MNR (RB d)) (NP-TMP (NN e) (NN f)) (NP (NN g)))))"""
    test = """(TOP (S (NP-SBJ (NN a) (, ,)) (VP (VB b) (PP-PRD-DIR (IN c))
        (PRT (RB d)) (NP-TMP (NN e)) (NN f) (NP-ADV (NN g)))))"""
    files = write(tmp_path / "gold", [gold]), write(tmp_path / "test", [test])
    report = json.loads(run("eval", *files, "--function-tags", "--json").out)
    scores = report.pop("function_tags")
    assert report == json.loads(run("eval", *files, "--json").out)
    assert (scores["gold"], scores["test"], scores["f1"]) == (4, 4, 50)
    right = {tag: row["f1"] for tag, row in scores["by_tag"].items()}
    assert right == {"SBJ": 100, "PRD": 100, "LOC": 0, "MNR": 0, "DIR": 0, "ADV": 0}
    assert re.search(r"function tags +4 +4 +50.00", run("eval", *files, "--function-tags").out)
    plain = write(tmp_path / "plain", gardenpath.read_trees(files[1]))
    assert "parse with --function-tags" in run("eval", files[0], plain, "--function-tags").err
    assert "as it is distributed" in run("eval", plain, files[1], "--function-tags").err
    assert "leave out --evalb" in run("eval", *files, "--function-tags", "--evalb").err


def test_a_folder_is_parsed_again_when_the_tags_would_differ(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("The dog slept.")
    command = ("parse", "-m", PLAIN_MODEL, tmp_path / "a.txt", "--out-dir", tmp_path / "out")
    run(*command)
    assert not re.search("function_tags|device", (tmp_path / "out" / ".gardenpath").read_text())
    assert "(function_tags); they are parsed again" in run(*command, "--function-tags").err
    assert "NP-SBJ" in next((tmp_path / "out").glob("*.trees")).read_text()
    assert "skipping 1" in run(*command, "--function-tags").err
    newer = shutil.copy(PLAIN_MODEL, tmp_path / "newer")
    monkeypatch.setattr("gardenpath.function_tags.tagger.ENGLISH_LABELLER", newer)
    assert "(function_tags)" in run(*command, "--function-tags").err
    monkeypatch.setattr(
        "gardenpath.parser.Engine", lambda model, precision, _: Engine(model, precision)
    )
    assert "(device)" in run(*command, "--function-tags", "--device", "cuda").err
    assert "skipping 1" in run(*command, "--function-tags", "--device", "cuda:1").err


def test_search_finds_subjects_in_text():
    command = ("search", "NP-SBJ", "--function-tags")
    found = run(*command, "--input", "text", stdin=TEXT).lines
    assert found == ["(NP-SBJ (DT the) (NN owl))", "(NP-SBJ (PRP It))"]
    assert "--input text" in run(*command, stdin="(S (NP (NN a)))").err
    assert "--clean drops" in run(*command, "--input", "text", "--clean", stdin=TEXT).err


def test_a_cluster_gives_the_same_tags(own_model):
    distributed = pytest.importorskip("distributed")
    command, text = ("parse", "-m", own_model, "--function-tags"), toy_lines(20)
    quiet = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=1, processes=False, **quiet) as cluster:
        far = run(*command, "--cluster", cluster.scheduler_address, stdin=text)
    assert "NP-SUBJ" in far.out
    assert far.out == run(*command, stdin=text).out


def test_spacy_takes_the_options():
    spacy = pytest.importorskip("spacy")
    pytest.importorskip("gardenpath.integrations.spacy")
    nlp = spacy.blank("en")
    nlp.add_pipe("gardenpath", config={"model": str(PLAIN_MODEL), "function_tags": True})
    assert nlp("The dog slept.")[:2]._.labels == ("NP-SBJ",)
    nlp.replace_pipe("gardenpath", "gardenpath", config={"device": "cuda"})
    with pytest.raises(GardenpathError, match="only a pretrained encoder can run on 'cuda'"):
        nlp("The dog slept.")


def test_a_mutated_labeller_gives_a_result_or_our_error(own_model, tmp_path):
    (header, tensors), refused = opened(own_model), 0
    for seed in range(60):
        rng, part = random.Random(seed), json.loads(json.dumps(header["labeller"]))
        own = {name: array for name, array in tensors.items() if name.startswith("labeller.")}
        rest = {name: array for name, array in tensors.items() if name not in own}
        spare = dict.fromkeys(("config", "grammar", "features"), part)
        with np.errstate(all="ignore"):
            rng.choice([mutate_header, mutate_shape, mutate_values])(rng, spare, own)
        path = rewrite(tmp_path / "mutant.gp", header | {"labeller": part}, rest | own)
        try:
            tree = gardenpath.load(path).parse("A dog saw Mary .", function_tags=True)
            assert Tree.from_string(str(tree).encode().decode()) == tree
        except GardenpathError:
            refused += 1
    assert 10 < refused < 55


def test_the_recipe_carries_tags_over_to_a_mended_tree():
    original = Tree.from_string(
        "(TOP (S (CODE x) (NP-SBJ (NP (NN a)) (, ,)) "
        "(VP (VB b) (SBAR-TMP (IN c) (NP-DIR (NN d))))))"
    )
    mended = "(TOP (S (NP (NP (NN a))) (, ,) (VP (VB b) (PP (IN c) (NN d)))))"
    counts = Counter()
    tagged = with_tags_of(original, Tree.from_string(mended), counts)
    assert str(tagged) == mended.replace("(NP (NP", "(NP-SBJ (NP").replace("PP", "PP-TMP")
    assert counts.total() == 1
    assert with_tags_of(original, Tree.from_string("(TOP (NN a))"), counts) is None


def test_the_english_labeller_stays_small():
    assert ENGLISH_LABELLER.stat().st_size < 3_000_000


def test_accuracy_on_craft(shared):
    article = min((shared / "treebanks" / "craft" / "raw" / "dev").iterdir())
    parsed = run("parse", "--input", "trees", "--function-tags", article).out
    report = json.loads(run("eval", article, "-", "--function-tags", "--json", stdin=parsed).out)
    assert report["function_tags"]["f1"] >= 85
