"""Questions about trees: Tregex patterns, and measures of syntactic complexity."""
