import gc
import pickle
import shutil
import subprocess
import sys
import weakref
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tree_strategies import DEPTH, deep_tree, seeded, trees

import gardenpath
from gardenpath import GardenpathError, GardenpathWarning, Tree

spacy = pytest.importorskip("spacy")

from spacy.tokens import Doc, DocBin  # noqa: E402

from gardenpath.integrations.spacy import NonConstituentException, add_attributes  # noqa: E402
from gardenpath.integrations.spacy_attributes import store_trees  # noqa: E402

VOCAB = spacy.vocab.Vocab(lex_attr_getters=spacy.lang.lex_attrs.LEX_ATTRS)
TEXTS = [
    "The owl sees a cat. A dog (old) sleeps.",
    "",
    "\n The  cat\nsleeps. \n\n Go\n",
    " \n ",
    "Hi",
]


def pipeline(model, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("gardenpath", config={"model": str(model), **config})
    return nlp


@pytest.fixture(scope="module")
def nlp(toy_model):
    return pipeline(toy_model())


def strings(doc):
    return [sentence._.parse_string for sentence in doc.sents]


def holding(tree, spaces_before=()):
    """A one-sentence span with this tree, and white space before the words with these numbers."""
    tagged = tree.pos()
    for position in sorted(spaces_before, reverse=True):
        tagged.insert(min(position, len(tagged)), ("\n", "_SP"))
    doc = Doc(VOCAB, [word for word, _ in tagged], tags=[tag for _, tag in tagged])
    add_attributes()
    store_trees(doc, [(doc[:], tree)])
    return doc[:]


def test_benepars_meanings():
    inner = "(S (NP (PRP We)) (VP (VBP try) (S (VP (TO to) (VP (VB go))))) (. .))"
    sentence = holding(Tree.from_string(f"(TOP {inner})"))
    assert sentence._.parse_string == inner
    assert sentence._.parent is None
    assert [child.text for child in sentence._.children] == ["We", "try to go", "."]
    assert [(span.text, span._.labels) for span in sentence._.constituents] == [
        ("We try to go .", ("S",)),
        ("We", ("NP",)),
        ("try to go", ("VP",)),
        ("try", ()),
        ("to go", ("S", "VP")),
        ("to", ()),
        ("go", ("VP",)),
        (".", ()),
    ]
    we, go = sentence[0], sentence[3]
    assert (we._.labels, we._.parse_string, we._.parent) == (("NP",), "(NP (PRP We))", sentence)
    assert go._.parent._.parse_string == "(S (VP (TO to) (VP (VB go))))"
    assert list(sentence[:1]._.children) == []
    for other in (sentence[:2], sentence[1:1]):
        with pytest.raises(NonConstituentException):
            _ = other._.labels


@pytest.mark.parametrize(
    ("tree", "string", "labels"),
    [
        ("(TOP (UH Hi))", "(UH Hi)", ()),
        ("(TOP (S (VP (VB Go))))", "(S (VP (VB Go)))", ("S", "VP")),
        ("(TOP (-LRB- [) (NN f{x}))", "(TOP (-LRB- -LSB-) (NN f-LCB-x-RCB-))", ("TOP",)),
    ],
)
def test_unusual_roots(tree, string, labels):
    sentence = holding(Tree.from_string(tree))
    assert (sentence._.parse_string, sentence._.labels) == (string, labels)


@seeded
@given(trees(), st.lists(st.integers(0, 8), max_size=4))
def test_any_tree_with_white_space_anywhere(tree, spaces_before):
    sentence = holding(tree, spaces_before)
    assert sentence._.parse_string == str(tree.children[0] if len(tree.children) == 1 else tree)
    spans = list(sentence._.constituents)
    assert spans[0] == sentence
    for span in spans:
        if children := list(span._.children):
            assert all(child._.parent == span for child in children)
            words = [token for child in children for token in child if not token.is_space]
            assert words == [token for token in span if not token.is_space]
    for token in sentence:
        if token.is_space:
            around = [span for span in spans if span.start <= token.i < span.end]
            assert (token._.labels, token._.parse_string, token._.parent) == ((), "", around[-1])


def test_a_deep_tree():
    sentence = holding(deep_tree())
    assert sentence._.parse_string == str(deep_tree())
    assert len(sentence[0]._.labels) == DEPTH


def test_it_keeps_spacys_tokens_and_sentences(nlp, toy_model):
    parser = gardenpath.load(toy_model())
    for text in TEXTS:
        doc, plain = nlp(text), nlp(text, disable=["gardenpath"])
        assert [[t.text for t in s] for s in doc.sents] == [
            [t.text for t in s] for s in plain.sents
        ]
        for sentence in doc.sents:
            words = [token for token in sentence if not token.is_space]
            tree = parser.parse([token.text for token in words])
            assert [(token.text, token.tag_) for token in words] == tree.pos()
            assert str(tree) in (f"(TOP {sentence._.parse_string})", sentence._.parse_string) or (
                not words and sentence._.parse_string == ""
            )


def test_it_finds_sentences_when_nothing_else_has(nlp):
    doc = nlp(" Dr. Owl sleeps. The cat\nsleeps.\n\nA title", disable=["sentencizer"])
    assert [s.text for s in doc.sents] == [" Dr. Owl sleeps.", "The cat\nsleeps.\n\n", "A title"]
    assert all(strings(doc))
    assert [strings(nlp(text, disable=["sentencizer"])) for text in ("", " \n ")] == [[], [""]]


def test_disable_tagger(toy_model):
    nlp = pipeline(toy_model(), disable_tagger=True, beam=2)
    doc = nlp(Doc(nlp.vocab, ["owls", "sleep"], tags=["MINE", ""]))
    assert Tree.from_string(strings(doc)[0]).pos() == [("owls", "MINE"), ("sleep", "XX")]


@pytest.mark.parametrize("options", [{"batch_size": 2}, {"batch_size": 2, "n_process": 2}])
def test_pipe(nlp, options):
    expected = [strings(nlp(text)) for text in TEXTS]
    assert [strings(doc) for doc in nlp.pipe(TEXTS, **options)] == expected


@pytest.mark.parametrize("store_user_data", [False, True])
def test_doc_bin(nlp, store_user_data):
    docs = list(nlp.pipe(TEXTS))
    stored = DocBin(docs=docs, store_user_data=store_user_data).to_bytes()
    restored = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert list(map(strings, restored)) == list(map(strings, docs))


def test_other_copies_of_a_document(nlp):
    doc = nlp(TEXTS[0])
    expected = strings(doc)
    assert strings(doc.copy()) == strings(pickle.loads(pickle.dumps(doc))) == expected
    assert strings(Doc(nlp.vocab).from_json(doc.to_json())) == expected
    assert strings(Doc.from_docs([doc, doc])) == 2 * expected


def test_the_stored_form_of_version_0_1():
    doc = Doc(VOCAB, ["Owls", "hoot"], tags=["NNS", "VBP"])
    stored = [(0, 2, "TOP"), (0, 2, "S"), (0, 1, "NP"), (1, 2, "VP")]
    doc.spans["gardenpath"] = [spacy.tokens.Span(doc, *span) for span in stored]
    add_attributes()
    assert doc[:]._.parse_string == "(S (NP (NNS Owls)) (VP (VBP hoot)))"


def test_a_saved_pipeline_carries_its_model(toy_model, tmp_path):
    model = shutil.copy(toy_model(), tmp_path / "mine.gp")
    nlp = pipeline(model, beam=3)
    nlp.to_disk(tmp_path / "saved")
    model.unlink()
    loaded = spacy.load(tmp_path / "saved")
    loaded.to_disk(tmp_path / "saved")
    assert strings(loaded(TEXTS[0])) == strings(nlp(TEXTS[0]))


def test_clear_errors(nlp):
    with pytest.raises(GardenpathError, match="has no trees"):
        strings(nlp.get_pipe("sentencizer")(nlp.make_doc("Go on.")))
    with pytest.raises(GardenpathError, match="no model file nowhere"):
        pipeline("nowhere")("Go on.")
    doc = nlp(TEXTS[0])
    strings(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    with pytest.raises(GardenpathError, match="later in the pipeline"):
        strings(doc)
    assert "The owl)" in strings(nlp(doc))[0]


def retokenize(doc, merged=None, split=None):
    with doc.retokenize() as retokenizer:
        if merged is not None:
            retokenizer.merge(doc[merged : merged + 2])
        if split is not None:
            token = doc[split]
            retokenizer.split(token, [token.text[0], token.text[1:]], [(token, 0)] * 2)


def answers(span):
    """By characters, which no merge or split moves. An attribute that refuses is left out."""
    found = {}
    for name in ("labels", "parse_string", "parent", "children", "constituents"):
        try:
            value = span._.get(name)
            if name == "parent":
                value = value and (value.start_char, value.end_char)
            elif name in ("children", "constituents"):
                value = [(each.start_char, each.end_char) for each in value]
            found[name] = value
        except NonConstituentException:
            found[name] = "no constituent"
        except GardenpathError as error:
            assert "merged or split" in str(error)
    return found


def two_sentences():
    tree = Tree.from_string("(TOP (S (NP (DT the) (JJ old) (NN owl)) (VP (VBZ naps))))")
    doc = Doc(VOCAB, tree.leaves() * 2, tags=[tag for _, tag in tree.pos()] * 2)
    add_attributes()
    store_trees(doc, [(doc[:4], tree), (doc[4:], tree)])
    return doc


@pytest.mark.parametrize("read_before", [False, True])
def test_any_merge_or_split_gives_the_parsed_answer_or_our_error(read_before):
    parsed = two_sentences()
    for merged, split in product([None, *range(7)], [None, *range(8)]):
        if merged is not None and split in (merged, merged + 1):
            continue
        doc = two_sentences()
        if read_before:
            answers(doc[:4])
        retokenize(doc, merged, split)
        for start, end in combinations(range(len(doc) + 1), 2):
            span = doc[start:end]
            same = parsed.char_span(span.start_char, span.end_char)
            expected = {} if same is None else answers(same)
            found = answers(span)
            assert all(value == expected.get(name) for name, value in found.items())
            assert len(found) == 5 or (merged, split) != (None, None)


@pytest.mark.parametrize(("merged", "split"), [(None, 6), (4, 6), (4, 0)])
def test_a_copy_of_a_retokenized_document_is_refused_too(merged, split):
    doc = two_sentences()
    retokenize(doc, merged, split)
    for copy in (doc.copy(), Doc(VOCAB).from_json(doc.to_json())):
        with pytest.raises(GardenpathError, match="merged or split"):
            _ = copy[-1]._.parse_string


def test_merging_in_the_last_sentence_and_parsing_again(nlp):
    doc = nlp("The owl sleeps. The cat sleeps.")
    earlier = list(doc.sents)[-1]
    retokenize(doc, merged=4)
    with pytest.raises(GardenpathError, match="run it on the document again"):
        strings(doc)
    assert "The cat)" in strings(nlp.get_pipe("gardenpath")(doc))[1]
    with pytest.raises(GardenpathError, match="merged or split"):
        _ = earlier._.labels


def test_a_sentence_past_the_limit_is_flat(nlp):
    with pytest.warns(GardenpathWarning, match="flat tree"):
        doc = nlp("owl " * 10_001)
    assert doc[:]._.parse_string == f"(TOP{' (XX owl)' * 10_001})"


def test_a_document_is_not_kept_alive(nlp):
    doc = nlp(TEXTS[0])
    strings(doc)
    reference = weakref.ref(doc)
    del doc
    gc.collect()
    assert reference() is None


def test_the_entry_point_is_light_and_works_with_spawn(toy_model):
    script = f"""
import multiprocessing, sys, spacy
multiprocessing.set_start_method("spawn")
nlp = spacy.blank("en")
assert "numba" not in sys.modules and not spacy.tokens.Span.has_extension("parent")
nlp.add_pipe("gardenpath", config={{"model": {str(toy_model())!r}}})
for doc in nlp.pipe(["Owls sleep.", "Cats sleep."], n_process=2, batch_size=1):
    print(doc[:]._.parse_string)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    first_words = [Tree.from_string(line).leaves()[0] for line in done.stdout.splitlines()]
    assert first_words == ["Owls", "Cats"]


@pytest.mark.parametrize("set_first", [False, True])
def test_the_error_handler_loses_only_the_document_at_fault(toy_model, set_first):
    lost = []

    def handler(name, component, docs, error):
        lost.append((name, [len(doc) for doc in docs], type(error)))

    nlp = spacy.blank("en")
    if set_first:
        nlp.set_error_handler(handler)
    nlp.add_pipe("gardenpath", "mine", config={"model": str(toy_model()), "strict": True})
    texts = ["Owls sleep.", "owl " * 10_001, "Cats sleep."]
    if not set_first:
        with pytest.raises(GardenpathError, match="limit"):
            list(nlp.pipe(texts))
        nlp.set_error_handler(handler)
    docs = list(nlp.pipe(texts))
    assert [doc.text for doc in docs] == texts[::2] and all(strings(doc)[0] for doc in docs)
    assert lost == [("mine", [10_001], GardenpathError)]


def test_benepars_settings_are_accepted(nlp, toy_model):
    assert strings(pipeline(toy_model(), subbatch_max_tokens=500)("Hi")) == strings(nlp("Hi"))


def with_entities(model, names, first=None, **config):
    nlp = spacy.blank("en")
    if first:
        nlp.add_pipe(first)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "FILM", "pattern": n} for n in names])
    nlp.add_pipe("gardenpath", config={"model": str(model), **config})
    return nlp


def test_entities_are_kept_whole_if_that_is_asked(toy_model):
    text = "Mary fell.\n\n The cat saw  the dog. It saw Stop! The cat fell with a fork."
    names = ["cat saw  the", "Stop! The cat", "fork"]
    [doc] = with_entities(toy_model(), names, keep_entities=True).pipe([text])
    assert [bool(entity._.labels) for entity in doc.ents[:2]] == [True, True]
    without_word = with_entities(toy_model(), names[:2], keep_entities=True)(text)
    assert [s._.parse_string for s in doc.sents] == [s._.parse_string for s in without_word.sents]
    assert len(list(doc.sents)) == 3
    with pytest.raises(NonConstituentException):
        _ = with_entities(toy_model(), names)(text).ents[0]._.labels


def test_an_entity_across_the_sentences_of_another_component_is_named(toy_model):
    nlp = with_entities(toy_model(), ["Stop! The cat"], "sentencizer", keep_entities=True)
    with pytest.raises(GardenpathError, match="inside the entity 'Stop! The cat'"):
        nlp("It saw Stop! The cat fell.")
