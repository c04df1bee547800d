"""The tags and the phrase labels that mended trees may have."""

_TAGS = """
    $ `` '' , . : -LRB- -RRB- ADD AFX CC CD DT EX FW GW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS
    NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB XX
"""
_LABELS = """
    ADJP ADVP CONJP EDITED FRAG INTJ LST NAC NML NP PP PRN PRT QP RRC S SBAR SBARQ SINV SQ
    TOP UCP VP WHADJP WHADVP WHNP WHPP X
"""
TAGS = frozenset(_TAGS.split())
LABELS = frozenset(_LABELS.split())
