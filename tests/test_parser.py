import math
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle, islice

import numpy as np
import pytest
from toy_treebank import toy_trees

from gardenpath import GardenpathError, GardenpathWarning, Tree, load
from gardenpath.cli.main import main
from gardenpath.decoding.reranking import CANDIDATES, GENERATIVE_WEIGHT

SENTENCES = [tree.leaves() for tree in toy_trees(40, seed=12)]
WORDS = ["Mary", "saw", "the", "dog", "."]
TREE = "(TOP (S (NP (NNP Mary)) (VP (VBD saw) (NP (DT the) (NN dog))) (. .)))"


@pytest.fixture(scope="module", params=["incremental", "lookahead"])
def either(request, toy_model):
    return load(toy_model(request.param))


@pytest.fixture(scope="module")
def parser(toy_model):
    return load(toy_model())


def outcome(parses):
    return [(str(parse), parse.logprob) for parse in parses]


def test_a_sentence_is_tokens_or_a_string(either):
    for sentence in (WORDS, tuple(WORDS), np.array(WORDS), iter(WORDS), "Mary saw the dog."):
        parse = either.parse(sentence)
        assert (str(parse), parse.status) == (TREE, "ok")
        assert parse.logprob == pytest.approx(either.score(parse))


@pytest.mark.parametrize("method", ["parse", "parse_many", "parse_text", "surprisal", "explore"])
@pytest.mark.parametrize("keyword", ["baem", "k_best"])
def test_only_the_documented_options_are_taken(parser, method, keyword):
    given = [WORDS] if method == "parse_many" else "Mary saw the dog."
    with pytest.raises(TypeError, match=f"no option '{keyword}'.*branching"):
        getattr(parser, method)(given, **{keyword: 2})


def test_score_takes_brackets_and_cleans_them(either):
    raw = "( (S (NP-SBJ-1 (NNP Mary)) (VP (VBD saw) (NP (-NONE- *)) (NP (DT the) (NN dog))) (. .)))"
    assert either.score(raw) == either.score(TREE) > either.score(TREE.replace("VP", "PP"))
    for underivable in (TREE.replace("VP", "NEW"), TREE.replace("DT", "NEW"), Tree("TOP")):
        assert either.score(underivable) == -math.inf


def test_a_bracket_and_its_penn_name_are_one_word_and_keep_their_spelling(either):
    typed, named = (either.parse(["the", word, "fell", "."]) for word in ("(", "-LRB-"))
    assert (str(typed), typed.logprob) == (str(named), named.logprob)
    assert (typed.leaves()[1], named.leaves()[1]) == ("(", "-LRB-")


def test_no_tokens_is_an_empty_parse_in_its_place(either):
    parses = list(either.parse_many([[], WORDS, "  ", WORDS]))
    assert [parse.status for parse in parses] == ["empty", "ok", "empty", "ok"]
    assert either.parse([]).logprob is None and list(either.parse_many([])) == []


def test_a_sentence_past_the_limit_gets_a_flat_tree_or_an_error(parser):
    words = ["dog"] * 10_001
    with pytest.warns(GardenpathWarning, match="sentence 2.*the limit is 10,000"):
        parses = list(parser.parse_many([WORDS, words, WORDS]))
    assert [parse.status for parse in parses] == ["ok", "fallback", "ok"]
    assert parses[1].leaves() == words
    with pytest.raises(GardenpathError, match="the limit is 10,000"):
        parser.parse(words, strict=True)
    with pytest.raises(GardenpathError, match="the limit is 10,000"):
        parser.score(parses[1])


def test_a_tag_that_is_missing_or_unknown_is_the_parser_s_to_choose(either):
    with pytest.warns(GardenpathWarning) as caught:
        parse = either.parse(WORDS, tags=["NN", "NEW", None, "NN", "."])
    assert [tag for _, tag in parse.pos()] == ["NN", "VBD", "DT", "NN", "."]
    assert "NEW" in str(caught[0].message)


@pytest.mark.parametrize("threads", [1, 2])
def test_parse_many_is_lazy(parser, threads):
    read = count()
    endless = (words for words, _ in zip(cycle(SENTENCES), read, strict=False))
    parses = parser.parse_many(endless, threads=threads)
    assert next(read) == 0
    assert outcome(islice(parses, 3)) == outcome(map(parser.parse, SENTENCES[:3]))
    assert next(read) < 5000


