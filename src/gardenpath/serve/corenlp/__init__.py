"""The protocol of CoreNLP's server. See docs/server.md."""
