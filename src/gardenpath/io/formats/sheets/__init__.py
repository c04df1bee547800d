"""Sheets: a reader for each kind gives a `Grid`, whose rows become documents."""
