"""The page itself. All of it is drawn here; its script only chooses the step that shows."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from importlib import resources
from typing import TYPE_CHECKING

from gardenpath.errors import GardenpathError
from gardenpath.incremental.explorer.alignment import items_of
from gardenpath.incremental.explorer.drawing import draw
from gardenpath.incremental.explorer.figure import Figure, Scales, figure_of
from gardenpath.incremental.explorer.marks import as_text, colour_of, moved, percent, svg
from gardenpath.incremental.explorer.story import Analysis, Step, Story, beside_lm, tell
from gardenpath.incremental.reader import WordReader
from gardenpath.text.cutting import Sentence

if TYPE_CHECKING:
    from gardenpath.lm.scorer import Scorer

# Each step draws the whole prefix, so a page grows with the square of a sentence's length.
MAX_TOKENS = 200
MAX_SENTENCES = 50

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_ABOUT = "The surprisal of each word, and the share of each rival analysis after it"


class Page:
    """It shows itself in a notebook. `str(page)` is its HTML, and `page.svg` has its figures."""

    def __init__(self, html: str, svg: str) -> None:
        self._html, self.svg = html, svg

    def __str__(self) -> str:
        return self._html

    def _repr_html_(self) -> str:
        """A frame keeps the page's styles and keys apart from the notebook's."""
        return (
            '<iframe title="Word by word" style="width:100%;height:760px;border:0" '
            f'srcdoc="{escape(self._html)}"></iframe>'
        )


def explore(reader: WordReader, sentences: Sequence[Sentence], lm: Scorer | None = None) -> Page:
    if not 1 <= len(sentences) <= MAX_SENTENCES:
        raise GardenpathError(f"a page takes 1 to {MAX_SENTENCES} sentences, not {len(sentences)}")
    for sentence in sentences:
        if not 1 <= len(sentence.tokens) <= MAX_TOKENS:
            raise GardenpathError(
                f"{sentence.where} has {len(sentence.tokens):,} tokens, "
                f"and the page takes sentences of 1 to {MAX_TOKENS}"
            )
    stories = [tell(reader, sentence) for sentence in sentences]
    about = f"gardenpath, beam {reader.settings.beam}"
    if lm:
        stories, about = list(beside_lm(lm, stories, sentences)), f"{about}, beside {lm.name}"
    items, scales = items_of(stories), Scales.of(stories)
    figures = [figure_of(conditions, scales) for conditions in items]
    folder = resources.files(__package__)
    html = f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{as_text(stories[0].text)}</title>
<style>{(folder / "page.css").read_text("utf-8")}</style>
</head>
<body>
<header>
<nav><button data-move="-1" aria-label="Previous word">←</button>
<button data-move="1" aria-label="Next word">→</button></nav>
<p>Click a word, or use the arrow keys.</p>
<p class="key"><i></i>open node <span>{as_text(about)}</span></p>
</header>
<main>{"".join(map(_section, items, figures))}</main>
<script>{(folder / "page.js").read_text("utf-8")}</script>
</body>
</html>
"""
    return Page(html, _picture(figures))


def _picture(figures: Sequence[Figure]) -> str:
    content, height = "", 0
    for figure in figures:
        content += moved(figure.content, 0, height)
        height += figure.height
    width = max(figure.width for figure in figures)
    return svg(content, width, height, role="img", aria_label=_ABOUT)


def _section(conditions: Sequence[Story], figure: Figure) -> str:
    parts = ""
    for number, story in enumerate(conditions):
        columns = [place for place, column in enumerate(figure.columns) if number in column]
        title = f"<h2>{as_text(story.text)}</h2>" * (len(conditions) > 1)
        steps = "".join(map(_step, story.steps, columns))
        parts += f'<div class="condition">{title}{steps}</div>'
    return (
        f'<section data-columns="{len(figure.columns)}"><figure class="plots">{_picture([figure])}'
        f'<button data-save="figure">Save as SVG</button></figure>{parts}</section>'
    )


def _step(step: Step, column: int) -> str:
    increment = step.increment
    subject = "The end" if step.token is None else f"<b>{as_text(step.token)}</b>"
    spelled = ", with its spelling, as the model does not know it" * increment.unknown
    beside = ""
    if step.by_lm:
        beside = "Language model: {:z.1f} bits. Mixture: {:z.1f} bits. ".format(*step.by_lm)
    cards, widths = zip(*(_card(each, step.token is None) for each in step.analyses), strict=True)
    return (
        f'<div class="step" data-column="{column}"{" hidden" * bool(column)}><p>{subject} costs '
        f"{increment.surprisal:z.1f} bits{spelled}. {beside}"
        f"Reanalysis: {increment.reanalysis:.1f} bits.</p>"
        f'<div class="cards" style="--width:{max(widths)}px">{"".join(cards)}</div></div>'
    )


def _card(analysis: Analysis, finished: bool) -> tuple[str, int]:
    tree, share, rank, line = analysis
    note = "" if line != 0 else "wins" if finished else "wins in the end"
    picture, width = draw(tree, finished, colour_of(line))
    card = (
        f'<figure class="card{" winner" * (line == 0)}" '
        f'style="--colour:{colour_of(line)};--share:{share:.1%}">'
        f"<figcaption><b>{escape(percent(share))}</b> {note}<small>rank {rank}</small>"
        '<button data-save="tree" aria-label="Save this tree as SVG">SVG</button>'
        f"</figcaption><div>{picture}</div></figure>"
    )
    return card, width
