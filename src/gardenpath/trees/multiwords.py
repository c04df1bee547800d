"""Tokens that join several words, such as `à_travers`, which no running text has."""


def words_of(token: str) -> list[str]:
    return token.replace("_", " ").split() or [token]
