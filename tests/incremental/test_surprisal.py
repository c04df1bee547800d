import csv
import io
import math
from collections import Counter

import numpy as np
import pytest
from toy_treebank import toy_trees

import gardenpath
from gardenpath import GardenpathError, GardenpathWarning
from gardenpath.cli.main import main
from gardenpath.decoding.incremental import Beam, IncrementalSearch
from gardenpath.decoding.reference.search import Derivation, ReferenceSearch
from gardenpath.decoding.settings import Settings
from gardenpath.derivation.moves import JOINS, PROJECT, SHIFT
from gardenpath.incremental import measures
from gardenpath.incremental.options import MEASURES
from gardenpath.incremental.surprisal import rows as rows_module
from gardenpath.parser import model_of
from gardenpath.threads import Readers

COLUMNS = ["sentence_id", "token_id", "token", "surprisal", "unknown"]


@pytest.fixture(scope="module")
def parser(toy_model):
    return gardenpath.load(toy_model())


@pytest.fixture
def command(toy_model, tmp_path, capsys):
    """Runs `gardenpath surprisal` on files of these texts. Gives its output and its messages."""

    def run(texts, *flags, status=0):
        paths = []
        for number, text in enumerate([texts] if isinstance(texts, str) else texts):
            paths.append(tmp_path / f"input{number}.txt")
            paths[-1].write_bytes(text.encode())
        argv = ["surprisal", *map(str, paths), "-m", str(toy_model()), "--beam", "20", *flags]
        capsys.readouterr()
        assert main(argv) == status
        return capsys.readouterr()

    return run


def table(output):
    return list(csv.DictReader(io.StringIO(output.out), delimiter="\t"))


def column(rows, name):
    return [row[name] for row in rows]


def test_a_row_for_each_typed_word_numbered_by_its_line(command, parser):
    rows = table(command("Mary didn't, fell.\n\n  the\u00a0dog\tslept \r\n"))
    assert list(rows[0]) == COLUMNS
    assert column(rows, "token") == ["Mary", "didn't,", "fell.", "the", "dog", "slept"]
    assert column(rows, "sentence_id") == list("111333")
    assert column(rows, "token_id") == list("123123")
    assert column(rows, "unknown") == list("010000")
    same = parser.surprisal("Mary didn't, fell.", beam=20)
    assert [f"{row['surprisal']:.4f}" for row in same] == column(rows, "surprisal")[:3]
    assert list(same[0]) == COLUMNS


def test_the_tokens_of_a_word_are_summed(parser):
    text = "Mary didn't, fell."
    words = parser.surprisal(text, measures="all", end=True)
    tokens = parser.surprisal(text, measures="all", end=True, unit="token")
    assert column(tokens, "token") == ["Mary", "did", "n't", ",", "fell", ".", "</s>"]
    for name in ("surprisal", "syntactic_surprisal", "lexical_surprisal"):
        assert words[1][name] == pytest.approx(sum(column(tokens[1:4], name)))
    for name in ("entropy", "next_tag_entropy", "depth", "depth_best"):
        assert words[1][name] == tokens[3][name]
    state = parser.start()
    for row in tokens[:-1]:
        state = state.feed(row["token"])
        assert state.surprisal == row["surprisal"]
    assert 2 ** -tokens[-1]["surprisal"] == pytest.approx(state.end_probability)


def test_a_prefix_has_the_same_figures_whatever_follows(command):
    lines = ["the old dog saw the park.", "the old dog of Mary fell.", "the old dog"]
    rows = table(command("\n".join(lines), "--measures", "all"))
    alone = table(command(lines[2], "--measures", "all"))
    for number in "123":
        first = [row | {"sentence_id": "1"} for row in rows if row["sentence_id"] == number]
        assert first[:3] == alone


def entropy(shares):
    return -sum(share * math.log2(share) for share in shares)


