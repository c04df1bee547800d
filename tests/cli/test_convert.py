import gzip

import pytest
from commands import run

from gardenpath.io.writers.formats import OUTPUT_FORMATS

BODY = "(S (NP-SBJ-1 (NNS Owls)) (VP (VBP hoot) (NP (-NONE- *T*-1))))"
CLEAN = "(TOP (S (NP (NNS Owls)) (VP (VBP hoot))))"


def convert(text, *flags):
    result = run("convert", *flags, stdin=text)
    assert result.status == 0, result.err
    return result


def test_every_dialect_comes_out_the_same():
    wrapped = [f"({root} {BODY})" for root in ("", "TOP", "ROOT", "S1")]
    dialects = [
        "*x* banner *x*",
        *wrapped,
        BODY,
        f"( {BODY}\n (ID a,1))",
        BODY.replace(" (", "\n\t("),
    ]
    assert convert("\n".join(dialects)).lines == [CLEAN] * 7


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--format tokens", "Owls hoot"),
        ("--format tagged", "Owls/NNS hoot/VBP"),
        ("--root ROOT --keep-function-tags", "(ROOT (S (NP-SBJ (NNS Owls)) (VP (VBP hoot))))"),
    ],
)
def test_formats_and_flags(flags, expected):
    assert convert(BODY, *flags.split()).lines == [expected]


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_a_parsed_tree_is_written_as_parse_writes_it(toy_model, format):
    def parse(*flags):
        text = "Mary saw <a> dog .\nJohn fell .\n"
        return run("parse", "-m", toy_model(), "--input", "tokens", *flags, stdin=text)

    converted, parsed = convert(parse().out, "--format", format), parse("--format", format)
    if format == "json":
        assert converted.records == [record | {"logprob": None} for record in parsed.records]
    else:
        assert converted.out == parsed.out


def test_a_tree_without_words_keeps_its_line_and_a_word_with_a_space_stays_one():
    result = convert("(X (-NONE- *))\n(NP (NNP San José) (CD 1\u00a0000))", "--format", "tokens")
    assert result.lines == ["", "San_José 1_000"]
    assert "line 1: this tree has no word" in result.err and "line 2: a word holds" in result.err


def test_a_deep_tree_is_converted():
    deep = "(TOP " + "(X " * 5000 + "(Y z)" + ")" * 5001
    assert convert(deep).lines == [deep]
    assert len(convert(deep, "--format", "json").records[0]["spans"]) == 5001


def test_files_are_written_whole_and_never_over_an_input(tmp_path):
    source, target = tmp_path / "in.mrg", tmp_path / "out.gz"
    source.write_text(BODY)
    convert("", source, "-o", target)
    assert gzip.decompress(target.read_bytes()).decode() == CLEAN + "\n"
    assert "same file" in run("convert", source, "-o", source).err
    source.write_text(f"{BODY}\n{BODY})")
    result = run("convert", source, "-o", tmp_path / "new")
    assert result.status == 1 and "in.mrg, line 2" in result.err
    assert sorted(tmp_path.iterdir()) == [source, target]
