"""The compiled code, and the only user of Numba. Each subpackage imports only earlier ones:
jit, simd, network, memory, scoring, beam, encoders, trees, training."""