def test_a_bad_sentence_does_not_lose_those_before_it(parser):
    parses = parser.parse_many([WORDS, ["a", 3]])
    assert str(next(parses)) == TREE
    with pytest.raises(GardenpathError, match="sentence 2: 3 is no token"):
        next(parses)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda p: p.parse(None), "None is no token"),
        (lambda p: p.parse(["a", " "]), "is no token"),
        (lambda p: p.parse([("a", "DT")]), "is no token"),
        (lambda p: p.parse(WORDS, tags=["NN"]), "a list of 5 tags"),
        (lambda p: p.parse(WORDS, tags="NNNNN"), "a list of 5 tags"),
        (lambda p: p.parse(WORDS, tags=5), "a list of 5 tags"),
        (lambda p: p.parse(WORDS, tags=[["NN"]] * 5), "a list of 5 tags"),
        (lambda p: p.parse(WORDS, beam=0), "beam must be a whole number from 1 to 10,000"),
        (lambda p: p.parse(WORDS, beam=10**9), "beam must be"),
        (lambda p: p.parse(WORDS, margin=-1), "margin must be"),
        (lambda p: p.parse(WORDS, precision="int4"), "one of float32, int8"),
        (lambda p: p.parse(WORDS, threads=0), "threads must be"),
        (lambda p: p.k_best(WORDS, 0), "k must be"),
        (lambda p: p.parse_many("Mary fell."), "parse_text"),
        (lambda p: list(p.parse_many([WORDS], tags=[])), "one list of tags for each sentence"),
        (lambda p: p.parse(WORDS, root="MY ROOT"), "root takes a label without spaces"),
        (lambda p: p.parse(WORDS, root=None), "root takes a label"),
        (lambda p: p.parse_text(["Mary fell."]), "for many, use parse_texts"),
        (lambda p: p.parse_texts("Mary fell."), "for one, use parse_text"),
        (lambda p: p.parse_texts({"id": "Mary fell."}), "the values of a dictionary"),
        (lambda p: p.parse_texts(None), "takes a list of strings"),
        (lambda p: list(p.parse_texts([WORDS])), "document 1: .* is no text"),
        (lambda p: list(p.parse_texts(["Go."], spans=[])), "one list of spans for each document"),
        (lambda p: p.score("(S (NN a)"), "line 1"),
        (lambda p: p.score(WORDS), "score takes a gardenpath.Tree or its brackets"),
    ],
)
def test_a_bad_argument_gets_our_error(parser, call, message):
    with pytest.raises(GardenpathError, match=message):
        call(parser)


def test_threads_share_a_parser(toy_model):
    """From its first use, and with several beams, so that workspaces change hands."""
    jobs = [(words, beam) for words in SENTENCES for beam in (1, 4, 30)] * 2
    for preset in ("incremental", "lookahead"):
        alone, together = load(toy_model(preset)), load(toy_model(preset))
        with ThreadPoolExecutor(6) as pool:
            futures = [pool.submit(together.parse, words, beam=beam) for words, beam in jobs]
        expected = outcome(alone.parse(words, beam=beam) for words, beam in jobs)
        assert outcome(future.result() for future in futures) == expected


def test_a_parser_pickles_without_its_file(toy_model, tmp_path):
    path = tmp_path / "m.gp"
    path.write_bytes(toy_model().read_bytes())
    parser = load(path)
    expected = outcome(parser.parse_many(SENTENCES))
    path.unlink()
    assert outcome(pickle.loads(pickle.dumps(parser)).parse_many(SENTENCES)) == expected


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["spawn"] + ["fork"] * (sys.platform == "linux"))
def test_processes_take_a_parser_that_has_been_used(toy_model, method):
    parsers = [load(toy_model(preset)) for preset in ("incremental", "lookahead")]
    expected = [outcome(parser.parse_many(SENTENCES, threads=2)) for parser in parsers]
    with multiprocessing.get_context(method).Pool(2) as pool:
        found = [pool.map_async(parser.parse, SENTENCES, 20).get(300) for parser in parsers]
    assert [outcome(parses) for parses in found] == expected


def test_reranking_orders_the_candidates_by_both_models(toy_model, parser):
    first = load(toy_model("lookahead"))
    words = ["the", "dog", "saw", "a", "cat", "with", "a", "fork", "in", "Paris", "."]
    candidates = first.k_best(words, CANDIDATES)
    mixed = {
        tree: (1 - GENERATIVE_WEIGHT) * logprob + GENERATIVE_WEIGHT * parser.score(tree)
        for tree, logprob in candidates
    }
    best, total = sorted(mixed, key=mixed.get, reverse=True), np.logaddexp.reduce([*mixed.values()])
    assert best != list(mixed)
    expected = [(tree, pytest.approx(mixed[tree] - total, abs=1e-4)) for tree in best]
    assert first.k_best(words, CANDIDATES, rerank=parser) == expected
    assert first.k_best(words, 3, rerank=toy_model()) == expected[:3]
    with pytest.raises(GardenpathError, match="needs a generative model"):
        parser.parse(words, rerank=first)


def test_the_command_reranks(toy_model, tmp_path, capsys):
    (tmp_path / "in").write_text("".join(" ".join(words) + "\n" for words in SENTENCES[:5]))
    first, reranker = str(toy_model("lookahead")), str(toy_model())
    arguments = ["-m", first, "--rerank", reranker, "--input", "tokens"]
    assert main(["parse", str(tmp_path / "in"), *arguments]) == 0
    expected = load(first).parse_many(SENTENCES[:5], rerank=reranker)
    assert capsys.readouterr().out.splitlines() == [str(parse) for parse in expected]


def modules_after(*commands):
    script = f"""
import contextlib, sys
from gardenpath.cli.main import COMMANDS, main
for command in [*([name, "--help"] for name in COMMANDS), ["--help"], *{commands!r}]:
    try:
        assert main(command) == 0
    except SystemExit as exit:
        assert exit.code == 0
print(*sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.splitlines()[-1].split())


def test_help_eval_and_info_load_no_numba(toy_files, toy_model):
    dev = str(toy_files[1])
    assert not modules_after(["eval", dev, dev], ["info", str(toy_model())]) & {"numba", "torch"}


def test_parsing_loads_no_pytorch(toy_files, toy_model):
    first, reranker, dev = str(toy_model("lookahead")), str(toy_model()), str(toy_files[1])
    modules = modules_after(["parse", "-m", first, "--rerank", reranker, "--input", "trees", dev])
    assert "numba" in modules and not modules & {"torch", "transformers"}
