"""How kernels are compiled, cached, and handed their many arrays."""

import gc
import hashlib
import logging
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils, event, types
from numba.core.imputils import lower_getattr_generic
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, models, register_model

from gardenpath.kernels.jit.caching import KernelCache

F = TypeVar("F", bound=Callable[..., Any])

# CI runs both ends of this range. Raise the upper end once the tests pass with a newer Numba.
_IS_TESTED = (0, 61) <= numba.version_info.short <= (0, 68)
OVERRIDES_NUMBA = _IS_TESTED and not os.environ.get("GARDENPATH_PLAIN_NUMBA")

# Kernels allocate nothing, so they can do without reference counts, which cost more than the
# arithmetic does.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# The packages that hold kernels, or constants that kernels read. A pass with a kernel goes here.
_COMPILED_FROM = ("derivation", "model", "kernels", "function_tags", "dependencies")

# Numba compiles a kernel once more for each constant, and each width of integer, that it is given.
as_int = cast(Callable[[Any], int], np.int64)

ENTRIES: list[Any] = []

_log = logging.getLogger("gardenpath")


def kernel(function: F) -> F:
    """Compile a function that only other kernels call."""
    options: dict[str, Any] = {"no_cpython_wrapper": True}
    if OVERRIDES_NUMBA:
        from gardenpath.kernels.jit.overrides import KernelCompiler

        options["pipeline_class"] = KernelCompiler
    return cast(F, numba.njit(function, **options, **_OPTIONS))


def inlined(function: F) -> F:
    """Compile a kernel into its callers. That is the only way for it to return a tuple of views."""
    return cast(F, numba.njit(function, inline="always", **_OPTIONS))


def entry(function: F) -> F:
    """Compile a function that Python calls. It frees the GIL, and is cached on disk."""
    compiled = numba.njit(function, nogil=True, **_OPTIONS)
    compiled._cache = KernelCache(function, _source_digest())
    ENTRIES.append(compiled)
    return cast(F, compiled)


class SameTypes:
    """An entry whose arguments always have the types that they had in the first call.

    Numba takes several times as long to find the types of a hundred arrays as to unpack them.
    """

    def __init__(self, compiled: Any) -> None:
        self._entry = compiled
        self._typed: Any = None

    def __call__(self, *arguments: Any) -> Any:
        if self._typed is None:
            self._typed = self._entry.compile(tuple(map(numba.typeof, arguments)))
        return self._typed(*arguments)


@cache
def _source_digest() -> str:
    """A digest of the kernels, the modules that they take constants from, and how they compile."""
    package = Path(__file__).parents[2]
    digest = hashlib.sha256(str([numba.config.BOUNDSCHECK, OVERRIDES_NUMBA]).encode())
    for folder in _COMPILED_FROM:
        for path in sorted((package / folder).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


class _WhileCompiling(event.Listener):
    """Says so once, and pauses the garbage collector, which would take a tenth of the time."""

    said = paused = False

    def on_start(self, happening: Any) -> None:
        if happening.data["dispatcher"] in ENTRIES:
            if not self.said:
                self.said = True
                _log.info("compiling for this processor; later runs start at once")
            self.paused = gc.isenabled()
            gc.disable()

    def on_end(self, happening: Any) -> None:
        if self.paused and happening.data["dispatcher"] in ENTRIES:
            gc.enable()


event.register("numba:compile", _WhileCompiling())


class Reference(types.Type):
    """A pointer to a named tuple. Numba would copy all its arrays into every call."""

    def __init__(self, target: Any) -> None:
        self.target = target
        # The name goes into a kernel's symbol. Two processes may cache a kernel for different
        # fields, and a third that loads both would link the second's calls to the first's code.
        fields = hashlib.sha256(str(target).encode()).hexdigest()[:8]
        super().__init__(f"Reference({target.instance_class.__name__}, {fields})")

    @property
    def key(self) -> Any:
        return self.target


@register_model(Reference)
class _ReferenceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, reference: Reference) -> None:
        pointer = manager.lookup(reference.target).get_value_type().as_pointer()
        super().__init__(manager, reference, pointer)


@infer_getattr
class _ReferenceFields(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:
        field = reference.target[reference.target.fields.index(name)]
        return Reference(field) if isinstance(field, types.BaseNamedTuple) else field


@lower_getattr_generic(Reference)
def _load_field(context: Any, builder: Any, reference: Reference, pointer: Any, name: str) -> Any:
    index = reference.target.fields.index(name)
    address = cgutils.gep_inbounds(builder, pointer, 0, index)
    nested = isinstance(reference.target[index], types.BaseNamedTuple)
    return address if nested else builder.load(address)


@intrinsic
def by_reference(typing: Any, group: Any) -> Any:
    """A reference to a named tuple, good until the calling entry returns."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once_value(builder, arguments[0])

    return Reference(group)(group), build
