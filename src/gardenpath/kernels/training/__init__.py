"""The forward and backward passes that training runs on a CPU."""
