"""Subtitles in SubRip (.srt) or WebVTT (.vtt): what is said, without numbers, times or markup."""

import html
import re
from collections.abc import Iterable, Iterator

from gardenpath.errors import GardenpathError
from gardenpath.files import BYTE_ORDER_MARK

_TIME = r"((?:[0-9]{1,4}:){1,2}[0-9]{1,2})(?:[,.][0-9]{1,3})?"
TIMES = re.compile(rf"{_TIME}\s*-->\s*{_TIME}")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_MARKUP = re.compile(r"</?[A-Za-z0-9][^<>]*>|\{\\[^{}]*\}")
_DASH = re.compile(r"(?:[-‐–—]+(?![0-9])|>>)\s*")
_VOICE = re.compile(r"<v[ .]([^<>]*)>")
_SILENCE = 3  # seconds between cues, after which no sentence goes on

_Line = tuple[int, str]


def spoken_lines(lines: Iterable[str], name: str) -> Iterator[tuple[int, str, bool]]:
    """Each line of speech: its number, its text, and whether it must begin a sentence."""
    last_end, voice, is_new = None, None, True
    for number, line in _times_and_text(lines):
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
        if speaker := _VOICE.match(line):
            is_new, voice = is_new or speaker[1] != voice, speaker[1]
        text = html.unescape(_MARKUP.sub("", line)).strip()
        if dash := _DASH.match(text):
            text, is_new = text[dash.end() :], True
        if text:
            yield number, text, is_new
            is_new = False


def _times_and_text(lines: Iterable[str]) -> Iterator[_Line]:
    """Without blank lines, WebVTT's header and notes, and the number or name above the times."""
    held: _Line | None = None  # the next line tells whether it names a cue
    starts_block, is_webvtt, in_note = True, False, False
    for number, line in enumerate(lines, 1):
        if not (line := line.lstrip(BYTE_ORDER_MARK).strip()):
            if held and not held[1].isdigit():
                yield held
                held = None
            starts_block, in_note = True, False
            continue
        if TIMES.match(line):
            held, in_note = None, False
        if held:
            yield held
            held = None
        is_webvtt |= starts_block and line.startswith("WEBVTT")
        in_note |= is_webvtt and starts_block and bool(_NOT_A_CUE.match(line))
        if not in_note:
            if not TIMES.match(line) and (line.isdigit() or (starts_block and is_webvtt)):
                held = number, line
            else:
                yield number, line
        starts_block = False
    if held:
        yield held


def _seconds(time: str) -> int:
    return sum(int(part) * 60**power for power, part in enumerate(reversed(time.split(":"))))
