"""Rules that bring a treebank to the later Penn guidelines. docs/conventions.md lists them."""
