"""XML as a tree, for the formats that are made of it. Nothing is fetched, and nothing recurses."""

import zipfile
from collections.abc import Callable, Iterable
from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from gardenpath.errors import GardenpathError
from gardenpath.io.input_file import InputFile

LARGEST_PART = 200_000_000  # bytes of XML, in a file or in one part of an office document
MOST_TAGS = 10_000_000  # in such a part, since a small archive can hold very many
LINE = "#line"  # the attribute that `with_lines` gives each element


def parse(data: bytes | str, name: str, with_lines: bool = False) -> Element:
    """Elements and attributes are named without their prefixes."""
    parser, builder = expat.ParserCreate(), TreeBuilder()

    def start(tag: str, attributes: dict[str, str]) -> None:
        local = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        if with_lines:
            local[LINE] = str(parser.CurrentLineNumber)
        builder.start(tag.rpartition(":")[2], local)

    def refuse(entity: str) -> GardenpathError:
        return GardenpathError(
            f"{name}, line {parser.CurrentLineNumber}: the entity {entity[:40]!r} does not name a "
            "character, and other entities are not followed; write its text in its place"
        )

    def declared(entity: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if not is_parameter and value is not None and len(value) > 1:
            raise refuse(entity)

    def undeclared(entity: str, is_parameter: bool) -> None:
        if not is_parameter:
            if f"{entity};" not in html5:
                raise refuse(entity)
            builder.data(html5[f"{entity};"])

    def external(entity: str, *_: object) -> int:
        raise refuse(entity)

    parser.buffer_text = True
    parser.UseForeignDTD(True)  # which is never read, but makes &eacute; no error
    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler, parser.SkippedEntityHandler = declared, undeclared
    parser.ExternalEntityRefHandler = external
    parser.Parse(data, True)
    return builder.close()


def part(archive: zipfile.ZipFile, member: str, file: InputFile) -> Element:
    """Parse one member of an office document's archive."""
    info = archive.getinfo(member)
    file.check_size(info.file_size, LARGEST_PART)
    with archive.open(info) as packed:
        data = packed.read(info.file_size)  # and no more, should that size be a lie
    if data.count(b"<") > MOST_TAGS:
        raise GardenpathError(
            f"cannot read {file.name}: it holds more than {MOST_TAGS:,} tags when unpacked, "
            "which is the limit for its format; split it, or save it as plain text"
        )
    return parse(data, file.name)


def descend(visit: Callable[[Element], Iterable[Element]], root: Element) -> None:
    """Walk the tree without recursion. `visit` yields each child that it wants visited."""
    visits = [iter(visit(root))]
    while visits:
        if (child := next(visits[-1], None)) is None:
            visits.pop()
        else:
            visits.append(iter(visit(child)))
