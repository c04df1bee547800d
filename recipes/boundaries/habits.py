"""Rewrite a sentence with a habit that is common among writers and rare in the training text."""

import random
import re

# Where words get shortened: beside a number, in a name or a citation, or before any word.
_MEASURE = re.compile(r"(?<=\d )[a-z]{4,}(?= [a-z]|\.\Z)|\b[A-Z][a-z]{3,}(?= \d)")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{3,}(?: [A-Z][a-z]{3,}){1,3}(?= [A-Z\d])")
_LONG_WORD = re.compile(r"\b[A-Za-z][a-z]{5,}(?= [a-z\d])")
_BEFORE_SPEAKER = re.compile(r""",(["'] [a-z])""")
_CLOSING_MARK = re.compile(r"(?<=\w)(?:[.!?]\Z|,(?= ))")
_AFTER_TITLE = re.compile(r"(\b[A-Z][a-z]{0,3}\.) (?=[A-Z])")
_LETTERS = re.compile(r"[a-z]{2} (?:[A-Z]|(?:[A-Za-z]\.){2,})(?= [a-z])")


def shortened(sentence: str, draw: random.Random) -> str:
    """With an abbreviation that is on no list."""

    def abbreviation(word: str) -> str:
        consonants = word[0] + re.sub("[aeiou]", "", word[1:])
        return f"{draw.choice([word[:-1], consonants])[: draw.randint(2, 4)]}."

    for words in (_NAME, _MEASURE, _LONG_WORD) if draw.random() < 0.1 else (_NAME, _MEASURE):
        if match := words.search(sentence):
            short = " ".join(map(abbreviation, match[0].split()))
            return sentence[: match.start()] + short + sentence[match.end() :].removeprefix(".")
    return sentence


def stopped_before_speaker(sentence: str) -> str:
    """With a full stop where a quotation had a comma before its speaker."""
    return _BEFORE_SPEAKER.sub(r".\1", sentence, count=1)


def ended_at_letter(sentence: str) -> str:
    """Cut short after a lone letter or initials."""
    match = _LETTERS.search(sentence)
    if match is None or "(" in sentence or '"' in sentence:
        return sentence
    return f"{sentence[: match.end()].rstrip('.')}."


def footnoted(sentence: str, draw: random.Random) -> str:
    if not sentence.endswith((".", '."')):
        return sentence
    number = draw.randint(1, 60)
    is_bare = draw.random() < 0.3 and sentence[-4:-1].isalpha()
    return (
        f"{sentence}{number}"
        if is_bare
        else f"{sentence}{draw.choice(['', '', '', ' '])}[{number}]"
    )


def spaced_before_marks(sentence: str) -> str:
    return _CLOSING_MARK.sub(r" \g<0>", sentence)


def unspaced_after_titles(sentence: str) -> str:
    return _AFTER_TITLE.sub(r"\1", sentence)
