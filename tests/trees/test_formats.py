"""TIGER-XML, the export format, Alpino's and AnCora's XML, and the Chinese Treebank's files."""

import gzip
import json
import re
import shutil
from itertools import chain, islice, repeat
from pathlib import Path

import pytest
from commands import run

from gardenpath import GardenpathError, GardenpathWarning, read_documents, read_trees
from gardenpath.trees.treebank import located_trees, parse_tree

pytestmark = pytest.mark.filterwarnings("ignore:phrases with gaps")

SAMPLES = Path(__file__).parents[1] / "fixtures" / "treebanks"
GERMAN = [
    "(TOP (S (NP-OA (ART Den) (NN Käse)) (VAFIN hat) (PPER sie) ($-LRB- -LRB-) "
    "(VP-OC (ADV gern) ($-LRB- -RRB-) (VVPP gegessen))) ($. .))",
    "(TOP (NN Grüße))",
    "(TOP ($-LRB- ``) (NP (XY #) (XY #500)) ($-LRB- '') (PTKANT Ja))",
]
TAGGED = {
    "german.export": GERMAN,
    "german.xml": GERMAN,
    "dutch.xml": [
        "(TOP (smain (conj-obj1 (n Thee) (n koffie)) (let ,) (ww heeft) (name Zoë) "
        "(ppart-vc (ww gezet))))"
    ],
    "spanish.xml": [
        "(TOP (sentence (grup.verb (vmip000 Vive)) (sp-cc (prep (sp000 cerca) (sp000 de)) "
        "(sn (grup.nom (np00000 Río) (np00000 Frío) (fpa -LRB-) (z 2)))) (fp .)))"
    ],
    "chinese.fid": [
        "(TOP (IP-HLN (NP-SBJ (NN 猫)) (VP (VV 睡觉))))",
        "(TOP (IP (VP (VV 看) (NP-OBJ (PU <) (NN 书) (PU >))) (PU 。)))",
        "(TOP (FRAG (PU （) (VV 完) (PU ）)))",
        "(TOP (IP (VP (VA 好))))",
    ],
}
CLEAN = {name: [str(parse_tree(tree)) for tree in trees] for name, trees in TAGGED.items()}
each_sample = pytest.mark.parametrize("name", TAGGED)


def sample(name):
    return (SAMPLES / name).read_text("utf-8")


@each_sample
def test_function_tags_are_kept_only_on_request(name):
    assert run("convert", SAMPLES / name).lines == CLEAN[name]
    assert run("convert", "--keep-function-tags", SAMPLES / name).lines == TAGGED[name]
    assert list(read_trees(SAMPLES / name)) == list(map(parse_tree, CLEAN[name]))


def test_without_cleaning_words_keep_their_edges_and_tokens_stay_whole():
    assert ("sie", "PPER-SB") in next(read_trees(SAMPLES / "german.xml", clean=False)).pos()
    assert ("Río_Frío", "np0000l") in next(read_trees(SAMPLES / "spanish.xml", clean=False)).pos()


@each_sample
def test_a_file_reads_the_same_however_it_is_saved(name, tmp_path):
    text, expected = sample(name), CLEAN[name]
    for saved in (text.replace("\n", "\r\n"), text.replace("\n", "\r"), f"\ufeff\n{text}\n\n"):
        assert run("convert", stdin=saved).lines == expected
    assert run("convert", stdin=f"{text}\ufeff{text}").lines == expected * 2
    (tmp_path / f"{name.upper()}.gz").write_bytes(gzip.compress(text.encode()))
    (tmp_path / "README").write_text("About these trees.\n")
    assert run("convert", tmp_path).lines == expected
    assert run("search", "--clean", "TOP", tmp_path).lines == expected


@pytest.mark.parametrize("name", ["german.xml", "dutch.xml", "spanish.xml"])
def test_xml_is_read_in_the_encoding_that_it_names(name, tmp_path):
    for encoding in ("ISO-8859-1", "UTF-16"):
        (path := tmp_path / name).write_text(sample(name).replace("UTF-8", encoding), encoding)
        assert run("search", "--clean", "TOP", path).lines == CLEAN[name]
    assert run("convert", stdin=sample(name).replace("\n", "")).lines == CLEAN[name]
    misnamed = sample(name).replace("UTF-8", "ISO-8859-1")
    assert "looks like UTF-8 that is read as Latin-1" in run("convert", stdin=misnamed).err


@pytest.mark.parametrize(
    ("name", "encoding"), [("german.export", "latin-1"), ("chinese.fid", "gbk")]
)
def test_other_files_need_their_encoding_named(name, encoding):
    data = sample(name).encode(encoding)
    assert run("convert", "--encoding", encoding, stdin=data).lines == CLEAN[name]
    assert "name its encoding with --encoding" in run("convert", stdin=data).err


def test_export_needs_no_header_no_lemmas_and_no_tabs():
    text = sample("german.export")
    text = text[text.index("#BOS") :]
    without_lemmas = re.sub(r"(?m)^(\S+)\t+\S+", r"\1", text)
    for saved in (text, without_lemmas, without_lemmas.replace("\t", " ")):
        assert run("convert", stdin=saved).lines == CLEAN["german.export"]
    spaced = "#BOS 1\nNew York\tNE\t--\t-\t500\n#500\tEN-ADD\t--\t-\t0\n#EOS 1\n#BOS 2\n#EOS 2"
    assert run("convert", stdin=spaced).lines == ["(TOP (EN_ADD (NE New York)))", ""]


