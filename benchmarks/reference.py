"""The compiled search against its plain twin, from tokens to trees, on one thread.

python benchmarks/reference.py MODEL TREES
"""

import argparse
import time
from itertools import islice

import gardenpath
from gardenpath.decoding.reference.search import ReferenceSearch
from gardenpath.decoding.settings import Settings
from gardenpath.parser import model_of


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("model")
    options.add_argument("trees", help="a treebank whose tokens are parsed")
    options.add_argument("--beam", type=int, metavar="N", help="default: the model's own search")
    options.add_argument("--every", type=int, default=20, metavar="N", help="take every Nth tree")
    arguments = options.parse_args()
    parser = gardenpath.load(arguments.model)
    trees = islice(gardenpath.read_trees(arguments.trees), 0, None, arguments.every)
    sentences = [tokens for tree in trees if (tokens := tree.leaves())]
    reference = ReferenceSearch(model_of(parser))
    search_options = {"beam": arguments.beam, "precision": "float32"}
    settings = Settings.choose(reference.model.config, **search_options)

    def plain(batch: list[list[str]]) -> list[str]:
        return [str(reference.k_best(tokens, settings)[0][0]) for tokens in batch]

    def compiled(batch: list[list[str]]) -> list[str]:
        found = parser.parse_many(batch, **search_options)
        return [str(tree) for tree in found]

    speeds, results = [], []
    for search in (plain, compiled):
        search(sentences[:1])  # compiles and packs
        start = time.perf_counter()
        results.append(search(sentences))
        speeds.append(sum(map(len, sentences)) / (time.perf_counter() - start))
        print(f"{search.__name__}: {speeds[-1]:,.0f} tokens/s")
    same = sum(one == other for one, other in zip(*results, strict=True))
    print(f"{speeds[1] / speeds[0]:.0f} times as fast; {same} of {len(sentences)} trees the same")


if __name__ == "__main__":
    main()
