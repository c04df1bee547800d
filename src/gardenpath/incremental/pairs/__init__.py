"""Minimal pairs: whether a model prefers a good sentence to a bad one that is much like it."""
