"""The English dependencies, wherever they come out."""

import copy
import csv
import io
import json
import pickle
import re
import runpy
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import spacy
from commands import run
from spacy.matcher import DependencyMatcher
from udtools.validator import Validator

import gardenpath
from gardenpath import GardenpathError, Tree
from gardenpath.decoding import pipeline

ROOT = Path(__file__).parents[2]
DRAWN = """\
Owls    eat   old  mice    .
nsubj  root  amod   obj  punct
  ▲     │ │    ▲    │▲     ▲
  └─────┘ │    └────┘│     │
          └──────────┴─────┘
"""
TEXT = "The owls have eaten mice."
ARCS = [(2, "det"), (4, "nsubj"), (4, "aux"), (0, "root"), (4, "obj"), (4, "punct")]
LEMMAS = ["the", "owl", "have", "eat", "mouse", "."]


@pytest.fixture(scope="module")
def parser():
    return gardenpath.load()


def conllu(*arguments, stdin=""):
    done = run("parse", "--format", "conllu", *arguments, stdin=stdin)
    assert done.status == 0, done.err
    return done.out


def assert_valid(text, tmp_path):
    (path := tmp_path / "checked.conllu").write_text(text, "utf-8")
    state = Validator(lang="en", level=2, output=(log := io.StringIO())).validate_files([path])
    assert state.passed(), log.getvalue()


def test_conllu_has_the_text_its_spaces_its_contractions_and_the_tree():
    text = "We don't sell Ann's well-made\nhats (yet). I cannot."
    first, second = (record.splitlines() for record in conllu(stdin=text).split("\n\n")[:-1])
    tree = run("parse", stdin=text).lines[0]
    assert first[:3] == [
        "# sent_id = 1",
        "# text = We don't sell Ann's well-made hats (yet).",
        f"# constituency = {tree}",
    ]
    rows = [line.split("\t") for line in first[3:] + second[3:]]
    assert [row[:2] for row in rows if "-" in row[0]] == [
        *(["2-3", "don't"], ["5-6", "Ann's"], ["2-3", "cannot"])
    ]
    assert [row[1] for row in rows if row[9] == "SpaceAfter=No"] == [
        "well",
        "-",
        "(",
        "yet",
        ")",
        "cannot",
    ]
    assert second[0] == "# sent_id = 2" and [row[2] for row in rows[2:4]] == ["do", "not"]


def test_awkward_text_gives_valid_conllu(tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "MAX_TOKENS", 30)
    monkeypatch.setattr(pipeline, "_LARGEST_BATCH", 10)
    texts = [
        "A cafe\u0301 opened.\tIt doesn 't pay 1\u00a0000 € for hy-\nphens\u2028or _ or #.",
        "",
        "I'd've gone, the owls' nest\u200b wouldn’t. # sent_id = \n🦉\x00!",
        "word " * 40,
    ]
    rows = "".join(json.dumps({"text": text, "sent_id": "a\nb", "n": 1}) + "\n" for text in texts)
    for name in "ab":
        (tmp_path / f"{name}.jsonl").write_text(rows)
    written = conllu(tmp_path / "a.jsonl", tmp_path / "b.jsonl", "--threads", 2)
    assert_valid(written, tmp_path)
    assert written.count("# status = fallback") == 2 and "# meta::n = 1\n" in written
    assert re.search(r"# source_file = .*b\.jsonl\n# source_row = 4\n", written)


def test_conllu_input_keeps_its_tokens_and_comments(tmp_path):
    blank = "\t_" * 7
    given = [
        *("# newdoc id = d", "# sent_id = d-7", "# constituency = old", "# text = Don't e-mail!"),
        *(f"1-2\tDon't{blank}\t_", f"1\tDo{blank}\t_", f"2\tn't{blank}\t_"),
        *(f"3\te-mail{blank}\tNote=x|SpaceAfter=No", f"3.1\tgap{blank}\t_", f"4\t!{blank}\t_", ""),
        *(f"1\tNew York{blank}\tSpaceAfter=No", f"2\t?{blank}\t_"),
    ]
    written = conllu("--input", "conllu", stdin="\r\n".join(given))
    assert_valid(written, tmp_path)

    def kept(lines):
        others = ("# constituency", "3.1", "# sent_id = 1", "# text = New York?")
        rows = (line.split("\t") for line in lines if line and not line.startswith(others))
        return [row[:2] + row[9:] for row in rows]

    assert kept(written.splitlines()) == kept(given) and "= old" not in written
    assert conllu("--input", "conllu", stdin=written) == written


