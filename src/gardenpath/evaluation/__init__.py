"""Scoring trees against gold trees: F1, EVALB's report and the bootstrap."""
