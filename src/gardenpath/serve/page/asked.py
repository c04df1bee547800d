"""Reading what the page's script sends."""

import json
from typing import Any, TypeVar

from starlette.requests import Request

from gardenpath.errors import GardenpathError

T = TypeVar("T")


class Asked:
    """A request's JSON object."""

    def __init__(self, body: bytes) -> None:
        try:
            self._fields = json.loads(body)
        except (ValueError, RecursionError):
            self._fields = None
        if not isinstance(self._fields, dict):
            raise GardenpathError("the body of the request must be a JSON object")

    @classmethod
    async def of(cls, request: Request) -> "Asked":
        return cls(await request.body())

    def get(self, name: str, default: T) -> T:
        """The value must be of the default's type."""
        value: Any = self._fields.get(name)
        if value is not None and type(value) is not type(default):
            raise GardenpathError(f"'{name}' must be of the type {type(default).__name__}")
        return default if value is None else value
