import bz2
import gzip
import json
import lzma
import math
import re
from xml.etree import ElementTree

import pytest
from commands import run, toy_lines

import gardenpath
from gardenpath.decoding import pipeline
from gardenpath.io.writers.formats import OUTPUT_FORMATS
from gardenpath.io.writers.shares import span_shares
from gardenpath.nodes.node import escape
from gardenpath.trees.tree import flat_tree
from gardenpath.trees.treebank import parse_tree

AMBIGUOUS = "Mary saw the dog with a fork in the park ."
ODD = ["!", "no", "한국어 🐎 ✗", '<img src=x> ]]> &amp; =A1 \\ " % _ { [ ,', "; ; ; ; ; ; ;"]
TOO_LONG = "dog " * 10_000 + "(cat)"


@pytest.fixture
def parse(toy_model):
    def parse(stdin, *flags, input="tokens", status=0):
        result = run("parse", "-m", toy_model(), "--input", input, *flags, stdin=stdin)
        assert result.status == status, result.err
        return result

    return parse


def test_running_text_and_the_bundled_model_are_the_defaults():
    result = run("parse", stdin="The horse fell. Nobody saw it.\n")
    leaves = [parse_tree(line).leaves() for line in result.lines]
    assert leaves == [["The", "horse", "fell", "."], ["Nobody", "saw", "it", "."]]
    assert result.err == ""


@pytest.mark.parametrize("input", ["lines", "tokens", "tagged"])
def test_each_line_gives_one_record(parse, input):
    text = "Mary slept\n\n \t\n\u200b\nJohn fell"
    assert [bool(line) for line in parse(text, input=input).lines] == [1, 0, 0, 0, 1]
    records = parse(text, "--format", "json", input=input).records
    assert [record["status"] for record in records] == ["ok", "empty", "empty", "empty", "ok"]
    records[1].pop("offsets", None)
    empty = {"tokens": [], "tags": [], "tree": None, "spans": [], "logprob": None}
    assert records[1] == empty | {"status": "empty"}
    assert parse("", input=input).out == ""


def test_the_fast_formats_agree_with_the_tree_that_python_gives(parse, toy_model):
    lines = [*toy_lines(30).splitlines(), *ODD, "a f(x) ( :) -LRB-"]
    trees = list(gardenpath.load(toy_model()).parse_many(line.split() for line in lines))
    text = "\n".join(lines)
    assert parse(text).lines == [str(tree) for tree in trees]
    for line, tree, record in zip(lines, trees, parse(text, "--format=json").records, strict=True):
        assert record == {
            "tokens": line.split(),
            "tags": [tag for _, tag in tree.pos()],
            "tree": str(tree),
            "spans": [list(span) for span in tree.spans()],
            "logprob": tree.logprob,
            "status": "ok",
        }
        read_back = parse_tree(record["tree"])
        assert read_back.leaves() == [escape(token) for token in line.split()]
        assert read_back.spans() == tree.spans()
    pretty = parse(text, "--format", "pretty").out.split("\n\n")[:-1]
    assert [str(parse_tree(record)) for record in pretty] == [str(tree) for tree in trees]


def test_a_bracket_and_its_escape_are_one_word(parse):
    typed, escaped = parse(
        "Mary ( a dog ) fell\nMary -LRB- a dog -RRB- fell", "--format=json"
    ).records
    assert typed.pop("tokens")[1] == "(" and escaped.pop("tokens")[1] == "-LRB-"
    assert typed == escaped


def test_a_file_from_windows_gives_the_same_trees(parse):
    saved = "\ufeffMary saw a café.\r\nJohn\tliked the\u00a0dog.  \r\nParis fell."
    plain = "Mary saw a café.\nJohn liked the dog.\nParis fell.\n"
    assert parse(saved, input="lines").out == parse(plain, input="lines").out


