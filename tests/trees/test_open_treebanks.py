"""The open treebanks' own files give the trees that the bundled models are measured on."""

import pytest

from gardenpath import read_trees


@pytest.mark.filterwarnings("ignore:phrases with gaps")
@pytest.mark.parametrize("treebank", ["alpino", "ancora", "greynir", "icon", "sequoia"])
def test_files_as_they_are_distributed_give_the_clean_trees(shared, treebank):
    folder = shared / "treebanks" / treebank
    found, clean = list(read_trees(folder / "raw")), set(read_trees(folder / "dev.trees"))
    if treebank == "sequoia":  # its dev.trees leaves out the sentences that train has too
        clean |= set(read_trees(folder / "train.trees"))
    assert len(found) > 20 and clean.issuperset(found)


def test_keyakis_files_give_the_clean_trees(shared):
    folder = shared / "treebanks" / "keyaki"
    found = list(read_trees(folder / "train" / "aozora_Kajii-1925.psd"))
    assert len(found) > 20 and set(read_trees(folder / "open" / "dev.trees")).issuperset(found)
