"""How Penn-style treebanks spell a bracket that is a word."""

PENN_SPELLINGS = {
    "(": "-LRB-",
    ")": "-RRB-",
    "[": "-LSB-",
    "]": "-RSB-",
    "{": "-LCB-",
    "}": "-RCB-",
}
TO_PENN = str.maketrans(PENN_SPELLINGS)  # for `str.translate`
