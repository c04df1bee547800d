"""Reading word by word: the parser's state after each word, and the measures of it."""
