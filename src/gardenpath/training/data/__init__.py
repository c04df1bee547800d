"""From treebanks to numbered derivations on disk, with their vocabulary and stored vectors."""
