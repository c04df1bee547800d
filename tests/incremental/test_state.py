import copy
import gc
import itertools
import math
import pickle
import random
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import cache, reduce

import numpy as np
import pytest
from enumeration import derivations
from random_models import random_model, random_setup
from toy_treebank import toy_trees

import gardenpath
from gardenpath import GardenpathError, Parser, State
from gardenpath.decoding.reference.search import Derivation, ReferenceSearch
from gardenpath.derivation.moves import SHIFT
from gardenpath.model.config import NetworkConfig
from gardenpath.model.features import FORM, Features, shape
from gardenpath.model.words.spelling import Speller
from gardenpath.trees.treebank import parse_tree

SENTENCES = [tree.leaves() for tree in toy_trees(25, seed=11)]


@pytest.fixture(scope="module")
def parser(toy_model):
    return gardenpath.load(toy_model())


def fed(state, tokens):
    return reduce(State.feed, tokens, state)


def surprisals(state, tokens):
    return [each.surprisal for each in itertools.accumulate(tokens, State.feed, initial=state)][1:]


@cache
def tiny_model():
    trees = ["(TOP (X (A a) (B b)))", "(TOP (X (B a) (X (A b) (A a))))", "(TOP (X (B b)))"]
    return random_setup("incremental", tuple(map(parse_tree, trees * 3)), spread=0.15)[1]


def enumerated_prefixes(model, tokens):
    """The probability of every derivation up to each word, with no beam and no kernel."""
    search, grammar = ReferenceSearch(model), model.grammar
    beams = [[Derivation(0.0)]]
    for position in search.positions(tokens, None)[:-1]:
        shifts = {grammar.shift(emission.tag): emission for emission in position.candidates}
        pending, arrived = list(beams[-1]), []
        while pending:
            before = pending.pop()
            step = search.step(before, position)
            for decision, logprob in enumerate(search.network.decision_logprobs(step)):
                after = Derivation(before.logprob + logprob, step, decision)
                ends = step.below.symbol == grammar.root and decision == 0
                if logprob == -math.inf or ends:
                    continue
                if grammar.move(decision) != SHIFT:
                    pending.append(after)
                elif emission := shifts.get(decision):
                    after.logprob += search.words.logprob(
                        step.history, position.context, position.row, emission
                    )
                    after.word = search.words.vector(position.row, emission)
                    arrived.append(after)
        beams.append(arrived)
    return [np.exp([derivation.logprob for derivation in beam]) for beam in beams[1:]]


def test_prefix_probabilities_equal_enumeration():
    tokens = ["a", "b", "a"]
    beams = enumerated_prefixes(tiny_model(), tokens)
    assert 50 < len(beams[-1]) < 2000
    start = Parser(tiny_model()).start(2000, branching=0)
    found = 2 ** -np.cumsum(surprisals(start, tokens))
    assert found == pytest.approx([beam.sum() for beam in beams], rel=1e-4)


def test_the_end_has_the_probability_of_all_the_trees():
    model, tokens = tiny_model(), ["b", "a"]
    parser = Parser(model)
    trees = [model.grammar.build(each, tokens) for each in derivations(model.grammar, 2)]
    start = parser.start(2000, branching=0)
    found = 2 ** -sum(surprisals(start, tokens)) * fed(start, tokens).end_probability
    assert found == pytest.approx(sum(math.exp(parser.score(tree)) for tree in trees), rel=1e-4)


def test_a_floor_on_endings_drops_those_below_it_and_binds_no_later_search():
    parser = Parser(tiny_model())
    expected = parser.parse(["b", "a"], beam=50)
    state = fed(parser.start(50), ["b", "a"])
    every = state._reader.close(state._beam, 50).items["logprob"]
    kept = state._reader.close(state._beam, 50, every[4:6].mean()).items["logprob"]
    assert kept.tolist() == every[:5].tolist()
    assert not len(state._reader.close(state._beam, 50, 0.0).items)
    del state  # its workspace goes back to the parser
    gc.collect()
    assert parser.parse(["b", "a"], beam=50) == expected


