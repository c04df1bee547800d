"""A left-to-right language model of `transformers`, whose surprisal stands beside the parser's."""
