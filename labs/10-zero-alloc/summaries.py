"""Lab 10: the zero-alloc check, for `--summaries`. README.md is the handout."""

import json
from typing import NamedTuple

import miser

BOT, SAFE, TOP = range(3)  # No such path < none allocates < one may.
NAMES = ["bot", "safe", "top"]


class Summary(NamedTuple):
    """The paths from some point: those that return, those that raise, and those that never end."""
    nor: int = BOT
    exn: int = BOT
    div: int = BOT


def summarise(functions: list[miser.Function], externals: dict[str, Summary]) -> dict[str, Summary]:
    """Your code. This answer is sound, and proves nothing."""
    return {function.name: Summary(TOP, TOP, TOP) for function in functions}


def main() -> None:
    program = miser.read()
    externals = {external["name"]: Summary(*(NAMES.index(external["summary"][part]) for part in Summary._fields))
                 for external in program.attributes["externals"]}
    answer = {name: {part: NAMES[verdict] for part, verdict in summary._asdict().items()}
              for name, summary in summarise(program.functions, externals).items()}
    print(json.dumps({"version": 1, "summaries": answer}))


if __name__ == "__main__":
    main()
