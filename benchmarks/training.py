"""How fast training reads, and its peak memory: python benchmarks/training.py TREES DEV

It trains for an epoch, with the trees over again as extra ones up to --tokens, and stops at the
first report of its speed.
"""

import argparse
import logging
import resource
import tempfile
from pathlib import Path

import gardenpath


class Reported(BaseException):
    pass


class StopAtReport(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(message := record.getMessage(), flush=True)
        if "tokens/s" in message:
            raise Reported


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("trees", type=Path)
    options.add_argument("dev", type=Path)
    options.add_argument("--preset", default="lookahead")
    options.add_argument("--extra", type=Path, help="repeated in place of TREES")
    options.add_argument("--tokens", type=int, default=20_000_000, help="default: %(default)s")
    arguments = options.parse_args()
    extra = arguments.extra or arguments.trees
    tokens = sum(len(tree.leaves()) for tree in gardenpath.read_trees(extra))
    logging.getLogger("gardenpath").addHandler(StopAtReport())
    logging.getLogger("gardenpath").setLevel(logging.INFO)
    with tempfile.TemporaryDirectory() as folder:
        try:
            gardenpath.train(
                arguments.trees,
                arguments.dev,
                Path(folder, "model.gp"),
                preset=arguments.preset,
                extra=[extra] * -(-arguments.tokens // tokens),
                settings={"epochs": 1, "extra_ratio": 1000},
            )
        except Reported:
            megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
            print(f"peak resident memory: {megabytes:,.0f} MB")


if __name__ == "__main__":
    main()
