"""What adapting gains and forgets: python benchmarks/adapting.py TREES TEST OTHER

It adapts a model to a sample of TREES, of which 60 more choose the epoch. It prints the F1 before
and after on TEST, which has other trees of that kind, and on OTHER, such as MASC dev.
"""

import argparse
import random
import tempfile
from pathlib import Path

import gardenpath
from gardenpath.evaluation.scoring import score_trees

DEV_TREES = 60


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("trees", "test", "other"):
        options.add_argument(name, type=Path)
    options.add_argument("--from", dest="base", default="english")
    options.add_argument("--count", type=int, default=200, help="default: %(default)s")
    options.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = options.parse_args()
    trees = list(gardenpath.read_trees(arguments.trees))
    sample = random.Random(1).sample(trees, DEV_TREES + arguments.count)
    with tempfile.TemporaryDirectory() as folder:
        train, dev, model = (Path(folder, name) for name in ("train.trees", "dev.trees", "m.gp"))
        for path, part in ((dev, sample[:DEV_TREES]), (train, sample[DEV_TREES:])):
            path.write_text("".join(f"{tree}\n" for tree in part), "utf-8")
        settings = dict(setting.split("=", 1) for setting in arguments.set)
        adapted = gardenpath.train(train, dev, model, base=arguments.base, settings=settings)
    for path in (arguments.test, arguments.other):
        gold = list(gardenpath.read_trees(path))
        before, after = (
            score_trees(gold, parser.parse_many(tree.leaves() for tree in gold)).f1
            for parser in (gardenpath.load(arguments.base), adapted)
        )
        print(f"{path.name}: F1 {before:.2f} before, {after:.2f} after")


if __name__ == "__main__":
    main()
