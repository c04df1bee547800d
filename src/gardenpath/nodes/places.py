"""A node with its place in the sentence. A `Parse` need not have built the node for that."""

from dataclasses import InitVar, dataclass, fields
from functools import cached_property
from typing import Any, Generic

from gardenpath.nodes.node import N, escape, flatten


class Outline(Generic[N]):
    """A tree's nodes by number, parents first."""

    def __init__(self, tree: N) -> None:
        self.tree, self.flat = tree, flatten(tree)

    @cached_property
    def nodes(self) -> list[N]:
        return list(self.tree.subtrees())

    def brackets(self, number: int) -> str:
        """`str(self.nodes[number])`, without the nodes."""
        pieces, unread = [], [1]  # how many children each open bracket still has
        while unread:
            if unread[-1] == 0:
                unread.pop()
                pieces.append(")")
                continue
            label, content = self.flat[number]
            number += 1
            unread[-1] -= 1
            if isinstance(content, str):
                pieces.append(f" ({escape(label)} {escape(content)})")
            else:
                pieces.append(f" ({escape(label)}")
                unread.append(content)
        return "".join(pieces)[1:-1]


@dataclass(frozen=True)
class PlacedNode(Generic[N]):
    """Ends are exclusive. Character offsets are None unless the sentence came as a string."""

    outline: InitVar[Outline[N]]
    number: InitVar[int]
    label: str
    text: str
    start: int
    end: int
    start_char: int | None
    end_char: int | None

    def __post_init__(self, outline: Outline[N], number: int) -> None:
        self._outline: Outline[N]
        self._number: int
        vars(self).update(_outline=outline, _number=number)

    @property
    def tree(self) -> N:
        return self._outline.nodes[self._number]

    def _fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PlacedNode):
            return NotImplemented
        return self._fields() == other._fields() and self.tree == other.tree
