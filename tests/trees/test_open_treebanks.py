"""The open treebanks' own files give the trees that the bundled models are measured on."""

import pytest

from gardenpath import read_trees


@pytest.mark.filterwarnings("ignore:phrases with gaps")
@pytest.mark.parametrize("treebank", ["alpino", "ancora", "greynir", "icon", "sequoia"])
def test_files_as_they_are_distributed_give_the_clean_trees(shared, treebank):
    folder = shared / "treebanks" / treebank
    found = list(read_trees(folder / "raw"))
    assert len(found) > 20 and set(read_trees(folder / "dev.trees")).issuperset(found)
