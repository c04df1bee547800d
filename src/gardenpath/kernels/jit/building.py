"""Filling the cache for a target, with the kernels that this process has run.

Numba's target is fixed for a process, so each is built by a process of its own. That runs nothing
that it compiles, so it can build for instructions that this processor lacks.
"""

import logging
import os
import pickle
import subprocess
import sys
from importlib import import_module
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.kernels.jit.caching import REMEDY, cache_folders
from gardenpath.kernels.jit.compiling import ENTRIES
from gardenpath.kernels.jit.targets import Target

Kernel = tuple[str, str, Any]  # its module, its name and a signature

_log = logging.getLogger("gardenpath")


def build_for(target: Target) -> None:
    if not (missing := _missing(target)):
        return
    _log.info(f"compiling for {target.processor}")
    variables = {"NUMBA_CPU_NAME": target.processor, "NUMBA_CPU_FEATURES": target.features}
    command = [sys.executable, "-P", "-m", __name__]
    done = subprocess.run(command, input=pickle.dumps(missing), env=os.environ | variables)
    if done.returncode:
        raise GardenpathError(f"compiling for {target.processor} failed, as is shown above")
    if _missing(target):
        raise GardenpathError(f"cannot keep the compiled code in {cache_folders()[-1]}: {REMEDY}")


def _missing(target: Target) -> list[Kernel]:
    return [
        (compiled.__module__, compiled.__name__, signature)
        for compiled in ENTRIES
        for signature in compiled.signatures
        if not any(path.exists() for path in compiled._cache.paths(signature, target))
    ]


if __name__ == "__main__":
    for module, name, signature in pickle.load(sys.stdin.buffer):
        compiled = getattr(import_module(module), name)
        compiled._cache.takes_portable = False
        compiled.compile(signature)
