"""`--abbreviations`, which every command that cuts text with a model takes."""

import argparse
import os
import re

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import display_name, read_lines
from gardenpath.text.abbreviations import checked_abbreviations

_LIKE_A_FILE = re.compile(r"\S*(?:[/\\]\S{3,}[^\s.]|\.[a-z]{3,4})")
_LONGEST_FILE = 1_000_000  # bytes


def add_abbreviations_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--abbreviations",
        action="append",
        default=[],
        metavar="WORDS",
        help='more words that keep their full stop, such as "approx. Abb.", or a file of them',
    )


def chosen_abbreviations(arguments: argparse.Namespace) -> tuple[str, ...]:
    """Each with its stop."""
    words = (word for given in arguments.abbreviations for word in _abbreviations(given))
    return tuple(sorted({f"{word}." for word in words}))


def _abbreviations(given: str) -> frozenset[str]:
    if not os.path.exists(given):  # noqa: PTH110 (`Path` raises on a name that is too long)
        if _LIKE_A_FILE.fullmatch(given):
            raise GardenpathError(
                f"--abbreviations: there is no file {display_name(given)}; "
                "if that is an abbreviation, end it with its full stop"
            )
        return checked_abbreviations(given)
    if os.path.getsize(given) > _LONGEST_FILE:  # noqa: PTH202
        raise GardenpathError(
            f"{display_name(given)} has over {_LONGEST_FILE:,} bytes: give a list of abbreviations"
        )
    lines = [line.partition("#")[0] for line in read_lines(given)]
    try:
        return checked_abbreviations(lines)
    except GardenpathError as error:
        raise GardenpathError(f"{display_name(given)}: {error}") from None
