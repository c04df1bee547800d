"""SubRip and WebVTT."""

import pytest
from documents import documents, paragraphs

from gardenpath.errors import GardenpathError

FIRST, SECOND = "00:00:01,000 --> 00:00:02,000", "00:00:02,000 --> 00:00:03,000"


@pytest.mark.parametrize(
    ("cue", "said"),
    [
        ("I <3 you, and 4 > 2", ["I <3 you, and 4 > 2"]),
        ("if a <b and c > d", ["if a <b and c > d"]),
        ('<font color="red"><I>Run</I></font> {\\an8}<c.loud>now</c>', ["Run now"]),
        ("Tea&copy &notes; R&amp;D &#233;", ["Tea&copy &notes; R&D é"]),
        ("<v Ann>Come in</v> <v Bo>Why <v.soft Bo>not", ["Come in", "Why not"]),
        ("- Come in - No thanks", ["Come in", "No thanks"]),
        ("Come in. -No. &gt;&gt; Please", ["Come in.", "No.", "Please"]),
        ("- Well - I think so - or not", ["Well - I think so - or not"]),
        ("-5 degrees<br>tonight", ["-5 degrees tonight"]),
        ("<ruby>Kyoto<rt>kyo to</rt></ruby> <00:00:01.500>sleeps", ["Kyoto sleeps"]),
        ("a half-\nbaked plan", ["a half-\nbaked plan"]),
    ],
)
def test_a_cue_gives_what_is_said(tmp_path, cue, said):
    assert paragraphs(tmp_path, "subtitles", f"1\n{FIRST}\n{cue}\n") == said


@pytest.mark.parametrize(
    "text",
    [
        f"WEBVTT\n\n{FIRST}\nRoom\n101\n\n{SECOND}\nis free\n",
        f"WEBVTT\n\nNOTE unsaid\n\n1\n{FIRST}\nRoom\n101\n\nlast\n{SECOND}\nis free\n",
        f"1\n{FIRST}\nRoom\n101\n\n2\n{SECOND}\nis free\n",
        f"1\n{FIRST}\nRoom\n101\n2\n{SECOND}\nis free\n",
        f"{FIRST}\nRoom\n101\n{SECOND}\nis free\n",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", " \r\n"])
def test_a_number_that_is_said_is_kept(tmp_path, text, line_end):
    saved = "\ufeff" + text.replace("\n", line_end)
    assert paragraphs(tmp_path, "subtitles", saved) == ["Room 101 is free"]


def test_a_silence_ends_a_sentence_and_lines_are_named(tmp_path):
    text = f"1\n\n{FIRST}\n\nWait\n\n\n2\n\n00:00:09,000 --> 00:00:10,000\n\nfor me\n"
    (document,) = documents(tmp_path, "subtitles", text)
    assert document.text == "Wait\n\nfor me"
    assert document.prose.landmark(document.text.index("for")) == "line 12"


def test_prose_is_not_subtitles(tmp_path):
    with pytest.raises(GardenpathError, match="line 2: expected a subtitle's times"):
        documents(tmp_path, "subtitles", "\nPlain prose.\n")
