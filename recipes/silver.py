"""Model-labelled trees for a sample of each text: those that are stored here, or a teacher's."""

import logging
import random
import re
from collections.abc import Callable
from pathlib import Path

from gardenpath import read_trees
from gardenpath.distilling.pieces import usable_lines
from gardenpath.distilling.teacher import Teacher
from gardenpath.files import read_lines
from gardenpath.text.conventions import Conventions
from gardenpath.text.inputs import running_text
from recipes import wordless

STORED = Path(__file__).parent / "labels"
SEARCH = {"beam": 3, "margin": 3.5}

# Thousands of words. Users bring more informal text than there is, so those files go in whole.
SAMPLES = {
    **{"comments": 680, "chat": 310, "questions": 120, "recipes": 60, "stories": 230, "news": 160},
    **{"magazine": 850, "science": 850, "encyclopedia": 650, "dialogue": 450, "books": 450},
    **{"blog": 300, "textbooks": 300, "nonfiction": 200, "travel": 200, "technical": 200},
    **{"reports": 150, "speeches": 150},
}
_OTHER_SAMPLE = 500
_PARAGRAPH = re.compile(r"(?:[^\n]*\S[^\n]*\n?)+")

_log = logging.getLogger("gardenpath")


def sample(source: Path, name: str) -> list[str]:
    """Paragraphs, in the order of the text."""
    paragraphs = list(enumerate(_PARAGRAPH.findall("".join(read_lines(source)))))
    random.Random(name).shuffle(paragraphs)
    chosen, wanted = [], 1000 * SAMPLES.get(name, _OTHER_SAMPLE)
    for place, paragraph in paragraphs:
        if wanted > 0:
            chosen.append((place, paragraph))
            wanted -= len(paragraph.split())
    return [paragraph for _, paragraph in sorted(chosen)]


def write_silver(source: Path, folder: Path, teacher: Callable[[], Teacher], anew: bool) -> Path:
    """New labels are left in `folder` too, in the form in which they are stored."""
    name = source.name.partition(".")[0]
    packed, output = STORED / f"{name}.txt.bz2", folder / f"{name}.trees"
    if output.exists():
        return output
    folder.mkdir(exist_ok=True)
    if anew or not packed.exists():
        found = (running_text([text], source.name, Conventions()) for text in sample(source, name))
        teacher().take(name, usable_lines(sentence for some in found for sentence in some))
        packed = folder / packed.name
        if missing := wordless.pack(read_trees(teacher().label(name)), source, packed):
            _log.info(f"{source.name}: left out {missing} trees whose words have something between")
    wordless.unpack(packed, source, output)
    return output
