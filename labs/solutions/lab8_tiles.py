"""A solution to lab 8: maximal munch, within each block."""

from collections import Counter
from typing import Any, NamedTuple

import miser
from miser import Block, Function, Instr

PURE = {"add", "shl", "lea", "load", "set"}
MAY_WRITE = {"store", "store_byte", "store_pointer", "add_to_memory", "call"}
TAKE_A_LOAD = {"add", "sub", "imul", "and", "or", "xor", "addsd", "subsd", "mulsd", "divsd", "set", "cmov", "branch"}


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


class Address(NamedTuple):
    args: list[str]
    memory: dict[str, Any]
    size: int  # How many instructions it covers.


class Tiler:
    def __init__(self, block: Block, uses: Counter[str]) -> None:
        self.block, self.uses = block, uses
        self.definitions = {result.name: instr for instr in block.instrs for result in instr.results}

    def subtree(self, value: str, op: str) -> Instr | None:
        """The instruction that gives a value, if it has that operation and nothing else needs it."""
        instr = self.definitions.get(value)
        return instr if instr and kind(instr) == op and self.uses[value] == 1 else None

    def plain(self, value: str, op: str) -> list[str]:
        """Its two arguments, if it has no address."""
        instr = self.subtree(value, op)
        return instr.args if instr and not instr.get("memory") else []

    def match_sum(self, base: str, other: str) -> Address:
        if (offset := miser.integer(other)) is not None and -2**31 <= offset < 2**31:
            parts = self.plain(base, "add")
            if parts and miser.integer(parts[1]) is None:
                inner = self.match_sum(*parts)
                return Address(inner.args, inner.memory | {"offset": offset}, inner.size + 1)
            return Address([base], {"base": True, "offset": offset}, 1)
        if (parts := self.plain(other, "shl")) and parts[1] in ("1", "2", "3"):
            return Address([base, parts[0]], {"base": True, "scale": 1 << int(parts[1])}, 2)
        return Address([base, other], {"base": True, "scale": 1}, 1)

    def fold_address(self, instr: Instr) -> None:
        memory = instr.get("memory", {})
        if memory.get("base") and not memory.get("offset") and not memory.get("scale"):
            if kind(instr) not in ("call", "invoke", "tail_call") and (parts := self.plain(instr.args[-1], "add")):
                instr.args[-1:], instr.attributes["memory"], _ = self.match_sum(*parts)

    def make_lea(self, instr: Instr) -> None:
        if instr.op == "add" and not instr.get("memory") and (address := self.match_sum(*instr.args)).size > 1:
            instr.become("lea", *address.args, memory=address.memory)

    def fuse_branch(self, instr: Instr) -> None:
        if instr.op == "branch.cmp.ne" and instr.args[1:] == ["0"] and not instr.get("memory"):
            if (test := self.subtree(instr.args[0], "set")) and not test.get("memory"):
                instr.become(test.op.replace("set", "branch"), *test.args)

    def movable_load(self, value: str, user: Instr) -> Instr | None:
        """The load that gives a value, if the same is still in memory when the user runs."""
        if (load := self.subtree(value, "load")) is None:
            return None
        between = self.block.instrs[self.block.instrs.index(load):self.block.instrs.index(user)]
        return None if any(instr.op in MAY_WRITE for instr in between) else load

    def fold_load(self, instr: Instr) -> None:
        if kind(instr) not in TAKE_A_LOAD or instr.get("memory"):
            return
        if load := self.movable_load(instr.args[-1], instr):
            instr.args[-1:], instr.attributes["memory"] = load.args, load.get("memory")

    def add_in_place(self, instr: Instr) -> None:
        if instr.op == "store" and (parts := self.plain(instr.args[0], "add")):
            load = self.movable_load(parts[0], instr)
            if load and load.args == instr.args[1:] and load.get("memory") == instr.get("memory"):
                instr.become("add_to_memory", parts[1], *load.args, memory=load.get("memory"))


def tile(function: Function) -> None:
    """The largest tiles go first. Each kind sees only what those before it have left."""
    for rule in [Tiler.add_in_place, Tiler.fuse_branch, Tiler.fold_address, Tiler.fold_load, Tiler.make_lea]:
        uses = function.use_counts()
        for block in function.blocks:
            tiler = Tiler(block, uses)
            for instr in block.instrs[::-1]:
                rule(tiler, instr)
        remove_unused(function)


if __name__ == "__main__":
    miser.each_function(tile)
