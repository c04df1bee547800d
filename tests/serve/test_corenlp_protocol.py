import json
from urllib.parse import quote, quote_plus

import pytest
import requests
from hypothesis import given, settings, strategies
from servers import annotate
from tree_strategies import seeded

from gardenpath.decoding.settings import MAX_TOKENS
from gardenpath.model.storage import model_path

WAYS = [
    {"tokenize.whitespace": whitespace, **sentences}
    for whitespace in (False, True)
    for sentences in (
        {},
        {"ssplit.eolonly": True},
        {"ssplit.isOneSentence": True},
        {"ssplit.newlineIsSentenceBreak": "always"},
    )
]
PIECES = [
    "Owls",
    "can't",
    "🦉",
    "𝒜b",
    "é",
    ".",
    "?",
    "(",
    '"',
    " ",
    " ",
    "\n",
    "\r\n",
    "\xa0",
    "\t",
]


def cut(answer):
    return [" ".join(t["word"] for t in each["tokens"]) for each in answer.json()["sentences"]]


def test_a_whole_answer(server):
    def token(index, word, lemma, tag, start, before, after):
        place = {"characterOffsetBegin": start, "characterOffsetEnd": start + len(word)}
        spelling = {"word": word, "originalText": word, "before": before, "after": after}
        return {"index": index, "lemma": lemma, "pos": tag} | place | spelling

    def arc(*fields):
        keys = ["dep", "governor", "governorGloss", "dependent", "dependentGloss"]
        return dict(zip(keys, fields, strict=True))

    assert annotate(server, " They slept.\n").json()["sentences"] == [
        {
            "index": 0,
            "parse": "(ROOT (S (NP (PRP They)) (VP (VBD slept)) (. .)))",
            "basicDependencies": [
                arc("ROOT", 0, "ROOT", 2, "slept"),
                arc("nsubj", 2, "slept", 1, "They"),
                arc("punct", 2, "slept", 3, "."),
            ],
            "tokens": [
                token(1, "They", "they", "PRP", 1, " ", " "),
                token(2, "slept", "sleep", "VBD", 6, " ", ""),
                token(3, ".", ".", ".", 11, "", "\n"),
            ],
        }
    ]


@pytest.mark.parametrize(
    ("annotators", "fields"),
    [
        ("tokenize", ""),
        ("tokenize,ssplit,pos", "pos"),
        ("lemma", "pos lemma"),
        ("parse", "pos parse"),
        ("depparse", "pos basicDependencies"),
    ],
)
def test_each_annotator_brings_its_own_fields(server, annotators, fields):
    [sentence] = annotate(server, "Go home.", annotators=annotators).json()["sentences"]
    found = {*sentence, *sentence["tokens"][0]} & {"pos", "lemma", "parse", "basicDependencies"}
    assert found == set(fields.split())


@settings(seeded, max_examples=60)
@given(strategies.lists(strategies.sampled_from(PIECES)), strategies.sampled_from(WAYS))
def test_offsets_count_as_java_does_and_no_text_is_lost(server, pieces, way):
    text = "".join(pieces)
    sentences = annotate(server, text, annotators="pos", **way).json()["sentences"]
    tokens, units = [t for each in sentences for t in each["tokens"]], text.encode("utf-16-le")
    for token in tokens:
        start, end = token["characterOffsetBegin"], token["characterOffsetEnd"]
        assert units[2 * start : 2 * end].decode("utf-16-le") == token["originalText"]
    rebuilt = "".join(token["originalText"] + token["after"] for token in tokens)
    assert tokens[0]["before"] + rebuilt == text if tokens else not text.strip()


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ({}, ["It 's late .", "Go home now", "Stop !"]),
        ({"ssplit.eolonly": "true"}, ["It 's late . Go", "home now", "Stop !"]),
        ({"ssplit.isOneSentence": "true"}, ["It 's late . Go home now Stop !"]),
        ({"ssplit.newlineIsSentenceBreak": "always"}, ["It 's late .", "Go", "home now", "Stop !"]),
        ({"tokenize.whitespace": "true"}, ["It's late .", "Go home now", "Stop!"]),
        (
            {"tokenize.whitespace": True, "ssplit.eolonly": True},
            ["It's late . Go", "home now", "Stop!"],
        ),
    ],
)
def test_the_ways_to_cut(server, properties, expected):
    assert (
        cut(annotate(server, "It's late . Go\r\nhome now\r\n\r\nStop!", **properties)) == expected
    )


