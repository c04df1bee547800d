"""The network in PyTorch: its batches, its layers and its losses."""
