"""Cutting running text into sentences and tokens, with exact offsets."""
