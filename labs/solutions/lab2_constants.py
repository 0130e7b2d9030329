"""A solution to lab 2: conditional constant propagation, after Wegman and Zadeck."""

import operator
from typing import Callable

import miser
from miser import Edge, Function, Instr, Value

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


def evaluate(instr: Instr, facts: Facts) -> int | None:
    if instr.op == "const":
        return miser.integer(instr.get("value"))
    if instr.op not in OPERATORS:
        return None
    a, b = (facts.get(arg) for arg in instr.args)
    if a is None or b is None:
        return None
    return (OPERATORS[instr.op](a, b) + WORD // 2) % WORD - WORD // 2


def possible_edges(terminator: Instr, facts: Facts) -> list[Edge]:
    edges = terminator.edges
    choice = facts.get(terminator.args[0]) if terminator.op in ("branch", "switch") else None
    if choice is None:
        return edges
    if terminator.op == "branch":
        return [edges[0 if choice else 1]]
    index = choice - int(terminator.get("first", 0))
    return [edges[index if 0 <= index < len(edges) else -1]]


def analyse(function: Function) -> Facts:
    """A block is visited only after one that leads to it, so each operand has a fact by the time it is read."""
    graph = miser.Graph(function)
    facts: Facts = {parameter.name: None for parameter in function.parameters}
    reached = [graph.entry]

    def define(value: Value, fact: int | None) -> None:
        facts[value.name] = fact if facts.get(value.name, fact) == fact else None

    before = None
    while facts != before:
        before = dict(facts)
        for block in reached:  # It grows during the loop.
            for instr in block.instrs:
                for result in instr.results:
                    define(result, evaluate(instr, facts))
            for edge in possible_edges(block.terminator, facts):
                target = graph.target(edge)
                for parameter, arg in zip(target.parameters, edge.args):
                    define(parameter, facts[arg])
                if target not in reached:
                    reached.append(target)
    return facts


def propagate(function: Function) -> None:
    facts = analyse(function)
    for instr in function.instrs():
        if instr.op in OPERATORS and (number := facts.get(instr.result.name)) is not None:
            instr.become("const", value=str(number))
        elif instr.op in ("branch", "switch") and len(edges := possible_edges(instr, facts)) == 1:
            instr.become("jump")
            instr.edges = edges


if __name__ == "__main__":
    miser.each_function(propagate)
