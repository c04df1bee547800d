"""The pass that gives a tree its Universal Dependencies, with lemmas, universal tags and features.
`training/dependencies` trains it."""
