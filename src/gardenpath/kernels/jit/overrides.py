"""Two changes to Numba's compiler, which save 30% of the compile and 8% of the search's time.

They override private methods, so `compiling.py` imports them only under versions that we test.
The kernels give the same results without them.
"""

from typing import Any

from llvmlite import binding
from numba.core import ir, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonTypeInference


class KernelCompiler(Compiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _LinkedOnly(self.state.targetctx.codegen(), "kernel")

    def define_pipelines(self) -> list[Any]:
        [passes] = super().define_pipelines()
        passes.add_pass_after(_UnsignedIndexes, NopythonTypeInference)
        passes.finalize()
        return [passes]


class _LinkedOnly(JITCodeLibrary):
    """Leaves a kernel to be optimised once, inside the entry that calls it.

    Numba would make machine code of each kernel with all that it calls, which would never run.
    """

    _final_module: Any

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # this call caches the module for its callers
        # Numba writes to the variable that holds a function's environment, so that has to exist.
        names = [variable.name for variable in self._final_module.global_variables]
        stub = self._codegen._create_empty_module(self.name)
        lines = [f'@"{name}" = common global i8* null' for name in names if "NumbaEnv" in name]
        self._final_module = binding.parse_assembly("\n".join([str(stub), *lines]))
        super()._finalize_final_module()


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndexes(FunctionPass):
    """Spares the test of each computed index for being negative. `row[-1]` and slices still work.

    With `NUMBA_BOUNDSCHECK=1`, a computed index that is negative is an IndexError.
    """

    _name = "gardenpath_unsigned_indexes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for access, signature in list(state.calltypes.items()):
            indexes = isinstance(access, ir.SetItem) or getattr(access, "op", "") == "getitem"
            if indexes and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[access]  # the mapping refuses to overwrite a key
                state.calltypes[access] = signature.replace(args=(array, _unsigned(index), *value))
        return True


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([_unsigned(part) for part in index])
    return types.uintp if isinstance(index, types.Integer) else index
