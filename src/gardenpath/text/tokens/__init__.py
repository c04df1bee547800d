"""How a sentence is cut into tokens: as the Penn Treebank does, or by plain rules."""
