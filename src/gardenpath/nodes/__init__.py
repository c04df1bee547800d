"""What holds for the nodes of any tree: labels, heads and constituents.

`Tree` itself is in `trees`, above the drawing and the patterns that its methods call.
"""
