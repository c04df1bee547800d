"""A second round for english-incremental: words are learned from new text, whoever parses it.

english-large is too slow for this much, so english labels it.
"""

from collections.abc import Sequence
from pathlib import Path

from gardenpath.distilling.pieces import usable_lines
from gardenpath.distilling.teacher import Teacher
from recipes import silver

# Thousands of words, past those that english-large labelled.
SAMPLES = {
    **{"magazine": 2950, "books": 1250, "dialogue": 1300, "speeches": 350, "reports": 350},
    **{"textbooks": 500, "travel": 200, "blog": 100, "nonfiction": 100},
}
# Their better trees are read again beside those.
REPEATED = (
    *("blog", "books", "chat", "comments", "dialogue", "news", "nonfiction", "questions"),
    *("recipes", "science", "speeches", "stories"),
)
SETTINGS = {
    "epochs": 2,
    "extra_ratio": 7.5,  # so that each tree is read once
    "batch_words": 3000,
    "learning_rate": 0.002,
    "weight_decay": 0.03,
    "summary_dropout": 0.3,
}


def label(sources: Sequence[Path], teacher: Teacher) -> list[Path]:
    trees = []
    for source in sources:
        if (name := silver.name_of(source)) in SAMPLES:
            paragraphs = silver.sample(source, SAMPLES[name], past=silver.SAMPLES[name])
            teacher.take(name, usable_lines(silver.sentences_of(paragraphs, source)))
            trees.append(teacher.label(name))
    return trees


def repeated(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.trees")) if path.stem in REPEATED]
