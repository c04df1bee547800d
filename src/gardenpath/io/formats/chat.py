"""A CHAT transcript, as CHILDES and TalkBank have them: each utterance is a document."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pylangacq

from gardenpath.errors import GardenpathError, warn
from gardenpath.files.reading import BYTE_ORDER_MARK, printable
from gardenpath.io.document import Document
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions

MOST_GROUPS = 500  # in angle brackets in one utterance, as nested ones cost pylangacq their square
_BATCH = 1000

_MAIN_TIER = re.compile(r"\*\s*([^\s:]+)\s*:(.*)")
_BULLET = re.compile("\x15[^\x15]*\x15|[•·][0-9]+_[0-9]+[•·]")
_UNCLOSED_CODE = re.compile(r"\[(?![^\[\]]*\])")
_GLUED_STOP = re.compile(r"(?<=[\w\]])(?=[.!?]+\s*$)")
# Repeated sounds, lengthening, pauses within a word, and conversation analysis's marks.
_SOUND = re.compile(r"↫[^↫]*↫|(?<=[^\W\d]):+|[\^ˈˌ↑↓⇗↗→↘⇘∞≈≋≡∙∾⌈⌉⌊⌋∆∇⁎⁇°◉▁▔☺♋∬Ϋ∮§↻≠\x00-\x08]")


@dataclass(slots=True)
class _Utterance:
    line: int
    speaker: str
    lines: list[str]


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    utterances = _utterances(file)
    if options.speakers:
        utterances = iter(_chosen(list(utterances), options.speakers, file))
    while batch := list(islice(utterances, _BATCH)):
        # pylangacq is given main tiers alone: it drops the words of one that its %mor does not fit.
        tiers = "".join(f"*X:\t{_main_tier(utterance, file.name)}\n" for utterance in batch)
        with file.opening("a CHAT transcript"):
            parsed = pylangacq.CHAT.from_strs([tiers], strict=False, parallel=False).utterances()
            pairs = list(zip(batch, parsed, strict=True))
        for utterance, cleaned in pairs:
            yield Document(
                _prose([token.word for token in cleaned.tokens or ()]),
                f"{file.name}, line {utterance.line}",
                {"speaker": utterance.speaker},
                layout="lines",
            )


def _utterances(file: InputFile) -> Iterator[_Utterance]:
    current, has_begun = None, False
    for number, line in enumerate(file.lines(), 1):
        if not (text := line.lstrip(BYTE_ORDER_MARK).strip()):
            continue
        main = _MAIN_TIER.match(text)
        if main or (text[0] in "@%" and line[0] != "\t"):
            if current:
                yield current
            current = _Utterance(number, main[1].upper(), [main[2]]) if main else None
            has_begun = True
        elif not has_begun or not (line[0].isspace() or (current and text[0] != "*")):
            raise GardenpathError(
                f"{file.name}, line {number}: expected a line of CHAT, which begins like *CHI:, "
                f"%mor: or @Begin, or with a tab, but found {text[:40]!r}; mend or remove the line"
            )
        elif current:
            current.lines.append(text)
    if current:
        yield current


def require_speakers(files: Iterable[InputFile], speakers: Iterable[str]) -> None:
    """One transcript of a corpus may lack a speaker, but a name that all lack was mistyped."""
    absent, present = {speaker.upper() for speaker in speakers}, dict[str, None]()
    for file in files:
        with suppress(GardenpathError):  # which is reported when the file is read
            present.update((utterance.speaker, None) for utterance in _utterances(file))
        if absent <= present.keys():
            return
    if present:
        raise GardenpathError(_no_utterance("the input", absent, present))


def _chosen(
    utterances: list[_Utterance], speakers: tuple[str, ...], file: InputFile
) -> list[_Utterance]:
    present = dict.fromkeys(utterance.speaker for utterance in utterances)
    wanted = {speaker.upper() for speaker in speakers}
    if not wanted <= present.keys():
        if not Path(file.path).is_file():  # a pipe could not be checked beforehand
            raise GardenpathError(_no_utterance(file.name, wanted, present))
        warn(_no_utterance(file.name, wanted, present))
    return [utterance for utterance in utterances if utterance.speaker in wanted]


def _no_utterance(name: str, wanted: set[str], present: Collection[str]) -> str:
    absent = " or ".join(sorted(wanted.difference(present)))
    speakers = ", ".join(present) or "none"
    return printable(f"{name} has no utterance of {absent}; its speakers are {speakers}")


def _main_tier(utterance: _Utterance, name: str) -> str:
    text = " ".join(_BULLET.sub(" ", " ".join(utterance.lines)).split())
    if _UNCLOSED_CODE.search(text):
        raise GardenpathError(f"{name}, line {utterance.line}: a [ has no ]; close the code")
    if text.count("<") > MOST_GROUPS:
        raise GardenpathError(
            f"{name}, line {utterance.line}: this utterance has more than {MOST_GROUPS} groups in "
            "angle brackets, which is the limit; divide it"
        )
    return _GLUED_STOP.sub(" ", text)


def _prose(tokens: list[str]) -> str:
    """An utterance as a written sentence. It is empty if the transcriber understood nothing."""
    text = ""
    for token in tokens:
        if token.startswith("+"):  # a terminator, which ends in the stop that it is a kind of
            token = token[-1] if token[-1] in ".?!" else ""
        token = _SOUND.sub("", token).replace("+", "-").replace("_", " ")
        if token in (",", "‡", "„"):
            text += "," if text and not text.endswith(",") else ""
        elif token in (".", "?", "!"):
            text = f"{text.removesuffix(',')} {token}" if text else ""
        elif token:
            text += f" {token}"
    return text.strip()
