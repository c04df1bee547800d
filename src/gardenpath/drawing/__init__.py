"""Trees as pictures: for the terminal, as SVG and for LaTeX."""
