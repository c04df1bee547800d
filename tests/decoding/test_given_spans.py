"""Given spans as users meet them: by tokens, by characters, and in JSON Lines."""

import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from commands import run
from random_models import random_model
from toy_treebank import toy_trees

import gardenpath
from gardenpath import GardenpathError, Parser
from gardenpath.trees.treebank import parse_tree

WORDS = ["the", "dog", "saw", "a", "cat", "with", "a", "fork", "."]
ODD = [(1, 4, "PP"), (2, 4), (7, 8), (0, 9, "NP"), (0, 9, "S")]  # no model would think of these
TEXT = "We saw Stop! Or My Mom Will Shoot in Leeds.\n\nAnn read Gone with the Wind twice."


@pytest.fixture(scope="module")
def english():
    return gardenpath.load()


def has(tree, spans):
    phrases = {(a, b, *name) for label, a, b in tree.spans()[1:] for name in ([label], [])}
    return phrases.issuperset(spans)


def at(words, text=TEXT):
    return text.index(words), text.index(words) + len(words)


def phrases_by_characters(parses):
    return {(c.start_char, c.end_char, c.label) for parse in parses for c in parse.constituents()}


@pytest.mark.parametrize("preset", ["lookahead", "incremental"])
@pytest.mark.parametrize("options", [{}, {"beam": 1, "branching": 1}, {"beam": 60, "slack": 0.1}])
def test_the_tree_has_the_spans_and_its_own_probability(toy_model, preset, options):
    parser = gardenpath.load(toy_model(preset))
    parse = parser.parse(WORDS, spans=ODD, **options)
    assert has(parse, ODD) and not has(parser.parse(WORDS), ODD[:1])
    assert parser.score(parse) == pytest.approx(parse.logprob, abs=1e-4)


@pytest.mark.parametrize(
    ("preset", "settings"),
    [("lookahead", {"span_hidden": 16}), ("incremental", {}), ("paper-head-child", {})],
)
def test_every_tree_of_a_k_best_list_has_them_reranked_or_not(preset, settings):
    parser = Parser(random_model(preset, **settings))
    for rerank in (None, Parser(random_model("incremental"))):
        assert has(parser.parse(WORDS, spans=ODD[:2], rerank=rerank), ODD[:2])
        found = [tree for tree, _ in parser.k_best(WORDS, 8, spans=ODD[:2], rerank=rerank)]
        assert len(set(found)) == len(found) > 1
        assert all(has(tree, ODD[:2]) for tree in found)


def test_spans_that_the_best_tree_has_change_nothing(toy_model):
    parser = gardenpath.load(toy_model("lookahead"))
    free = parser.parse(WORDS)
    given = parser.parse(WORDS, spans=free.spans())
    assert (given, given.logprob) == (free, free.logprob)


def test_all_the_spans_of_a_tree_give_a_tree_with_them_all():
    trees = toy_trees(20, seed=7)
    found = Parser(random_model("lookahead")).parse_many(
        [tree.leaves() for tree in trees], spans=[tree.spans() for tree in trees]
    )
    for tree, parse in zip(trees, found, strict=True):
        assert set(parse.spans()) >= set(tree.spans())


def test_a_sentence_gets_the_same_tree_in_any_batch(toy_model):
    parser = gardenpath.load(toy_model("lookahead"))
    sentences = [WORDS, [], WORDS, WORDS[:5], WORDS] * 150
    spans = [ODD, [], None, [(0, 2)], [(4, 6, "VP")]] * 150
    alone = [parser.parse(sentences[n], spans=spans[n]) for n in range(5)]
    assert list(parser.parse_many(sentences, spans=spans, threads=2)) == alone * 150
    with pytest.raises(GardenpathError, match="sentence 2: give one list of spans for each"):
        list(parser.parse_many([WORDS, WORDS], spans=[ODD]))


def test_spans_may_be_written_in_the_usual_ways(toy_model):
    parser = gardenpath.load(toy_model("lookahead"))
    written = [{"start": 1, "end": 4.0, "label": "PP", "id": 3}, np.array([2, 4]), ["NP", 0, 9]]
    assert parser.parse(WORDS, spans=iter(written)) == parser.parse(
        " ".join(WORDS), spans=[(1, 4, "PP"), (2, 4, None), (0, 9, "NP"), (0, 9, "NP")]
    )


def test_function_tags_come_on_top_of_a_given_label(english):
    parse = english.parse("Gone with the Wind won.", spans=[(0, 4, "NP")], function_tags=True)
    assert ("NP-SBJ", 0, 4) in parse.spans()


def test_a_plain_label_is_met_by_one_with_function_tags():
    tree = parse_tree("(S (NP-SBJ (t x)) (VP (t y) (t x)))", keep_function_tags=True)
    parser = Parser(random_model("lookahead", trees=(tree,), keep_function_tags=True))
    for label in ("NP", "NP-SBJ"):
        assert has(parser.parse(["x", "y", "x"], spans=[(1, 3, label)]), [(1, 3, "NP-SBJ")])


@pytest.mark.parametrize(
    ("spans", "message"),
    [
        ([(0, 2), (1, 3, "VP")], "(0, 2) over 'the dog' crosses (1, 3, 'VP') over 'dog saw'"),
        ([(3, 10)], "(3, 10) is out of range; positions count tokens, from 0 to 9"),
        ([(-2, 3)], "(-2, 3) is out of range"),
        ([(3, 3)], "(3, 3) is empty"),
        ([(0, 2, "ORG")], "(0, 2, 'ORG') over 'the dog' has a label that the model lacks; use"),
        ([(0, 2, "NP-SBJ")], "give 'NP'"),
        ([(1, 2, "NN")], "'NN' is a word's tag"),
        ((0, 2), "0 is no span"),
        ([(0, 2.5)], "(0, 2.5) is no span"),
        ([(0, math.nan)], "(0, nan) is no span"),
        ([{"begin": 0, "end": 2}], "is no span"),
        ({"start": 0, "end": 2}, "is no list of spans"),
    ],
)
def test_an_error_names_the_span(toy_model, spans, message):
    with pytest.raises(GardenpathError, match=re.escape(message)):
        gardenpath.load(toy_model("lookahead")).parse(WORDS, spans=spans)


