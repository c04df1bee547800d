"""The scripts that are written without spaces between words."""

import re

# Thai, Lao and Tibetan; Burmese; Khmer; kana; Chinese characters.
_LETTERS = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\uff66-\uff9f"
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
)
_WIDE_FORMS = "\u3001-\u303f\uff01-\uff65"  # of marks, digits and Latin letters

UNSPACED = re.compile(f"[{_LETTERS}]")
UNSPACED_OR_WIDE = re.compile(f"[{_LETTERS}{_WIDE_FORMS}]")