def test_json_python_and_a_converted_treebank_agree(parser, tmp_path):
    [record] = run("parse", "--dependencies", "--format", "json", stdin=TEXT).records
    assert list(zip(record["heads"], record["deprels"], strict=True)) == ARCS
    assert record["lemmas"] == LEMMAS and record["upos"][1:4] == ["NOUN", "AUX", "VERB"]
    parse = parser.parse(TEXT, dependencies=True, function_tags=True)
    assert parse.dependencies()[1] == (2, "owls", "owl", "NOUN", "NNS", "Number=Plur", 4, "nsubj")
    assert all(parse.to_dict()[key] == record[key] for key in ("lemmas", "feats", "heads"))
    assert pickle.loads(pickle.dumps(parse)).dependencies() == parse.dependencies()
    converted = run("convert", "--format", "conllu", stdin=record["tree"]).out
    assert_valid(converted, tmp_path)
    rows = [line.split("\t") for line in converted.splitlines()[3:-1]]
    assert [(int(row[6]), row[7]) for row in rows] == ARCS


def test_a_parse_finds_its_dependencies_only_when_it_is_asked(parser):
    parse = parser.parse(TEXT)
    assert "heads" not in parse.to_dict() and not parse._analysed
    assert parse.dependencies() == parser.parse(TEXT, dependencies=True).dependencies()
    assert (
        parser.parse("").dependencies() == parser.parse("", dependencies=True).dependencies() == []
    )
    with pytest.raises(GardenpathError, match="dependencies=True"):
        pickle.loads(pickle.dumps(parse)).dependencies()


def test_the_subject_of_a_small_clause_is_an_object_of_the_verb_above(parser):
    parse = parser.parse("They made the old man happy.")
    [_, clause] = parse.constituents("S")
    assert [(word.head, word.deprel) for word in parse.dependencies()[4:6]] == [
        (2, "obj"),
        (2, "xcomp"),
    ]
    assert (clause.text, clause.content_head) == ("the old man happy", "happy")


def test_each_of_the_k_best_trees_has_its_own(parser):
    ranked = parser.k_best("She saw the man with a telescope.", 5, dependencies=True)
    assert {parse.dependencies()[6].head for parse, _ in ranked} >= {2, 4}


def test_a_constituent_has_a_content_head_beside_its_syntactic_one(parser):
    parse = parser.parse("She will have eaten in the barn.", dependencies=True)
    verbs, place = parse.constituents("VP")[0], parse.constituents("PP")[0]
    assert (verbs.head, verbs.content_head, verbs.content_head_index) == ("will", "eaten", 3)
    assert (place.head, place.to_dict()["content_head"]) == ("in", "barn")
    assert Tree.from_string(str(parse)).constituents("VP")[0].content_head is None


def test_pictures_have_arcs_below_the_words():
    drawn = run("parse", "--dependencies", "--format", "draw", stdin="Owls eat old mice.").out
    assert drawn.endswith(f"\n{DRAWN}\n")
    picture = run("parse", "--dependencies", "--format", "svg", stdin=f"{TEXT} <Hi> & bye.").out
    texts = [node.text for node in ElementTree.fromstring(picture).iterfind(".//{*}text")]
    assert "mice . det nsubj aux root obj punct" in " ".join(texts)


@pytest.mark.parametrize(
    "flags", [("--dependencies", "--format", "latex"), ("--format", "conllu", "--k-best", 2)]
)
def test_a_format_with_no_place_for_them_is_refused(flags):
    done = run("parse", *flags, stdin=TEXT)
    assert (done.status, done.out) == (1, "") and "--format" in done.err


def test_a_folder_is_parsed_again_when_dependencies_are_asked_for(tmp_path):
    (text := tmp_path / "a.txt").write_text(TEXT)
    for flags in (), ("--dependencies",):
        run("parse", text, "--out-dir", tmp_path / "out", "--format", "json", *flags)
        assert ("heads" in json.loads((tmp_path / "out" / "a.txt.jsonl").read_text())) == bool(
            flags
        )
    [found] = run("search", "{eat}", tmp_path / "out" / "a.txt.jsonl", "--format", "json").records
    assert found["text"] == "eaten" and "heads" not in found


