"""Lab 8: instruction selection, on machine code. README.md is the handout."""

import miser
from miser import Function, Instr

PURE = {"add", "shl", "lea", "load", "set"}


def kind(instr: Instr) -> str:
    """Its operation, without a test: "branch" for `branch.cmp.l`."""
    return instr.op.partition(".")[0]


def remove_unused(function: Function) -> None:
    """Drops what a tile has taken in. Going backwards, it meets a value's users before its definition."""
    uses = function.use_counts()
    for block in reversed(miser.Graph(function).order):
        for instr in block.instrs[::-1]:
            if kind(instr) in PURE and uses[instr.result.name] == 0:
                uses.subtract(instr.uses())
                block.instrs.remove(instr)


def tile(function: Function) -> None:
    # Your code: rewrite an instruction to do the work of those that give its arguments.
    remove_unused(function)


if __name__ == "__main__":
    miser.each_function(tile)
