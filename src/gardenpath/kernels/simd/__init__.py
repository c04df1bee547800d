"""Vectors of 16 floats, and the matrix products that are built from them."""
