"""XML as a tree, for the formats that are made of it. Nothing is fetched, and nothing recurses."""

import zipfile
from collections.abc import Callable, Iterable
from xml.etree.ElementTree import Element, TreeBuilder

from gardenpath.errors import GardenpathError
from gardenpath.files.xml import xml_parser
from gardenpath.io.input_file import InputFile

LARGEST_PART = 200_000_000  # bytes of XML, in a file or in one part of an office document
MOST_TAGS = 10_000_000  # in such a part, since a small archive can hold very many


def parse(data: bytes | str, name: str, with_lines: bool = False) -> Element:
    """Elements and attributes are named without their prefixes."""
    xml_parser(builder := TreeBuilder(), name, with_lines).Parse(data, True)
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
