"""The colours and the pieces of SVG that the figures share.

All styles are attributes, so a saved figure looks the same in any program.
"""

import math
from html import escape

from gardenpath.drawing.characters import columns, visible

INK, SOFT, RULE = "#1d2430", "#5d6879", "#dfe3ea"
SYNTACTIC, LEXICAL, LM = "#46536b", "#bcc5d4", "#a87400"
_LINES, _OTHER = ("#0067b1", "#d55e00", "#008a64", "#b4519a"), "#7d8797"


def colour_of(line: int | None) -> str:
    """That of the winner, of one of its rivals, or of any other analysis."""
    return _OTHER if line is None else _LINES[line]


def element(name: str, content: str = "", **attributes: object) -> str:
    """`content` is markup. In an attribute's name, `_` is `-`, and a last one is dropped."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{content}</{name}>"


def svg(content: str, width: float, height: float, **attributes: object) -> str:
    width, height = math.ceil(width), math.ceil(height)
    size = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
    font = {"font_family": "Helvetica, Arial, sans-serif", "font_size": 14, "fill": INK}
    return element("svg", content, xmlns="http://www.w3.org/2000/svg", **size, **font, **attributes)


def moved(content: str, x: float, y: float) -> str:
    return element("g", content, transform=f"translate({x:g} {y:g})")


def text(words: str, x: float, y: float, **attributes: object) -> str:
    return element("text", as_text(words), x=x, y=y, **attributes)


def as_text(words: str) -> str:
    return escape(visible(words))


def width_of(words: str, size: int = 14) -> int:
    """In pixels. It is a guess, as the font is the viewer's."""
    wide = sum(letter.isupper() or letter in "mw" for letter in words)
    return 4 + (15 * columns(visible(words)) + 7 * wide) * size // 28


def percent(share: float) -> str:
    if share > 0.995 and share < 1 - 1e-9:
        return ">99%"
    digits = max(0, -math.floor(math.log10(max(share, 1e-9))) - 1)
    return f"{share:.{digits}%}" if share >= 1e-6 else "<0.0001%"


def _value(value: object) -> str:
    return f"{round(value, 1):g}" if isinstance(value, float) else as_text(str(value))