def test_an_encoding_is_named_and_never_guessed(parse, tmp_path):
    path = tmp_path / "old.txt"
    path.write_bytes("Mary fell.\nJosé fell.\n".encode("latin-1"))
    for threads in (1, 2):
        refused = parse("", path, "--threads", threads, input="lines", status=1)
        assert re.fullmatch(r"gardenpath: error: .*old\.txt, line 2.*--encoding.*\n", refused.err)
        assert len(refused.lines) == 1
    assert "José" in parse("", path, "--encoding", "latin-1", input="lines").lines[1]


def test_typography_parses_as_plain_text_and_keeps_spelling_and_offsets(parse):
    text = "“Mary won’t go,” he said — twice… Mail a@b.org.\r\n\r\nA Title\n\nThe dog\nfell.\n"
    plain = text.translate(str.maketrans({"“": '"', "”": '"', "’": "'", "—": "--", "…": "..."}))
    records, twins = (parse(t, "--format", "json", input="text").records for t in (text, plain))
    assert [len(record["tokens"]) for record in records] == [12, 3, 2, 4]
    assert records[0]["tokens"][:4] == ["“", "Mary", "wo", "n’t"]
    for record, twin in zip(records, twins, strict=True):
        assert [text[start:end] for start, end in record["offsets"]] == record["tokens"]
        assert (record["spans"], record["logprob"]) == (twin["spans"], twin["logprob"])


def test_offsets_of_lines_start_at_the_line(parse):
    records = parse("Mary fell.\n  Go!\n", "--format", "json", input="lines").records
    assert records[1]["offsets"] == [[2, 4], [4, 5]]


def test_pictures_are_one_document_in_which_tokens_stay_text(parse):
    picture = ElementTree.fromstring(parse("\n\n".join(ODD), "--format", "svg").out)
    assert {node.tag.split("}")[1] for node in picture.iter()} == {
        "svg",
        "g",
        "rect",
        "path",
        "text",
    }
    top = 0
    for line, group in zip(ODD, picture, strict=True):
        texts = [node.text for node in group.findall(".//{*}text")]
        assert texts[-len(line.split()) :] == line.split()
        assert group.get("transform") == f"translate(0 {top})"
        top += int(group[0].get("height"))
    assert picture.get("height") == str(top)


def test_latex_and_drawings_keep_tokens_as_text(parse):
    latex = parse("\n".join(ODD), "--format", "latex").out
    assert latex.count(r"\begin{forest}") == len(ODD)
    assert r"[{\&amp;}]" in latex and r"[{\textbackslash{}}]" in latex
    drawings = parse("\n".join(ODD), "--format", "draw").out.split("\n\n")[:-1]
    assert [drawing.split("\n")[-1].split() for drawing in drawings] == [x.split() for x in ODD]


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_the_root_can_be_renamed(parse, monkeypatch, format):
    monkeypatch.setattr(pipeline, "MAX_TOKENS", 3)
    text, flags = "Mary fell .\nthe dog fell .", ("--format", format)
    flags += ("--k-best", 2) * (format != "conllu")  # which has one tree a sentence
    assert parse(text, *flags, "--root", "UPS").out == parse(text, *flags).out.replace("TOP", "UPS")


def test_the_root_may_have_no_label_but_no_bracket(parse):
    assert parse("Mary fell .", "--root", "").out.startswith("( (S ")
    assert "--root" in parse("", "--root", "A)", status=1).err


def test_given_tags_are_kept_and_strange_ones_are_named_once(parse):
    text = "the/DT saw/JJ 1/2/NN fell/VBD\n" + "a/DET dog barks/VERB\n" * 600
    result = parse(text, "--format", "json", input="tagged")
    first, second, *_ = result.records
    assert first["tags"] == ["DT", "JJ", "NN", "VBD"] and first["tokens"][2] == "1/2"
    assert second["status"] == "ok" and second["tags"][:2] == ["DT", "NN"]
    warnings = result.err.splitlines()
    assert [re.search("line 2: .*?'(.*?)'", line)[1] for line in warnings] == ["DET", "dog", "VERB"]


def test_warnings_about_tags_are_few(parse):
    warnings = parse(" ".join(f"dog/T{n}" for n in range(50)), input="tagged").err.splitlines()
    assert len(warnings) == 20 and "no more" in warnings[-1]


