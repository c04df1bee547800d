"""How the bundled models of other languages cut text. That needs no encoder."""

import json
import unicodedata
from functools import cache

import pytest
from toy_languages import cut

from gardenpath.loading import load_model


@cache
def conventions(name):
    return load_model(name).conventions


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("spanish", "¿Vienes? ¡Claro! Adiós.", "¿ Vienes ? | ¡ Claro ! | Adiós ."),
        ("spanish", "Las FF. AA. no opinan.", "Las FF. AA. no opinan ."),
        (
            "spanish",
            "Suben los precios\nEl pan cuesta más.",
            "Suben los precios | El pan cuesta más .",
        ),
        (
            "indonesian",
            "Ia lahir 9 Des. 1990 di Kab. Bogor.",
            "Ia lahir 9 Des. 1990 di Kab. Bogor .",
        ),
        ("indonesian", "Anak-anaknya hanya tidur.", "Anak - anak nya hanya tidur ."),
        (
            "icelandic",
            "Sjá 3. mgr. 5. gr. laga. Það er allt.",
            "Sjá 3. mgr. 5. gr. laga . | Það er allt .",
        ),
        (
            "french",
            "« Viens ! » cria-t-elle. Il n’est pas là.",
            "« Viens ! » cria -t-elle . | Il n’ est pas là .",
        ),
        (
            "french",
            "M. Roy a annoncé hier que la\nFrance signerait.",
            "M. Roy a annoncé hier que la France signerait .",
        ),
        ("dutch", "Zie afb. 3 op blz. 5. Zo'n prijs!", "Zie afb. 3 op blz. 5 . | Zo'n prijs !"),
        (
            "japanese",
            "猫が庭で寝ている。犬は走った。",
            "猫 が 庭 で 寝 て いる 。 | 犬 は 走っ た 。",
        ),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_ordinary_text(name, text, expected, form):
    text, expected = (unicodedata.normalize(form, each) for each in (text, expected))
    assert cut(text, conventions(name)) == expected


def test_the_awkward_sentences(shared):
    lines = (shared / "inputs" / "other-sentences.jsonl").read_text("utf-8").splitlines()
    cases = list(map(json.loads, lines))
    found = [cut(case["text"], conventions(case["model"])) for case in cases]
    assert cases and found == [" | ".join(case["tokens"]) for case in cases]
