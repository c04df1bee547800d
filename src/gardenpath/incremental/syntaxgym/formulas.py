"""SyntaxGym's predictions, such as `[(5;%reduced%) - (5;%full%)] > 0`.

A formula is parsed into postfix order without recursion, and its types are checked as it goes.
"""

import operator
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from gardenpath.errors import GardenpathError


class Region(NamedTuple):
    number: int | None  # None is the whole sentence
    condition: str


class Operator(NamedTuple):
    precedence: int
    takes: tuple[type, ...]
    gives: type
    apply: Callable[..., Any]


def _about_equal(a: float, b: float) -> bool:
    return abs(a - b) <= 0.001 + 0.00001 * abs(b)


_BINARY = {
    "&": Operator(1, (bool, bool), bool, operator.and_),
    "|": Operator(1, (bool, bool), bool, operator.or_),
    "<": Operator(2, (float, float), bool, operator.lt),
    ">": Operator(2, (float, float), bool, operator.gt),
    "=": Operator(2, (float, float), bool, _about_equal),
    "+": Operator(3, (float, float), float, operator.add),
    "-": Operator(3, (float, float), float, operator.sub),
}
_SIGNS = {
    "+": Operator(4, (float,), float, operator.pos),
    "-": Operator(4, (float,), float, operator.neg),
}
_CLOSING = {"[": "]", "(": ")"}
_TOKEN = re.compile(
    r"\(\s*(?P<region>[0-9]{1,9}|\*)\s*;\s*%(?P<condition>[^%]{1,200})%\s*\)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|\S"
)

Term = Region | float | Operator


class Formula:
    def __init__(self, text: str) -> None:
        self._terms = list(_postfix(text))
        self.regions = [term for term in self._terms if isinstance(term, Region)]
        types: list[type] = []
        for term in self._terms:
            if not isinstance(term, Operator):
                types.append(float)
            elif tuple(types[-len(term.takes) :]) == term.takes:
                types[-len(term.takes) :] = [term.gives]
            else:
                raise GardenpathError("+ - < > = go between numbers, and & | between comparisons")
        if types != [bool]:
            raise GardenpathError("it must compare something, with <, > or =")

    def holds(self, value_of: Callable[[Region], float]) -> bool:
        stack: list[Any] = []
        for term in self._terms:
            if isinstance(term, Operator):
                stack[-len(term.takes) :] = [term.apply(*stack[-len(term.takes) :])]
            else:
                stack.append(value_of(term) if isinstance(term, Region) else term)
        return bool(stack[0])


def _postfix(text: str) -> Iterator[Term]:
    waiting: list[Operator | str] = []  # a string is the bracket that will close a group
    wants_value = True

    def pending(precedence: int) -> Iterator[Operator]:
        while waiting and isinstance(top := waiting[-1], Operator) and top.precedence >= precedence:
            waiting.pop()
            yield top

    for match in _TOKEN.finditer(text):
        token = match[0]
        if wants_value and match["region"]:
            yield Region(
                None if match["region"] == "*" else int(match["region"]), match["condition"]
            )
            wants_value = False
        elif wants_value and match["number"]:
            yield float(token)
            wants_value = False
        elif wants_value and token in _CLOSING:
            waiting.append(_CLOSING[token])
        elif wants_value and token in _SIGNS:
            waiting.append(_SIGNS[token])
        elif not wants_value and token in _BINARY:
            yield from pending(_BINARY[token].precedence)
            waiting.append(_BINARY[token])
            wants_value = True
        else:
            yield from pending(0)
            if wants_value or not waiting or waiting.pop() != token:
                wanted = "a number or a region" if wants_value else "an operator"
                raise GardenpathError(
                    f"character {match.start() + 1} is {token[:40]!r}, where {wanted} belongs"
                )
    if wants_value:
        raise GardenpathError("it ends where a number or a region belongs")
    yield from pending(0)
    if waiting:
        raise GardenpathError(f"it lacks a closing {waiting[-1]}")
