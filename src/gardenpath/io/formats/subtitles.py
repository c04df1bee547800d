"""Subtitles in SubRip (.srt) or WebVTT (.vtt): what is said, without numbers, times or markup."""

import html
import re
from collections.abc import Iterable, Iterator
from html.entities import html5

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import BYTE_ORDER_MARK
from gardenpath.io.document import Document, Prose
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions

_TIME = r"((?:[0-9]{1,4}:){1,2}[0-9]{1,2})(?:[,.][0-9]{1,3})?"
TIMES = re.compile(rf"{_TIME}\s*-->\s*{_TIME}")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
# Only the tags that players know, since people also type < and > as they are.
_MARKUP = re.compile(
    r"<rt>[^<>]*+|\{\\[^{}]*+\}|\{/?[ibu]\}|<[0-9:]{4,12}\.[0-9]{3}>|<lang[ .][^<>]*+>"
    r"|</?(?:[ibuscv]|font|span|em|strong|lang|ruby|rt)(?:\.[^\s<>]*+)?(?:\s++\w++\s*+=[^<>]*+)?\s*+>",
    re.IGNORECASE,
)
_WORD_TIME = re.compile(r"<[0-9:]{4,12}\.[0-9]{3}><c>")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]*+)>")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|(\w{1,32}));")
_DASH = re.compile(r"(?:[-‐–—]++(?![0-9])|>>+)\s*")
_NEXT_SPEAKER = re.compile(r"""(?:(?<=[.!?…])|(?<=[.!?…]["”])) ?(?=[-‐–—] ?[^\W\d_a-z])| (?=>>)""")
# In a line that a speaker's dash opens, the next speaker's dash needs no stop before it.
_NEXT_DASH = re.compile(r" (?=[-‐–—] ?(?!I\b)[^\W\d_a-z])")
_SILENCE = 3  # seconds between cues, after which no sentence goes on

_Line = tuple[int, str]


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    prose = Prose()
    for number, text, is_new in spoken_lines(file.lines(), file.name):
        if is_new:
            prose.end_paragraph()
        else:
            prose.wrap()
        prose.mark(f"line {number}")
        prose.add(text)
    yield prose.document(file.name)


def spoken_lines(lines: Iterable[str], name: str) -> Iterator[tuple[int, str, bool]]:
    """Each piece of speech: its line's number, its text, and whether it must begin a sentence."""
    last_end, voice, is_new = None, None, True
    for number, line in _without_rolled_lines(_times_and_text(lines)):
        if times := TIMES.match(line):
            is_new |= (
                last_end is not None and not -_SILENCE < _seconds(times[1]) - last_end < _SILENCE
            )
            last_end = _seconds(times[2])
            continue
        if last_end is None or ("-->" in line and line[0].isdigit()):
            raise GardenpathError(
                f"{name}, line {number}: expected a subtitle's times, such as "
                f"00:00:01,000 --> 00:00:04,000, but found {line[:40]!r}; mend or remove the line"
            )
        for part in _BREAK.split(line):
            pieces = _VOICE.split(part)
            for speaker, speech in zip([None, *pieces[1::2]], pieces[::2], strict=True):
                if speaker is not None:
                    is_new, voice = is_new or speaker != voice, speaker
                for text in _turns(_ENTITY.sub(_character, _MARKUP.sub("", speech)).strip()):
                    if dash := _DASH.match(text):
                        text, is_new = text[dash.end() :], True
                    if text:
                        yield number, text, is_new
                        is_new = False


def _without_rolled_lines(lines: Iterable[_Line]) -> Iterator[_Line]:
    """Automatic captions roll: a line is shown again, untimed, above the next one."""
    last, is_rolling, starts_cue = "", False, False
    for number, line in lines:
        if TIMES.match(line):
            starts_cue = True
        else:
            is_rolling |= bool(_WORD_TIME.search(line))
            is_repeat = is_rolling and starts_cue and line.split() == last.split()
            last, starts_cue = _MARKUP.sub("", line), False
            if is_repeat:
                continue
        yield number, line


def _character(entity: re.Match[str]) -> str:
    return html5.get(f"{entity[1]};", entity[0]) if entity[1] else html.unescape(entity[0])


def _turns(speech: str) -> list[str]:
    parts = _NEXT_DASH.split(speech) if _DASH.match(speech) else [speech]
    return [turn for part in parts for turn in _NEXT_SPEAKER.split(part)]


def _times_and_text(lines: Iterable[str]) -> Iterator[_Line]:
    """Without blank lines, WebVTT's header and notes, and the number or name above the times."""
    held: _Line | None = None  # the next line tells whether it names a cue
    held_starts_block = False
    are_numbered: bool | None = None  # as the cue before was
    starts_block, is_webvtt, in_note = True, False, False
    for number, line in enumerate(lines, 1):
        if not (line := line.lstrip(BYTE_ORDER_MARK).strip()):
            if held and not (held[1].isdigit() and held_starts_block and are_numbered is not False):
                yield held
                held = None
            starts_block, in_note = True, False
            continue
        if TIMES.match(line):
            in_note = False
            are_numbered = bool(held) and (held_starts_block or bool(are_numbered))
            held = None if are_numbered else held
        if held:
            yield held
            held = None
        is_webvtt |= starts_block and line.startswith("WEBVTT")
        in_note |= is_webvtt and starts_block and bool(_NOT_A_CUE.match(line))
        if not in_note:
            if not TIMES.match(line) and (line.isdigit() or (starts_block and is_webvtt)):
                held, held_starts_block = (number, line), starts_block
            else:
                yield number, line
        starts_block = False
    if held:
        yield held


def _seconds(time: str) -> int:
    return sum(int(part) * 60**power for power, part in enumerate(reversed(time.split(":"))))
