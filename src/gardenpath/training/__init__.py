"""Training, in PyTorch. `api.py` calls `loop`, which imports `network`, which imports `data`."""
