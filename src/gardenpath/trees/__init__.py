"""`Tree` and `Parse`, and reading and cleaning treebanks in their dialects."""
