"""Praat's TextGrid: the words of one tier with their times, and without the marks of pauses."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator, Sequence
from typing import Any

from praatio.utilities.textgrid_io import parseTextgridStr

from gardenpath.errors import GardenpathError, warn
from gardenpath.io.document import Document, Prose, Timing
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions

Tier = dict[str, Any]

_WORD_TIER = re.compile(r"(?<![a-z])words?(?![a-z])|^ort\b", re.IGNORECASE)
# What aligners and transcribers write for a pause or a noise. <unk> is a word that was spoken.
_PAUSE = re.compile(
    r"(?!.unk\b)(?:<[^<>]*+>|\{[^{}]*+\}|\[[^\[\]]*+\])|\(\([^()]*+\)\)|\([\d.]++\)"
    r"|(?<!\S)(?:[!_]?sil(?:[be_]|_s)?|sp\d?|spn|nsn|pau|h#|br|lg|ls|ns|sentence_(?:start|end)"
    r"|[#_+*-]++|\.\.\.|…)(?!\S)",
    re.IGNORECASE,
)
_NEGATIVE_TIME = re.compile(r"^\s*xmin ?= ?-[0.]*[1-9]", re.MULTILINE)
_EXPONENT = re.compile(r"^(\s*(?:xmin|xmax|number) ?= ?)(-?\d+\.?\d*e[-+]?\d+)$", re.MULTILINE)
_SILENCE = 3  # seconds, after which no sentence goes on


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    tier = _chosen(_tiers(file), options.tier, file.name)
    prose, timings, last_offset = Prose(), list[Timing](), 0.0
    for onset, offset, words in _spoken(tier, file):
        if onset - last_offset >= _SILENCE:
            prose.end_paragraph()
        prose.mark(f"at {onset:.2f} s")
        for place, word in enumerate(words):
            if not any(map(str.isalnum, word)) and timings and word[0] in ",.;:!?":
                prose.add(word)
                continue
            prose.wrap()
            # An interval of several words gives only the first's onset and the last's offset.
            is_first, is_last = place == 0, place == len(words) - 1
            timings.append(
                Timing(len(prose), onset if is_first else None, offset if is_last else None)
            )
            prose.add(word)
        last_offset = offset
    if not timings:
        warn(f"{file.name}: the tier {tier['name']!r} has no words; name another with --tier")
    document = prose.document(file.name)
    document.timings = timings
    yield document


def _tiers(file: InputFile) -> list[Tier]:
    data = file.data()
    # Praat itself saves as UTF-16 any file that is not ASCII.
    encoding = "utf-16" if data.startswith((BOM_UTF16_BE, BOM_UTF16_LE)) else file.encoding
    try:
        lines = data.decode(encoding).splitlines() if not data.startswith(b"ooBinary") else []
    except UnicodeError:
        raise GardenpathError(
            f"{file.name} is not {encoding}; name its encoding, as in --encoding latin-1"
        ) from None
    # The library counts the lines of the header, whose third is the only blank one.
    lines = [line.rstrip() for line in lines if line.strip()]
    text = "\n".join([*lines[:2], "", *lines[2:], ""])
    if "TextGrid" not in "".join(lines[:2]):
        raise GardenpathError(
            f"{file.name} does not begin as a TextGrid does; in Praat, choose Save as text file"
        )
    # Praat writes a tiny time as 2.5e-05, which the library does not take for a number.
    text = _EXPONENT.sub(lambda time: f"{time[1]}{float(time[2]):.9f}", text)
    if _NEGATIVE_TIME.search(text):  # the library would drop its sign
        raise GardenpathError(f"{file.name} has times before 0; in Praat, shift them to zero")
    with file.opening("a TextGrid"):
        return list(parseTextgridStr(text, includeEmptyIntervals=True)["tiers"])


def _chosen(tiers: Sequence[Tier], wanted: str | None, name: str) -> Tier:
    """Without a name or a number, the only tier of intervals, or the only one named for words."""
    usable = {n: tier for n, tier in enumerate(tiers, 1) if tier["class"] == "IntervalTier"}
    if not usable:
        raise GardenpathError(f"{name} has no tier of intervals, and so no words with their times")
    if wanted is None:
        found = [t for t in usable.values() if len(usable) == 1 or _WORD_TIER.search(t["name"])]
    else:
        key = wanted.strip().casefold()
        found = [t for t in usable.values() if t["name"].strip().casefold() == key]
        found = found or [tier for number, tier in usable.items() if str(number) == key]
    if len(found) == 1:
        return found[0]
    fault = "has several tiers"
    if wanted is not None:
        fault = f"has {len(found) or 'no'} tiers of intervals called {wanted!r}"
    choices = ", ".join(f"{number} {tier['name']!r}" for number, tier in usable.items())
    raise GardenpathError(f"{name} {fault}; give --tier a name or a number: {choices}")


def _spoken(tier: Tier, file: InputFile) -> Iterator[tuple[float, float, list[str]]]:
    where, reached, has_gaps = f"{file.name}, tier {tier['name']!r}", -1e9, False
    for number, (start, end, label) in enumerate(tier["entries"], 1):
        with file.opening("a TextGrid"):
            onset, offset = float(start), float(end)
        if not reached - 1e-3 <= onset <= offset:
            raise GardenpathError(
                f"{where}: interval {number}, from {onset:g} to {offset:g} s, is out of order; "
                "mend its times"
            )
        has_gaps, reached = has_gaps or (number > 1 and onset > reached + 1e-3), offset
        if words := _PAUSE.sub(" ", label).split():
            yield onset, offset, words
    if not has_gaps and reached < tier["xmax"] - 1e-3:
        warn(f"{where}: its intervals stop short of {tier['xmax']:g} s, so words may be lacking")
