"""A parser for XML that fetches nothing, and expands no entity that is more than a character."""

from html.entities import html5
from typing import Protocol
from xml.parsers import expat

from gardenpath.errors import GardenpathError

LINE = "#line"  # the attribute that `with_lines` gives each element


class Target(Protocol):
    """Such as ElementTree's `TreeBuilder`."""

    def start(self, tag: str, attributes: dict[str, str], /) -> object: ...
    def end(self, tag: str, /) -> object: ...
    def data(self, text: str, /) -> object: ...


def xml_parser(
    target: Target, name: str, with_lines: bool = False, lines_before: int = 0
) -> expat.XMLParserType:
    """Elements and attributes are named without their prefixes."""
    parser = expat.ParserCreate()

    def start(tag: str, attributes: dict[str, str]) -> None:
        local = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        if with_lines:
            local[LINE] = str(lines_before + parser.CurrentLineNumber)
        target.start(tag.rpartition(":")[2], local)

    def refuse(entity: str) -> GardenpathError:
        return GardenpathError(
            f"{name}, line {lines_before + parser.CurrentLineNumber}: the entity {entity[:40]!r} "
            "does not name a character, and other entities are not followed; "
            "write its text in its place"
        )

    def declared(entity: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if not is_parameter and value is not None and len(value) > 1:
            raise refuse(entity)

    def undeclared(entity: str, is_parameter: bool) -> None:
        if not is_parameter:
            if f"{entity};" not in html5:
                raise refuse(entity)
            target.data(html5[f"{entity};"])

    def external(entity: str, *_: object) -> int:
        raise refuse(entity)

    parser.buffer_text = True
    parser.UseForeignDTD(True)  # which is never read, but makes &eacute; no error
    parser.StartElementHandler, parser.EndElementHandler = start, target.end
    parser.CharacterDataHandler = target.data
    parser.EntityDeclHandler, parser.SkippedEntityHandler = declared, undeclared
    parser.ExternalEntityRefHandler = external
    return parser
