"""Language records, and running text by the plain rules of the models that have no cutter."""

import json
import pickle
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toy_settings import SMALL
from toy_treebank import toy_trees

import gardenpath
from gardenpath import GardenpathError, Tree
from gardenpath.cli.main import main
from gardenpath.languages import bundled, language_names, load_language, recognised
from gardenpath.nodes.heads import rules_of
from gardenpath.parser import model_of
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import running_text
from recipes import languages as recipe

RECORD = '''name = "toyish"
abbreviations = "Zz."
suffixes = ["ling"]
punctuation_tags = "."
head_rules = """
NP left DT
"""
'''
SPANISH = (
    "(TOP (sentence (sn (da0000 los) (grup.nom (nc0p000 gatos))) (grup.verb (vmip000 comen)){}))"
)


def conventions(name, *sentences):
    return Conventions.learn([sentence.split() for sentence in sentences], bundled(name))


def cut(text, conventions):
    return " | ".join(" ".join(s.tokens) for s in running_text([text], "", conventions))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "spanish",
            "¿Dónde está? ¡Aquí! «Sí», dijo.",
            "¿ Dónde está ? | ¡ Aquí ! | « Sí » , dijo .",
        ),
        ("spanish", "El Sr. Pérez y J. Ruiz ganaron 2-1.", "El Sr. Pérez y J. Ruiz ganaron 2-1 ."),
        ("spanish", "Subió un 4,9% a 10.531,60 km/h.", "Subió un 4,9% a 10.531,60 km/h ."),
        (
            "spanish",
            "Fue a EE.UU. El plan franco-alemán...",
            "Fue a EE.UU . | El plan franco-alemán ...",
        ),
        ("spanish", "--Ven --dijo--, dámelo.", "- - Ven - - dijo - - , dámelo ."),
        (
            "spanish",
            "Un titular\nEl texto sigue y\nacaba aquí.",
            "Un titular | El texto sigue y acaba aquí .",
        ),
        (
            "indonesian",
            "Anak-anaknya hanya punya rumahnya.",
            "Anak - anak nya hanya punya rumah nya .",
        ),
        (
            "indonesian",
            "Dr. Budi lahir 1980-an. Ia ke-2.",
            "Dr. Budi lahir 1980 - an . | Ia ke - 2 .",
        ),
        (
            "icelandic",
            "Hún kom 17. júní, þ.e. í gær. Þá fór ég.",
            "Hún kom 17. júní , þ.e. í gær . | Þá fór ég .",
        ),
        ("icelandic", "Skv. Jóni eru 20–30% á mbl.is.", "Skv. Jóni eru 20 – 30% á mbl.is ."),
        (
            "icelandic",
            "„Já,“ sagði mennta- og Pepsi-liðið.",
            "„ Já , “ sagði mennta- og Pepsi-liðið .",
        ),
        ("plain", "He can't. Cannot gonna.", "He can't . | Cannot gonna ."),
        ("plain", "Это дом. Он стар, т.е. ветх.", "Это дом . | Он стар , т.е. ветх ."),
        ("plain", "यह घर है। वह पुराना है।", "यह घर है । | वह पुराना है ।"),
    ],
)
def test_a_model_with_no_cutter_reads_text_as_it_always_did(name, text, expected):
    stored = replace(conventions(name), whole_words=frozenset(["hanya", "punya"]))
    assert cut(text, stored) == expected


def test_a_stored_model_keeps_the_abbreviations_that_its_treebank_taught():
    stored = replace(conventions("plain", "een tv-gids"), whole_words=frozenset(["blz."]))
    assert (
        cut("Zie blz. Vier van de tv-gids, man.", stored) == "Zie blz. Vier van de tv-gids , man ."
    )
    assert cut("Zie blz. Vier.", conventions("plain")) == "Zie blz . | Vier ."
    assert Conventions.from_json(json.loads(json.dumps(stored.to_json()))) == stored


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(language_names()), st.text("aÁny1.-,¿?%\"„ \n'/", max_size=40))
def test_every_visible_character_is_in_one_token(name, text):
    spans = [s for each in running_text([text], "", conventions(name)) for s in each.offsets]
    assert spans == sorted(spans)
    assert "".join(text[start:end] for start, end in spans) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Los gatos y los perros comen", "spanish"),
        ("Kucing yang tidur di rumah", "indonesian"),
        ("Kötturinn er í húsinu", "icelandic"),
        ("The cat sleeps", "english"),
        ("De kat slaapt in het huis", "dutch"),
        ("Le chat dort dans la maison", "french"),
        ("猫 が 庭 で 寝 て いる", "japanese"),
        ("Die Katze schläft in dem Haus", "plain"),
        ("猫 在 院子 里 睡觉", "plain"),
        ("", "plain"),
    ],
)
def test_a_language_is_known_by_its_common_words(text, name):
    assert recognised(text.split()).name == name


