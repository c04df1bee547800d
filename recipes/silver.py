"""Model-labelled trees for a sample of each text: those that are stored here, or a teacher's."""

import logging
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from gardenpath import read_trees
from gardenpath.distilling.pieces import usable_lines
from gardenpath.distilling.teacher import Teacher
from gardenpath.files.atomic import atomic_write
from gardenpath.files.reading import read_lines
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import Sentence, running_text
from recipes import wordless
from recipes.mending import slips
from recipes.mending.rules import apply_rules
from recipes.shapes import Shape, shapes

STORED = Path(__file__).parent / "labels"
SEARCH = {"beam": 3, "margin": 3.5}

# Thousands of words. Users bring more informal text than there is, so those files go in whole.
SAMPLES = {
    **{"comments": 680, "chat": 310, "questions": 120, "recipes": 60, "stories": 230, "news": 160},
    **{"magazine": 850, "science": 850, "encyclopedia": 650, "dialogue": 450, "books": 450},
    **{"blog": 300, "textbooks": 300, "nonfiction": 200, "travel": 200, "technical": 200},
    **{"reports": 150, "speeches": 150},
}
# Thousands more, for the second round.
MORE = {
    **{"magazine": 3050, "encyclopedia": 2350, "books": 1350, "textbooks": 1200},
    **{"speeches": 400, "blog": 150, "nonfiction": 150},
}
_OTHER_SAMPLE = 500
_PARAGRAPH = re.compile(r"(?:[^\n]*\S[^\n]*\n?)+")

_log = logging.getLogger("gardenpath")


def name_of(source: Path) -> str:
    return source.name.partition(".")[0]


def sample(source: Path, thousands: int, past: int = 0) -> list[str]:
    """Paragraphs, in the order of the text, that are not in its sample of size `past`."""
    paragraphs = list(enumerate(_PARAGRAPH.findall("".join(read_lines(source)))))
    random.Random(name_of(source)).shuffle(paragraphs)
    chosen, words = [], 0
    for place, paragraph in paragraphs:
        if 0 <= words - 1000 * past < 1000 * thousands:
            chosen.append((place, paragraph))
        words += len(paragraph.split())
    return [paragraph for _, paragraph in sorted(chosen)]


def sentences_of(paragraphs: list[str], source: Path) -> Iterator[Sentence]:
    conventions = Conventions()
    for paragraph in paragraphs:
        yield from running_text([paragraph], source.name, conventions, by_words=False)


def write_silver(
    source: Path, folder: Path, teacher: Callable[[], Teacher], anew: bool, more: bool = False
) -> Path:
    """New labels are left in `folder` too, in the form in which they are stored."""
    name = name_of(source)
    thousands, past = SAMPLES.get(name, _OTHER_SAMPLE), 0
    if more:
        name, thousands, past = f"{name}-more", MORE[name], thousands
    packed, output = STORED / f"{name}.txt.bz2", folder / f"{name}.trees"
    if output.exists():
        return output
    folder.mkdir(exist_ok=True)
    if anew or not packed.exists():
        paragraphs = sample(source, thousands, past)
        teacher().take(name, usable_lines(sentences_of(paragraphs, source)))
        packed = folder / packed.name
        if missing := wordless.pack(read_trees(teacher().label(name)), source, packed):
            _log.info(f"{source.name}: left out {missing} trees whose words have something between")
    wordless.unpack(packed, source, output)
    return output


def write_mended(labelled: Path, output: Path, attested: frozenset[Shape]) -> None:
    """Mend the teacher's slips, and leave out each tree that still has an unattested shape."""
    counts: Counter[str] = Counter()
    with atomic_write(output) as file:
        for tree in read_trees(labelled):
            mended = apply_rules(slips.RULES, tree, counts)
            is_kept = attested.issuperset(shapes(mended))
            counts["kept" if is_kept else "left out"] += 1
            if is_kept:
                file.write(f"{mended}\n".encode())
    _log.info(f"{labelled.name}: {', '.join(f'{n:,} {name}' for name, n in counts.most_common())}")
