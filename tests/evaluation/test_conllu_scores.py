"""The scores of CoNLL-U, against those of the official scorer."""

import json
import random
from itertools import pairwise

import pytest
from commands import run
from udtools import udeval

CHOICES = {
    "lemma": ["a", "b", "_"],
    "upos": ["NOUN", "VERB"],
    "xpos": ["NN", "_"],
    "feats": ["_", "Typo=Yes", "Case=Nom|Number=Sing", "Number=Sing|Case=Nom"],
    "deprel": ["nsubj", "nsubj:pass", "obj", "det", "case", "punct"],
}


def pieces(rng, items, chance):
    cuts = [at for at in range(1, len(items)) if rng.random() < chance]
    return [items[start:end] for start, end in pairwise([0, *cuts, len(items)])]


def annotated(rng, text):
    """The text with random cuts, tokens of several words, and random columns."""
    lines = []
    for tokens in pieces(rng, pieces(rng, text, 0.7), 0.3):
        number = 0
        for token in tokens:
            words = [token] if rng.random() < 0.7 else rng.choices("abAB", k=rng.choice([2, 3]))
            if words[1:]:
                lines.append(f"{number + 1}-{number + len(words)}\t{token}" + "\t_" * 8)
            for word in words:
                *columns, deprel = (
                    rng.choice(each[: rng.choice([1, 9])]) for each in CHOICES.values()
                )
                head = rng.randint(max(1, number - 1), number) if number else 0
                number += 1
                cells = number, word, *columns, head, deprel if head else "root"
                lines.append("\t".join(map(str, cells)) + "\t_\t_")
        lines.append("")
    return "\n".join([*lines, ""])


@pytest.mark.parametrize("seed", range(4))
def test_every_count_is_that_of_the_official_scorer(seed, tmp_path):
    rng, paths = random.Random(seed), [tmp_path / "gold.conllu", tmp_path / "test.txt"]
    text = "".join(rng.choices("ab", k=2500))
    for path in paths:
        path.write_text(annotated(rng, text))
    ours = json.loads(run("eval", *paths, "--json").out)
    theirs = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in paths))
    assert ours.keys() == theirs.keys() - {"ELAS", "EULAS"} and ours["MLAS"]["f1"] > 0
    for name, figures in ours.items():
        score = theirs[name]
        assert (figures["gold"], figures["test"]) == (score.gold_total, score.system_total)
        assert figures["f1"] == pytest.approx(100 * score.f1), name


@pytest.mark.parametrize(
    ("test", "flags", "message"),
    [
        (
            "1\towl\t_\t_\t_\t_\t0\troot\t_\t_\n",
            (),
            "gold.conllu, line 1 has 's', and the text ends",
        ),
        ("1\towls\t_\t_\t_\t_\t_\t_\t_\t_\n", (), "the head of word 1 is '_'"),
        ("", (), "holds no sentence"),
        ("(TOP (NNS owls))\n", (), "line 1: expected a word's number"),
        ("", ("--by-label",), "--by-label is for bracketed trees"),
    ],
)
def test_files_that_cannot_be_compared_get_one_error(test, flags, message, tmp_path):
    (gold := tmp_path / "gold.conllu").write_text("1\towls\t_\t_\t_\t_\t0\troot\t_\t_\n")
    done = run("eval", gold, "-", *flags, stdin=test)
    assert (done.status, done.out) == (1, "") and message in done.err