@pytest.mark.parametrize("name", language_names())
def test_each_bundled_record_is_whole(name):
    language = load_language(name.upper())
    assert language.name == name and pickle.loads(pickle.dumps(language)) is language
    assert rules_of(language).text == language.head_rules or name == "plain"


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ("name: dutch", "is not TOML"),
        ('abbreviations = "a"', "needs a name"),
        ('name = "x"\nabreviations = "a"', "try abbreviations"),
        ('name = "x"\nordinals = "yes"', "ordinals must be true or false"),
        ('name = "x"\nsuffixes = 3', "suffixes must be words"),
        ('name = "x"\nequal_labels = "A B"', "takes pairs"),
        ('name = "x"\nhead_rules = "NP NN"', "expected left or right"),
    ],
)
def test_a_bad_record_is_explained_before_training(record, message, tmp_path, toy_files):
    (path := tmp_path / "x.toml").write_text(record)
    with pytest.raises(GardenpathError, match=message):
        gardenpath.train(*toy_files, tmp_path / "m.gp", language=path)


def test_a_user_s_record_travels_in_the_model(tmp_path, toy_files):
    (path := tmp_path / "x.toml").write_bytes(
        b"\xef\xbb\xbf" + RECORD.replace("\n", "\r\n").encode()
    )
    arguments = ["train", str(toy_files[1]), "--dev", str(toy_files[1]), "--epochs", "1"]
    assert main([*arguments, "--language", str(path), "-o", str(tmp_path / "m.gp")]) == 0
    path.unlink()
    parser = pickle.loads(pickle.dumps(gardenpath.load(tmp_path / "m.gp")))
    assert parser.parse("the zz. duckling isn't").leaves() == [
        "the",
        "zz.",
        "duck",
        "ling",
        "isn't",
    ]
    parse = parser.parse("the dog")
    given = Tree.from_string("(TOP (NP (DT the) (NN dog)))")
    same = type(parse)(given, "ok", _language=parse._language)
    assert (given.head(), same.head(), pickle.loads(pickle.dumps(same)).head()) == (
        "dog",
        "the",
        "the",
    )
    assert [match.text for match in same.search("__ ># NP")] == ["the"]


def test_an_unknown_language_gets_plain_rules_and_says_that_it_has_no_heads(tmp_path):
    text = "".join(f"{tree}\n" for tree in toy_trees(30, seed=1))
    for word in ("the", "of", "with"):
        text = text.replace(f" {word})", f" {word[::-1]})")
    (path := tmp_path / "t.trees").write_text(text)
    parser = gardenpath.train(path, path, tmp_path / "m.gp", settings=SMALL, epochs=1)
    assert model_of(parser).conventions.language.name == "plain"
    parse = parser.parse("eht dog can't")
    assert parse.leaves() == ["eht", "dog", "can't"]
    with pytest.raises(GardenpathError, match="has no head rules"):
        parse.head()


def test_a_file_from_before_languages_is_english():
    assert Conventions.from_json({"split_hyphens": False}) == Conventions(
        False, language=bundled("english")
    )


@pytest.mark.parametrize(
    ("tag", "flags", "f1"),
    [
        ("fp", [], 100),
        ("fp", ["--language", "english"], 75),
        ("STOP", ["--language", "plain"], 100),
    ],
)
def test_eval_ignores_the_treebank_s_own_punctuation(tag, flags, f1, tmp_path, capsys):
    gold = SPANISH.format(f" ({tag} .)")
    (tmp_path / "gold").write_text(gold)
    (tmp_path / "test").write_text(gold.replace(f"comen)) ({tag} .)", f"comen) ({tag} .))"))
    assert main(["eval", str(tmp_path / "gold"), str(tmp_path / "test"), "--json", *flags]) == 0
    assert json.loads(capsys.readouterr().out)["f1"] == f1


def test_heads_by_a_language_s_name_and_what_is_only_for_english(tmp_path, capsys):
    tree = Tree.from_string(SPANISH.format(""))
    assert [each.head for each in tree.constituents("sentence", "sn", head_rules="spanish")] == [
        "comen",
        "gatos",
    ]
    (path := tmp_path / "t.trees").write_text(f"{tree}\n" * 100)
    assert main(["search", "__ ># sn", str(path), "--head-rules", "spanish"]) == 0
    assert set(capsys.readouterr().out.splitlines()) == {"(grup.nom (nc0p000 gatos))"}
    assert main(["complexity", str(path), "--input", "trees"]) == 1
    assert "are for English, and this is spanish" in capsys.readouterr().err


def test_the_recipe_s_quotation_marks_change_no_phrase():
    trees = toy_trees(100, seed=2)
    quoted = list(recipe.with_quotations(trees))
    assert 3 < sum(a != b for a, b in zip(trees, quoted, strict=True)) < 20
    bare = [str(tree).replace(" (grm „)", "").replace(" (grm “)", "") for tree in quoted]
    assert bare == list(map(str, trees))


def test_the_recipe_adds_short_clauses_that_have_their_subjects():
    text = """(TOP (SENT (NP (DET le) (NC chat) (PP (P de) (NP (NPP Zoé)))) (VN (V dort))
        (COORD (CC et) (Sint (VN (V rêve)))) (Ssub (CS quand) (Sint (VN (CLS il) (V pleut))))
        (PONCT .)))"""
    whole, *short = recipe.training_trees("french", [Tree.from_string(text)])
    assert whole == Tree.from_string(text)
    assert sorted(" ".join(map(str, tree.children[0].children[:-1])) for tree in short) == [
        "(NP (DET Le) (NC chat)) (VN (V dort))",
        "(VN (CLS Il) (V pleut))",
    ]
