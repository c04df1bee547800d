import os
import random
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from gardenpath.languages import bundled, english, read_record
from gardenpath.languages.identifying import UNNAMED, apparent_language
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import typed_sentence

FOREIGN = {
    "German": "Meine Schwester wohnt in Bremen. Was sie dort macht, weiß ich nicht.",
    "Dutch": "Het was koud in de trein. We wisten niet of hij al thuis is.",
    "Afrikaans": "Die hond is in die tuin. Ons was gister by die see met my ouma.",
    "French": "Le train arrive dans dix minutes. Nous avons une question importante.",
    "Spanish": "Mi hermana vive en Sevilla. No sé a qué hora sale el tren.",
    "Italian": "Mia sorella abita a Torino. Non so a che ora parte il treno.",
    "Portuguese": "A minha irmã mora no Porto. Não sei a que horas sai o comboio.",
    "Swedish": "Min syster bor i Lund. Jag vet inte när tåget går.",
    "Danish": "Hun sad i haven for at læse. Vi to har ikke set hende siden.",
    "Polish": "To jest moja siostra. Mieszka w Krakowie i pracuje w szkole.",
    "Turkish": "Kardeşim İzmir'de yaşıyor. Trenin kaçta kalktığını bilmiyorum.",
    "Finnish": "Koira puri postinkantajaa. Naapurit soittivat poliisille.",
    "Indonesian": "Kakak saya tinggal di Bandung. Dia tidak tahu kapan kereta itu berangkat.",
    "Icelandic": "Systir mín býr á Akureyri. Ég veit ekki hvenær rútan fer.",
    "Russian": "Моя сестра живёт в Казани. Я не знаю, когда отходит поезд.",
    "Greek": "Η αδελφή μου μένει στην Πάτρα. Δεν ξέρω πότε φεύγει το τρένο.",
    "Arabic": "أختي تسكن في القاهرة. لا أعرف متى يغادر القطار.",
    "Hindi": "मेरी बहन दिल्ली में रहती है। मुझे नहीं पता कि गाड़ी कब जाएगी।",
    "Chinese": "我姐姐住在南京。我不知道火车几点开。",
    "Japanese": "姉は京都に住んでいます。電車が何時に出るか知りません。",
    "Korean": "언니는 부산에 살아요. 기차가 언제 떠나는지 몰라요.",
    "Burmese": "ကျွန်တော် ရန်ကုန်မှာ နေပါတယ်။ ရထား ဘယ်အချိန် ထွက်မလဲ မသိဘူး။",
    "Thai": "พี่สาวของฉันอยู่ที่เชียงใหม่ ฉันไม่รู้ว่ารถไฟออกกี่โมง",
}
ODD_ENGLISH = [
    "The blicket daxed a wug in glorpy fendles.",
    "A vorpish tulver was snarfing to a mimble.",
    "Florps gleem zibbly.",
    "Every plonket kradded se zorbish dut.",
    "blick dax wug fep toma zav kiki bouba",
    "i am verry hapy becaus mi frend kome to mi hous yestaday",
    "Mi mather is techer in skool.",
    "doggie go bye bye",
    "me wan da baba mama",
    "Ha ha ha ha ha!",
    "wa ha ha aha hahaha",
    "la la la la la",
    "omg lol dat iz sooo kewl bruh #blessed @jo_99",
    "im gonna die lmao ur so dum",
    "Senate Panel Mulls Tariff Rollback",
    "MAN DIES IN VAN FIRE",
    "spaghetti alla carbonara, chili con carne, crème brûlée, café au lait, pâté de campagne",
    "Sauté jalapeños, purée tomatillos, flambé crêpes.",
    "Serve crème fraîche à la carte.",
    "Murine hepatocytes express cytochrome oxidase de novo in vitro.",
    "musculus flexor digitorum profundus, vena cava inferior, foramen magnum",
    "Vogel, K. (1987). Über die Entwicklung der Sprache bei Kindern. Berlin: Akademie.",
    "Ludwig van Beethoven, Leonardo da Vinci, Simone de Beauvoir, Ursula von der Leyen",
    "LUDWIG VAN BEETHOVEN, JOSÉ DE SAN MARTÍN, URSULA VON DER LEYEN",
    "björn borg, françois truffaut, antonín dvořák, josé martí",
    "Reykjavík, São Paulo, Rio de Janeiro, Dar es Salaam, Port au Prince",
    "She has a certain je ne sais quoi.",
    '"Ich weiß es nicht, mein Freund," Tom replied.',
    "He shouted hasta la vista, mi amigo.",
    "Russians say до свидания when leaving.",
    "我不知道火车几点开 means that I lack a timetable.",
    "α β γ δ ε",
    "¯\\_(ツ)_/¯ ಠ_ಠ",
    "Ｔｈｅ ｄｏｇ ｂａｒｋｅｄ ａｌｌ ｎｉｇｈｔ",
    "12.5 13.7 1,400 (3) 45%",
    "",
]
DUTCH = read_record('name = "Dutch"')


