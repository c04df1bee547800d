"""The beam search, from one word to the next and over whole sentences."""
