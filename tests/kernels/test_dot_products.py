"""Each processor's form of the 8-bit product: run where this one can, and compiled for the rest."""

import ctypes

import numpy as np
import pytest
from llvmlite import binding, ir

from gardenpath.kernels.simd.dot_products import BYTE_FORMS, form_for
from gardenpath.kernels.simd.vectors import INTEGERS, LANES

HOST = binding.get_host_cpu_features()
X86, ARM = "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"


def module_of(form):
    """`step(sums, inputs, weights)`"""
    module = ir.Module()
    kind = ir.FunctionType(ir.VoidType(), [INTEGERS.as_pointer()] * 3)
    function = ir.Function(module, kind, "step")
    builder, (sums, *operands) = ir.IRBuilder(function.append_basic_block()), function.args
    cells = [
        builder.load(builder.gep(operand, [ir.IntType(32)(cell)]), align=4)
        for cell in range(form.cells)
        for operand in operands
    ]
    builder.store(form.emit(builder, builder.load(sums, align=4), *cells), sums, align=4)
    builder.ret_void()
    return binding.parse_assembly(str(module))


@pytest.mark.parametrize("name", BYTE_FORMS)
def test_every_form_gives_numpy_s_sums(name):
    triple, form = binding.get_process_triple(), BYTE_FORMS[name]
    target = (binding.get_host_cpu_name(), HOST.flatten())
    as_wide = name == "avxvnni" and HOST.get("avx512vnni")  # it has that instruction too
    if not (name == "any" or HOST.get(name) or as_wide or form_for(triple, *target, True) is form):
        pytest.skip(f"this processor lacks {name}")
    machine = binding.Target.from_triple(triple).create_target_machine(*target, jit=True)
    with binding.create_mcjit_compiler(module_of(form), machine) as compiled:
        compiled.finalize_object()
        step = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 3)(compiled.get_function_address("step"))
        rng, size = np.random.default_rng(0), (form.cells, LANES, 4)
        inputs, weights = rng.integers(0, 256, size, np.uint8), rng.integers(-15, 16, size, np.int8)
        inputs[:, :2], weights[:, 0], weights[:, 1] = 255, 15, -15
        sums = np.arange(LANES, dtype=np.int32)
        step(*(array.ctypes.data for array in (sums, inputs, weights)))
    expected = ((inputs.astype(int) - 128 * form.centres) * weights).sum((0, 2))
    assert sums.tolist() == (expected + np.arange(LANES)).tolist()


@pytest.mark.parametrize(
    ("triple", "processor", "features", "name", "instruction"),
    [
        (X86, "icelake-server", "+avx2,+avx512bw,+avx512vnni", "avx512vnni", "vpdpbusd"),
        (X86, "alderlake", "+avx2,+avxvnni,-avx512bw", "avxvnni", "{vex}\tvpdpbusd"),
        (X86, "haswell", "+avx2", "avx2", "vpmaddubsw"),
        (ARM, "neoverse-n1", "+neon", "dotprod", "sdot"),
        ("arm64-apple-darwin", "apple-m1", "", "dotprod", "sdot"),
        (ARM, "cortex-a72", "+neon", "any", "mla"),
    ],
)
def test_each_processor_gets_its_own_instruction(triple, processor, features, name, instruction):
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    try:
        machine = binding.Target.from_triple(triple).create_target_machine(processor, features)
    except RuntimeError:
        pytest.skip(f"this build of LLVM cannot compile for {triple}")
    assert form_for(triple, processor, features, True) is BYTE_FORMS[name]
    assert instruction in machine.emit_assembly(module_of(BYTE_FORMS[name]))
