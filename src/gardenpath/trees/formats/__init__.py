"""Treebanks that are not in brackets: the export format, and TIGER's, Alpino's and AnCora's XML."""
