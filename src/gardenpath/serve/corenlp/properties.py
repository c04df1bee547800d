"""What a request asks for, from the properties in its address."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from gardenpath.errors import GardenpathError

ANNOTATORS = ("tokenize", "ssplit", "pos", "lemma", "parse", "depparse")

# Clients write JSON, or a dictionary as Python prints it, or either without its quotes.
_ATOM = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\[[^\]]*+\]|[^\s,:="'{}]++"""
_PAIR = re.compile(rf"\s*+({_ATOM})\s*+[:=]\s*+({_ATOM})\s*+(?:,|$)")
_MODEL_KEYS = ("parse.model", "pos.model", "depparse.model")
_UNSUPPORTED = ("parse.binaryTrees", "parse.originalDependencies")
_LANGUAGES = {"default": None, "en": "english", "es": "spanish", "fr": "french"}
_LINE_BREAKS = {"two": "two", "two_consecutive": "two", "always": "always", "never": "never"}


class Wishes(NamedTuple):
    annotators: frozenset[str]  # empty for all that the model has
    model: str | None
    language: str | None
    whitespace: bool  # whether it alone separates tokens
    sentences: str  # "one", "lines", or else how many line ends force a break: see _LINE_BREAKS
    codepoints: bool  # whether tokens get Python's offsets too


def read_properties(query: str) -> dict[str, str]:
    """A parameter of the address is a property too."""
    properties = dict(parse_qsl(query))
    written = (properties.pop("properties", None) or properties.pop("props", "")).strip()
    if written.upper().startswith("%7B"):  # CoreNLP decodes it twice, so some clients encode twice
        written = unquote(written)
    inner, position = written.removeprefix("{").removesuffix("}").strip(), 0
    while position < len(inner):
        if not (pair := _PAIR.match(inner, position)):
            raise GardenpathError(
                f"cannot read the properties at {inner[position:][:40]!r}: "
                'write them as JSON, such as {"annotators": "tokenize,parse"}'
            )
        properties[pair[1].strip("\"'")], position = pair[2].strip("\"'"), pair.end()
    return properties


def wishes_of(properties: Mapping[str, str]) -> Wishes:
    """Properties that are not read here are ignored, as CoreNLP ignores those it does not know."""
    for key, only in ("outputFormat", "json"), ("inputFormat", "text"):
        if (asked := properties.get(key, only)).lower() != only:
            raise GardenpathError(f"this server has no {key} {asked!r}: set it to {only}")
    for key in _UNSUPPORTED:
        if _is_set(properties, key):
            raise GardenpathError(f"this server does not have {key}: leave that property out")
    models = {properties[key] for key in _MODEL_KEYS if key in properties}
    if len(models) > 1:
        raise GardenpathError("one model serves every annotator here: set only parse.model")
    tokenizer = properties.get("tokenize.language", "").lower()
    whitespace = _is_set(properties, "tokenize.whitespace") or tokenizer == "whitespace"
    language = properties.get("pipelineLanguage", "default").lower()
    return Wishes(
        _annotators(properties),
        models.pop() if models else None,
        _LANGUAGES.get(language, language),
        whitespace,
        _sentences(properties),
        _is_set(properties, "tokenize.codepoint"),
    )


def _annotators(properties: Mapping[str, str]) -> frozenset[str]:
    names = re.findall(r"""[^\s,'"\[\]]+""", properties.get("annotators", ""))
    if lacking := [name for name in names if name not in ANNOTATORS]:
        raise GardenpathError(
            f"this server has no annotator {', '.join(map(repr, lacking))}: "
            f"choose from {', '.join(ANNOTATORS)}"
        )
    if "parse" in names and _is_set(properties, "parse.buildgraphs"):
        names.append("depparse")
    if {"lemma", "parse", "depparse"}.intersection(names):
        names.append("pos")
    return frozenset(names)


def _sentences(properties: Mapping[str, str]) -> str:
    if _is_set(properties, "ssplit.isOneSentence"):
        return "one"
    if _is_set(properties, "ssplit.eolonly"):
        return "lines"
    breaks = properties.get("ssplit.newlineIsSentenceBreak", "two")
    if breaks.lower() not in _LINE_BREAKS:
        raise GardenpathError(
            f"ssplit.newlineIsSentenceBreak must be always, two or never, not {breaks!r}"
        )
    return _LINE_BREAKS[breaks.lower()]


def _is_set(properties: Mapping[str, str], key: str) -> bool:
    value = properties.get(key, "false")
    if value.lower() not in ("true", "false"):
        raise GardenpathError(f"the property {key} must be true or false, not {value!r}")
    return value.lower() == "true"