def test_a_model_of_tags_says_when_it_lacks_them(toy_model):
    def tags_only(input, text):
        return run("parse", "-m", toy_model("paper-tags"), "--input", input, stdin=text)

    for input in ("tokens", "tagged"):
        result = tags_only(input, "\nMary fell")
        assert result.status == 1 and "line 2: this model reads only tags" in result.err
    result = tags_only("tagged", "Mary/NNP fell")
    assert result.status == 0 and "'fell' has no tag; this model reads only tags" in result.err


def test_a_treebank_gives_its_words_and_on_request_its_tags(parse):
    trees = "( (S (NP-1 (NN New\nYork)) (JJ fell) (-NONE- *)))\n(S (-NONE- *))\n(TOP (NN Mary))"
    free, gold = (
        parse(trees, "--format=json", *flags, input="trees").records
        for flags in ([], ["--gold-tags"])
    )
    assert [record["tokens"] for record in free] == [["New\nYork", "fell"], [], ["Mary"]]
    assert [record["tags"] for record in gold] == [["NN", "JJ"], [], ["NN"]]
    assert free[0]["tags"] != gold[0]["tags"]
    assert len(parse(trees, input="trees").lines) == 3


@pytest.mark.parametrize("broken", ["(S (NN a)", "(S (NN a)))"])
def test_a_malformed_tree_is_named(parse, broken):
    result = parse(f"(TOP (NN a))\n{broken}\n(TOP (NN b))\n", input="trees", status=1)
    assert "standard input, line 2" in result.err


def test_the_k_best_trees_give_spans_their_shares(parse):
    record, empty = parse(f"{AMBIGUOUS}\n\n", "--k-best", 8, "--format", "json").records
    trees = [other["tree"] for other in record["alternatives"]]
    logprobs = [other["logprob"] for other in record["alternatives"]]
    assert len(set(trees)) == 8 and logprobs == sorted(logprobs, reverse=True)
    assert (trees[0], logprobs[0]) == (record["tree"], record["logprob"])
    spans = [parse_tree(tree).spans() for tree in trees]
    for span, share in zip(record["spans"], record["span_shares"], strict=True):
        mass = sum(
            math.exp(p) for p, has in zip(logprobs, spans, strict=True) if tuple(span) in has
        )
        assert share == pytest.approx(mass / sum(map(math.exp, logprobs)), abs=1e-6)
    assert min(record["span_shares"]) < 1 == record["span_shares"][0]
    assert empty["alternatives"] == empty["span_shares"] == []
    assert parse(f"{AMBIGUOUS}\n\n", "--k-best", 8).lines == [*trees, "", ""]


def test_shares_survive_tiny_probabilities_and_count_a_repeated_span_apart():
    once, twice = [("NP", 0, 1)], [("NP", 0, 1)] * 2
    assert span_shares([twice, once], [-9000.0, -9000.0]) == [1, 0.5]
    assert span_shares([once, twice], [-9000.0, -9000.0]) == [1]


@pytest.mark.parametrize("input", ["tokens", "text"])
def test_a_sentence_past_the_limit_is_flagged_and_the_run_goes_on(parse, input):
    text = f"Mary fell .\n\n{TOO_LONG}\n\nJohn fell .\n"
    result = parse(text, "--format", "json", "--k-best", 2, input=input)
    before, long, after = (record for record in result.records if record["tokens"])
    assert [before["status"], long["status"], after["status"]] == ["ok", "fallback", "ok"]
    assert long["tree"] == str(flat_tree(long["tokens"])) and set(long["tags"]) == {"XX"}
    assert long["spans"] == [["TOP", 0, len(long["tokens"])]]
    assert (long["logprob"], long["span_shares"], long["alternatives"]) == (None, [None], [])
    warning, count = result.err.splitlines()
    assert "line 3" in warning and "10,000" in warning and count.endswith(" 1 flagged")
    assert long["tree"] in parse(text, input=input).lines


