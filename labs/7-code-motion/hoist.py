"""Lab 7: loop-invariant code motion, on Cmm. README.md is the handout."""

import miser
from miser import Block, Edge, Function, Graph, Instr, Loop, Value


def add_preheader(function: Function, graph: Graph, loop: Loop) -> Block:
    """A new block, through which every edge from outside enters the loop."""
    parameters = [Value(function.new_name(), parameter.type) for parameter in loop.header.parameters]
    jump = Instr("jump", edges=[Edge(loop.header.label, [parameter.name for parameter in parameters])])
    preheader = Block(function.new_name(), parameters, [jump])
    for block in graph.predecessors[loop.header]:
        for edge in block.terminator.edges:
            if block not in loop.blocks and edge.label == loop.header.label:
                edge.label = preheader.label
    function.blocks.insert(function.blocks.index(loop.header), preheader)
    return preheader


def take_invariants(graph: Graph, loop: Loop) -> list[Instr]:
    """Your code: remove from the loop the instructions that may run once before it, and give them in order."""
    return []


def hoist(function: Function) -> None:
    """Inner loops go first, so that what leaves one may go on to leave the next."""
    for header in [loop.header for loop in miser.loops(Graph(function))]:
        graph = Graph(function)  # The last preheader has changed it.
        loop = next(loop for loop in miser.loops(graph) if loop.header is header)
        if header.instrs[0].op != "catch" and (taken := take_invariants(graph, loop)):
            add_preheader(function, graph, loop).instrs[:0] = taken


if __name__ == "__main__":
    miser.each_function(hoist)
