"""The records and arrays that a search writes to, and how they are allocated."""
