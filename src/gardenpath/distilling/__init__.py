"""Teaching a small model with the trees that a large one gives to plain text."""
