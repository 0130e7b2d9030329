"""A filter that reads an immutable field straight from the `alloc` that filled it. See docs/tutorial.md."""

import json
import sys
from typing import Any

Node = dict[str, Any]


def find_replacements(function: Node) -> dict[str, str]:
    instrs = [instr for block in function["blocks"] for instr in block["instrs"]]
    defined = function["parameters"] + [value for block in function["blocks"] for value in block["parameters"]]
    types = {value["name"]: value["type"] for value in defined + [r for instr in instrs for r in instr["results"]]}
    fields_of: dict[str, list[str]] = {}
    replacements: dict[str, str] = {}
    for instr in instrs:
        args = [replacements.get(arg, arg) for arg in instr["args"]]
        if instr["op"] == "alloc":
            fields_of[instr["results"][0]["name"]] = args
        elif instr["op"] == "load" and instr.get("immutable"):
            result, fields = instr["results"][0], fields_of.get(args[0], [])
            index, misalignment = divmod(instr.get("offset", 0), 8)
            if misalignment == 0 and 0 <= index < len(fields) and types[fields[index]] == result["type"]:
                replacements[result["name"]] = fields[index]
    return replacements


def replace_uses(function: Node, replacements: dict[str, str]) -> None:
    for block in function["blocks"]:
        for instr in block["instrs"]:
            for user in [instr, *instr.get("edges", [])]:
                user["args"] = [replacements.get(arg, arg) for arg in user["args"]]


def main() -> None:
    program = json.load(sys.stdin)
    for function in program["functions"]:
        replace_uses(function, find_replacements(function))
    json.dump(program, sys.stdout)


if __name__ == "__main__":
    main()
