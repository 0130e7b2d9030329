"""Lab 2: constant propagation, as a filter on Cmm. README.md is the handout."""

import miser


def propagate(function: miser.Function) -> None:
    """Your code: find the values that are constant, and rewrite the function in place."""


if __name__ == "__main__":
    miser.each_function(propagate)
