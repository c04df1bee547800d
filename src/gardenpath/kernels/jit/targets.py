"""The processors that kernels are built for: this one, or a whole family."""

import platform
from functools import cache
from typing import NamedTuple

from numba.core import codegen, registry


class Target(NamedTuple):
    processor: str  # in LLVM's names
    features: str


_AVX2 = "+avx,+avx2,+bmi,+bmi2,+cx16,+f16c,+fma,+lzcnt,+movbe,+popcnt,+sse4.2,+xsave"
_VNNI = f"{_AVX2},+avx512bw,+avx512cd,+avx512dq,+avx512f,+avx512vl,+avx512vnni"

# The best comes first. One build for all would be slow on most of today's servers.
PORTABLE = (
    (Target("x86-64-v4", _VNNI), Target("x86-64-v3", _AVX2))
    if platform.machine().lower() in ("x86_64", "amd64")
    else (Target("generic", ""),)
)


def own_target() -> Target:
    """What this process compiles for: its processor, unless `NUMBA_CPU_NAME` names another."""
    return Target(*registry.cpu_target.target_context.codegen().magic_tuple()[1:])


@cache
def usable_targets() -> tuple[Target, ...]:
    """The targets whose code this process can run, best first."""
    present = {"", *codegen.get_host_cpu_features().split(",")}
    return own_target(), *(each for each in PORTABLE if set(each.features.split(",")) <= present)