@pytest.mark.parametrize("prefix", ["", "the", "Mary saw the dog", "Mary fell ."])
def test_all_next_words_and_the_end_sum_to_at_most_one(parser, prefix):
    state = fed(parser.start(30), prefix.split())
    known = [word for word, _ in state.next_words(10_000)]
    new = ["".join(letters) for letters in itertools.product("adeon", repeat=2)]
    words = {*known, *new, "zation", "Zickle", "dOg", "mARY", "7"}
    total = sum(2 ** -state.feed(word).surprisal for word in words) + state.end_probability
    assert 0.75 < total <= 1 + 1e-6
    tags = sum(probability for _, probability in state.next_tags(100)) + state.end_probability
    assert 0.9 < tags <= 1 + 1e-6


def test_next_words_are_the_likeliest_with_the_figures_that_feed_gives(parser):
    for prefix in ([], ["Mary"], ["Mary", "saw", "the"]):
        state = fed(parser.start(20), prefix)
        assert state.next_words(3) == state.next_words(10_000)[:3]
        for word, probability in state.next_words(3):
            assert probability == pytest.approx(2 ** -state.feed(word).surprisal)
    assert {"the", "Mary"} <= set(dict(parser.start().next_words(10)))
    assert parser.start().feed("the").next_tags(1)[0][0] == "NN"


@pytest.mark.parametrize("beam", [1, 7, 100])
def test_finish_gives_the_tree_that_parse_gives(parser, beam):
    start = parser.start(beam=beam)
    for tokens in [*SENTENCES, ["fell", "the", "the", "of"], ["(", "McFlurb", "日本語"], []]:
        tree, expected = fed(start, tokens).finish(), parser.parse(tokens, beam=beam)
        assert (tree, tree.logprob, tree.status) == (expected, expected.logprob, expected.status)


@pytest.mark.parametrize("preset", ["incremental", "paper-freq20", "paper-head-child"])
def test_old_states_stay_usable_while_memory_is_reclaimed(preset):
    parser, rng = Parser(random_model(preset)), random.Random(1)
    kept = [parser.start(4)]
    for _ in range(250):
        kept.append(rng.choice(kept[-8:]).feed(rng.choice(rng.choice(SENTENCES))))
        if len(kept) > 30:
            del kept[rng.randrange(len(kept))]
    work = kept[0]._reader._work
    assert work.counters["evaluated"] > 3 * len(work.states.records)
    for state in kept[::3]:
        afresh = fed(parser.start(4), [*state.tokens, "dog"])
        assert state.feed("dog").surprisal == afresh.surprisal
        assert state.feed("dog").analyses(2) == afresh.analyses(2)


def test_the_workspace_grows_only_for_states_that_are_kept(parser):
    start = parser.start(10)
    size = len(start._reader._work.states.records)
    for tokens in SENTENCES * 8:
        dropped = weakref.ref(fed(start, tokens))
    assert dropped() is None
    assert len(start._reader._work.states.records) == size
    kept = [fed(start, tokens) for tokens in SENTENCES * 8]
    assert len(start._reader._work.states.records) > size
    assert kept[0].finish() == parser.parse(SENTENCES[0], beam=10, margin=0)
    vectors = weakref.ref(start._reader._work.states.vectors)
    del start, kept
    gc.collect()
    assert vectors() is None


def test_a_long_prefix_needs_no_recursion(parser):
    tokens = [token for sentence in SENTENCES for token in sentence] * 12
    state = fed(parser.start(2), tokens)
    assert len(tokens) > 2000 and math.isfinite(state.surprisal)
    assert state.finish() == parser.parse(tokens, beam=2)


