"""In a kernel, a computed index never counts from the end.

Numba would test each one for being negative, which takes a twentieth of a wide search's time.
With `NUMBA_BOUNDSCHECK=1`, a negative one is an IndexError. Slices and `row[-1]` are as in Python.
"""

from typing import Any

from numba.core import ir, types
from numba.core.compiler_machinery import FunctionPass, register_pass


@register_pass(mutates_CFG=False, analysis_only=False)
class UnsignedIndexes(FunctionPass):
    _name = "gardenpath_unsigned_indexes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for access, signature in list(state.calltypes.items()):
            indexes = isinstance(access, ir.SetItem) or getattr(access, "op", "") == "getitem"
            if indexes and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[access]  # it refuses a second value
                state.calltypes[access] = signature.replace(args=(array, _unsigned(index), *value))
        return True


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([_unsigned(part) for part in index])
    return types.uintp if isinstance(index, types.Integer) else index
