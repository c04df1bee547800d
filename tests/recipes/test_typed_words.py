from recipes.typed_words import shares


def test_a_word_s_share_is_of_its_rarest_token():
    lines = ["\"Don't,\" I said—don't.\n", "Do it, or don’t. We don't do that. I can't do, do.\n"]
    assert shares([*lines, "won't " * 12]) == {"don't": -1.0, "won't": 0.0}
