"""The word model of a generative parser: P(word | tag, history).

It has three forms, which tests hold to each other: `plain.py` here, `kernels/scoring/words.py`, and
`training/network/words.py`. For each word, it offers the rest of the parser:

- its candidates: the tags that may produce it;
- its log-probability under a candidate, given a history vector and the summary of earlier words;
- its vector, which later steps read.
"""
