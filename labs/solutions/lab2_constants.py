"""A solution to lab 2: conditional constant propagation, after Wegman and Zadeck."""

import json
import operator
import sys
from typing import Any, Callable

Node = dict[str, Any]
# A value that is missing has had no definition yet, and one that is None varies.
Facts = dict[str, int | None]

WORD = 1 << 64
OPERATORS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul,
    "and": operator.and_, "or": operator.or_, "xor": operator.xor,
    "shl": lambda a, b: a << (b & 63), "shr": lambda a, b: a % WORD >> (b & 63), "sar": lambda a, b: a >> (b & 63),
    "eq": operator.eq, "ne": operator.ne, "lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge,
    "below": lambda a, b: a % WORD < b % WORD, "below_eq": lambda a, b: a % WORD <= b % WORD,
    "above": lambda a, b: a % WORD > b % WORD, "above_eq": lambda a, b: a % WORD >= b % WORD,
}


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


def evaluate(instr: Node, facts: Facts) -> int | None:
    if instr["op"] == "const":
        return literal(instr)
    if instr["op"] not in OPERATORS:
        return None
    a, b = (facts.get(arg) for arg in instr["args"])
    if a is None or b is None:
        return None
    return (OPERATORS[instr["op"]](a, b) + WORD // 2) % WORD - WORD // 2


def possible_edges(terminator: Node, facts: Facts) -> list[Node]:
    edges: list[Node] = terminator.get("edges", [])
    choice = facts.get(terminator["args"][0]) if terminator["op"] in ("branch", "switch") else None
    if choice is None:
        return edges
    if terminator["op"] == "branch":
        return [edges[0 if choice else 1]]
    index = choice - int(terminator.get("first", 0))
    return [edges[index if 0 <= index < len(edges) else -1]]


def analyse(function: Node) -> Facts:
    """A block is visited only after one that leads to it, so each operand has a fact by the time it is read."""
    blocks = {block["label"]: block for block in function["blocks"]}
    facts: Facts = {parameter["name"]: None for parameter in function["parameters"]}
    reached = [function["blocks"][0]["label"]]

    def define(value: Node, fact: int | None) -> None:
        facts[value["name"]] = fact if facts.get(value["name"], fact) == fact else None

    before = None
    while facts != before:
        before = dict(facts)
        for label in reached:  # It grows during the loop.
            for instr in blocks[label]["instrs"]:
                for result in instr["results"]:
                    define(result, evaluate(instr, facts))
            for edge in possible_edges(blocks[label]["instrs"][-1], facts):
                for parameter, arg in zip(blocks[edge["label"]]["parameters"], edge["args"]):
                    define(parameter, facts[arg])
                if edge["label"] not in reached:
                    reached.append(edge["label"])
    return facts


def propagate(function: Node) -> None:
    facts = analyse(function)
    for block in function["blocks"]:
        for instr in block["instrs"]:
            if instr["op"] in OPERATORS and (number := facts.get(instr["results"][0]["name"])) is not None:
                make_constant(instr, number)
        terminator = block["instrs"][-1]
        if terminator["op"] in ("branch", "switch") and len(edges := possible_edges(terminator, facts)) == 1:
            make_jump(terminator, edges[0])


def main() -> None:
    program = json.load(sys.stdin)
    for function in program["functions"]:
        propagate(function)
    json.dump(program, sys.stdout)


if __name__ == "__main__":
    main()
