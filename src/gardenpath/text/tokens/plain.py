"""The rules for tokens of a stored model that has no cutter. They must not change."""

from gardenpath.text.conventions import Conventions
from gardenpath.text.tokens.shapes import ALNUM, INNER_STOP, LINKS, PUNCTUATION, WORD_END, any_of

_LETTER = r"[^\W\d_]"
_DIGITS = r"(?<=\d){}(?=\d)"  # a mark between two


def plain_rules(conventions: Conventions) -> list[str]:
    language, whole = conventions.language, conventions.whole_words
    listed = [*language.abbreviations, *language.leading_abbreviations]
    listed += [word[:-1] for word in whole if word.endswith(".") and len(word) > 2]
    suffix = any_of(language.suffixes) + WORD_END
    kept = any_of(word for word in whole if not word.endswith(".")) + WORD_END
    return [
        *LINKS,
        rf"{any_of(listed)}{INNER_STOP}{WORD_END}",
        rf"{any_of(language.number_abbreviations)}\.(?=\s{{0,80}}\d)",
        rf"(?:{_LETTER}{{1,3}}\.){{1,8}}{_LETTER}{{1,3}}{INNER_STOP}{WORD_END}",  # t.d.
        rf"(?<![\w'/-]){_LETTER}{INNER_STOP}(?![a-z\d])",  # an initial
        *([rf"(?:\d{{1,3}}|[IVX]{{2,5}}){INNER_STOP}(?!\d)"] if language.ordinals else ()),
        rf"(?={_LETTER}{{3,40}}{suffix})(?!{kept}){_LETTER}{{3,40}}(?={suffix})",
        r"[A-Z]{1,2}\$",
        _word(conventions),
        "[-!?]" if language.split_dashes else "[!?]",
        *PUNCTUATION,
    ]


def _word(conventions: Conventions) -> str:
    """Letters and digits, with the punctuation that may stand inside a word or a number."""
    language = conventions.language
    inner = [_DIGITS.format("[.,:]"), r"\.(?=[a-z])(?!https?:)", "['_·]", "(?<=[A-Z])&(?=[A-Z])"]
    inner += [rf"(?<={_LETTER})\.(?=[A-Z]{{2}}{WORD_END})"]  # EE.UU
    inner += [_DIGITS.format("-")] * language.join_ranges
    inner += [r"(?<!\d)-", r"-(?!\d)"] * (not conventions.split_hyphens)
    inner += ["/"] * (not conventions.split_slashes)
    endings = [r"(?<=\d)%"] * language.join_percent
    endings += [rf"(?<={_LETTER})-(?=[\s,])"] * language.hanging_hyphens
    letters = f"{ALNUM}++"
    return f"{letters}(?:(?:{'|'.join(inner)}){letters}){{0,100}}(?:{'|'.join(endings)})?"