def test_spacy_gets_its_own_attributes():
    nlp = spacy.blank("en")
    nlp.add_pipe("gardenpath", config={"dependencies": True})
    doc = nlp(f"\n{TEXT}\n\nThey  slept.")
    first, second = doc.sents
    assert (first.root.text, first.root.dep_, second.root.lemma_) == ("eaten", "ROOT", "sleep")
    assert [token.lemma_ for token in first if token.pos_ != "SPACE"] == LEMMAS
    assert (doc[2].pos_, doc[2].morph.get("Number"), doc[2].head.i) == ("NOUN", ["Plur"], 4)
    matcher = DependencyMatcher(nlp.vocab)
    verb = {"RIGHT_ID": "v", "RIGHT_ATTRS": {"LEMMA": "eat"}}
    matcher.add(
        "x",
        [[verb, {"LEFT_ID": "v", "REL_OP": ">", "RIGHT_ID": "o", "RIGHT_ATTRS": {"DEP": "obj"}}]],
    )
    assert [tokens for _, tokens in matcher(doc)] == [[4, 5]]
    assert ">nsubj</textPath>" in spacy.displacy.render(doc, jupyter=False)
    assert first._.labels == ("S",)


def test_spacy_has_noun_chunks_for_objects_too():
    nlp = spacy.blank("en")
    nlp.add_pipe("gardenpath", config={"dependencies": True})
    doc = nlp("John Smith gave her a very old book in the city park. My dog was fed by Ann's son.")
    chunks = ["John Smith", "her", "a very old book", "the city park", "My dog", "Ann's son"]
    assert [chunk.text for chunk in doc.noun_chunks] == chunks
    assert [chunk.text for chunk in list(doc.sents)[1].noun_chunks] == chunks[4:]


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy])
def test_a_copy_can_still_find_its_dependencies(parser, copied):
    assert [word.lemma for word in copied(parser.parse("Mice ran")).dependencies()] == [
        "mouse",
        "run",
    ]


def test_search_finds_a_word_by_its_lemma(parser):
    text = "She gave him a book. They give up. It was given away. The gift is his."
    found = run("search", "/^VB/ < {give}", "--input", "text", stdin=text)
    assert found.lines == ["(VBD gave)", "(VBP give)", "(VBN given)"] and not found.err
    treebank = "( (S (NP-SBJ-1 (NNS Mice)) (VP (VBD were) (VP (VBN eaten) (NP (-NONE- *-1))))))"
    assert run("search", "{mouse|/^ea/}", stdin=treebank).lines == ["Mice", "eaten"]
    assert run("search", "/^VB/ < !{be}", stdin=treebank).lines == ["(VBN eaten)"]
    assert [match.text for match in parser.parse(TEXT).search("VP <... { __ < {eat} ; NP }")] == [
        "eaten mice"
    ]
    with pytest.raises(GardenpathError, match="only a Parse has lemmas"):
        Tree.from_string("(NN owl)").search("{owl}")
    assert "expected }" in run("search", "{give up}", stdin=treebank).err


def test_mean_dependency_distance_leaves_out_roots_and_punctuation():
    [row] = run("complexity", "--format", "json", stdin=f"{TEXT} Yes, owls sleep. Hello!").records
    assert row["MDD"] == pytest.approx((1 + 2 + 1 + 1 + 2 + 1) / 6, abs=1e-3)


def test_the_guide_goes_from_a_folder_to_subjects_verbs_and_objects(tmp_path, monkeypatch):
    guide = (ROOT / "docs" / "who-did-what.md").read_text("utf-8")
    script, folder, table = re.search(r"^python (\S+) (\S+) (\S+)$", guide, re.MULTILINE).groups()
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(sys, "argv", [script, folder, str(tmp_path / table)])
    runpy.run_path(script)
    rows = [row[1:4] for row in csv.reader((tmp_path / table).read_text("utf-8").splitlines())]
    shown = re.findall(r"^\| \S+\.txt \| (\w+) \| (\w+) \| (\w+) \|", guide, re.MULTILINE)
    assert shown and all(list(triple) in rows for triple in shown)


@pytest.mark.parametrize("name", ["dependencies.md", "who-did-what.md"])
def test_a_page_shows_what_its_python_prints(name, capsys):
    page, names = (ROOT / "docs" / name).read_text("utf-8"), {}
    examples = re.findall(r"```python\n(.*?)```\s*```\n(.*?)```", page, re.DOTALL)
    assert examples
    for code, shown in examples:
        exec(code, names)
        assert capsys.readouterr().out == shown
