"""Word, OpenDocument, RTF, PDF and CHAT."""

import textwrap

import pytest
from documents import documents, docx, odt, paragraphs, pdf, zipped

from gardenpath.errors import GardenpathError, GardenpathWarning
from gardenpath.io.formats.markup import elements


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def p(*parts):
    return "<p>" + "".join(part if part[0] == "<" else run(part) for part in parts) + "</p>"


def field(step):
    return f'<r><fldChar w:fldCharType="{step}"/></r>'


BOX = f"<txbxContent>{p('box')}</txbxContent>"
TWICE = f"<AlternateContent><Choice>{BOX}</Choice><Fallback>{BOX}</Fallback></AlternateContent>"
INNER_TABLE = f"<tbl><tr><tc>{p('b')}</tc><tc><tcPr><vMerge/></tcPr>{p('b')}</tc></tr></tbl>"
FIELD = (field("begin"), "<r><instrText>IF</instrText></r>", field("begin"), field("separate"))


@pytest.mark.parametrize(
    ("body", "prose"),
    [
        (p("un", "tie ", f"<hyperlink>{run('it')}</hyperlink>") + p("now"), ["untie it", "now"]),
        (p(f"<del>{run('a')}</del><moveFrom>{run('b')}</moveFrom><ins>{run('c')}</ins>"), ["c"]),
        (p("<pPr><rPr><del/></rPr></pPr>", "a ") + p("b"), ["a b"]),
        (p(run("a", "<vanish/>"), run("b", '<vanish w:val="0"/>')), ["b"]),
        (p(*FIELD, "a", field("end"), field("separate"), "b", field("end"), "c"), ["bc"]),
        (p("a ", f"<r>{TWICE}</r>", "b"), ["a b", "box"]),
        (f"<sdt><sdtContent>{p('a')}</sdtContent></sdt>", ["a"]),
        (f"<tbl><tr><tc>{p('a')}{INNER_TABLE}</tc></tr></tbl>", ["a", "b"]),
        (p("a", "<r><br/></r>", "b", "<r><noBreakHyphen/><softHyphen/></r>", "c"), ["a\nb-c"]),
        (p("a", '<r><footnoteReference w:id="2"/></r>', " b"), ["a b", "note"]),
        (p('<pPr><pStyle w:val="SourceCode"/></pPr>', "a") + p("b"), ["b"]),
        ("<sdt>" * 3000 + p("a") + "</sdt>" * 3000, ["a"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_word_gives_its_prose(tmp_path, body, prose):
    notes = f'<footnote w:id="1">{p("unused")}</footnote><footnote w:id="2">{p("note")}</footnote>'
    assert paragraphs(tmp_path, "docx", docx(body, footnotes=notes, header=p("head"))) == prose


@pytest.mark.parametrize(
    ("body", "prose"),
    [
        ("<h>a</h><p>b<s/><span>c</span>d<line-break/>e</p>", ["a", "b cd\ne"]),
        ("<tracked-changes><p>a</p></tracked-changes><p>b<annotation>c</annotation></p>", ["b"]),
        ("<p>a<note><note-citation>1</note-citation><p>b</p></note> c</p>", ["a c", "b"]),
        ("<p>a <frame><title>b</title><text-box><p>c</p></text-box></frame>d</p>", ["a d", "c"]),
        ("<p>a<span style-name='T'>b</span></p>", ["a"]),
        ("<p>Prose</p><p style-name='Preformatted_20_Text'>a</p>", ["Prose"]),
        ("<p>A</p><p style-name='Preformatted_20_Text'>text file</p>", ["A", "text file"]),
    ],
)
def test_opendocument_gives_its_prose(tmp_path, body, prose):
    hidden = "<style name='T'><text-properties display='none'/></style>"
    assert paragraphs(tmp_path, "odt", odt(body, hidden)) == prose


@pytest.mark.parametrize(
    ("body", "prose"),
    [
        ("a\r\nb\\par c\\line d\\cell e \\{\\\\\\\nf", ["ab", "c\nd", "e {\\", "f"]),
        (r"\'93caf\'e9\rdblquote  {\f1 \'e4\'e0} {\f2 \'93\'fa\'96\{}", ["“café” да 日本"]),
        (r"\ansicpg1250\f9 \'e8\f0 \'e8", ["čè"]),
        (r"\u233\'e9t\u233?{\uc2\u26085\'93\'fa}{\uc0\u-10179\u-8704 !}", ["été日😀!"]),
        (r'{\field{\*\fldinst HYPERLINK "a"}{\fldrslt b}}{\deleted c}{\v d}\v e\v0 f', ["bf"]),
        (r"{\header a}{\listtext 1.\tab}b{\*\footnote c} d{\pict\bin2 }}}", ["b d", "c"]),
        (r"\bullet\tab a{\shp{\*\shpinst{\sp{\sn b}}{\shptxt c}}{\shprslt c}}", ["a", "c"]),
        (r"{\upr{?}{\*\ud{\u1076?}}}", ["д"]),
        ("{" * 5000 + "a" + "}" * 5000, ["a"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_rtf_gives_its_prose(tmp_path, body, prose):
    fonts = r"{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset204 B;}{\f2\fcharset128 C;}}"
    assert paragraphs(tmp_path, "rtf", r"{\rtf1\ansi" + fonts + body + "}") == prose


ESSAY = [
    "The ferry to Mull left at dawn, and Anna Reid was late. She ran all the way down to the "
    "pier, where Tom and Old Mary Shaw stood waiting in the rain with the bags.",
    "Nobody spoke of it in Oban. When the next boat came, in the middle of a grey afternoon, "
    "they went aboard with a crowd of farmers who were going home from the sales.",
] * 3
SCAN = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("leading", [12, 24])
@pytest.mark.parametrize("indent", ["", "    "])
def test_a_pdf_gives_paragraphs_across_columns_and_pages(tmp_path, columns, leading, indent):
    lines = []
    for text in ESSAY:
        lines += textwrap.wrap(text, 70 // columns, initial_indent=indent) + [""] * (not indent)
    pages = []
    for place, line in enumerate(lines):
        column, row = divmod(place, 7)
        if place % (7 * columns) == 0:
            pages.append([(72, 760, 9, "Island stories"), (300, 60, 10, len(pages) + 1)])
        left = 72 + 250 * (column % columns) + 6 * (len(line) - len(line.lstrip()))
        pages[-1].append((left, 680 - leading * row, 10, line.strip()))
    pages[0].insert(2, (72, 710, 16, "The ferry"))
    found = paragraphs(tmp_path, "pdf", pdf(*pages))
    assert "\n".join(found).split("\n") == ["The ferry", *ESSAY]


def test_a_pdfs_hyphens_ligatures_notes_lists_and_cells(tmp_path):
    first = [
        (72, 700, 10, "The members of the board had \256rmly recom-"),
        (72, 688, 10, "mended that the old bridge"),
        (228, 692, 6, "1"),
        (238, 688, 10, "be closed to"),
        (72, 300, 8, "It was built of wood."),
    ]
    second = [(72, 700, 10, "all traffic:"), (72, 688, 10, "\267 cars"), (72, 676, 10, "2. Vans")]
    second += [(72, 640, 10, "Left cell"), (300, 640, 10, "right cell")]
    (document,) = documents(tmp_path, "pdf", pdf(first, [], second))
    assert document.text.split("\n\n") == [
        "The members of the board had firmly recom-\nmended that the old bridge be closed to "
        "all traffic:",
        *("cars", "Vans", "Left cell", "right cell", "It was built of wood."),
    ]
    assert document.prose.landmark(document.text.index("traffic")) == "page 3"


LOCKED_PDF = pdf([]).replace(
    b"trailer<<",
    b"trailer<</Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % (b"o" * 32, b"u" * 32),
)


@pytest.mark.parametrize(
    ("format", "data", "message"),
    [
        ("pdf", pdf([SCAN]), "page 1: this page is a picture"),
        ("pdf", pdf([(72, 700, 10, "Text.")], [SCAN, (9, 9, 9, "2")]), "page 2: .* OCR"),
        ("pdf", LOCKED_PDF, "locked with a password"),
        ("pdf", b"%PDF-1.4 and no more", "damaged"),
        ("docx", docx(p("a"))[:-30], "damaged"),
        ("docx", odt("<p>a</p>"), "not a Word document"),
        ("docx", b"\xd0\xcf\x11\xe0", "password"),
        ("odt", zipped({"META-INF/manifest.xml": "<a><b><encryption-data/></b></a>"}), "password"),
        ("rtf", r"{\rtf1 It breaks", "breaks off"),
        ("rtf", r"{\rtf1 One.} Two.\par}", "closes too early"),
        ("rtf", "Plain text.", "not RTF"),
        ("chat", "Plain text.", "line 1: expected a line of CHAT"),
        ("chat", "@Begin\n*CHI:\ta [: b .", r"line 2: a \[ has no \]"),
        ("chat", "*CHI:\t" + "<" * 501 + "a", "more than 500 groups"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(tmp_path, format, data, message):
    with pytest.raises(GardenpathError, match=message):
        documents(tmp_path, format, data)


def test_an_archive_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(elements, "LARGEST_PART", 10**6)
    with pytest.raises(GardenpathError, match="more than 1 MB when unpacked"):
        documents(tmp_path, "docx", docx(" " * 2 * 10**6))
    monkeypatch.setattr(elements, "MOST_TAGS", 1000)
    with pytest.raises(GardenpathError, match="more than 1,000 tags"):
        documents(tmp_path, "odt", odt("<p/>" * 1000))


@pytest.mark.parametrize(
    ("tier", "prose"),
    [
        ("<I want> [/] I want &-um xxx ice+cream . \x151_2\x15", "I want ice-cream ."),
        ("he goed [: went] [*] (be)cause 0it (.) ra:ined +...", "he went because rained ."),
        ("+< yes ‡ Mr_Fox &=laughs\n\tis it doggie@f +/?", "yes, Mr Fox is it doggie ?"),
        ("↫b-b↫boy ↑no⌈pe⌉ at 3:30!", "boy nope at 3:30 !"),
        ("the cat ran .\n%mor:\tn|cat\n\t.", "the cat ran ."),
        ("xxx .", ""),
    ],
)
def test_chat_codes_become_prose(tmp_path, tier, prose):
    (document,) = documents(tmp_path, "chat", f"@Begin\n*CHI:\t{tier}\n@End\n")
    assert (document.text, document.layout) == (prose, "lines")


def test_speakers_are_carried_and_chosen(tmp_path):
    text = "\ufeff@UTF8\r\n*MOT: hello.\r\n\r\n*chi:hi\r\n@Comment:\ta\r\n\tb\r\n*MOT:\tsit .\r\n"
    said = [(d.fields["speaker"], d.text, d.where[-6:]) for d in documents(tmp_path, "chat", text)]
    assert said == [
        ("MOT", "hello .", "line 2"),
        ("CHI", "hi", "line 4"),
        ("MOT", "sit .", "line 7"),
    ]
    assert [d.text for d in documents(tmp_path, "chat", text, speakers=("Chi",))] == ["hi"]
    with pytest.warns(GardenpathWarning, match="no utterance of FAT; its speakers are MOT, CHI"):
        assert not documents(tmp_path, "chat", text, speakers=("fat",))


def test_a_browsers_head_and_a_table_of_contents_are_left_out(tmp_path):
    page = [(24, 780, 8, "1/2/25, 9:30 AM"), (300, 780, 8, "Ferries"), (40, 766, 12, "Contents")]
    page += [
        (40, 740, 12, "Mull . . . . . . . 2"),
        (40, 700, 12, "The ferry to Mull left at dawn."),
    ]
    assert paragraphs(tmp_path, "pdf", pdf(page)) == ["Contents", "The ferry to Mull left at dawn."]
