"""Lab 9: register allocation, by graph colouring. README.md is the handout."""

import miser
from miser import Function

Registers = dict[str, list[str]]  # By type.


def allocate(function: Function, registers: Registers) -> dict[str, str]:
    """Your code: the home of each value. This answer is right, and slow."""
    return {value: f"spill{number}" for number, value in enumerate(function.types())}


def main() -> None:
    program = miser.read()
    for function in program.functions:
        function.attributes["homes"] = allocate(function, program.attributes["target"]["registers"])
    miser.write(program)


if __name__ == "__main__":
    main()