def test_each_measure_equals_its_formula_over_the_reference_search(parser):
    model, tokens = model_of(parser), ["the", "saw", "saw", "a", "duck", "with", "Mary", "."]
    exact = {"precision": "float32", "slack": 0}
    rows = parser.surprisal(tokens, measures="all", end=True, beam=12, **exact)
    search, grammar = ReferenceSearch(model), model.grammar
    beam, before = [Derivation(0.0)], {(): 1.0}
    for row, position in zip(rows, search.positions(tokens, None), strict=True):
        beam = search.advance(
            beam, position, Settings(12, model.config.search.branching, k_best=12)
        )
        after = {tuple(each.decisions()): math.exp(each.logprob) for each in beam}
        old, new = sum(before.values()), sum(after.values())
        emissions = {grammar.shift(emission.tag): emission for emission in position.candidates}
        without_words = sum(
            math.exp(
                each.logprob
                - search.words.logprob(
                    each.step.history, position.context, position.row, emissions[each.decision]
                )
            )
            for each in beam
            if emissions
        )
        moved, counts, steps = Counter(), [], set()
        for decisions, probability in after.items():
            [origin] = [start for start in before if decisions[: len(start)] == start]
            moved[origin] += probability / new
            steps.update(decisions[: end + 1] for end in range(len(origin), len(decisions)))
            stack, opened, closed = [], 0, 0
            for step, decision in enumerate(decisions):
                move, is_new = grammar.move(decision), step >= len(origin)
                closed += move != SHIFT and stack.pop() == PROJECT and is_new
                opened += move == PROJECT and is_new
                stack += [move] * (decision >= JOINS)
            counts.append((opened, closed, len(stack)))
        shares = np.array(list(after.values())) / new
        fall = entropy(p / old for p in before.values()) - entropy(shares)
        expected = {
            "surprisal": math.log2(old / new),
            "syntactic_surprisal": math.log2(old / (without_words or new)),
            "lexical_surprisal": math.log2((without_words or new) / new),
            "entropy": entropy(shares),
            "entropy_reduction": max(0, fall),
            **dict(zip(("opened", "closed", "depth"), shares @ counts, strict=True)),
            **dict(zip(("opened_best", "closed_best", "depth_best"), counts[0], strict=True)),
            "reanalysis": sum(q * math.log2(q * old / before[a]) for a, q in moved.items()),
            "steps": len(steps),
        }
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=2e-3)
        before = after
    tested_apart = {"next_tag_entropy", "spelling_surprisal", "log_frequency", "length"}
    tested_apart.add("next_word_entropy")
    assert set(MEASURES) - set(expected) == tested_apart


def test_the_entropy_of_the_next_tag_counts_the_end(parser):
    state = parser.start()
    for row in parser.surprisal("Mary fell .", measures=["next_tag_entropy"]):
        state = state.feed(row["token"])
        outcomes = np.array([*dict(state.next_tags(100)).values(), state.end_probability])
        expected = entropy(outcomes / outcomes.sum())
        assert row["next_tag_entropy"] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("flags", [(), ("--column", "word", "--group-by", "item")])
def test_threads_and_shared_beginnings_change_no_figure(command, flags, monkeypatch):
    lines = [" ".join(tree.leaves()) for tree in toy_trees(40, seed=8)]
    rows = [f"{item},{word}" for item, line in enumerate(lines) for word in line.split()]
    text, flags = "\n".join(["item,word", *rows] if flags else lines), (*flags, "--measures", "all")
    shared, threaded = command(text, *flags), command(text, *flags, "--threads", "3")
    monkeypatch.setattr(measures, "_REMEMBERED", 0)
    assert shared == threaded == command(text, *flags)


def test_a_shared_beginning_is_read_once(command, monkeypatch):
    read, fed = IncrementalSearch.read, []
    monkeypatch.setattr(IncrementalSearch, "read", lambda *a: fed.extend(a[2]) or read(*a))
    command("Mary saw the dog\nMary saw a dog\n")
    assert fed == ["Mary", "saw", "the", "dog", "a", "dog"]


