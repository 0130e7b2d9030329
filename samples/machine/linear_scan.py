"""Linear-scan register allocation (Poletto and Sarkar, 1999), as an outside pass:

    miser run --registers=6 --replace=registers='python3 samples/machine/linear_scan.py' a.ml

It gives each value one home, a register or a spill slot. Miser adds the moves, and checks the result.
It knows nothing of the machine but what the JSON says: see docs/backend.md.
"""

import json
import sys
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass
class Interval:
    """From the first point where a value is live to the last, with the instructions numbered in order."""

    type: str
    start: int = sys.maxsize
    end: int = -1
    forbidden: set[str] = field(default_factory=set)  # The registers that are destroyed while it is live.
    hints: list[str] = field(default_factory=list)  # Registers, or other values, that would save a move.

    def cover(self, point: int) -> None:
        self.start = min(self.start, point)
        self.end = max(self.end, point)


def names(bindings: list[Json]) -> list[str]:
    return [binding["name"] for binding in bindings]


def edges(block: Json) -> list[Json]:
    return list(block["instrs"][-1].get("edges", []))


def uses(instr: Json, values: dict[str, Interval]) -> set[str]:
    """The other operands are constants, which need no home."""
    passed = [arg for edge in instr.get("edges", []) for arg in edge["args"]]
    return {arg for arg in instr["args"] + passed if arg in values}


def find_live_out(blocks: list[Json], values: dict[str, Interval]) -> dict[str, set[str]]:
    live_in: dict[str, set[str]] = {block["label"]: set() for block in blocks}
    live_out: dict[str, set[str]] = {}
    has_grown = True
    while has_grown:
        has_grown = False
        for block in reversed(blocks):
            live = {value for edge in edges(block) for value in live_in[edge["label"]]}
            live_out[block["label"]] = set(live)
            for instr in reversed(block["instrs"]):
                live.difference_update(names(instr["results"]))
                live |= uses(instr, values)
            live.difference_update(names(block["parameters"]))
            has_grown |= live != live_in[block["label"]]
            live_in[block["label"]] = live
    return live_out


def find_intervals(blocks: list[Json]) -> dict[str, Interval]:
    """An instruction reads at an even point and writes at the next, so a result can follow its operand."""
    bindings = [each for block in blocks for each in block["parameters"]]
    bindings += [each for block in blocks for instr in block["instrs"] for each in instr["results"]]
    values = {binding["name"]: Interval(binding["type"]) for binding in bindings}
    live_out = find_live_out(blocks, values)
    point = 0
    for block in reversed(blocks):
        live = live_out[block["label"]]
        for value in live:
            values[value].cover(point)
        for instr in reversed(block["instrs"]):
            point -= 2
            for result in names(instr["results"]):
                values[result].cover(point + 1)
                live.discard(result)
            for value in live:
                values[value].forbidden.update(instr["constraints"]["clobbers"])
            for value in uses(instr, values):
                values[value].cover(point)
                live.add(value)
        point -= 2
        for value in live.union(names(block["parameters"])):
            values[value].cover(point + 1)
    return values


def add_hints(blocks: list[Json], values: dict[str, Interval]) -> None:
    parameters = {block["label"]: names(block["parameters"]) for block in blocks}
    for block in blocks:
        pairs = [pair for edge in edges(block) for pair in zip(edge["args"], parameters[edge["label"]])]
        for instr in block["instrs"]:
            rules, results = instr["constraints"], names(instr["results"])
            for value, rule in zip(instr["args"] + results, rules["args"] + rules["results"]):
                if "fixed" in rule:
                    pairs.append((value, rule["fixed"]))
            if rules.get("two_address"):
                pairs.append((results[0], instr["args"][0]))
        for one, other in pairs:
            for value, hint in (one, other), (other, one):
                if value in values:
                    values[value].hints.append(hint)


def scan(values: dict[str, Interval], registers: dict[str, list[str]]) -> dict[str, str]:
    homes: dict[str, str] = {}
    active: dict[str, str] = {}  # The value that has each register.
    slots = (f"spill{number}" for number in range(len(values)))
    for value in sorted(values, key=lambda name: values[name].start):
        interval = values[value]
        active = {register: holder for register, holder in active.items() if values[holder].end >= interval.start}
        allowed = [register for register in registers[interval.type] if register not in interval.forbidden]
        free = [register for register in allowed if register not in active]
        if free:
            hinted = [homes.get(hint, hint) for hint in interval.hints]
            homes[value] = next(register for register in hinted + free if register in free)
        else:  # Spill whichever interval ends last.
            victim = max([value] + [active[register] for register in allowed], key=lambda name: values[name].end)
            homes[value] = homes.get(victim, "")
            homes[victim] = next(slots)
        if homes[value] in allowed:
            active[homes[value]] = value
    return homes


def main() -> None:
    program = json.load(sys.stdin)
    for function in program["functions"]:
        values = find_intervals(function["blocks"])
        add_hints(function["blocks"], values)
        function["homes"] = scan(values, program["target"]["registers"])
    sys.stdout.write(json.dumps(program))


if __name__ == "__main__":
    main()
