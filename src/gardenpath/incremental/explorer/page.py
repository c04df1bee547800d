"""The page itself. All of it is drawn here; its script only chooses the step that shows."""

import math
from collections.abc import Iterator, Sequence
from html import escape
from importlib import resources

from gardenpath.drawing.characters import columns, visible
from gardenpath.errors import GardenpathError
from gardenpath.incremental.explorer.drawing import draw, latest_rule
from gardenpath.incremental.explorer.story import Analysis, Line, Step, Story, tell
from gardenpath.incremental.reader import WordReader
from gardenpath.text.cutting import Sentence

# Each step draws the whole prefix, so a page grows with the square of a sentence's length.
MAX_TOKENS = 200
MAX_SENTENCES = 50

_MOST_DECADES = 6  # of the chart's scale
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


class Page:
    """It shows itself in a notebook, and `str(page)` is its HTML."""

    def __init__(self, html: str) -> None:
        self._html = html

    def __str__(self) -> str:
        return self._html

    def _repr_html_(self) -> str:
        """A frame keeps the page's styles and keys apart from the notebook's."""
        return (
            '<iframe title="Word by word" style="width:100%;height:760px;border:0" '
            f'srcdoc="{escape(self._html)}"></iframe>'
        )


def explore(reader: WordReader, sentences: Sequence[Sentence]) -> Page:
    if not 1 <= len(sentences) <= MAX_SENTENCES:
        raise GardenpathError(f"a page takes 1 to {MAX_SENTENCES} sentences, not {len(sentences)}")
    for sentence in sentences:
        if not 1 <= len(sentence.tokens) <= MAX_TOKENS:
            raise GardenpathError(
                f"{sentence.where} has {len(sentence.tokens):,} tokens, "
                f"and the page takes sentences of 1 to {MAX_TOKENS}"
            )
    stories = [tell(reader, sentence) for sentence in sentences]
    # The sentences share their scales, so that they can be compared by eye.
    tallest = max(1.0, *(step.increment.surprisal for story in stories for step in story.steps))
    least = max(min(min(story.lines[0].shares) for story in stories), 0.1**_MOST_DECADES)
    decades = min(max(2, math.ceil(-math.log10(least))), _MOST_DECADES)
    folder = resources.files(__package__)
    return Page(f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{_text(stories[0].text)}</title>
<style>{(folder / "page.css").read_text("utf-8")}</style>
</head>
<body>
<header>
<nav><button data-move="-1" aria-label="Previous word">←</button>
<button data-move="1" aria-label="Next word">→</button></nav>
<p>Click a word, or use the arrow keys.</p>
<p class="key"><i class="syntactic"></i>syntactic <i class="lexical"></i>lexical surprisal
<i class="node"></i>open node <span>gardenpath, beam {reader.settings.beam}</span></p>
</header>
<main>{"".join(_section(story, tallest, decades) for story in stories)}</main>
<script>{(folder / "page.js").read_text("utf-8")}</script>
</body>
</html>
""")


def _text(text: str) -> str:
    return escape(visible(text))


def _percent(share: float) -> str:
    if share > 0.995 and share < 1 - 1e-9:
        return ">99%"
    digits = max(0, -math.floor(math.log10(max(share, 1e-9))) - 1)
    return f"{share:.{digits}%}" if share >= 1e-6 else "<0.0001%"


def _section(story: Story, tallest: float, decades: int) -> str:
    widest = max(columns(visible(step.token or "end")) for step in story.steps)
    words = "".join(_word(step, tallest) for step in story.steps)
    steps = "".join(_step(step, hidden=bool(number)) for number, step in enumerate(story.steps))
    legend = "".join(
        f'<li class="line{number}">{_name(line, story) if number else "wins in the end"}</li>'
        for number, line in enumerate(story.lines)
    )
    return f"""
<section style="--steps:{len(story.steps)};--letters:{min(widest, 12)}">
<h1>{_text(story.text)}</h1>
<div class="strip"><div class="plots">
<p class="axis">surprisal (bits)</p><div class="words">{words}</div>
<p class="axis">probability</p>{_chart(story, decades)}
</div></div>
<ul class="legend">{legend}</ul>
{steps}
</section>"""


def _word(step: Step, tallest: float) -> str:
    increment = step.increment
    bars = "".join(
        f'<i class="{kind}" style="--height:{value / tallest:.3f}"></i>'
        for kind, value in (
            ("lexical", increment.lexical_surprisal),
            ("syntactic", increment.syntactic_surprisal),
        )
    )
    kind = "end" if step.token is None else "unknown" if increment.unknown else "known"
    word = _text(step.token or "end")
    return (
        f'<button class="word" title="{word}"><small>{increment.surprisal:z.1f}</small>{bars}'
        f'<span class="{kind}">{word}</span></button>'
    )


def _name(rival: Line, story: Story) -> str:
    token = story.steps[rival.start].token
    if token is None:
        return "closes its phrases in another way"
    return f"from <b>{_text(token)}</b>: {_text(latest_rule(rival.tree))}"


def _chart(story: Story, decades: int) -> str:
    count = len(story.steps)
    marks = [f'<rect class="cursor" width="{100 / count:.3f}%" height="100%" rx="6"/>']
    for decade in range(0, decades + 1, 1 + decades // 5):
        y, label = _height(0.1**decade, decades), f"{0.1**decade:.{max(0, decade - 2)}%}"
        marks.append(f'<line class="grid" x2="100%" y1="{y}" y2="{y}"/>')
        marks.append(f'<text x="-6" y="{y}">{label}</text>')
    for number, line in reversed(list(enumerate(story.lines))):
        marks += (f'<g class="line{number}">', *_line(line, story.lines[0], decades), "</g>")
    about = "The share of each rival analysis after each word, on a logarithmic scale"
    return f'<svg class="chart" role="img" aria-label="{about}">{"".join(marks)}</svg>'


def _height(share: float, decades: int) -> str:
    return f"{8 + 84 * min(-math.log10(max(share, 1e-99)) / decades, 1):.1f}%"


def _line(line: Line, winner: Line, decades: int) -> Iterator[str]:
    """A rival sets out from the winner's line. A hollow point is below the scale, or is gone."""
    shares = winner.shares[: line.start] + line.shares[line.start :]
    points = [
        (f"{100 * (step + 0.5) / len(shares):.2f}%", _height(share, decades))
        for step, share in enumerate(shares)
    ]
    for step in range(line.start, len(shares)):
        (x0, y0), (x, y), share = points[max(step - 1, 0)], points[step], shares[step]
        hollow = ' class="below"' * (share < 0.1**decades)
        title = escape(_percent(share)) if share else "out of the beam"
        yield (
            f'<g data-step="{step}"><line x1="{x0}" y1="{y0}" x2="{x}" y2="{y}"/>'
            f'<circle cx="{x}" cy="{y}" r="4"{hollow}><title>{title}</title></circle></g>'
        )
        if not share:
            return


def _step(step: Step, hidden: bool) -> str:
    increment = step.increment
    subject = "The end" if step.token is None else f"<b>{_text(step.token)}</b>"
    spelled = ", with its spelling, as the model does not know it" * increment.unknown
    cards = "".join(_card(analysis, step.token is None) for analysis in step.analyses)
    return (
        f'<div class="step"{" hidden" * hidden}><p>{subject} costs {increment.surprisal:z.1f} bits'
        f"{spelled}. Reanalysis: {increment.reanalysis:.1f} bits.</p>"
        f'<div class="cards">{cards}</div></div>'
    )


def _card(analysis: Analysis, finished: bool) -> str:
    tree, share, rank, line = analysis
    note = "" if line != 0 else "wins" if finished else "wins in the end"
    return (
        f'<figure class="line{"" if line is None else line}" style="--share:{share:.1%}">'
        f"<figcaption><b>{escape(_percent(share))}</b> {note}<small>rank {rank}</small>"
        f"</figcaption><div>{draw(tree, finished)}</div></figure>"
    )
