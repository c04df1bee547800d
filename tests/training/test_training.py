import json
import logging
import os
import re
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from toy_settings import SMALL
from toy_treebank import toy_trees

import gardenpath
from gardenpath import GardenpathError, GardenpathWarning, Tree, load
from gardenpath.cli.main import main
from gardenpath.evaluation.scoring import score_trees
from gardenpath.loading import load_model
from gardenpath.model.config import Config
from gardenpath.model.presets import PRESETS, preset_config
from gardenpath.training.api import adapted_config
from gardenpath.trees.treebank import parse_tree

QUICK = {**SMALL, "epochs": 1}
FLAGS = [part for name, value in QUICK.items() for part in ("--set", f"{name}={value}")]


def write(path, trees):
    path.write_text("".join(f"{tree}\n" for tree in trees), encoding="utf-8")
    return path


@pytest.fixture
def few(tmp_path):
    return write(tmp_path / "few.trees", toy_trees(20, seed=6))


class Stop(BaseException):
    pass


def stop_after_epoch(epoch, caplog, *arguments, **keywords):
    def stop(record):
        if record.getMessage().startswith(f"epoch {epoch}/"):
            raise Stop

    log = logging.getLogger("gardenpath")
    log.addFilter(stop)
    try:
        with caplog.at_level(logging.INFO, "gardenpath"), pytest.raises(Stop):
            gardenpath.train(*arguments, **keywords)
    finally:
        log.removeFilter(stop)


@pytest.mark.parametrize("preset", ["incremental", "lookahead", "paper-freq20"])
def test_a_trained_model_parses_new_sentences_well(toy_model, preset):
    gold = toy_trees(100, seed=7)
    scores = score_trees(gold, list(load(toy_model(preset)).parse_many(t.leaves() for t in gold)))
    assert scores.f1 > 90 and scores.tagging > 95


