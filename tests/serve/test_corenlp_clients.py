"""CoreNLP's clients, as they are published."""

import json

import pytest
import requests

TEXT = "The owl 🦉 didn't eat (many) figs. It slept in the barn."
WORDS = ["The", "owls", "ate", "well-known", "figs", "."]


def test_nltks_parser(server, english):
    nltk = pytest.importorskip("nltk")
    client = nltk.parse.CoreNLPParser(server.url, tagtype="pos")
    parses = english.parse_text(TEXT, root="ROOT")
    trees = [nltk.Tree.fromstring(str(parse)) for parse in parses]
    assert list(client.parse_text(TEXT)) == trees and trees[0].label() == "ROOT"
    assert list(client.raw_parse(parses[0].text)) == trees[:1]
    assert [next(found) for found in client.raw_parse_sents(p.text for p in parses)] == trees
    assert next(client.parse(parses[1].leaves())) == trees[1]
    assert list(client.tokenize(TEXT)) == parses[0].leaves() + parses[1].leaves()
    assert client.tag(WORDS) == english.parse(WORDS).pos()
    with pytest.raises(requests.HTTPError) as refusal:
        nltk.parse.CoreNLPParser(server.url, tagtype="ner").tag(WORDS)
    assert "no annotator 'ner'" in refusal.value.response.text


def test_nltks_dependency_parser(server):
    corenlp = pytest.importorskip("nltk.parse.corenlp")
    [graph] = corenlp.CoreNLPDependencyParser(server.url).raw_parse("The owls ate figs.")
    assert graph.root["lemma"] == "eat"
    assert list(graph.triples()) == [
        (("ate", "VBD"), "nsubj", ("owls", "NNS")),
        (("owls", "NNS"), "det", ("The", "DT")),
        (("ate", "VBD"), "obj", ("figs", "NNS")),
        (("ate", "VBD"), "punct", (".", ".")),
    ]


def test_pycorenlp(server, english):
    client = pytest.importorskip("pycorenlp").StanfordCoreNLP(server.url)
    answer = client.annotate(TEXT, {"annotators": "tokenize, parse", "outputFormat": "json"})
    answer = json.loads(answer) if isinstance(answer, str) else answer  # 0.3 fails to read it
    trees = [str(parse) for parse in english.parse_text(TEXT, root="ROOT")]
    assert [sentence["parse"] for sentence in answer["sentences"]] == trees
    [found] = client.regex("/tregex", "It slept in the barn.", "PP", False)["sentences"]
    assert found["0"]["spanString"] == "in the barn"
    assert "no /semgrex" in client.semgrex("It slept.", "{tag: VBD}", False)


def test_stanza(server, english):
    stanza = pytest.importorskip("stanza.server")
    with stanza.CoreNLPClient(
        start_server=stanza.StartServer.DONT_START,
        endpoint=server.url,
        annotators=["tokenize", "ssplit", "pos", "lemma", "parse", "depparse"],
        output_format="json",
    ) as client:
        assert client.is_alive()
        sentences = client.annotate(TEXT, properties="english")["sentences"]
        for sentence, parse in zip(sentences, english.parse_text(TEXT, root="ROOT"), strict=True):
            words = parse.dependencies()
            assert sentence["parse"] == str(parse)
            assert [token["lemma"] for token in sentence["tokens"]] == [w.lemma for w in words]
            arcs = {arc["dependent"]: arc["governor"] for arc in sentence["basicDependencies"]}
            assert arcs == {word.id: word.head for word in words}
        assert client.tregex(TEXT, "PP < NP")["sentences"][1] == {
            "0": {
                "sentIndex": 1,
                "characterOffsetBegin": 44,
                "characterOffsetEnd": 55,
                "codepointOffsetBegin": 43,
                "codepointOffsetEnd": 54,
                "match": "(PP (IN in)\n  (NP (DT the) (NN barn)))\n",
                "spanString": "in the barn",
                "namedNodes": [],
            }
        }
        with pytest.raises(stanza.AnnotationException, match="no outputFormat 'serialized'"):
            client.annotate(TEXT, output_format="serialized")
