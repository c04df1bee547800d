"""What the passes over finished trees share."""
