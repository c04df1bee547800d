"""Markdown, HTML and XML."""

import re

import pytest
from documents import documents, paragraphs
from hypothesis import given
from hypothesis import strategies as st
from tree_strategies import seeded

from gardenpath.errors import GardenpathError


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("# Tides #\nThey *rise*\nand **fall**", ["Tides", "They rise and fall"]),
        ("---\ntitle: No\n---\nYes", ["Yes"]),
        ("---\nA rule is no front matter\n\n---\n", ["A rule is no front matter"]),
        ("See [it](a 'b') ![c](d)<http://e.f> [too][g]\n\n[g]: h", ["See it too"]),
        ("Run `ls -l` now\n\n`ls`\n\n    ls\n\n~~~\nls\n~~~\n$$\nx\n$$", ["Run ls -l now"]),
        ("`ls` costs $5 or $6, and $n$ is $$m$$ big", ["ls costs $5 or $6, and n is big"]),
        ("1. one\n   - [x] two\n\n> three\n> four", ["one", "two", "three four"]),
        ("a | b\n-|-\nc \\| d | e", ["a", "b", "c | d", "e"]),
        ("Tea[^1] helps\n\n[^1]: Green\n\n    Hot", ["Tea helps", "Green", "Hot"]),
        ("R&amp;D \\*x\\* &notes a_b_c", ["R&D *x* &notes a_b_c"]),
        ("a<!-- b --> <del>c</del><b>d</b>\n\n<div>\ne &lt;\n</div>", ["a d", "e <"]),
        ("The <select> tag\n\nMore", ["The <select> tag", "More"]),
        ("one  \ntwo\\\nthree re-\nmade", ["one\ntwo\nthree re-\nmade"]),
        ("## Name {#id}\n::: note\nText\n:::\n\n!!! tip\n    More", ["Name", "Text", "More"]),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markdown_gives_its_prose(tmp_path, text, prose, line_end):
    assert paragraphs(tmp_path, "markdown", "\ufeff" + text.replace("\n", line_end)) == prose


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("<head><title>a</title><style>b</style><h1>c</h1>d<script>'<p>e'</script>", ["c", "d"]),
        ("<p>un<b>tie</b>\n\n it<p>now<ul><li>a<li>b</ul>", ["untie it", "now", "a", "b"]),
        ("<p hidden>a<p>b<li style='display: none'>c<li>d<!-- e -->", ["b", "d"]),
        ("<table><tr><td hidden>a<td>b<tr><td>c</table>", ["b", "c"]),
        ("<ruby>a<rp>(<rt>b<rp>)</ruby> <del>c</del><ins>d</ins>", ["a d"]),
        ("<nav>a</nav><pre>b</pre><p><code>c</code><p><code>d</code> e", ["d e"]),
        ("a<br>b<br><br>c", ["a\nb", "c"]),
        ("1 < 2 &amp; &#x41;&notes &copy b&shy;c", ["1 < 2 & A&notes © bc"]),
        ("a<sup><a href='#n'>1</a></sup> <a href='http://b.c'>http://b.c</a>", ["a"]),
        ("<![if !x]><span style='mso-list:Ignore'>1.</span><![endif]>a<![b]>", ["a"]),
        ("<pre>a b\n\nc</pre>", ["a b", "c"]),
        ("<p>a</p><a href='b", ["a"]),
        ("<div>" * 5000 + "a", ["a"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_html_gives_its_prose(tmp_path, text, prose):
    assert paragraphs(tmp_path, "html", text) == prose


def test_a_page_may_name_its_encoding(tmp_path):
    page = "<meta charset=iso-8859-1><p>“Café”"
    assert paragraphs(tmp_path, "html", page.encode("cp1252")) == ["“Café”"]
    assert paragraphs(tmp_path, "html", page.encode("utf-16")) == ["“Café”"]


MARKDOWN = (
    *("\n", "\r\n", "\r", "\n\n", " ", "  \n", "\t", "\n> ", "\n- ", "\n  - ", "\n1. ", "\n\t"),
    *("\n# ", "\n===\n", "*", "**", "_", "~~", "~", "`", "[", "]", "](a)", "](a 'ab')", "![", "$"),
    *("|", "\n-|-\n", "\\|", "\\", "&amp;", "<b>", "</b>", "\n<div>", "<a\nb='ab'>", "\u00a0"),
    *("[^a]", "\n[^a]: ", "\n: ", "\n[a]: ab\n", "<ab:c>", "\0", "\n!!! a\n", "\n$$", "{#a}"),
)
HTML = (
    *("\n", "\r\n", "\r", " ", "\t", "<p>", "</p>", "<b\r\nab='ab'>", "</b>", "<br>", "&amp;"),
    *("&#10;", "& ", "< ", "<!-- ab -->", "<script>ab</script>", "<code>", "<pre>", "😀", "<![a]>"),
)


@pytest.mark.parametrize(("format", "marks"), [("markdown", MARKDOWN), ("html", HTML)])
@seeded
@given(data=st.data())
def test_offsets_point_at_each_word_in_the_file(tmp_path_factory, format, marks, data):
    folder = tmp_path_factory.getbasetemp()
    pieces = data.draw(st.lists(st.sampled_from([*marks, *["WORD"] * 15]), max_size=40))
    start = data.draw(st.sampled_from(["", "\ufeff"]))

    def places(text):
        (document,) = documents(folder, format, text)
        found = list(re.finditer("W[O0-9][R0-9]D", document.text))
        spans = [document.locate(*word.span()) for word in found]
        assert [text[first:end] for first, end in spans] == [word[0] for word in found]
        return spans

    # Words that are all alike must be found where words that all differ are.
    distinct = [piece.replace("OR", f"{place:02}") for place, piece in enumerate(pieces)]
    assert places(start + "".join(pieces)) == places(start + "".join(distinct))


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_a_word_with_an_entity_spans_it_and_has_its_line(tmp_path, format):
    text = "<p>One</p>\r\n\r\ncaf&eacute; noir"
    (document,) = documents(tmp_path, format, text)
    start = document.text.index("café")
    assert text[slice(*document.locate(start, start + 4))] == "caf&eacute;"
    assert document.prose.landmark(start) == "line 3"


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("<x><y>One</y><z>Two <d>t</d>hree\n\n four</z></x>", ["One", "Two three four"]),
        ("<TEI><teiHeader>a</teiHeader><p>b<note>c</note> d</p></TEI>", ["b d", "c"]),
        ("<p>a <choice><sic>b</sic><corr>c</corr></choice><del>d</del></p>", ["a c"]),
        ("<p>un\n<lb break='no'/>tie<lb/>it</p>", ["untie it"]),
        ("<t><s><w>a</w><w>b</w></s><s><w>c</w></s></t>", ["a b", "c"]),
        ("<essay>A title\n\nIts\ntext<!-- a --></essay>", ["A title", "Its text"]),
        ("<!DOCTYPE a SYSTEM 'absent.dtd'><a>&eacute; <![CDATA[<b>]]></a>", ["é <b>"]),
        ("<?xml version='1.0' encoding='latin1'?><a>é</a>".encode("latin-1"), ["é"]),
        ("<a>" * 5000 + "b" + "</a>" * 5000, ["b"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_xml_gives_its_prose(tmp_path, text, prose):
    assert paragraphs(tmp_path, "xml", text) == prose


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("markdown", "a\n\n" + ">" * 2000 + " b", "line 3: lists and quotes are nested too deeply"),
        ("html", "<p>a\n<!-- b <p>c", "line 2: '<!-- b <p>c' begins a tag or a comment"),
        ("html", "<p>café".encode("latin-1"), "--encoding"),
        ("xml", "<a>\n<b></a>", "damaged.*line 2"),
        ("xml", "<!DOCTYPE a [<!ENTITY b 'c'><!ENTITY d '&b;&b;'>]><a>&d;</a>", "entity 'd'"),
        ("xml", "<!DOCTYPE a [<!ENTITY b SYSTEM 'in'>]><a>&b;</a>", "entity 'b'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_read_is_named(tmp_path, format, text, message):
    with pytest.raises(GardenpathError, match=message):
        documents(tmp_path, format, text)
