"""The recipe of the English models, run whole on a toy treebank."""

import logging
from collections import Counter

import numpy as np
import pytest
from tiny_encoders import write_encoder
from toy_treebank import toy_trees

from gardenpath import load
from gardenpath.loading import load_model
from recipes import english, question_labels, silver
from recipes.credits import CREDITS
from recipes.variants import variants

TINY = {"hidden": 16, "embedding": 16, "encoder_hidden": 16, "epochs": 1, "bfloat16": False}
TINY |= {"learning_rate": 0.02}


def write(path, lines, between="\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(between.join(map(str, lines)))


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipe")
    trees = toy_trees(60, seed=1)
    trees += variants(trees, {"subject question": 30}, Counter())
    write(folder / "masc/raw/train/a.mrg", trees)
    write(folder / "masc/dev.trees", toy_trees(5, seed=2))
    write(folder / "craft/raw/train/a.tree", toy_trees(10, seed=3))
    write(folder / "toy.txt", (" ".join(t.leaves()) for t in toy_trees(220, seed=4)), "\n\n")
    large = {"encoder": write_encoder(folder / "encoder", hidden_size=32), "freeze": True}
    large["settings"] = TINY | {"span_hidden": 16, "epochs": 3, "gold_epochs": 0}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GARDENPATH_CACHE", str(folder / "cache"))
        patch.setattr(english, "_LARGE", large)
        patch.setattr(english, "VECTORS", "")
        for name, (preset, settings) in english.STUDENTS.items():
            summary = {"summary_hidden": 16} if "summary_hidden" in settings else {}
            patch.setitem(english.STUDENTS, name, (preset, settings | TINY | summary))
        patch.setitem(silver.SAMPLES, "toy", 1)
        patch.setitem(silver.MORE, "toy", 1)
        inputs = {"masc": "masc", "craft": "craft", "text": "toy.txt", "output": "run"}
        english.main([f"--{flag}={folder / name}" for flag, name in inputs.items()])
    logging.getLogger("gardenpath").setLevel(logging.NOTSET)
    return folder / "run"


@pytest.mark.parametrize("name", ["english", "english-large", "english-incremental"])
def test_it_makes_each_model_with_its_credit(made, name, monkeypatch):
    monkeypatch.setenv("GARDENPATH_CACHE", str(made.parent / "cache"))
    path = made / f"final/{name}.gp"
    assert load(path).parse(["the", "dog", "fell", "."]).leaves() == ["the", "dog", "fell", "."]
    assert load_model(path).about["credit"] == CREDITS[path.name]["credit"]


def test_english_ends_on_all_the_mended_labels_and_trees_made_by_rule(made):
    data = load_model(made / "final/english.gp").about["data"]
    names = ("variants.trees", "mended/toy.trees", "mended/toy-more.trees")
    counts = [len((made / name).read_text().splitlines()) for name in names]
    assert all(counts) and data["extra"]["trees"] == sum(counts)


def test_questions_change_only_the_weights_of_their_labels(made):
    before, after = (
        load_model(made / f"{s}/english-incremental.gp") for s in ("more-text", "final")
    )
    changed = {
        name: np.abs(weight - after.weights[name]) > 1e-4 for name, weight in before.weights.items()
    }
    rows = np.flatnonzero(changed["symbol_top"].any(1))
    assert {before.grammar.labels[row][0] for row in rows} == set(question_labels.LABELS)
    assert all(
        name.startswith(("symbol_", "predict_label"))
        for name, places in changed.items()
        if places.any()
    )