@pytest.mark.parametrize("width", [1, 30])
def test_reading_many_words_at_once_gives_the_beams_of_one_at_a_time(width):
    """Long enough that states are reclaimed in the middle of a run, whose beams must stay whole."""
    parser = Parser(random_model("incremental"))
    together, singly = (parser.start(width)._reader for _ in range(2))
    tokens = [token for sentence in SENTENCES for token in sentence] * 2
    found = list(together.read(together.start(), tokens))
    expected = list(itertools.accumulate(tokens, singly.advance, initial=singly.start()))[1:]
    for beam, twin in zip(found, expected, strict=True):
        assert beam.items["logprob"].tolist() == twin.items["logprob"].tolist()
        assert beam.history.backpointers.tolist() == twin.history.backpointers.tolist()
        assert beam.history.last_links.tolist() == twin.history.last_links.tolist()
        assert together.advance(beam, "dog").logprob == singly.advance(twin, "dog").logprob


def test_an_interrupted_feed_harms_no_state(parser, monkeypatch):
    state = fed(parser.start(10), ["the", "dog", "saw"])
    expected, engine = surprisals(state, ["the", "cat", "."]), state._reader.engine
    search = engine._search_by_word

    def interrupted(net, work, *rest):
        if work.tracks.free is not state._reader._work.tracks.free:
            raise KeyboardInterrupt
        return search(net, work, *rest)

    for _ in range(3):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(engine, "_search_by_word", interrupted)
            for tokens in itertools.cycle(SENTENCES):
                fed(state, tokens)
        fed(state, SENTENCES[0] * 3)
        assert surprisals(state, ["the", "cat", "."]) == expected


def test_threads_may_share_a_state(parser):
    start = parser.start(20)
    expected = [surprisals(parser.start(20), tokens) for tokens in SENTENCES] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda tokens: surprisals(start, tokens), SENTENCES * 4)) == expected


def test_analyses_are_distinct_partial_trees_that_share_all_the_probability(parser):
    tokens = ["Mary", "saw", "the", "dog", "with", "a"]
    state = fed(parser.start(50), tokens)
    trees, shares = zip(*state.analyses(1000), strict=True)
    assert len(set(trees)) == len(trees) > 5
    assert all(tree.leaves() == tokens for tree in trees)
    assert sum(shares) == pytest.approx(1) and list(shares) == sorted(shares, reverse=True)
    assert state.analyses(2) == state.analyses(1000)[:2]
    best, _ = fed(parser.start(), ["the", "dog", "saw"]).analyses(1)[0]
    assert str(best) == "(TOP (S (NP (DT the) (NN dog)) (VBD saw)))"


def test_a_state_pickles_and_copies(parser):
    state = fed(parser.start(5), ["the", "dog"])
    for twin in (pickle.loads(pickle.dumps(state)), copy.deepcopy(state)):
        assert twin.tokens == ["the", "dog"]
        assert twin.feed("fell").surprisal == state.feed("fell").surprisal


def test_a_new_word_pays_for_its_spelling(parser):
    the = parser.start().feed("the")
    known, like_known, unlike, longer = map(the.feed, ["dog", "hickle", "qxqxqx", "qxqxqxqxqx"])
    assert [known.unknown, like_known.unknown] == [False, True]
    assert known.surprisal < like_known.surprisal < unlike.surprisal < longer.surprisal


def test_spellings_sum_to_one_within_a_form():
    words = ["".join(p) for n in range(1, 5) for p in itertools.product("ab", repeat=n)]
    features = Features(tuple(words), 0, ("a ", "a ab"), (), (), True)
    speller = Speller(features, NetworkConfig())
    stems = ["".join(p) for n in range(8) for p in itertools.product("abx", repeat=n)]
    others = sys.maxunicode - 1  # x stands for each of the characters that it has not seen
    assert features.row("bab")[FORM] == 2
    for form, suffix in enumerate(["", "", "ab"]):
        logprobs = [speller.letters_logprob(stem + suffix, form) for stem in stems]
        assert 0.8 < np.exp(logprobs) @ [float(others) ** stem.count("x") for stem in stems] <= 1


