"""The search in plain Python. Tests hold the compiled search to it."""
