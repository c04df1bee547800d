"""Where sentences end: a learned model for English, and rules for other languages."""
