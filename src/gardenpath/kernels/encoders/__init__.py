"""What reads the words apart from the search: LSTMs, the transformer and the span scorer."""
