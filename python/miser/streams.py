"""Reads and writes the JSON of each form."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stdout
from typing import Any, Callable, TextIO

from .ir import Block, Edge, Function, Instr, Json, Program, Value, integer

VERSION = 1


class Error(Exception):
    """The input is not a program, or Miser refused to compile it."""


def read(stream: TextIO | None = None) -> Program:
    """Reads JSON, by default from standard input."""
    try:
        node = json.load(stream or sys.stdin.buffer)
    except ValueError as fault:
        raise Error(f"the input is not JSON, such as `miser dump --json` prints: {fault}") from None
    if not isinstance(node, dict) or node.pop("version", None) != VERSION:
        raise Error(f"the input is not a program in version {VERSION} of Miser's JSON")
    return Program([_read_function(each) for each in node.pop("functions", [])], node)


def write(program: Program, stream: TextIO | None = None) -> None:
    """Writes JSON, by default to standard output."""
    functions = [_function_json(function) for function in program.functions]
    node = {"version": VERSION, **program.attributes, "functions": functions}
    print(json.dumps(node), file=stream or sys.stdout)


def each_function(transform: Callable[[Function], object]) -> None:
    """The whole of a pass's `main`. Whatever `transform` prints goes to standard error, clear of the JSON."""
    program = read()
    with redirect_stdout(sys.stderr):
        for function in program.functions:
            transform(function)
    write(program)


def load(path: str | os.PathLike[str], stage: str = "cmm", *flags: str) -> Program:
    """Compiles a file with the `miser` on the PATH, and gives the program after a stage."""
    words = ["miser", "dump", "--json", f"--stage={stage}", *flags, os.fspath(path)]
    compiler = subprocess.run(words, stdout=subprocess.PIPE, encoding="utf-8")
    if compiler.returncode != 0:
        raise Error(f"`{' '.join(words)}` failed with status {compiler.returncode}")
    return read(io.StringIO(compiler.stdout))


# Each reader takes the keys that it knows out of its node, and the rest are the attributes.

def _read_values(node: Json, key: str) -> list[Value]:
    return [Value(**value) for value in node.pop(key, [])]


def _read_args(node: Json) -> list[str]:
    return [str(arg) if isinstance(arg, int) else arg for arg in node.pop("args", [])]


def _read_instr(node: Json) -> Instr:
    edges = [Edge(edge["label"], _read_args(edge)) for edge in node.pop("edges", [])]
    return Instr(node.pop("op"), _read_args(node), _read_values(node, "results"), edges, node)


def _read_block(node: Json) -> Block:
    instrs = [_read_instr(instr) for instr in node.pop("instrs")]
    return Block(node.pop("label"), _read_values(node, "parameters"), instrs, node)


def _read_function(node: Json) -> Function:
    blocks = [_read_block(block) for block in node.pop("blocks")]
    return Function(node.pop("name"), _read_values(node, "parameters"), blocks, node)


def _values_json(values: list[Value]) -> list[Json]:
    return [{"name": name, "type": type} for name, type in values]


def _args_json(args: list[str]) -> list[Any]:
    return [number if (number := integer(arg)) is not None and abs(number) < 2**53 else arg for arg in args]


def _instr_json(instr: Instr) -> Json:
    node = {"op": instr.op, "results": _values_json(instr.results), "args": _args_json(instr.args), **instr.attributes}
    if instr.edges:
        node["edges"] = [{"label": edge.label, "args": _args_json(edge.args)} for edge in instr.edges]
    return node


def _function_json(function: Function) -> Json:
    blocks = [{"label": block.label, "parameters": _values_json(block.parameters), **block.attributes,
               "instrs": [_instr_json(instr) for instr in block.instrs]} for block in function.blocks]
    return {"name": function.name, "parameters": _values_json(function.parameters), **function.attributes,
            "blocks": blocks}