@pytest.mark.parametrize("threads", [1, 3])
def test_strict_stops_after_the_sentences_before(parse, threads):
    before = toy_lines(300)
    result = parse(f"{before}{TOO_LONG}\n{before}", "--strict", "--threads", threads, status=1)
    assert result.out == parse(before).out
    assert re.fullmatch(r"gardenpath: error: standard input, line 301: .*--strict\n", result.err)


def test_a_sentence_of_five_thousand_tokens_is_parsed(parse):
    [record] = parse("Mary saw a dog" + " of the barn" * 1666, "--format=json", "--beam=2").records
    assert record["status"] == "ok" and len(parse_tree(record["tree"]).leaves()) == 5002


def test_threads_and_files_do_not_change_the_output(parse, tmp_path):
    texts = [toy_lines(count, seed) for seed, count in enumerate((500, 0, 3, 200))]
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.txt").write_text(text)
    expected = parse("".join(texts), "--format", "json").records
    records = parse("", tmp_path, "--format", "json", "--threads", 3).records
    files = [record.pop("source_file") for record in records]
    assert records == expected
    assert files[499:501] == [str(tmp_path / "0.txt"), str(tmp_path / "2.txt")]


def test_documents_keep_their_fields(parse):
    fields = {"id": 2**70, "meta": {"a": "x\u2028y"}, "tags": ["news"], "input_tags": 1}
    lines = [json.dumps(fields | {"body": "Mary fell. John \ud83d slept."}), '{"body": ""}']
    first, second, empty = parse("\n".join(lines), "--field", "body", input="jsonl").records
    kept = {"id": 2**70, "meta": {"a": "x\u2028y"}, "input_input_tags": ["news"], "input_tags": 1}
    assert first.items() >= kept.items() and second.items() >= kept.items()
    assert second["tokens"] == ["John", "\ud83d", "slept", "."] and "body" not in second
    assert first["tags"] == ["NNP", "VBD", "."] and empty["status"] == "empty"


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".bz2", bz2), (".XZ", lzma)])
def test_input_and_output_may_be_compressed(parse, tmp_path, suffix, module):
    source, target = tmp_path / f"in{suffix}", tmp_path / f"out{suffix}"
    source.write_bytes(module.compress(toy_lines(5).encode()))
    assert parse("", source, "-o", target).out == ""
    assert module.decompress(target.read_bytes()).decode() == parse(toy_lines(5)).out


def test_an_input_is_never_the_output(parse, toy_model, tmp_path):
    path, link = tmp_path / "in.txt", tmp_path / "link"
    path.write_text("Mary fell .\n")
    link.symlink_to(path)
    for given, output in ((path, path), (path, link), (tmp_path, path), (path, toy_model())):
        assert "same file" in parse("", given, "-o", output, status=1).err
    assert path.read_text() == "Mary fell .\n"


def test_a_failed_run_keeps_the_old_output(parse, tmp_path):
    (output := tmp_path / "out").write_text("old")
    parse(b"Mary fell\n\xff\n", "-o", output, status=1)
    assert list(tmp_path.iterdir()) == [output] and output.read_text() == "old"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--beam 0", "beam"),
        ("--beam 10001", "10,?000"),
        ("--k-best 0", "from 1"),
        ("--threads 0", "from 1"),
        ("--gold-tags", "--input trees"),
        ("--field body", "--input jsonl"),
        ("--encoding rot13", "--encoding"),
        ("- absent.txt", "absent.txt: No such file"),
        ("--out-dir trees", "give files"),
        ("-o absent/out", "cannot write absent/out"),
    ],
)
def test_a_bad_flag_gets_one_error_and_no_output(parse, flags, message):
    result = parse("Mary fell\n", *flags.split(), status=1)
    assert re.fullmatch(f"gardenpath: error: .*{message}.*\n", result.err) and not result.out


def test_control_characters_in_a_missing_file_s_name_do_not_reach_the_terminal(tmp_path):
    for command in (["parse"], ["info"], ["parse", "-o"]):
        failed = run(*command, tmp_path / "gone\x1b[2J" / "x", stdin="A dog.")
        assert "\x1b" not in failed.err and "gone\\x1b[2J" in failed.err