def test_spans_that_no_tree_has_are_named():
    model = random_model("lookahead")
    parser = Parser(replace(model, grammar=replace(model.grammar, max_projections=1)))
    message = "no tree with the spans (1, 2, 'PP') over 'dog', (1, 2, 'VP') over 'dog';"
    with pytest.raises(GardenpathError, match=re.escape(message)):
        parser.parse(WORDS, spans=[(0, 5), (1, 2, "PP"), (1, 2, "VP")])


def test_no_sentence_of_running_text_ends_inside_a_span(english):
    spans = [(*at(name), "NP") for name in ("Gone with the Wind", "Stop! Or My Mom Will Shoot")]
    parses = english.parse_text(TEXT, spans=spans)
    assert len(english.parse_text(TEXT)) == 3
    assert [parse.text for parse in parses] == TEXT.split("\n\n")
    assert phrases_by_characters(parses).issuperset(spans)
    assert english.parse_text(TEXT, spans=[(a - 1, b + 1, x) for a, b, x in spans]) == parses


@pytest.mark.parametrize(
    ("text", "spans", "message"),
    [
        (TEXT, [at("one with")], "line 3: the span (55, 63) over 'one with' cuts the token 'Gone'"),
        (TEXT, [at("We sa")], "cuts the token 'saw', which is at (3, 6)"),
        (TEXT, [at("We saw"), at("saw Stop")], "(0, 6) over 'We saw' crosses (3, 11)"),
        (TEXT, [at("\n\n")], "(43, 45) has no token"),
        ("Go.  ", [(3, 5)], "(3, 5) has no token"),
        (TEXT, [(0, 99)], "positions count characters"),
    ],
)
def test_an_error_names_a_span_by_its_characters(english, text, spans, message):
    with pytest.raises(GardenpathError, match=re.escape(message)):
        english.parse_text(text, spans=spans)


def lines_of(*documents):
    return "".join(json.dumps(document) + "\n" for document in documents)


def test_a_field_of_json_lines_acts_only_when_it_is_named(english, tmp_path):
    start, end = at("read Gone")
    spans = [{"start": start, "end": end, "label": "PP"}, list(at("Stop! Or"))]
    path = tmp_path / "in.jsonl"
    path.write_text(lines_of({"text": TEXT, "spans": spans}, {"text": "Go."}, {"text": ""}))
    given = english.parse_text(TEXT, spans=spans)
    records = run("parse", path, "--spans", "spans").records
    assert [record["tree"] for record in records[:2]] == list(map(str, given))
    assert (len(records), records[0]["input_spans"]) == (4, spans)
    free = [record["tree"] for record in run("parse", path).records[:3]]
    assert free == list(map(str, english.parse_text(TEXT)))
    document = next(gardenpath.read_documents(path))
    assert english.parse_text(document, spans=document.fields["spans"]) == given
    assert "no document has the field 'span'" in run("parse", path, "--spans", "span").err


def test_entities_stay_whole_whatever_their_labels(english):
    text = "The Leeds office showed Gone with the Wind twice."
    found = [[*at("Leeds", text), "GPE"], [*at("one with the Wind", text), "WORK_OF_ART"]]
    lines = lines_of({"text": text, "ents": found})
    [record] = run("parse", "--entities", "ents", stdin=lines).records
    assert record["tree"] == str(english.parse(text, spans=[(4, 8)]))
    assert "cuts the token" in run("parse", "--spans", "ents", stdin=lines).err


def test_an_entity_leaves_the_last_stop_to_its_sentence():
    lines = lines_of(
        {"text": "I live in the U.S. It is big.", "ents": [[14, 18]]},
        {"text": "She works for Acme Inc.", "ents": [[14, 23]]},
    )
    country, _, firm = run("parse", "--entities", "ents", stdin=lines).records
    assert ["NP", 3, 5] in firm["spans"]
    for record in country, firm:
        assert record["tokens"][5:] == ["."]
        assert [label for label, _, end in record["spans"] if end == 6] == ["TOP", "S"]


def test_the_spans_of_a_tree_under_root_can_be_given_back(english):
    parse = english.parse("The owl slept.", root="ROOT")
    assert english.parse("The owl slept.", spans=parse.spans(), root="ROOT") == parse


def test_a_folder_is_parsed_again_with_spans_and_a_bad_one_costs_only_its_file(tmp_path):
    (texts := tmp_path / "texts").mkdir()
    for name, label in (("bad", "ORG"), ("good", "PP")):
        document = {"text": "Ann read it.", "known": [[0, 8, label]]}
        (texts / f"{name}.jsonl").write_text(lines_of(document))
    command = ("parse", texts, "--out-dir", tmp_path / "out")

    def has_span():
        [output] = (tmp_path / "out").glob("good*")
        return ["PP", 0, 2] in json.loads(output.read_text())["spans"]

    assert run(*command).status == 0 and not has_span()
    done = run(*command, "--spans", "known")
    assert done.status and "bad.jsonl, line 1: the span (0, 8, 'ORG')" in done.err
    assert has_span()
    assert run(*command).status == 0 and not has_span()
