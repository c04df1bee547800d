"""Put invented names, labels and speakers into sentences, so that hard stops are seen both ways."""

import random
import re
from collections.abc import Callable, Mapping
from string import ascii_uppercase

from gardenpath.text.boundaries import features
from gardenpath.text.boundaries.features import Usage

_TITLES = "Mr. Mrs. Dr. Miss Captain Colonel General Professor Inspector Uncle Lady President Old"
_SPEAKERS = "He She Father Mum Dad Grandma Teacher"
_MANNERS = (".",) * 8 + (" softly.", " again.", " angrily.", " at last.", " to her.", ", smiling.")
_SUBJECT = re.compile(
    r"(?:(He|She|I)|(They|We)|It)(?= [a-z])|(?:The|These|Our|His|Her) (?=[a-z]{3})"
)
_PERSON = re.compile(r"\A(?:He|She)(?= )|\b(?:him|them|me|us)\b|(?<=\bby )[A-Z][a-z]+\b(?! [A-Z])")
_NOUN_PHRASE = re.compile(r"(?<=[a-z] )(the|a|this|its|your) ([a-z]{3,})\b(?=[ ,.])")
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]{3,}(?= [a-z])|\A(?:It|He|They)(?= [a-z])")
_PLAIN_SENTENCE = re.compile(r"[A-Z][\w ,']{2,60}[.!?]")


