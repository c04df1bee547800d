"""Generated sentences of two made-up languages, and the cutters that they teach."""

import random
from dataclasses import replace
from functools import cache

from gardenpath.languages import bundled
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import running_text
from gardenpath.training.cutting.learning import learn_cutter

_SYLLABLES = [c + v for c in "bdfgklmnprstv" for v in "aeiouáé"]
_HAN = [chr(code) for code in range(0x4E00, 0x4E00 + 150)]


def spaced_sentences(count, seed=1):
    """The article l' is a token, and a hyphen stays in its word."""
    rng = random.Random(0)
    nouns = ["".join(rng.choices(_SYLLABLES, k=rng.randint(2, 4))) for _ in range(150)]
    rng = random.Random(seed)

    def phrase():
        noun = rng.choice(nouns)
        name, compound = [noun.upper()[0] + "ondara"], ["la", f"{noun}-{rng.choice(nouns)}"]
        return rng.choice([["la", noun], ["la", noun], ["l'", f"a{noun}"], name, compound])

    sentences = []
    for _ in range(count):
        first, *rest = [*phrase(), rng.choice(["mira", "toma"]), *phrase(), "con", *phrase()]
        sentences.append([first[0].upper() + first[1:], *rest, *rng.choice([[], [",", "sí"]]), "."])
    return sentences


def unspaced_sentences(count, seed=1):
    rng = random.Random(0)
    words = ["".join(rng.choices(_HAN, k=rng.randint(1, 3))) for _ in range(60)]
    rng = random.Random(seed)
    return [
        [*rng.choices(words, k=2), "が", rng.choice(words), "を", rng.choice(words), "です", "。"]
        for _ in range(count)
    ]


def learned(sentences, text=None, language=None):
    conventions = Conventions.learn(sentences, language or bundled("plain"))
    return replace(conventions, cutter=learn_cutter(sentences, conventions, text))


@cache
def toy_conventions(kind):
    return learned({"spaced": spaced_sentences, "unspaced": unspaced_sentences}[kind](150))


def cut(text, conventions):
    return " | ".join(" ".join(s.tokens) for s in running_text([text], "", conventions))
