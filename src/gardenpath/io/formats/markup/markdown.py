"""Markdown: CommonMark with tables, footnotes, maths and front matter.

markdown-it gives only the lines of a block. So each block's text is found in those lines, and
parsed as it stands in the file, with spaces over the marks of the lists and quotes around it.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import BYTE_ORDER_MARK
from gardenpath.io.document import Document
from gardenpath.io.formats.markup.flow import Flow
from gardenpath.io.formats.markup.html import NOT_PROSE, Page
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions

DEEPEST = 100  # levels, of which a quote takes one and a list two

_FRONT_MATTER = re.compile(
    r"""(?:---|\+\+\+) *\n(?:#.*\n)*+(?=[\w"'-][\w "'.-]*[:=]|\[)"""
    r"(?:.*\n)*?(?:---|\+\+\+|\.\.\.) *$",
    re.MULTILINE,
)
# What other dialects add: a task's box, an alert, a fenced div, attributes, a template's tag.
_DIRECTIVE = re.compile(
    r"\A\[[ xX]\](?=\s)|\A\[![A-Za-z]+\]|^ *:::.*|\A\[TOC\]\Z"
    r"|\{(?:[#.][A-Za-z]|: |(?:width|height)=)[^{}\n]*+\}|\{\{[<%][^{}]*+\}\}|\{%[^{}]*+\}",
    re.MULTILINE,
)
_PLAIN_WORD = re.compile(r"""[*_("“‘']*[^\W_]+(?:[-'’][^\W_]+)*[*_)"”’'.,;:!?]*""")
_STOP = re.compile(r"""\w[.!?]["”’')]*\s""")
_Rule = Callable[[StateInline, bool], bool]


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    reader = _Reader(file.text(), file.name)
    reader.read_blocks()
    yield reader.flow.prose.document(file.name)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": DEEPEST}).enable(["table", "strikethrough"])
    parser.use(admon_plugin).use(deflist_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    parser.use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        allow_blank_lines=False,
        double_inline=True,
    )
    for name in ("link", "image", "autolink"):
        parser.inline.ruler.at(name, _noting_end(getattr(rules_inline, name)))
    parser.inline.ruler.at("backticks", _noting_end(rules_inline.backtick))
    return parser.disable(["inline", "text_join", "fragments_join"])


def _noting_end(rule: _Rule) -> _Rule:
    """Make a rule record where its markup ends, which its token would not show."""

    def noting(state: StateInline, silent: bool) -> bool:
        count = len(state.tokens)
        if (matched := rule(state, silent)) and len(state.tokens) > count:
            state.tokens[-1].meta["end"] = state.pos
        return matched

    return noting


