"""A training run: its set-up, epochs, optimizer and checkpoints."""
