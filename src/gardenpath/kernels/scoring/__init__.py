"""The network's step for a batch of states, and the scores of moves, labels, tags and words."""
