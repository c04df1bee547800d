import re
import warnings

import numpy as np
import pytest
from commands import run

import gardenpath
from gardenpath import GardenpathWarning
from gardenpath.languages import bundled
from gardenpath.text.boundaries.wording import WINDOW, load_wording
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import running_text

SENTENCES = [
    "my sister bought an old house near the river last year",
    "she didn't have much money",
    "the roof was leaking and the windows were broken",
    "we spent the whole summer working on it",
    "it looks very different now",
]
TALK = " ".join(SENTENCES)
FOUND = "found from the words alone"


def cut(text, conventions=Conventions()):  # noqa: B008
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        found = list(running_text([text], "talk", conventions))
    for sentence in found:
        assert [text[start:end] for start, end in sentence.offsets] == sentence.tokens
    assert " ".join(sentence.text for sentence in found).split() == text.split()
    return found, [str(warning.message) for warning in said]


@pytest.mark.parametrize("typed", [str, str.upper, lambda text: text.replace("'", "")])
def test_a_transcript_is_cut_and_that_is_said(typed):
    found, said = cut(typed(TALK))
    assert [sentence.text for sentence in found] == list(map(typed, SENTENCES))
    assert len(said) == 1 and FOUND in said[0]


def test_lines_are_counted_and_a_short_one_ends_its_sentence():
    found, _ = cut(f"{TALK} and\nnobody knows it\nor wants to\n\n{SENTENCES[3]} {SENTENCES[4]}")
    assert [sentence.where for sentence in found[-2:]] == ["talk, line 5"] * 2
    assert [sentence.text for sentence in cut("\n".join(SENTENCES))[0]] == SENTENCES


@pytest.mark.parametrize(
    "text",
    [
        f"{TALK}.",
        TALK.replace("year", "year,"),
        f"This is ordinary prose.\n\n{TALK}",
        " ".join(SENTENCES[:3]),
        " ".join(f"{n} kg" for n in range(100)),
        "dog " * 200,
    ],
)
def test_punctuated_or_short_text_is_left_alone(text):
    found, said = cut(text)
    assert found[-1].text == text.strip().split("\n")[-1] and not said


def test_a_long_transcript_may_have_a_title_and_a_stray_mark():
    found, _ = cut(f"Recorded in May.\n\n{' '.join([TALK] * 6)}.")
    assert len(found) > 20


def test_another_language_is_not_cut_but_is_not_passed_over():
    found, [said] = cut(TALK, Conventions(language=bundled("spanish")))
    assert len(found) == 1 and "read as one sentence" in said


@pytest.mark.parametrize("length", [1, WINDOW - 2, WINDOW - 1, 3 * WINDOW + 7])
def test_windows_give_nearly_what_the_whole_text_would(length, monkeypatch):
    words = (TALK.split() * 10)[:length]
    in_windows = load_wording().end_probabilities(words)
    monkeypatch.setattr("gardenpath.text.boundaries.wording.WINDOW", 1000)
    whole = load_wording().end_probabilities(words)
    assert len(whole) == length and np.abs(in_windows - whole).mean() < 0.02


def test_every_command_finds_them_and_says_so_once(tmp_path):
    (sheet := tmp_path / "talks.csv").write_text(f"id,text\n1,{TALK}\n2,{TALK}\n")
    for command in ("parse", "complexity", "surprisal"):
        done = run(command, sheet, "--column=text", "--format=json", "--beam=2")
        assert done.status == 0 and len(re.findall(FOUND, done.err)) == 1
        counts = {
            "parse": len(done.records),
            "complexity": sum(r.get("S", 0) for r in done.records),
        }
        assert counts.get(command, done.records[-1].get("sentence_id")) == 2 * len(SENTENCES)
    assert len(run("parse", "--input=lines", stdin=TALK).lines) == 1
    with pytest.warns(GardenpathWarning, match=FOUND):
        assert len(gardenpath.load().parse_text(TALK)) == len(SENTENCES)


def test_the_recipe_s_network_is_the_one_that_runs(tmp_path):
    torch = pytest.importorskip("torch")
    from gardenpath.loading import load_model
    from recipes.boundaries import wording

    vocabulary, rows = wording.word_rows(iter([f"{s} .".split() for s in SENTENCES] * 3))
    assert rows[:, wording.ENDS].sum() == 15 + (rows[:, wording.ENTRY] == 0).sum()
    network = wording.network_from(load_model("english"), vocabulary)
    wording.write_model(network, vocabulary, tmp_path / "model")
    [batch] = wording.batches(rows, vocabulary)
    entries, capitals = batch[..., wording.ENTRY].long(), batch[..., wording.CAPITAL].long()
    with torch.no_grad():
        expected = network(entries, capitals)[..., 0].sigmoid().numpy()
    found = load_wording(tmp_path / "model").windows(entries.numpy(), capitals.numpy())
    assert np.abs(found - expected).max() < 0.1 * np.ptp(expected)


@pytest.mark.parametrize("count", [1, 7])
def test_so_many_words_to_each_line_say_nothing_of_sentences(count):
    words = TALK.split()
    text = "\n".join(" ".join(words[n : n + count]) for n in range(0, len(words), count))
    assert [" ".join(sentence.text.split()) for sentence in cut(text)[0]] == SENTENCES
