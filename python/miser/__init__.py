"""Passes and analyses in Python, on Miser's Mir, Cmm and machine code. docs/python.md is the manual."""

from .dataflow import Analysis, Liveness, Solution, solve
from .graph import Dominators, Graph, Loop, loops
from .ir import Block, Edge, Function, Instr, Program, Value, integer, is_name
from .streams import Error, each_function, load, read, write

__all__ = [
    "Analysis", "Block", "Dominators", "Edge", "Error", "Function", "Graph", "Instr", "Liveness", "Loop", "Program",
    "Solution", "Value", "each_function", "integer", "is_name", "load", "loops", "read", "solve", "write",
]
