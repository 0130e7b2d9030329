"""A solution to lab 9: Chaitin's colouring, with Briggs's optimism, and biased towards saving moves."""

from collections import defaultdict
from itertools import count

import miser
from miser import Function, Instr

Registers = dict[str, list[str]]  # By type.


class Conflicts:
    """Its nodes are the values, and the registers, whose colours are given."""

    def __init__(self, function: Function) -> None:
        self.neighbours: dict[str, set[str]] = defaultdict(set)
        self.moves: dict[str, list[tuple[float, str]]] = defaultdict(list)  # What sharing a home would save.
        self.cost: dict[str, float] = defaultdict(float)  # Of spilling.
        graph, liveness = miser.Graph(function), miser.Liveness()
        at_end = miser.solve(graph, liveness).at_end
        for block in graph.order:
            live, weight = at_end[block], float(block.attributes.get("frequency", 1))
            for instr in reversed(block.instrs):
                results = {result.name for result in instr.results}
                self.separate(results, live | results)
                self.separate(set(instr.get("constraints").get("clobbers", [])), live - results)
                self.note_costs(instr, graph, weight)
                live = liveness.across_instr(instr, live)
            parameters = {parameter.name for parameter in block.parameters}
            self.separate(parameters, live | parameters)

    def separate(self, these: set[str], those: frozenset[str]) -> None:
        for one in these:
            for other in those - {one}:
                self.neighbours[one].add(other)
                self.neighbours[other].add(one)

    def note_costs(self, instr: Instr, graph: miser.Graph, weight: float) -> None:
        constraints, results = instr.get("constraints"), [result.name for result in instr.results]
        rules = [*zip(instr.args, constraints.get("args", [])), *zip(results, constraints.get("results", []))]
        pairs = [(value, rule["fixed"]) for value, rule in rules if "fixed" in rule]
        if constraints.get("two_address") or instr.op == "copy":
            pairs.append((results[0], instr.args[0]))
        for edge in instr.edges:
            pairs += zip(edge.args, (parameter.name for parameter in graph.target(edge).parameters))
        for one, other in pairs:
            self.moves[one].append((weight, other))
            self.moves[other].append((weight, one))
        for value in instr.uses() + results:
            self.cost[value] += weight


def colouring_order(conflicts: Conflicts, values: list[str], registers: list[str]) -> list[str]:
    """Removes the nodes that are sure to find a colour, or else the cheapest to spill, and gives them last first."""
    nodes = {*values, *registers}
    degree = {value: len(conflicts.neighbours[value] & nodes) for value in values}
    stack = []
    while degree:
        easy = [value for value in degree if degree[value] < len(registers)]
        value = min(easy or degree, key=lambda each: conflicts.cost[each] / (1 if easy else degree[each]))
        del degree[value]
        for neighbour in conflicts.neighbours[value] & degree.keys():
            degree[neighbour] -= 1
        stack.append(value)
    return stack[::-1]


def allocate(function: Function, registers: Registers) -> dict[str, str]:
    conflicts, types = Conflicts(function), function.types()
    homes = {register: register for bank in registers.values() for register in bank}
    for type, bank in registers.items():
        for value in colouring_order(conflicts, [value for value in types if types[value] == type], bank):
            taken = {homes.get(neighbour) for neighbour in conflicts.neighbours[value]}
            saving: dict[str | None, float] = defaultdict(float)
            for weight, other in conflicts.moves[value]:
                saving[homes.get(other)] += weight
                for further, third in conflicts.moves[other] if other not in homes and other in types else []:
                    saving[homes.get(third)] += min(weight, further) / 2
            slot = next(f"spill{number}" for number in count() if f"spill{number}" not in taken)
            homes[value] = max([each for each in bank if each not in taken] or [slot], key=saving.__getitem__)
    return {value: homes[value] for value in types}


def main() -> None:
    program = miser.read()
    for function in program.functions:
        function.attributes["homes"] = allocate(function, program.attributes["target"]["registers"])
    miser.write(program)


if __name__ == "__main__":
    main()