def test_threads_give_the_rows_before_a_bad_input():
    def numbers():
        yield from range(50)
        raise GardenpathError("bad")

    found = []
    with pytest.raises(GardenpathError, match="bad"):
        found.extend(Readers(1, lambda: 1, 3).map(lambda one, n: n + one, numbers()))
    assert found == list(range(1, 51))


def test_measures_come_by_name(command):
    rows = table(command("Mary", "--measures", "Entropy, depth-best,entropy"))
    assert list(rows[0]) == [*COLUMNS, "entropy", "depth_best"]
    assert "did you mean entropy" in command("Mary", "--measures", "entrpy", status=1).err


def test_odd_tokens_come_back_from_pandas_as_they_were(command):
    pandas = pytest.importorskip("pandas")
    tokens = ['"', '"so', "it's", "#", "\\", "NA", "<b>", "=SUM(A1)", "日本語", "😀", ",", "İß"]
    output = command(" ".join(tokens), "--input", "tokens", "--measures", "all").out
    frame = pandas.read_csv(io.StringIO(output), sep="\t", keep_default_na=False)
    assert list(frame["token"]) == [f"'{t}" if t[0] == "=" else t for t in tokens]
    assert np.isfinite(frame.drop(columns="token").to_numpy(float)).all()


def test_other_inputs_and_several_files(command):
    rows = table(command(["Mary fell. John\nslept.", "The dog fell."], "--input", "text"))
    assert column(rows, "sentence_id") == list("1122333")
    assert column(rows, "token")[2:4] == ["John", "slept."]
    rows = table(command("(S (NP (NNP Mary)) (VP (VBD fell)) (. .))", "--input", "trees"))
    assert column(rows, "token") == ["Mary", "fell", "."]
    assert command("").out == "\t".join(COLUMNS) + "\n"


def test_what_cannot_be_computed_is_na_and_shifts_no_row(command, monkeypatch):
    monkeypatch.setattr(rows_module, "MAX_TOKENS", 4)
    output = command("Mary \u200b fell\nthe dog saw the cat\nMary fell\n")
    figures = column(table(output), "surprisal")
    assert [figure == "NA" for figure in figures] == [0, 1, 0, 1, 1, 1, 1, 1, 0, 0]
    assert figures[2] == figures[-1]
    assert "line 1: word 2" in output.err and "line 2: this sentence has 5 tokens" in output.err


def test_an_empty_beam_gives_na_from_there_on(parser, monkeypatch):
    extended = IncrementalSearch._extended

    def failing(search, beam, token, *rest):
        after = extended(search, beam, token, *rest)
        return Beam(after.items[:0], after.history, after.summary) if token == "dog" else after

    monkeypatch.setattr(IncrementalSearch, "_extended", failing)
    with pytest.warns(GardenpathWarning, match="no analysis is left at 'dog'"):
        rows = parser.surprisal("the dog fell", measures="all", end=True)
    assert [row["entropy"] is None for row in rows] == [False, True, True, True]
    assert parser.start().feed("dog").feed("fell").finish().status == "fallback"


SHEET = '\ufeffItem;Condition;Sentence\r\n1;a;Mary fell.\r\n;;\r\n2;"b;\nc";"Mary; ""fell"""\r\n'


def test_a_sheet_carries_its_other_columns(command):
    rows = table(command(SHEET, "--column", "sentence", "--delimiter", ";"))
    assert list(rows[0]) == [*COLUMNS, "Item", "Condition"]
    assert column(rows, "token") == ["Mary", "fell.", "Mary;", '"fell"']
    assert column(rows, "Condition") == ["a", "a", "b;\nc", "b;\nc"]
    assert column(rows, "sentence_id") == column(rows, "Item") == list("1122")
    assert table(command(SHEET, "--column", "sentence")) == rows


def test_sheets_may_differ_in_their_columns(command):
    output = command(["s,token\nMary,x\n,y\n", "s\tlist\nJohn\t2\n"], "--column", "s")
    rows = table(output)
    assert [list(row.values())[5:] for row in rows] == [["x", "NA"], ["NA", "2"]]
    assert list(rows[0])[5:] == ["token_2", "list"]
    assert "line 3: this row has no text" in output.err
