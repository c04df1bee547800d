"""Tregex patterns: their notation, and matching them against many trees at once."""
