"""The models that ship in the package."""

import os
import re
from pathlib import Path

import pytest
from commands import run

import gardenpath
from gardenpath import GardenpathError
from gardenpath.model.storage import model_path
from gardenpath.trees.scoring import score_trees
from recipes.masc import mend


@pytest.mark.parametrize(
    ("name", "megabytes"), [("english", 15), ("english-incremental", 12), ("english-large", 10)]
)
def test_a_model_stays_small(name, megabytes):
    assert model_path(name).stat().st_size <= megabytes * 10**6


def test_the_readme_shows_real_output():
    readme = (Path(__file__).parents[1] / "README.md").read_text("utf-8")
    text = re.search(r'echo "(.+)" \| gardenpath parse', readme)[1]
    trees = run("parse", stdin=text).lines
    assert len(trees) == 2
    assert "\n".join(trees) in readme


def test_the_default_model_sends_word_by_word_calls_to_the_other():
    with pytest.raises(GardenpathError, match="english-incremental"):
        gardenpath.load().start()


@pytest.mark.parametrize(
    ("name", "options", "least"),
    [
        ("english", {}, 85.5),
        ("english-incremental", {"beam": 10}, 85.5),
        ("english", {"rerank": "english-incremental"}, 87.5),
    ],
)
def test_accuracy_on_masc(shared, name, options, least):
    gold = list(gardenpath.read_trees(shared / "treebanks" / "masc" / "dev.trees"))
    found = gardenpath.load(name).parse_many((tree.leaves() for tree in gold), **options)
    assert score_trees(gold, list(found)).f1 >= least


@pytest.mark.skipif(not os.environ.get("GARDENPATH_TEST_HUB"), reason="downloads 500 MB")
def test_english_large_is_well_ahead(shared):
    trees = list(gardenpath.read_trees(shared / "treebanks" / "masc" / "dev.trees"))
    gold = [mend(tree) for tree in trees[::10]]
    small, large = (
        score_trees(gold, list(gardenpath.load(name).parse_many(t.leaves() for t in gold))).f1
        for name in ("english", "english-large")
    )
    assert large > max(small + 4, 89)
