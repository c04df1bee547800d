"""The network's packed weights, and the states that name each step's inputs."""