def judged(text, expected=None):
    expected = expected or english()
    tokens = typed_sentence(text, "", Conventions(language=expected)).tokens
    return apparent_language(tokens, expected)


@pytest.mark.parametrize("name", FOREIGN)
def test_two_foreign_sentences_are_caught_and_never_misnamed(name):
    assert judged(FOREIGN[name]) in (name, UNNAMED)


@pytest.mark.parametrize("name", ["German", "French", "Polish", "Japanese"])
def test_a_language_with_no_close_kin_is_named(name):
    assert judged(FOREIGN[name]) == name


@pytest.mark.parametrize("typed", [str.upper, str.lower, lambda t: unicodedata.normalize("NFD", t)])
@pytest.mark.parametrize("name", ["German", "Spanish", "Russian"])
def test_case_and_loose_accents_hide_nothing(name, typed):
    assert judged(typed(FOREIGN[name])) in (name, UNNAMED)


@pytest.mark.parametrize("typed", [str, str.upper, str.lower])
@pytest.mark.parametrize("text", ODD_ENGLISH)
def test_odd_english_raises_no_alarm(text, typed):
    assert judged(typed(text)) in ("english", None)


def test_english_is_passed_only_where_it_shows():
    assert judged("The horse raced past the barn fell.") == "english"
    assert judged("The blicket was daxing with a wug.") == "english"
    assert judged("Oslo, 1994") is None
    assert judged("We was in.") is None  # each word is Dutch too


@pytest.mark.parametrize("expected", [*map(bundled, ["spanish", "indonesian", "icelandic"]), DUTCH])
def test_other_models_pass_their_own_language_alone(expected):
    assert judged(FOREIGN[expected.name.title()], expected) in (expected.name, None)
    assert judged("She said that the train was late.", expected) == "English"
    for name in ("German", "French", "Chinese"):
        assert judged(FOREIGN[name], expected) == name


def test_a_model_for_another_script_refuses_only_other_text():
    russian = read_record('name = "russian"')
    assert judged(FOREIGN["Russian"], russian) in ("russian", None)
    assert judged(FOREIGN["Greek"], russian) == "Greek"


def test_spanish_shows_itself_and_is_told_from_its_neighbours():
    spanish = bundled("spanish")
    assert judged("Los niños quieren jugar con sus amigos, pero llueve.", spanish) == "spanish"
    for name in ("Italian", "Portuguese"):
        assert judged(FOREIGN[name], spanish) in (name, UNNAMED)


@pytest.mark.parametrize("expected", [bundled("plain"), read_record('name = "my-treebank"')])
def test_a_language_that_we_cannot_judge_passes_anything(expected):
    assert {judged(text, expected) for text in FOREIGN.values()} == {expected.name}


def test_any_tokens_get_the_same_answer_in_any_thread():
    pool = [*" ".join([*FOREIGN.values(), *ODD_ENGLISH]).split(), "", "\0", "\ud800", "語" * 70_000]
    draw = random.Random(0)
    pieces = [draw.choices(pool, k=draw.randrange(12)) for _ in range(200)] + [pool[-4:]]
    for expected in (english(), DUTCH):
        with ThreadPoolExecutor(4) as threads:
            answers = list(threads.map(apparent_language, pieces, [expected] * len(pieces)))
        assert answers == [apparent_language(piece, expected) for piece in pieces]


def test_ordinary_english_loads_no_identifier():
    program = """
import sys
from gardenpath.languages import english
from gardenpath.languages.identifying import apparent_language
for text in ("Dogs bark .", "The dog barked at a stranger .", "Aaron breaks glasses .", "Hi !"):
    apparent_language(text.split(), english())
sys.exit(bool({"py3langid", "stopwordsiso"} & set(sys.modules)))
"""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.run([sys.executable, "-c", program], env=environment).returncode == 0