def plain_letters_logprob(words, key, context, discount):
    """Interpolated Kneser-Ney, with each count taken from the list of all the grams."""

    def grams(word, kinds):
        symbols = [f"<{kinds}>"] * context + [*reversed(word), ""]
        return [tuple(symbols[at : at + context + 1]) for at in range(len(word) + 1)]

    seen, total = [gram for word in words for gram in grams(word, shape(word))], 0.0
    for gram in grams(key, ""):
        probability = 1 / (sys.maxunicode + 2)
        for start in range(context, -1, -1):
            counted = {each[start - 1 :] for each in seen} if start else seen
            after = [each[-1] for each in counted if each[bool(start) : -1] == gram[start:-1]]
            if after:
                kept = max(after.count(gram[-1]) - discount, 0)
                probability = (kept + discount * len(set(after)) * probability) / len(after)
        total += math.log(probability)
    return total


@pytest.mark.parametrize("seed", range(12))
def test_the_speller_agrees_with_plain_counting(seed):
    rng = random.Random(seed)
    words, keys = (
        ["".join(rng.choices(letters, k=rng.randint(1, 7))) for _ in range(count)]
        for letters, count in (("aabbc-1é", 6 * seed), ("aabbc-1x<", 20))
    )
    config = NetworkConfig(spelling_context=1 + seed % 4)
    speller = Speller(Features(tuple(words), 0, (), (), (), True), config)
    for key in keys:
        plain = plain_letters_logprob(words, key, config.spelling_context, config.spelling_discount)
        assert speller.letters_logprob(key, 0) == pytest.approx(plain)


def test_mixed_capitals_share_their_class():
    features = Features(("dog",), 1, (), (), (), True)
    logprobs = [
        Speller(features, NetworkConfig()).logprob(word, features.row(word))
        for word in ("Dog", "dOg")
    ]
    assert np.exp(logprobs) == pytest.approx([1, 1 / 8])


@pytest.mark.parametrize("token", ["", " ", "two words", "end\n", None, ["the"]])
def test_feed_takes_one_token(parser, token):
    with pytest.raises(GardenpathError, match="one token"):
        parser.start().feed(token)


def test_bad_numbers_are_refused(parser):
    for call in (lambda: parser.start(0), lambda: parser.start(10**6), lambda: parser.start(1.5)):
        with pytest.raises(GardenpathError, match="beam must be"):
            call()
    state = parser.start()
    for method in (state.analyses, state.next_tags, state.next_words):
        assert method(0) == []
        with pytest.raises(GardenpathError, match="k must be"):
            method(-1)


@pytest.mark.parametrize("preset", ["lookahead", "paper-tags"])
def test_a_model_that_predicts_no_words_names_one_that_does(preset):
    parser = Parser(random_model(preset))
    for call in (parser.start, lambda: parser.surprisal("a"), lambda: parser.explore("a")):
        with pytest.raises(GardenpathError, match="english-incremental"):
            call()


def test_at_a_wide_beam_in_8_bits_branches_parse_and_score_all_agree():
    parser = gardenpath.load("english-incremental")
    text = "The man who saw the dog in the park told the woman that the train had left ."
    alone, disturbed = parser.start(beam=100), parser.start(beam=100)
    for token in text.split():
        for other in ("of", "and"):
            disturbed.feed(other).feed("the")
        alone, disturbed = alone.feed(token), disturbed.feed(token)
        assert disturbed.surprisal == alone.surprisal
    parse = parser.parse(text.split(), beam=100)
    assert (alone.finish(), alone.finish().logprob) == (parse, pytest.approx(parse.logprob))
    assert parser.score(parse) == pytest.approx(parse.logprob, abs=1e-6)
