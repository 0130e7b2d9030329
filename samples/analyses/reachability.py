#!/usr/bin/env python3
"""A coarse zero-alloc analysis: a function may allocate if it can reach an allocation by any calls at all.

    miser audit --summaries='python3 samples/analyses/reachability.py' samples/tour.ml

It is sound, but cannot tell an error path from a return. With --trust-externals it takes every C function to
be harmless, which is unsound, and the audit says so.
"""
import json
import sys
from collections import defaultdict
from typing import Any

Node = dict[str, Any]


def allocating_functions(program: Node, trust_externals: bool) -> set[str]:
    risky = {external["name"] for external in program["externals"]
             if "top" in external["summary"].values() and not trust_externals}
    callers: dict[str, list[str]] = defaultdict(list)
    pending: list[str] = []
    for function in program["functions"]:
        for instr in (instr for block in function["blocks"] for instr in block["instrs"]):
            op = instr["op"].removeprefix("tail_")
            if op == "call":
                callers[instr["callee"]].append(function["name"])
            elif op in ("alloc", "call_indirect") or (op == "call_external" and instr["callee"] in risky):
                pending.append(function["name"])

    found: set[str] = set()
    while pending:
        name = pending.pop()
        if name not in found:
            found.add(name)
            pending += callers[name]
    return found


def main() -> None:
    program = json.load(sys.stdin)
    allocating = allocating_functions(program, "--trust-externals" in sys.argv)
    summaries = {
        function["name"]: dict.fromkeys(["nor", "exn", "div", "ctl"],
                                        "top" if function["name"] in allocating else "safe")
        for function in program["functions"]}
    json.dump({"version": 1, "summaries": summaries}, sys.stdout)


if __name__ == "__main__":
    main()
