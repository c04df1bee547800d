"""The pass that gives phrases their function tags, such as the SBJ of NP-SBJ: its stored network,
its kernel and its training. Only `learning` imports PyTorch."""
