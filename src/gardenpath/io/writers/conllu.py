"""Sentences with their dependencies, as CoNLL-U."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count, pairwise
from typing import TYPE_CHECKING

from gardenpath.io.writers.records import SOURCE_FILE, SOURCE_ROW, Style, all_brackets
from gardenpath.io.writers.targets import Write
from gardenpath.trees.columns import Columns
from gardenpath.trees.dependencies import Dependencies, Layout, Multiword
from gardenpath.trees.parse import FALLBACK

if TYPE_CHECKING:
    from gardenpath.decoding.parsed_batch import ParsedBatch
    from gardenpath.text.cutting import Sentence

_NO_SPACE = "SpaceAfter=No"
_UNNUMBERED = "# sent_id = \n"  # until it is written, since batches are formatted apart
_KEY = re.compile(r"#\s*(\w+)\s*=")
_OWN_KEYS = ("constituency", "status")
_CLITIC = re.compile(r"['’ʼ`´](?:s|m|d|re|ve|ll|em)", re.IGNORECASE)


@contextmanager
def numbered(write: Write) -> Iterator[Write]:
    """Gives each sentence without an id its number in the output."""
    numbers = count(1)

    def write_numbered(text: str) -> None:
        first, *rest = text.split(_UNNUMBERED)
        write(first + "".join(f"# sent_id = {next(numbers)}\n{lines}" for lines in rest))

    yield write_numbered


def batch_conllu(parsed: ParsedBatch, style: Style) -> str:
    """An empty sentence has no record, as the format cannot hold one."""
    found, brackets, records = parsed.trees, all_brackets(parsed, style.root), []
    for index, sentence in enumerate(parsed.sentences):
        if numbers := parsed.ranked[index]:
            tags, tree, notes = found.tags(numbers[0]), brackets[numbers[0]], []
        else:
            flat = Columns.unparsed(sentence.tokens, style.root)
            tags, tree, notes = list(flat.tags), flat.brackets(), [f"# status = {FALLBACK}"]
        if sentence.tokens:
            notes += [*_source(sentence, style), f"# constituency = {tree}"]
            records.append(_record(sentence, tags, parsed.dependencies(index), notes))
    return "".join(records)


def tree_conllu(tree: Columns, dependencies: Dependencies) -> str:
    from gardenpath.text.cutting import Sentence  # it loads NumPy, which `convert` can do without

    notes = [f"# constituency = {tree.brackets()}"]
    return _record(Sentence(tree.words, ""), tree.tags, dependencies, notes) if tree.words else ""


def _source(sentence: Sentence, style: Style) -> Iterator[str]:
    """Comments for what JSON has as fields. A sentence from CoNLL-U has its own."""
    if sentence.layout or not sentence.origin:
        return
    if style.names_files:
        yield f"# {SOURCE_FILE} = {sentence.origin.file}"
    if sentence.origin.row:
        yield f"# {SOURCE_ROW} = {sentence.origin.row}"
    for name, value in (sentence.carried or {}).items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        yield f"# meta::{name} = {text}"


def _record(
    sentence: Sentence, tags: Sequence[str], dependencies: Dependencies, notes: list[str]
) -> str:
    forms, (lemmas, upos, feats, heads, deprels) = sentence.tokens, dependencies
    layout = sentence.layout or _typed_layout(sentence, tags)
    if not (joined := "".join(forms)).isprintable() or " " in joined:
        forms, lemmas = ([_one_line(text) or "_" for text in texts] for texts in (forms, lemmas))
    columns = zip(forms, lemmas, upos, tags, feats, heads, deprels, layout.misc, strict=True)
    lines = [
        f"{n}\t{form}\t{lemma}\t{universal}\t{tag}\t{feat or '_'}\t{head}\t{deprel}\t_\t{misc}\n"
        for n, (form, lemma, universal, tag, feat, head, deprel, misc) in enumerate(columns, 1)
    ]
    for first, (last, form, misc) in layout.multiwords.items():
        token = f"{first}-{last}\t{_one_line(form)}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n"
        lines[first - 1] = token + lines[first - 1]
    record = "".join([*_comments(forms, layout, notes), *lines, "\n"])
    return record if sentence.layout or record.isascii() else unicodedata.normalize("NFC", record)


def _comments(forms: Sequence[str], layout: Layout, notes: list[str]) -> Iterator[str]:
    """The given comments, less those of an earlier parse, and then what they lack."""
    keys = [(found := _KEY.match(line)) and found[1] for line in layout.comments]
    for line, key in zip(layout.comments, keys, strict=True):
        if key not in _OWN_KEYS:
            yield f"{line}\n"
    if "sent_id" not in keys:
        yield _UNNUMBERED
    if "text" not in keys:
        yield f"# text = {_text(forms, layout)}\n"
    for note in notes:
        yield f"{note if note.isprintable() else _one_line(note)}\n"


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _text(forms: Sequence[str], layout: Layout) -> str:
    """It is put together from the tokens, which it must match, so a broken word is whole in it."""
    pairs = zip(forms, layout.misc, strict=True)
    pieces = [form if _NO_SPACE in misc else f"{form} " for form, misc in pairs]
    for first, (last, form, misc) in layout.multiwords.items():
        token = _one_line(form) + " " * (_NO_SPACE not in misc)
        pieces[first - 1 : last] = [token] + [""] * (last - first)
    return "".join(pieces).rstrip()


def _typed_layout(sentence: Sentence, tags: Sequence[str]) -> Layout:
    """Tokens that came without their text are taken to have spaces between them."""
    forms, misc = sentence.tokens, ["_"] * len(sentence.tokens)
    gaps = enumerate(pairwise(sentence.places or sentence.offsets or ()))
    runs: list[list[int]] = []  # the first and last position of each token of several words
    for at in [at for at, (before, after) in gaps if before[1] >= after[0]]:
        if not _is_one_token(forms[at], forms[at + 1], tags[at + 1]):
            misc[at] = _NO_SPACE
        elif runs and runs[-1][1] == at:
            runs[-1][1] += 1
        else:
            runs.append([at, at + 1])
    multiwords = {}
    for first, last in runs:
        multiwords[first + 1] = Multiword(last + 1, "".join(forms[first : last + 1]), misc[last])
        misc[last] = "_"
    return Layout((), misc, multiwords)


def _is_one_token(word: str, following: str, its_tag: str) -> bool:
    """For words with no space between them: "do n't", "can not", "we 'll" or "owls '"."""
    if (meeting := word[-1] + following[0]).isalpha():
        return meeting.isascii()
    return (word[-1].isalnum() or word[-1] == ".") and bool(
        its_tag == "POS" or _CLITIC.fullmatch(following)
    )