@pytest.mark.parametrize("name", ["german.export", "german.xml", "dutch.xml", "spanish.xml"])
def test_every_command_takes_it_with_no_flag(name, tmp_path, toy_model):
    path, words = SAMPLES / name, [parse_tree(tree).leaves() for tree in CLEAN[name]]
    assert [document.text.split() for document in read_documents(path)] == words
    parsed = run("parse", "-m", toy_model(), path).out
    assert [parse_tree(line).leaves() for line in parsed.splitlines()] == words
    clean = "\n".join(TAGGED[name])
    assert (
        json.loads(run("eval", path, "-", "--json", "--function-tags", stdin=clean).out)["f1"]
        == 100
    )
    assert "FMeasure       = 100.00" in run("eval", path, "-", "--evalb", stdin=clean).out
    assert len(run("search", "TOP", stdin=sample(name)).lines) == len(words)
    for flags in ([], ["--input", "xml"] * name.endswith("xml")):
        refused = run("parse", "-m", toy_model(), *flags, stdin=sample(name))
        assert refused.status == 1 and "a treebank, which --input trees reads" in refused.err


def test_one_message_counts_the_gaps_of_all_files(tmp_path):
    for name in ("dutch.xml", "german.export", "german.xml"):
        shutil.copy(SAMPLES / name, tmp_path)
    said = f"made continuous: 3, in 3 of 7 trees (the first: {tmp_path / 'dutch.xml'}, line 2)"
    for command in (["convert"], ["search", "NP"], ["search", "--clean", "NP"], ["eval", tmp_path]):
        assert run(*command, tmp_path).err.count(said) == 1
    with pytest.warns(GardenpathWarning, match=re.escape(said)):
        list(read_trees(tmp_path))
    assert not run("convert", SAMPLES / "spanish.xml").err


def test_xml_is_streamed():
    before, sentence, _ = re.split(r'(?s)(<s id="s2">.*?</s>)', sample("german.xml"))
    trees = located_trees(chain([before], repeat(sentence)), "an endless file")
    assert [str(tree) for tree, _ in islice(trees, 1, 4)] == [GERMAN[1]] * 3


def test_marks_are_not_scored():
    """TIGER's `` is no punctuation to Unicode."""
    for name, right, wrong in (
        ("german.xml", "($-LRB- ", "(XY "),
        ("chinese.fid", "(PU （", "(X （"),
    ):
        test = "\n".join(CLEAN[name]).replace(right, wrong)
        gold = SAMPLES / name
        assert json.loads(run("eval", gold, "-", "--json", stdin=test).out)["tagging"] == 100


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("german.export", "#EOS 3", "", "line 29: what starts here never ends; add its #EOS"),
        ("german.export", "#EOS 1", "", "line 12: what starts here never ends"),
        ("german.export", "#EOT WORDTAG", "", "line 7: what starts here never ends; add its #EOT"),
        ("german.export", "#BOS 2", "%% 2", "line 27: 'Grüße.*is outside any sentence"),
        ("german.export", "HD\t502", "HD\t503", "line 15: this sentence has no phrase #503"),
        ("german.export", "HD\t502", "HD", "line 15: 'hat.*is no line of the export format"),
        ("german.export", "\t3.Sg", "\t", "line 15: this line has other columns than line 13"),
        ("german.export", "S\t--\t--\t0", "S\t--\t--\t500", "line 12: .*'NP' lies within itself"),
        ("german.xml", 'idref="s1_2"', 'idref="x"', "line 27: this sentence has no id 'x'"),
        ("german.xml", 'idref="s1_2"', 'idref="s1_3"', "line 32: 's1_3' has two parents"),
        ("german.xml", 't id="s1_2"', 't id="s1_1"', "line 17: .* the id 's1_1' twice"),
        ("german.xml", 'word="hat"', 'word=""', "line 18: this <t> has no word="),
        ("german.xml", "</corpus>", "", "this XML is damaged .it ends too soon"),
        ("german.xml", 'word="hat"', 'word="&"', "line 18: this XML is damaged"),
        ("german.xml", "<corpus ", '<!DOCTYPE c [<!ENTITY a "aa">]><corpus ', "the entity 'a'"),
        ("german.xml", "UTF-8", "nonsense", "there is no text encoding 'nonsense'"),
        ("dutch.xml", 'begin="3"', 'begin="2"', "give this word a position of its own"),
        ("dutch.xml", 'cat="conj"', "", "line 8: this <node> has no cat="),
        ("spanish.xml", " wd=", " form=", "is XML, but not that of TIGER, Alpino or AnCora"),
    ],
)
def test_a_fault_is_named_with_its_line(name, old, new, message, tmp_path):
    (path := tmp_path / name).write_text(sample(name).replace(old, new), "utf-8")
    with pytest.raises(GardenpathError, match=message):
        list(read_trees(path))


def test_markup_without_trees_is_never_read_in_silence():
    assert "holds markup, but no tree" in run("convert", stdin="<DOC>\n</DOC>\n").err
    linked = '<corpus><body><subcorpus name="a" external="file:a.xml"/></body></corpus>'
    assert "'file:a.xml' is not followed" in run("convert", stdin=linked).err


def test_sequoias_fixed_phrases_are_split_but_not_a_parsers_tokens():
    body = "(SENT (CLO-A_OBJ y) (PP-MOD (P+D à_partir_du) (NC _)))"
    assert str(parse_tree(f"( {body})")) == (
        "(TOP (SENT (CLO y) (PP (P+D à) (P+D partir) (P+D du) (NC _))))"
    )
    assert parse_tree(f"(TOP {body})").leaves() == ["y", "à_partir_du", "_"]
