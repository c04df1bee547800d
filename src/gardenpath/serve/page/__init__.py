"""The web page: its files in `static`, and what its script asks for. See docs/page.md."""
