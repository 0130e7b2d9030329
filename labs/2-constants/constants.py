"""Lab 2: constant propagation, as a filter on Cmm. README.md is the handout."""

import json
import sys
from typing import Any

Node = dict[str, Any]


def literal(instr: Node) -> int | None:
    """The number of a `const`. None for a float or an address."""
    value = instr["value"]
    if instr["results"][0]["type"] != "word" or str(value).startswith("@"):
        return None
    return int(str(value), 0)


def make_constant(instr: Node, number: int) -> None:
    """Turns an instruction into a `const` with the same result."""
    for key in set(instr) - {"results", "at", "via"}:
        del instr[key]
    instr.update(op="const", args=[], value=str(number))


def make_jump(terminator: Node, edge: Node) -> None:
    """Turns a `branch` or a `switch` into a jump along one of its edges."""
    for key in set(terminator) - {"at", "via"}:
        del terminator[key]
    terminator.update(op="jump", args=[], results=[], edges=[edge])


def propagate(function: Node) -> None:
    """Your code: find the values that are constant, and rewrite the function in place."""


def main() -> None:
    program = json.load(sys.stdin)
    for function in program["functions"]:
        propagate(function)
    json.dump(program, sys.stdout)


if __name__ == "__main__":
    main()
