"""A tree that the parser gave to a sentence, with what it knows of that sentence."""

from collections.abc import Callable, Sequence
from typing import Any, cast

from gardenpath.drawing.arcs import Arcs
from gardenpath.errors import GardenpathError
from gardenpath.languages import Language
from gardenpath.nodes.node import FlatTree
from gardenpath.trees.columns import Columns
from gardenpath.trees.dependencies import Dependencies, Word
from gardenpath.trees.tree import Tree, unflatten

OK, EMPTY, FALLBACK = "ok", "empty", "fallback"

Analyse = Callable[[Columns], Dependencies]

_set = object.__setattr__


class Parse(Tree):
    """The root of a parsed sentence. It equals any `Tree` with the same labels and words.

    It keeps the tree as columns, and builds the nodes when `children` is first read.
    """

    __slots__ = (
        *("_analysed", "_built", "_columns", "_dependencies", "_language", "_offsets"),
        *("logprob", "status", "text"),
    )

    _columns: Columns
    _built: list[Tree]  # empty until the nodes are built
    _language: Language | None  # of its model, for head rules
    _offsets: Sequence[tuple[int, int]] | None  # they too may be found on first use
    _dependencies: Dependencies | Analyse | None  # the columns, if they were asked for at once
    _analysed: list[Dependencies]  # empty until they are asked for later
    status: str  # ok, empty or fallback
    logprob: float | None  # natural log; None unless the status is ok
    text: str | None  # as typed, from the first token to the last; None if it came as tokens

    def __init__(
        self,
        tree: Tree | Columns,
        status: str,
        logprob: float | None = None,
        text: str | None = None,
        offsets: Sequence[tuple[int, int]] | None = None,
        _language: Language | None = None,
        _dependencies: Dependencies | Analyse | None = None,
    ) -> None:
        columns, built = (
            (tree, []) if isinstance(tree, Columns) else (Columns.of_tree(tree), [tree])
        )
        _set(self, "_columns", columns)
        _set(self, "_built", built)
        _set(self, "_language", _language)
        _set(self, "_dependencies", _dependencies)
        _set(self, "_analysed", [])
        _set(self, "label", columns.labels[0])
        _set(self, "status", status)
        _set(self, "logprob", logprob)
        _set(self, "text", text)
        _set(self, "_offsets", offsets)

    @property
    def offsets(self) -> tuple[tuple[int, int], ...] | None:
        """Of each token, in the string that was given."""
        if not isinstance(self._offsets, tuple | None):
            _set(self, "_offsets", tuple(self._offsets))
        return cast("tuple[tuple[int, int], ...] | None", self._offsets)

    @property
    def children(self) -> tuple[Any, ...]:  # type: ignore[override]
        if not self._built:  # threads may each append a tree, but all read the first
            self._built.append(unflatten(self._flatten()))
        return self._built[0].children

    @property
    def is_tag(self) -> bool:
        return False

    def leaves(self) -> list[str]:
        return list(self._columns.words)

    def pos(self) -> list[tuple[str, str]]:
        return list(zip(self._columns.words, self._columns.tags, strict=True))

    def spans(self) -> list[tuple[str, int, int]]:
        _, _, labels, starts, ends = self._columns
        return list(zip(labels, starts, ends, strict=True))

    def dependencies(self) -> list[Word]:
        """A record for each word, with its lemma, its universal tag, its head and its relation."""
        return self._dependency_columns().words(self._columns.words, self._columns.tags)

    def _dependency_columns(self) -> Dependencies:
        if isinstance(self._dependencies, Dependencies):
            return self._dependencies
        if self.status != OK:
            return Dependencies.unparsed(self._columns.words)
        if self._dependencies is None:
            raise GardenpathError(
                "this parse has no model to find its dependencies with, as after pickling: "
                "parse with dependencies=True"
            )
        if not self._analysed:
            self._analysed.append(self._dependencies(self._columns))
        return self._analysed[0]

    def _content_head(self, start: int, end: int) -> int | None:
        return self._dependency_columns().head_of(start, end) if self.status == OK else None

    @property
    def _has_dependencies(self) -> bool:
        return isinstance(self._dependencies, Dependencies)

    def _repr_svg_(self) -> str:
        from gardenpath.drawing.svg import render_svg

        return render_svg(self, self._arcs())

    def _arcs(self) -> Arcs | None:
        """What a picture shows below the words."""
        if not (self._has_dependencies and self.status == OK):
            return None
        return Arcs((found := self._dependency_columns()).heads, found.deprels)

    def to_dict(self) -> dict[str, Any]:
        """The record of `--format json`, but with each span as a dictionary.

        Parquet cannot hold a list of both strings and numbers.
        """
        words = self.leaves()
        spans = self.spans() if words else []
        record: dict[str, Any] = {
            "tokens": words,
            "tags": list(self._columns.tags),
            "tree": str(self) if words else None,
            "spans": [{"label": label, "start": start, "end": end} for label, start, end in spans],
            "logprob": self.logprob,
            "status": self.status,
        }
        if self.offsets is not None:
            record["offsets"] = [list(pair) for pair in self.offsets]
        if self._has_dependencies:
            record |= {key: list(its) for key, its in self._dependency_columns()._asdict().items()}
        return record

    def _flatten(self) -> FlatTree:
        return self._columns.flatten()

    def _is_wrapper(self) -> bool:
        return True

    def __str__(self) -> str:
        return self._columns.brackets()

    def __copy__(self) -> "Parse":
        return self  # it never changes, and a copy by `__reduce__` would lose its converter

    def __deepcopy__(self, memo: object) -> "Parse":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        about = self.status, self.logprob, self.text, self.offsets, self._language
        dependencies = self._dependencies if self._has_dependencies else None
        return _unpickled, (tuple(self._columns), *about, dependencies)


def _unpickled(columns: Sequence[Any], *about: Any) -> Parse:
    """Users' pickles name this function, so it keeps its name and its arguments."""
    return Parse(Columns(*columns), *about)
