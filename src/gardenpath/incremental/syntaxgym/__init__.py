"""SyntaxGym: its test suites, their formulas and the score."""
