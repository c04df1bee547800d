"""Numba's set-up: how kernels are compiled and cached."""
