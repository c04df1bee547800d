"""The one way in and the one way out: files become documents, and results become files."""
