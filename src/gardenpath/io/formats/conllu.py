"""CoNLL-U, in which Universal Dependencies and many taggers write tokenised text."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import BYTE_ORDER_MARK, PAUSE
from gardenpath.io.document import Document
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions
from gardenpath.text.cutting import Sentence
from gardenpath.trees.dependencies import AnnotatedSentence, Layout, Multiword, Word

_ID = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9})|(\.[0-9]+))?")
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(.*)")
_COLUMNS = 10
_FORM, _XPOS, _MISC = 1, 4, 9


class _Block(NamedTuple):
    where: str
    rows: list[list[str]]  # the cells of each word
    comments: list[str]
    multiwords: dict[int, Multiword]

    def layout(self) -> Layout:
        """A token of several words is left out if they are not all there."""
        whole = {n: t for n, t in self.multiwords.items() if 0 < n < t.last <= len(self.rows)}
        return Layout(self.comments, [row[_MISC] or "_" for row in self.rows], whole)


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    for block in _blocks(file.lines(pauses=True), file.name):
        forms = [row[_FORM] for row in block.rows]
        tags = [None if row[_XPOS] in ("_", "") else row[_XPOS] for row in block.rows]
        ids = [found[1] for line in block.comments if (found := _SENTENCE_ID.match(line))]
        fields = {"sent_id": ids[-1]} if ids else {}
        given = tags if options.gold_tags else None
        sentence = Sentence(forms, block.where, given, layout=block.layout())
        yield Document(" ".join(forms), block.where, fields, sentence=sentence)


def read_annotated(file: InputFile) -> Iterator[AnnotatedSentence]:
    """The sentences of a treebank, whose heads must make a tree."""
    for block in _blocks(file.lines(), file.name):
        words = []
        for number, (_, form, lemma, upos, xpos, feats, head, deprel, *_) in enumerate(
            block.rows, 1
        ):
            if not re.fullmatch("[0-9]{1,9}", head) or int(head) > len(block.rows):
                raise GardenpathError(
                    f"{block.where}: the head of word {number} is {head[:20]!r}, which is no word "
                    "of this sentence; give a file with dependencies in its seventh column"
                )
            feats = "" if feats == "_" else feats
            words.append(Word(number, form, lemma, upos, xpos, feats, int(head), deprel))
        _check_tree(words, block.where)
        yield AnnotatedSentence(words, block.layout(), block.where)


def _check_tree(words: list[Word], where: str) -> None:
    dependents: list[list[int]] = [[] for _ in range(len(words) + 1)]
    for word in words:
        dependents[word.head].append(word.id)
    reached = list(dependents[0])
    for head in reached:
        reached += dependents[head]
    if len(dependents[0]) != 1 or len(reached) != len(words):
        raise GardenpathError(
            f"{where}: the heads of this sentence make no tree; give one word the head 0, and "
            "see that the heads of all the others lead to it"
        )


def _blocks(lines: Iterable[str], name: str) -> Iterator[_Block]:
    """A sentence begins at the word numbered 1. A line may be PAUSE, when a pipe falls silent."""
    block: _Block | None = None
    comments, multiwords = list[str](), dict[int, Multiword]()  # for the next word
    number, after_blank = 0, False
    for line in lines:
        if line == PAUSE:
            if block and after_blank:
                yield block
                block = None
            continue
        number += 1
        line = line.lstrip(BYTE_ORDER_MARK).strip()
        after_blank = not line
        if not line or line.startswith("#"):
            comments += [line] if line else []
            continue
        cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
        if len(cells) < _COLUMNS or not (match := _ID.fullmatch(cells[0])) or not cells[_FORM]:
            raise GardenpathError(
                f"{name}, line {number}: expected a word's number, the word and eight more columns "
                f"with tabs between them, but found {line[:40]!r}; mend it, or start it with #"
            )
        first, last, is_unspoken = int(match[1]), match[2], match[3]
        if last:
            multiwords[first] = Multiword(int(last), cells[_FORM], cells[_MISC] or "_")
        if last or is_unspoken:
            continue
        if first == 1:
            if block:
                yield block
            block, comments = _Block(f"{name}, line {number}", [], comments, {}), []
        if block is None or first != len(block.rows) + 1:
            raise GardenpathError(
                f"{name}, line {number}: word {match[1]} does not follow the word before it; "
                "number the words of each sentence from 1, with no gap"
            )
        block.rows.append(cells)
        if multiwords:
            block.multiwords.update(multiwords)
            multiwords = {}
    if block:
        yield block
