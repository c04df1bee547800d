"""The word model of a generative parser: P(word | tag, history).

It has three forms, which tests hold to each other: `plain.py` here, `kernels/words.py`, and
`training/words.py`. Only they read its tables. To the rest it offers, for a word:

- its candidates: the tags that may produce it;
- its log-probability under a candidate, given a history vector and the summary of earlier words;
- its vector, which later steps read.
"""
