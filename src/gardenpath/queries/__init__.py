"""Questions to a corpus: the matches and counts of `search`, and the measures of `complexity`."""
