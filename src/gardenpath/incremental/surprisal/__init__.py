"""The table of `gardenpath surprisal`: from stimuli, regions and corpora to its rows."""
