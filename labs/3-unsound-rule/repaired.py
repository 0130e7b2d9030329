"""Lab 3: the analysis with its hole closed. README.md is the handout."""

import analysis


class Repaired(analysis.Rules):
    """Your code: override the one rule that is unsound."""


if __name__ == "__main__":
    analysis.main(Repaired())
