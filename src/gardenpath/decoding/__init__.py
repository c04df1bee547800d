"""The beam search from Python's side: from batches of sentences to their best trees."""
