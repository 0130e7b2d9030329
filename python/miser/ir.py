"""The SSA graph that Mir, Cmm and machine code share.

Values and blocks are named by strings. Whatever else the JSON says of a node is kept in its `attributes`, so a pass
loses nothing that it does not know of. Nodes compare by identity, and can be the keys of a dictionary.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Iterator, Mapping, NamedTuple

Json = dict[str, Any]

_INTEGER = re.compile(r"[-+]?(0x[0-9a-fA-F]+|[0-9]+)")


def is_name(arg: str) -> bool:
    """Whether an argument names a value. Otherwise it is a literal, such as "5", "1.5" or "@table+8"."""
    return isinstance(arg, str) and arg[0] not in "@$+-0123456789"


def integer(literal: object) -> int | None:
    """The number that an argument, or the "value" of a `const`, spells. None for a name, a float or an address."""
    text = str(literal)
    return int(text, 16 if "x" in text else 10) if _INTEGER.fullmatch(text) else None


class Value(NamedTuple):
    """A value where it is defined."""
    name: str
    type: str = "word"


@dataclass(eq=False)
class Edge:
    label: str
    args: list[str] = field(default_factory=list)  # For the target's parameters.


@dataclass(eq=False)
class Instr:
    op: str
    args: list[str] = field(default_factory=list)
    results: list[Value] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)  # Only the last instruction of a block has any.
    attributes: Json = field(default_factory=dict)

    @property
    def result(self) -> Value:
        """Of an instruction that has just one."""
        (only,) = self.results
        return only

    def get(self, key: str, default: Any = None) -> Any:
        return self.attributes.get(key, default)

    def uses(self) -> list[str]:
        """The values that it reads, and those that its edges pass."""
        return [arg for arg in self.args + [arg for edge in self.edges for arg in edge.args] if is_name(arg)]

    def become(self, op: str, *args: str, **attributes: Any) -> None:
        """Makes it another operation, with the same results, edges and place in the source."""
        self.op, self.args = op, list(args)
        self.attributes = {key: self.attributes[key] for key in ("at", "via") if key in self.attributes} | attributes


@dataclass(eq=False)
class Block:
    label: str
    parameters: list[Value] = field(default_factory=list)
    instrs: list[Instr] = field(default_factory=list, repr=False)
    attributes: Json = field(default_factory=dict)

    @property
    def terminator(self) -> Instr:
        return self.instrs[-1]

    def values(self) -> list[Value]:
        """Those that it defines."""
        return self.parameters + [result for instr in self.instrs for result in instr.results]


@dataclass(eq=False)
class Function:
    name: str
    parameters: list[Value] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list, repr=False)  # The first is the entry.
    attributes: Json = field(default_factory=dict)
    _unused_names: Iterator[str] | None = field(default=None, init=False, repr=False)

    def instrs(self) -> Iterator[Instr]:
        return (instr for block in self.blocks for instr in block.instrs)

    def types(self) -> dict[str, str]:
        """The type of each value."""
        return dict(self.parameters + [value for block in self.blocks for value in block.values()])

    def definitions(self) -> dict[str, Instr]:
        """The instruction that gives each value. Parameters have none."""
        return {result.name: instr for instr in self.instrs() for result in instr.results}

    def use_counts(self) -> Counter[str]:
        return Counter(name for instr in self.instrs() for name in instr.uses())

    def new_name(self) -> str:
        """For a value or a block."""
        if self._unused_names is None:
            taken = {*self.types(), *(block.label for block in self.blocks)}
            self._unused_names = (name for number in count() if (name := f"t{number}") not in taken)
        return next(self._unused_names)

    def replace_uses(self, replacements: Mapping[str, str]) -> None:
        """Rewrites the arguments of instructions and edges. A replacement may itself be replaced, but in no cycle."""
        def final(arg: str) -> str:
            for _ in range(len(replacements) + 1):
                if not is_name(arg) or replacements.get(arg, arg) == arg:
                    return arg
                arg = replacements[arg]
            raise ValueError(f"in {self.name}, the replacements of {arg} go round in a cycle")

        for instr in self.instrs():
            instr.args = [final(arg) for arg in instr.args]
            for edge in instr.edges:
                edge.args = [final(arg) for arg in edge.args]


@dataclass(eq=False)
class Program:
    functions: list[Function] = field(default_factory=list)
    attributes: Json = field(default_factory=dict, repr=False)  # Its declarations, and machine code's "target".

    @property
    def form(self) -> str:
        """One of "mir", "cmm" and "machine"."""
        return str(self.attributes.get("form", "cmm"))