class _Reader:
    def __init__(self, source: str, name: str) -> None:
        self.flow = Flow(source)
        self._page = Page(self.flow, name)
        self._name = name
        self._source = source.replace("\0", "\ufffd")  # as markdown-it does
        self._references: dict[str, Any] = {}

    def read_blocks(self) -> None:
        text = re.sub(r"\r\n?", "\n", self._source.removeprefix(BYTE_ORDER_MARK))
        if matter := _FRONT_MATTER.match(text):
            text = "\n" * matter[0].count("\n") + text[matter.end() :]
        tokens = _parser().parse(text, self._references)
        line = 0
        cells: list[str] = []
        for place, token in enumerate(tokens):
            line = token.map[0] if token.map else line
            outer = tokens[place - 1]
            if token.level >= DEEPEST - 1:
                raise GardenpathError(
                    f"{self._name}, line {line + 1}: lists and quotes are nested too deeply here "
                    f"(the limit is {DEEPEST // 2 - 1} levels); flatten them, or use --input text"
                )
            if token.type == "html_block":
                self._page.read(*self._in_place(token.content, line))
                self.flow.end_paragraph()
            elif token.type == "code_block" and _is_indented_prose(token.content):
                rows = enumerate(token.content.split("\n"), line)
                for _, run in groupby(rows, lambda row: bool(row[1].strip())):
                    numbers, texts = zip(*run, strict=True)
                    self._read_inline(*self._in_place("\n".join(texts), numbers[0]))
            elif token.type == "tr_close":
                self._read_row(cells, line, outer.type == "th_close")
                cells = []
            elif token.type != "inline" or outer.type == "admonition_title_open":
                continue
            elif outer.type in ("th_open", "td_open"):
                cells.append(token.content.replace("|", "\\|"))
            elif outer.type == "heading_open" and outer.markup.startswith("#"):
                after = self._source.index(outer.markup, self._line(line)[0]) + len(outer.markup)
                self._read_inline(token.content, self._source.index(token.content, after))
            else:
                self._read_inline(*self._in_place(token.content, line))

    def _line(self, number: int) -> tuple[int, int]:
        starts = self.flow.line_starts
        return starts[number], starts[number + 1] if number + 1 < len(starts) else len(self._source)

    def _in_place(self, content: str, number: int) -> tuple[str, int]:
        """A block's text, spaced as in the file, and its offset. Each line ends one of the file."""
        pieces: list[str] = []
        first = done = 0
        for line in filter(None, map(str.strip, content.split("\n"))):
            while (start := self._source.rfind(line, *self._line(number))) < 0:
                number += 1
            if pieces:
                spaces = re.split("[\r\n]", self._source[done:start], maxsplit=1)[0]
                pieces.append(f"{spaces}\n".ljust(start - done))
            else:
                first = start
            pieces.append(line)
            done, number = start + len(line), number + 1
        return "".join(pieces), first

    def _read_row(self, cells: list[str], line: int, is_header: bool) -> None:
        start, end = self._line(line)
        if is_header:  # which may follow a list's number
            for cell in reversed(cells):
                end = self._source.rindex(cell, start, end)
            start = end
        for cell in cells:
            start = self._source.index(cell, start)
            self._read_inline(cell, start)
            start += len(cell)

    def _read_inline(self, text: str, base: int) -> None:
        text = _DIRECTIVE.sub(lambda directive: re.sub(".", " ", directive[0]), text)
        end_tags = set(re.findall(r"</(\w+)", text.lower()))
        done, in_address, depth = 0, False, self._page.depth
        for token in _parser().inline.parse(text, _parser(), self._references, []):
            if token.markup == "autolink":
                in_address = token.nesting > 0
            if in_address:
                continue
            start, done = _place(token, text, done)
            if token.type == "html_inline" and _is_only_named(token.content, end_tags):
                self.flow.copy(token.content, base + start)
            elif token.type == "html_inline":
                self._page.read(token.content, base + start)
            elif not self._page.is_hidden:
                self._add(token, text[start:done], base + start)
        self._page.end_from(depth)  # an element that is left open ends with its paragraph
        self.flow.end_paragraph()

    def _add(self, token: Token, written: str, start: int) -> None:
        if token.type in ("text", "softbreak"):
            self.flow.copy(written, start)
        elif token.type == "text_special":
            self.flow.put(token.content, (start, start + len(written)))
        elif token.type in ("code_inline", "math_inline"):
            mark = len(token.markup)
            self.flow.copy(written[mark:-mark], start + mark, is_code=True)
        elif token.type == "hardbreak":
            self.flow.break_line()


def _is_indented_prose(block: str) -> bool:
    """People indent an essay's paragraphs, which Markdown takes for code."""
    words = block.split()
    plain = sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words)
    return len(words) > 3 and plain >= 0.85 * len(words) and bool(_STOP.search(block))


def _is_only_named(tag: str, end_tags: set[str]) -> bool:
    """Whether a tag is only mentioned, as in "the <title> element", and so hides nothing."""
    name = tag[1:-1].lower()
    return name in NOT_PROSE and name not in end_tags


def _place(token: Token, text: str, done: int) -> tuple[int, int]:
    """Where a token stands, given that the one before it ends at `done`."""
    if "end" in token.meta:
        start = text.index(token.markup, done) if token.type == "code_inline" else done
        return start, token.meta["end"]
    if token.type in ("softbreak", "hardbreak"):
        written = "\n"
    elif token.type == "link_open":
        written = "["
    elif token.type == "footnote_ref":
        written = f"[^{token.meta['label']}]"
    elif token.type.startswith("math_inline"):
        written = token.markup + token.content + token.markup
    else:
        written = token.markup or token.content
    start = text.index(written, done)
    return start, start + len(written)
