"""Parsing many documents, and taking the results to data frames."""

import json
import math
import warnings
from itertools import count, islice, repeat

import pytest
from toy_treebank import toy_trees

from gardenpath import GardenpathError, GardenpathWarning, load, read_documents
from gardenpath.cli.main import main
from gardenpath.decoding.pipeline import Pipeline

LINES = [" ".join(tree.leaves()).capitalize() for tree in toy_trees(300, seed=3)]
DOCUMENTS = ["  ".join(LINES[i : i + i % 4]) for i in range(len(LINES))]
COLUMN = ["Mary saw the dog. The cat fell.", None, "", "The (old) dog fell."]


@pytest.fixture(scope="module")
def parser(toy_model):
    return load(toy_model())


def records(documents):
    return [[(parse.text, parse.to_dict()) for parse in parses] for parses in documents]


@pytest.mark.parametrize("threads", [1, 2])
def test_each_document_gets_what_parse_text_gives(parser, threads):
    found = parser.parse_texts(iter(DOCUMENTS), threads=threads)
    assert records(found) == records(map(parser.parse_text, DOCUMENTS))


def test_a_batch_spans_documents(parser, monkeypatch):
    sizes, parse = [], Pipeline.parse
    monkeypatch.setattr(Pipeline, "parse", lambda *a: sizes.append(len(a[1])) or parse(*a))
    assert len(list(parser.parse_texts(LINES[:50]))) == 50
    assert sizes == [50]


@pytest.mark.parametrize(("document", "sentences"), [(COLUMN[0], 2), (None, 0)])
def test_it_is_lazy(parser, document, sentences):
    read = count()
    found = parser.parse_texts(text for text, _ in zip(repeat(document), read, strict=False))
    assert next(read) == 0
    assert [len(parses) for parses in islice(found, 3)] == [sentences] * 3
    assert next(read) < 5000


@pytest.mark.parametrize("dtype", [object, "string", "string[pyarrow]", "category", None])
def test_a_pandas_column_with_missing_values(parser, dtype):
    pandas = pytest.importorskip("pandas")
    pytest.importorskip("pyarrow")
    column = pandas.Series([*COLUMN, math.nan, pandas.NA], index=range(9, 3, -1), dtype=dtype)
    assert [len(parses) for parses in parser.parse_texts(column)] == [2, 0, 0, 1, 0, 0]
    with pytest.raises(GardenpathError, match="not a DataFrame: give one column"):
        parser.parse_texts(column.to_frame("text"))


def test_a_polars_column_with_missing_values(parser):
    polars = pytest.importorskip("polars")
    table = polars.DataFrame({"text": COLUMN})
    found = list(parser.parse_texts(table["text"]))
    assert [len(parses) for parses in found] == [2, 0, 0, 1]
    rows = [parse.to_dict() for parses in found for parse in parses]
    assert polars.DataFrame(rows).to_dicts() == rows
    with pytest.raises(GardenpathError, match="give one column"):
        parser.parse_texts(table)


def test_a_bad_document_is_named_and_loses_none_before_it(parser):
    found = parser.parse_texts([COLUMN[0], None, 42])
    assert [len(next(found)), len(next(found))] == [2, 0]
    with pytest.raises(GardenpathError, match="document 3: 42 is no text"):
        next(found)


def test_read_documents_and_spans(parser, tmp_path):
    (path := tmp_path / "notes.md").write_text("Mary saw *the* dog.\n")
    documents = [*read_documents(path), "Mary saw the dog."]
    [free], [bound] = parser.parse_texts(documents, spans=[None, [(0, 8)]])
    assert free.leaves() == bound.leaves()
    assert [(0, 2) in [span[1:] for span in p.spans()] for p in (free, bound)] == [False, True]


@pytest.mark.parametrize("root", ["TOP", "ROOT"])
def test_a_record_is_that_of_the_command(parser, toy_model, tmp_path, capsys, root):
    lines = ["Mary saw the (old) dog.", "", "The cat fell."]
    (path := tmp_path / "lines.txt").write_text("\n".join(lines))
    flags = ["--input", "lines", "--format", "json", "--root", root]
    assert main(["parse", "-m", str(toy_model()), *flags, str(path)]) == 0
    written = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    for record in written:
        record["spans"] = [
            dict(zip(("label", "start", "end"), s, strict=True)) for s in record["spans"]
        ]
    assert [parse.to_dict() for parse in parser.parse_many(lines, root=root)] == written


def test_records_go_through_parquet(parser, tmp_path):
    pandas, parquet = pytest.importorskip("pandas"), pytest.importorskip("pyarrow.parquet")
    parses = list(parser.parse_many(["Mary saw the dog.", "", "The cat fell."]))
    for things in (parses, [phrase for parse in parses for phrase in parse.constituents()]):
        rows = [thing.to_dict() for thing in things]
        pandas.DataFrame(rows).to_parquet(tmp_path / "table.parquet")
        assert parquet.read_table(tmp_path / "table.parquet").to_pylist() == rows


@pytest.mark.parametrize("root", ["ROOT", "DOC", ""])
def test_the_root_takes_any_label(parser, root):
    usual = parser.parse("Mary saw the dog.")
    [[parse]] = parser.parse_texts(["Mary saw the dog."], root=root)
    assert (parse.label, parse.spans()[0]) == (root, (root, 0, 5))
    assert str(parse) == str(usual).replace("TOP", root)
    assert parse.constituents() == usual.constituents()
    assert parser.score(parse) == parser.score(usual)
    assert {each.label for each, _ in parser.k_best("Mary fell.", 3, root=root)} == {root}
    assert parser.parse("", root=root).label == root


@pytest.mark.parametrize(
    "text", ["It rained. We left.", "Is it late? “Yes,” she said.", "News\nIt rained!  We left"]
)
def test_parse_many_warns_once_of_strings_with_several_sentences(parser, text):
    with pytest.warns(GardenpathWarning, match="sentence 2: .* use parse_texts") as caught:
        assert len(list(parser.parse_many(["Mary fell.", text, text]))) == 3
    assert len(caught) == 1


def test_parse_many_is_silent_about_one_sentence(parser):
    sentences = [
        "Dr. Smith met Mr. J. Jones of the U.S. Army at 5 p.m. on Jan. 3.",
        "She said, “It rained. We left.”",
        "We left (it rained. It was late) and went home.",
        '"Is it late?" Mary asked.',
        "10. Stir the soup.",
        "The owl slept in\nLondon.",
        ["It", "rained", ".", "We", "left", "."],
    ]
    with warnings.catch_warnings(action="error"):
        assert len(list(parser.parse_many(sentences))) == len(sentences)
