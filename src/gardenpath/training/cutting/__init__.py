"""Learning a model's cutter from the tokens of its treebank. See docs/cutting.md."""
