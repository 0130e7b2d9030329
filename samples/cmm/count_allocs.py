"""A filter that changes nothing: it counts each function's `alloc` instructions, on standard error."""

import json
import sys
from typing import Any


def count_allocs(function: dict[str, Any]) -> int:
    return sum(instr["op"] == "alloc" for block in function["blocks"] for instr in block["instrs"])


def main() -> None:
    program = json.load(sys.stdin)
    for function in program["functions"]:
        print(f"{function['name']}: {count_allocs(function)}", file=sys.stderr)
    json.dump(program, sys.stdout)


if __name__ == "__main__":
    main()