class Inventions:
    def __init__(self, usages: Mapping[str, Usage], draw: random.Random) -> None:
        self._usages, self._draw = usages, draw

        def words(is_wanted: Callable[[Usage], object]) -> list[str]:
            found = [w for w, u in usages.items() if len(w) > 2 and w.isalpha() and is_wanted(u)]
            return found or ["thing"]

        self._nouns = words(lambda u: u.word_class == features.NOUN and u.frequency and not u.inner)
        self._labels = words(lambda u: u.word_class == features.NOUN and u.lettered)
        self._code_words = words(
            lambda u: (
                u.dotted > 1 and u.word_class in (features.NOUN, features.VERB, features.UNTAGGED)
            )
        )
        self._plurals = words(lambda u: u.word_class == features.PLURAL)
        self._verbs = words(lambda u: u.word_class == features.VERB and u.frequency > 1)
        self._adjectives = words(lambda u: u.word_class == features.ADJECTIVE and u.frequency > 1)
        self._names = words(lambda u: u.capital >= 3 and not u.listed and not u.inner)
        self._speech_verbs = words(lambda u: u.listed == features.SPEECH_VERB)
        pasts = words(lambda u: u.frequency < 2 and not u.listed)
        self._rare_pasts = [word for word in pasts if word.endswith("ed")] or pasts
        self._shares = (
            (self._labelled, 0.04),
            (self._with_initials, 0.08),
            (self._ended_at_name, 0.015),
            (self._with_code, 0.03),
            (self._with_brand, 0.015),
            (self._with_quoted_word, 0.015),
            (self._spoken, 0.09),
            (self._credited, 0.01),
        )

    def varied(self, sentence: str) -> str:
        """Now and then with one invention, if the sentence has a place for it."""
        chance = self._draw.random()
        for invention, share in self._shares:
            if (chance := chance - share) < 0:
                return invention(sentence)
        return sentence

    def reopened(self, sentence: str) -> str:
        """With a name or a bare noun for its first word."""
        subject = _SUBJECT.match(sentence)
        if subject is None:
            return sentence
        rest = sentence[subject.end() :]
        if subject[0].endswith(" "):
            return rest[0].upper() + rest[1:]
        if subject[1] or self._draw.random() < 0.3:
            return self._name() + rest
        return self._draw.choice(self._plurals if subject[2] else self._nouns).title() + rest

    def _name(self) -> str:
        """Some are on no list."""
        name = self._draw.choice(self._names)
        return (name if self._draw.random() < 0.6 else name[::-1] + "o").title()

    def _noun_phrase(self, sentence: str) -> re.Match[str] | None:
        found = [
            phrase
            for phrase in _NOUN_PHRASE.finditer(sentence)
            if (usage := self._usages.get(phrase[2])) and usage.word_class == features.NOUN
        ]
        return self._draw.choice(found) if found else None

    def _labelled(self, sentence: str) -> str:
        """Cut short at a thing that a letter names, such as "gate C"."""
        phrase, choice = self._noun_phrase(sentence), self._draw.choice
        if phrase is None or "(" in sentence or '"' in sentence:
            return sentence
        noun = choice([phrase[2], choice(self._labels)])
        noun = noun.title() if noun in self._labels and self._draw.random() < 0.3 else noun
        return f"{sentence[: phrase.start()]}{noun} {choice('ABCD' * 5 + 'xyn' + ascii_uppercase)}."

    def _with_initials(self, sentence: str) -> str:
        """A surname may be an everyday word."""
        choice = self._draw.choice
        first = choice(["", "", f"{self._name()} ", f"{self._name()} ", f"{self._title()} "])
        initials = "".join(f"{choice(ascii_uppercase)}. " for _ in range(choice([1, 1, 1, 2])))
        surname = choice([self._name(), choice(choice([self._nouns, self._adjectives])).title()])
        return _PERSON.sub(first + initials + surname, sentence, count=1)

    def _ended_at_name(self, sentence: str) -> str:
        """A short surname looks like an abbreviation, but for the title before it."""
        phrase = self._noun_phrase(sentence)
        if phrase is None or "(" in sentence or '"' in sentence:
            return sentence
        name = self._name()[: self._draw.randint(3, 7)]
        return f"{sentence[: phrase.start()]}{self._title()} {name}."

    def _with_code(self, sentence: str) -> str:
        """With a name from a program, such as "order.Total"."""
        phrase, choice = self._noun_phrase(sentence), self._draw.choice
        if phrase is None:
            return sentence
        owner = choice(self._code_words)
        member = choice(choice([self._code_words] * 6 + [self._nouns, self._verbs])).title()
        code = choice([f"{owner}.{member}"] * 8 + [f"{owner.title()}.{member}"] * 3 + [""] * 3)
        code = code or choice([f"{phrase[1]} .{member}", f"{owner}.{choice(['it', 'in', 'to'])}"])
        return sentence[: phrase.start()] + code + sentence[phrase.end() :]

    def _with_brand(self, sentence: str) -> str:
        """With a name that ends in an exclamation mark."""
        return _NAME.sub(f"{self._name()}!", sentence, count=1)

    def _with_quoted_word(self, sentence: str) -> str:
        """With a cry or a question that is only mentioned."""
        phrase, choice = self._noun_phrase(sentence), self._draw.choice
        if phrase is None or sentence[phrase.end()] != " ":
            return sentence
        word = choice([str, str.title])(choice(self._verbs))
        return f'{sentence[: phrase.end()]} "{word}{choice("!?")}"{sentence[phrase.end() :]}'

    def _title(self) -> str:
        return self._draw.choice(_TITLES.split())

    def _credited(self, sentence: str) -> str:
        """As a saying, with its author after a dash."""
        if '"' in sentence or not sentence.endswith("."):
            return sentence
        dash = self._draw.choice(["-", "- ", "--", "— "])
        names = (self._name() for _ in range(self._draw.randint(1, 2)))
        return f'"{sentence}" {dash}{" ".join(names)}'

    def _spoken(self, sentence: str) -> str:
        """As a quotation, alone or with its speaker."""
        if not _PLAIN_SENTENCE.fullmatch(sentence):
            return sentence
        choice = self._draw.choice
        quote, mark = choice('""\''), choice([sentence[-1], "!", "?"])
        words = choice([sentence[:-1], " ".join(sentence[:-1].split()[:2]).rstrip(",")])
        quotation = f"{quote}{words}{mark}{quote}"
        if self._draw.random() < 0.45:
            return quotation
        name, noun = self._name(), choice(self._nouns)
        titled = (f"{title} {name}" for title in (self._title(), noun.title(), self._name()))
        speaker = choice([name, name, *titled, f"the {noun}", "I", choice(_SPEAKERS.split())])
        # After a full stop, only a verb of speech shows that the sentence goes on.
        verb = choice(choice([self._speech_verbs] + [self._rare_pasts] * (mark != ".")))
        tag = f"{verb} {speaker}" if self._draw.random() < 0.2 else f"{speaker} {verb}"
        return f"{quotation} {tag}{choice(_MANNERS)}"
