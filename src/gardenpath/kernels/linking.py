"""Kernels are optimised once, in the entry that calls them.

Numba would optimise each kernel, with all that it calls, and make machine code of it. So the
innermost were compiled again at every level above them, and none of those copies ever ran.
"""

from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class ForLinkingOnly(Compiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _Library(self.state.targetctx.codegen(), "kernel")


class _Library(JITCodeLibrary):
    _final_module: Any

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # which keeps it
        # Numba writes to the variable that holds a function's environment, so that has to exist.
        names = [variable.name for variable in self._final_module.global_variables]
        stub = self._codegen._create_empty_module(self.name)
        lines = [f'@"{name}" = common global i8* null' for name in names if "NumbaEnv" in name]
        self._final_module = binding.parse_assembly("\n".join([str(stub), *lines]))
        super()._finalize_final_module()
