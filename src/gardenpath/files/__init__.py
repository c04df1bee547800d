"""Bytes and text: reading any file or pipe, listing folders, and writing a file whole."""