def test_a_closing_quote_stays_with_its_sentence(server):
    answer = annotate(server, 'He left . " Why ? " ( So . ) No', **{"tokenize.whitespace": True})
    assert cut(answer) == ["He left .", '" Why ? "', "( So . )", "No"]


@pytest.mark.parametrize(
    "query",
    [
        "properties=" + quote('{"annotators": "pos", "timeout": 5, "ssplit.isOneSentence": true}'),
        "properties=" + quote("{'annotators': ['tokenize', 'pos'], 'ssplit.isOneSentence': True}"),
        "properties=" + quote('{annotators: "tokenize, pos", ssplit.isOneSentence=true,}'),
        "props=" + quote(quote('{"annotators":"pos","ssplit.isOneSentence":"true"}')),
        "annotators=pos&ssplit.isOneSentence=true&outputFormat=JSON",
    ],
)
def test_each_spelling_of_the_properties(server, query):
    expected = annotate(server, "Go. Stop.", annotators="pos", **{"ssplit.isOneSentence": True})
    assert requests.post(f"{server.url}/?{query}", "Go. Stop.").json() == expected.json()


def test_each_encoding_of_the_text(server):
    text, form = "The café gave 5%25 + more.", "application/x-www-form-urlencoded"
    for body, kind in [
        (text.encode("latin-1"), "text/plain; charset=ISO-8859-1"),
        (text.encode(), form),
        (quote_plus(text), form),
    ]:
        answer = requests.post(server.url, body, headers={"Content-Type": kind})
        assert answer.json() == annotate(server, text).json()
    answer = requests.post(server.url, text.encode("latin-1"))
    assert answer.status_code == 400 and "not utf-8 at byte 7" in answer.text


@pytest.mark.parametrize(
    ("properties", "named"),
    [
        ({"annotators": "tokenize,ner,coref"}, "no annotator 'ner', 'coref'"),
        ({"outputFormat": "xml"}, "no outputFormat 'xml'"),
        ({"inputFormat": "serialized"}, "no inputFormat 'serialized'"),
        ({"parse.binaryTrees": True}, "parse.binaryTrees"),
        ({"ssplit.eolonly": "maybe"}, "ssplit.eolonly must be true or false"),
        ({"pipelineLanguage": "german"}, "'german': choose from english, spanish"),
        ({"parse.model": str(model_path("english"))}, "offers no model"),
        ({"pos.model": "icelandic"}, "offers no model 'icelandic'"),
        ({"parse.model": "spanish", "annotators": "lemma"}, "spanish has no annotator 'lemma'"),
        ({"annotators": {"a": "b"}}, "cannot read the properties"),
    ],
)
def test_what_is_lacking_is_named(server, properties, named):
    answer = annotate(server, "Go.", **properties)
    assert answer.status_code == 400 and named in answer.text


def test_another_language(server):
    by_name = annotate(server, "El búho duerme.", **{"parse.model": "spanish"}).json()
    assert by_name == annotate(server, "El búho duerme.", pipelineLanguage="es").json()
    assert by_name["sentences"][0].keys() == {"index", "parse", "tokens"}


@pytest.mark.filterwarnings("ignore:.*flat tree")
def test_a_sentence_without_a_tree_says_so(server):
    answer = annotate(server, "a " * (MAX_TOKENS + 1) + "\nGo.", **{"ssplit.eolonly": True})
    assert [each.get("status") for each in answer.json()["sentences"]] == ["fallback", None]


def test_tregex(server):
    def search(pattern):
        query = {"pattern": pattern, "properties": json.dumps({"annotators": "parse"})}
        return requests.post(f"{server.url}/tregex", "Go. She ate figs and nuts.", params=query)

    nothing, found = search("VP << {eat}=verb > S").json()["sentences"]
    assert nothing == {} and list(found) == ["0"]
    assert (
        found["0"]["match"] == "(VP (VBD ate)\n  (NP (NNS figs)\n    (CC and)\n    (NNS nuts)))\n"
    )
    verb = {"characterOffsetBegin": 8, "characterOffsetEnd": 11, "match": "ate\n"}
    assert found["0"]["namedNodes"] == [{"verb": verb | {"spanString": "ate"}}]
    assert search("ROOT < S").json()["sentences"][1]["0"]["spanString"] == "She ate figs and nuts."
    for pattern, named in ("NP <", "NP <"), ("", "'pattern'"):
        assert (answer := search(pattern)).status_code == 400 and named in answer.text