def test_the_command_trains_and_info_describes(few, tmp_path, capsys):
    model = str(tmp_path / "m.gp")
    arguments = ["--preset", "Paper-Freq20", "--epochs", "2", "--seed", "7", *FLAGS]
    assert main(["train", str(few), "--dev", str(few), "-o", model, *arguments]) == 0
    printed = capsys.readouterr()
    assert printed.out == "" and printed.err.count("dev F1") == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["few.trees", "m.gp"]

    assert main(["info", model, "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["preset"], facts["kind"]) == ("paper-freq20", "generative")
    assert facts["settings"].items() >= {"epochs": 2, "seed": 7, "hidden": 24}.items()
    assert facts["data"]["gold"].items() >= {"files": ["few.trees"], "trees": 20}.items()
    assert f"dev F1 {facts['dev']['f1']:.2f}" in printed.err
    assert main(["info", model]) == 0
    assert f"f1: {facts['dev']['f1']}" in capsys.readouterr().out
    assert str(tmp_path).encode() not in Path(model).read_bytes()


@pytest.mark.parametrize("preset", ["incremental", "lookahead"])
def test_one_seed_gives_one_model(few, tmp_path, preset):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        gardenpath.train(few, few, tmp_path / name, preset=preset, seed=seed, settings=QUICK)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    first, other = (load_model(tmp_path / name).weights["predict_move"] for name in "ac")
    assert not np.allclose(first, other)


KILLED_RUN = """
import json, logging, os, signal, sys, torch, gardenpath
def kill(record):
    if record.getMessage().startswith("epoch 1/"):
        os.kill(os.getpid(), signal.SIGKILL)
logging.getLogger("gardenpath").setLevel(logging.INFO)
logging.getLogger("gardenpath").addFilter(kill)
trees, model, settings, threads = sys.argv[1:]
torch.set_num_threads(int(threads))
gardenpath.train(trees, trees, model, settings=json.loads(settings))
"""


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_killed_run_resumes_to_the_model_of_an_unbroken_one(tmp_path, caplog):
    few = write(tmp_path / "few.trees", toy_trees(120, seed=6))  # enough for later epochs to win
    settings, model = {**SMALL, "epochs": 3}, tmp_path / "killed.gp"
    arguments = [few, model, json.dumps(settings), str(torch.get_num_threads())]
    killed = subprocess.run([sys.executable, "-c", KILLED_RUN, *arguments])
    assert killed.returncode == -signal.SIGKILL
    assert load_model(model).about["epoch"] == 1

    gardenpath.train(few, few, tmp_path / "unbroken.gp", settings=settings)
    with caplog.at_level(logging.INFO, "gardenpath"):
        for _ in range(2):
            gardenpath.train(few, few, model, settings=settings, resume=True)
    assert model.read_bytes() == (tmp_path / "unbroken.gp").read_bytes()
    assert load_model(model).about["epoch"] > 1
    assert "resuming after epoch 1" in caplog.text and "already trained" in caplog.text
    assert caplog.text.count("dev F1") == 2


def test_resuming_refuses_the_checkpoint_of_another_run_or_a_damaged_one(few, tmp_path, caplog):
    model, checkpoint = tmp_path / "m.gp", tmp_path / "m.gp.checkpoint"
    stop_after_epoch(1, caplog, few, few, model, settings=QUICK, epochs=2)
    other = write(tmp_path / "other.trees", toy_trees(20, seed=8))
    for trees, epochs in ((few, 3), (other, 2)):
        with pytest.raises(GardenpathError, match="other settings or data"):
            gardenpath.train(trees, few, model, settings=QUICK, epochs=epochs, resume=True)
    for damaged in (checkpoint.read_bytes()[:5000], b"", b"Just some text", b"X\x01\0\0\0\xff"):
        checkpoint.write_bytes(damaged)
        with pytest.raises(GardenpathError, match="is damaged: run without --resume"):
            gardenpath.train(few, few, model, settings=QUICK, epochs=2, resume=True)


def test_resuming_writes_a_model_even_if_the_best_so_far_was_deleted(few, tmp_path, caplog):
    model, frozen = tmp_path / "m.gp", {**QUICK, "learning_rate": 0, "epochs": 2}
    stop_after_epoch(1, caplog, few, few, model, settings=frozen)
    model.unlink()
    gardenpath.train(few, few, model, settings=frozen, resume=True)
    assert load_model(model).about["epoch"] == 2


def domain_trees():
    """Sentences with a word, a tag and a label that the toy treebank lacks."""
    gene = Tree("NML", [Tree("SYM", ["p53"]), Tree("NN", ["gene"])])
    subject = Tree("NP", [Tree("DT", ["the"]), gene])
    rests = [tree.children[0].children[1:] for tree in toy_trees(40, seed=9)]
    return [Tree("TOP", [Tree("S", [subject, *rest])]) for rest in rests]


@pytest.mark.parametrize("preset", ["incremental", "lookahead", "paper-freq20"])
def test_adapting_adds_words_tags_and_labels(toy_model, tmp_path, preset):
    base, trees = toy_model(preset), write(tmp_path / "domain.trees", domain_trees())
    settings = {"learning_rate": 0.02, "epochs": 8}
    parser = gardenpath.train(trees, trees, tmp_path / "m.gp", base=base, settings=settings)
    expected = parse_tree("(S (NP (DT the) (NML (SYM p53) (NN gene))) (VP (VBD fell)) (. .))")
    assert parser.parse(expected.leaves()) == expected
    old, new = (load_model(path).lexicon.features for path in (base, tmp_path / "m.gp"))
    assert set(new.words[: new.embedded]) >= {*old.words[: old.embedded], "p53", "gene"}
    assert load_model(tmp_path / "m.gp").about["from"] == base.name


@pytest.mark.parametrize("preset", ["incremental", "lookahead", "paper-freq20"])
def test_adapting_starts_from_all_that_the_base_knew(toy_model, tmp_path, preset):
    base, trees = toy_model(preset), write(tmp_path / "domain.trees", domain_trees()[:3])
    frozen = {"learning_rate": 0, "epochs": 1}
    parser = gardenpath.train(trees, trees, tmp_path / "m.gp", base=base, settings=frozen)
    for tree in toy_trees(10, seed=10):
        assert parser.score(tree) == pytest.approx(load(base).score(tree), abs=1.0)


def with_attachments_turned(tree):
    """A verb's last PP goes into its object, against what the toy treebank teaches."""
    subject, predicate, stop = tree.children[0].children
    if [child.label for child in predicate.children] != ["VBD", "NP", "PP"]:
        return None
    verb, *rest = predicate.children
    return Tree("TOP", [Tree("S", [subject, Tree("VP", [verb, Tree("NP", rest)]), stop])])


def test_adapting_learns_and_forgets_less_than_without_the_base_s_share(toy_model, tmp_path):
    turned = list(filter(None, map(with_attachments_turned, toy_trees(400, seed=14))))
    trees, base = write(tmp_path / "t.trees", turned[:30]), toy_model("lookahead")
    kept, free = (
        gardenpath.train(trees, trees, tmp_path / "m.gp", base=base, epochs=2, settings=settings)
        for settings in ({"learning_rate": 0.005}, {"learning_rate": 0.005, "base_share": 0})
    )
    old = toy_trees(60, seed=15)
    assert sum(map(kept.score, turned[30:])) > sum(map(load(base).score, turned[30:]))
    assert sum(map(kept.score, old)) > sum(map(free.score, old))


@pytest.mark.parametrize(
    ("count", "mark", "share"), [(10, "", 0.6), (600, "", 0.3), (10, "X", 0.0)]
)
def test_the_base_s_share_falls_with_many_trees_and_with_other_labels(
    toy_model, tmp_path, count, mark, share
):
    trees = [re.sub(r"(?<=[NVP]P) \(", f"{mark} (", str(tree)) for tree in toy_trees(count, 16)]
    paths = write(tmp_path / "t.trees", trees), write(tmp_path / "d.trees", trees[:10])
    base, found = toy_model("lookahead"), []
    for settings in ({}, {"base_share": 0}):
        settings["learning_rate"] = 0.01
        gardenpath.train(*paths, tmp_path / "m.gp", base=base, epochs=1, settings=settings)
        found.append(load_model(tmp_path / "m.gp").weights["predict_move"])
    old = load_model(base).weights["predict_move"]
    assert np.abs(found[1] - old).max() > 4e-3
    np.testing.assert_allclose(found[0], share * old + (1 - share) * found[1], atol=1e-3)


def test_an_adapted_model_carries_its_base_s_credit_and_licence(few, tmp_path, capsys):
    first, second, third = (str(tmp_path / name) for name in "abc")
    terms = ["--license", "CC-BY-SA-4.0", "--credit", "Trees by Þóra.", "--credit", "Our\n text."]
    arguments = [str(few), "--dev", str(few), "-o", first, "--epochs", "1", *FLAGS, *terms]
    assert main(["train", *arguments]) == main(["info", first]) == 0
    printed = "licence: CC-BY-SA-4.0\ncredit:\n  Trees by Þóra.\n  Our text.\n"
    assert printed in capsys.readouterr().out
    gardenpath.train(few, few, second, base=first, epochs=1, credit="More trees.")
    gardenpath.train(few, few, third, base=second, epochs=1, licence="MIT", credit=["Our text."])
    for path, licence in (second, "CC-BY-SA-4.0"), (third, "MIT"):
        about = load_model(path).about
        assert about["licence"] == licence
        assert about["credit"] == ["Trees by Þóra.", "Our text.", "More trees."]


@pytest.mark.parametrize("terms", [{"licence": " "}, {"credit": 5}, {"credit": ["bad \udcff"]}])
def test_a_credit_that_cannot_be_stored_is_refused_before_training(few, tmp_path, terms):
    with pytest.raises(GardenpathError, match="printable text"):
        gardenpath.train(few, few, tmp_path / "m.gp", **terms)


def test_without_keep_vocabulary_the_words_are_those_of_a_fresh_model(toy_model, tmp_path):
    trees = write(tmp_path / "domain.trees", domain_trees()[:10])
    settings = {**QUICK, "learning_rate": 0, "weight_decay": 0}
    gardenpath.train(trees, trees, tmp_path / "fresh.gp", settings=settings)
    settings["keep_vocabulary"] = False
    gardenpath.train(trees, trees, tmp_path / "m.gp", base=toy_model(), settings=settings)
    base, fresh, model = map(load_model, (toy_model(), tmp_path / "fresh.gp", tmp_path / "m.gp"))
    old, new = base.lexicon.features, model.lexicon.features
    assert new.words == fresh.lexicon.features.words
    assert set(old.words) - set(new.words)
    assert model.lexicon.emissions.pair_count.sum() == fresh.lexicon.emissions.pair_count.sum()
    vectors = [m.weights["embed_word"][m.lexicon.features.row("the")[0]] for m in (base, model)]
    np.testing.assert_allclose(*vectors, atol=1e-6)


@pytest.mark.parametrize(("saved", "epoch"), [("best", 1), ("last", 3)])
def test_saved_epoch_chooses_among_epochs_that_are_equally_good(few, tmp_path, saved, epoch):
    settings = {**SMALL, "epochs": 3, "learning_rate": 0, "saved_epoch": saved}
    gardenpath.train(few, few, tmp_path / "m.gp", settings=settings)
    assert load_model(tmp_path / "m.gp").about["epoch"] == epoch


def test_adapting_does_not_inherit_what_suited_only_the_base_s_own_run(toy_model):
    base = load_model(toy_model())
    config = base.config.updated({"saved_epoch": "last", "keep_vocabulary": False})
    training = adapted_config(replace(base, config=config), {}).training
    assert (training.saved_epoch, training.keep_vocabulary) == ("best", True)


def test_a_summary_that_is_added_starts_as_nothing_and_is_then_learned(toy_model, tmp_path):
    trees = write(tmp_path / "t.trees", toy_trees(60, seed=12))
    scores = []
    for summary, rate in ((0, 0), (8, 0), (8, 0.01)):
        settings = {"summary_hidden": summary, "learning_rate": rate, "epochs": 1}
        parser = gardenpath.train(
            trees, trees, tmp_path / "m.gp", base=toy_model(), settings=settings
        )
        scores.append(parser.score(toy_trees(1, seed=10)[0]))
    assert scores[1] == pytest.approx(scores[0], abs=1e-4) != scores[2]
    assert load_model(tmp_path / "m.gp").weights["summary_output"].any()
    with pytest.raises(GardenpathError, match="do not set summary_hidden"):
        gardenpath.train(
            trees, trees, tmp_path / "n.gp", base=tmp_path / "m.gp", settings={"summary_hidden": 4}
        )


def test_a_tags_only_model_needs_tags_and_says_so(toy_model):
    parser, [gold] = load(toy_model("paper-tags")), toy_trees(1, seed=11)
    with pytest.raises(GardenpathError, match=r"only tags.*--gold-tags"):
        parser.parse(gold.leaves())
    tags = [tag for _, tag in gold.pos()]
    assert parser.parse(gold.leaves(), tags=tags).pos() == gold.pos()
    assert parser.parse(["?"] * len(tags), tags=tags).spans() == (
        parser.parse(gold.leaves(), tags=tags).spans()
    )


@pytest.mark.parametrize("preset", ["incremental", "lookahead", "paper-head-child"])
@pytest.mark.parametrize("text", ["(TOP (UH Hello))", "(IP (PP (N 猫) (P が)) (VB 寝る) (PU 。))"])
def test_one_small_tree_is_a_treebank(tmp_path, preset, text):
    trees = write(tmp_path / "one.trees", [text])
    parser = gardenpath.train(trees, trees, tmp_path / "m.gp", preset=preset, settings=QUICK)
    for words in (["Hello"], ["犬", "が", "new", "。"]):
        assert parser.parse(words).status == "ok"


def test_a_tree_without_a_word_is_skipped_aloud(few, tmp_path):
    trees = write(tmp_path / "t.trees", [*toy_trees(2, seed=1), "(S (NP-SBJ (-NONE- *)))"])
    with pytest.warns(GardenpathWarning, match=r"skipped 1 tree with no word.*t.trees, line 3"):
        gardenpath.train(trees, few, tmp_path / "m.gp", settings=QUICK)


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are any bytes")
def test_a_treebank_s_name_need_not_be_utf_8(few, tmp_path):
    trees = few.rename(tmp_path / os.fsdecode(b"caf\xe9.trees"))
    gardenpath.train(trees, trees, tmp_path / "m.gp", settings=QUICK)
    assert load_model(tmp_path / "m.gp").about["data"]["gold"]["files"] == ["caf\ufffd.trees"]


def test_function_tags_can_be_kept(tmp_path):
    text = "(TOP (S (NP-SBJ (NN tea)) (VP (VBZ helps))))"
    trees, settings = write(tmp_path / "t.trees", [text]), {**QUICK, "keep_function_tags": "yes"}
    parser = gardenpath.train(trees, trees, tmp_path / "m.gp", settings=settings)
    assert parser.score(text) > -np.inf == parser.score(text.replace("-SBJ", ""))


def test_head_rules_travel_in_the_model(few, tmp_path):
    (tmp_path / "heads.txt").write_text("S right .\n")
    settings = {**QUICK, "head_rules": str(tmp_path / "heads.txt")}
    gardenpath.train(few, few, tmp_path / "m.gp", preset="paper-head-move", settings=settings)
    model = load_model(tmp_path / "m.gp")
    assert (model.config.training.head_rules, model.grammar.head_rules.text) == (
        "heads.txt",
        "S right .\n",
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--preset", "paper"], "no preset 'paper': choose from"),
        (["--set", "hiden=3"], "no setting 'hiden': try hidden"),
        (["--set", "hidden"], "KEY=VALUE"),
        (["--set", "hidden=1.5"], "hidden must be a whole number from 1 to 2,048"),
        (["--set", "dropout=nan"], "dropout must be a number"),
        (["--set", "vector_roles=head"], "need heads=true"),
        (["--set", "encoder=lstm"], "start from the preset lookahead"),
        (["--preset", "lookahead", "--set", "encoder=pretrained"], "with --encoder"),
        (["--preset", "incremental", "--encoder", "x"], "--preset lookahead"),
        (["--epochs", "0"], "epochs must be"),
        (["--device", "abacus"], "use --device cpu"),
        (["--from", "absent.gp"], "no model file absent.gp"),
        (["--from", "base.gp", "--preset", "lookahead"], "leave out --preset"),
        (["--from", "base.gp", "--set", "hidden=9"], "do not set hidden"),
        (["--from", "base.gp", "-o", "base.gp"], "an input of this run"),
        (["-o", "./few.trees"], "an input of this run"),
        (["-o", "absent/m.gp"], "a folder that exists"),
        (["--extra", "absent.trees"], "cannot read absent.trees"),
        (["--extra", "empty.trees"], "no tree with a word in empty.trees"),
        (["--extra", "broken.trees"], "broken.trees, line 2"),
    ],
)
def test_a_bad_request_is_one_message_and_harms_no_file(
    few, toy_model, tmp_path, monkeypatch, capsys, arguments, message
):
    monkeypatch.chdir(tmp_path)
    Path("base.gp").write_bytes(toy_model().read_bytes())
    Path("empty.trees").touch()
    Path("broken.trees").write_text("(NP (NN a))\n(NP (NN b)\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(["train", "few.trees", "--dev", "few.trees", "-o", "m.gp", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_docs_name_every_setting_and_preset():
    page = (Path(__file__).parents[2] / "docs/training.md").read_text(encoding="utf-8")
    assert [name for name in (*Config().by_name(), *PRESETS) if f"`{name}`" not in page] == []


def test_every_preset_is_valid_and_its_own():
    assert len({preset_config(name) for name in PRESETS}) == len(PRESETS)
