"""The dataflow solver: forward or backward, on any lattice of finite height."""

import heapq
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic, TypeVar

from .graph import Graph
from .ir import Block, Edge, Instr, is_name

Fact = TypeVar("Fact")


class Analysis(ABC, Generic[Fact]):
    """Facts compare with `==`. Each method is monotone, and gives a new fact in place of changing one."""

    is_backward = False

    @abstractmethod
    def bottom(self) -> Fact:
        """The fact of no path at all."""

    def boundary(self) -> Fact:
        """The fact at the entry or, going backward, after each block with no edge."""
        return self.bottom()

    @abstractmethod
    def join(self, first: Fact, second: Fact) -> Fact:
        """The fact of the paths of both."""

    @abstractmethod
    def across_instr(self, instr: Instr, fact: Fact) -> Fact:
        """The fact on the other side of an instruction."""

    def across_edge(self, source: Block, edge: Edge, target: Block, fact: Fact) -> Fact:
        """The same for an edge, which gives its arguments to the target's parameters."""
        return fact

    def across_block(self, block: Block, fact: Fact) -> Fact:
        for instr in reversed(block.instrs) if self.is_backward else block.instrs:
            fact = self.across_instr(instr, fact)
        return fact


@dataclass
class Solution(Generic[Fact]):
    at_start: dict[Block, Fact]  # Before the first instruction.
    at_end: dict[Block, Fact]  # After the terminator, before any edge.


def solve(graph: Graph, analysis: Analysis[Fact]) -> Solution[Fact]:
    """The least fixed point. It visits first whichever waiting block is earliest in the analysis's direction."""
    is_backward = analysis.is_backward
    order = graph.order[::-1] if is_backward else graph.order
    turn = {block: number for number, block in enumerate(order)}
    inflows: dict[Block, list[tuple[Block, Edge, Block]]] = {block: [] for block in order}
    for source in order:
        for edge, target in zip(source.terminator.edges, graph.successors[source]):
            inflows[source if is_backward else target].append((source, edge, target))

    before = {block: analysis.bottom() for block in order}
    after = dict(before)
    queue, waiting = list(range(len(order))), set(order)
    while queue:
        block = order[heapq.heappop(queue)]
        waiting.remove(block)
        fact = analysis.bottom() if inflows[block] else analysis.boundary()
        for source, edge, target in inflows[block]:
            arriving = after[target if is_backward else source]
            fact = analysis.join(fact, analysis.across_edge(source, edge, target, arriving))
        before[block], fact = fact, analysis.across_block(block, fact)
        if fact != after[block]:
            after[block] = fact
            for follower in set((graph.predecessors if is_backward else graph.successors)[block]) - waiting:
                waiting.add(follower)
                heapq.heappush(queue, turn[follower])
    return Solution(after, before) if is_backward else Solution(before, after)


class Liveness(Analysis[frozenset[str]]):
    """The values that may yet be used. A block's parameters are defined before its start, on the edge."""

    is_backward = True

    def bottom(self) -> frozenset[str]:
        return frozenset()

    def join(self, first: frozenset[str], second: frozenset[str]) -> frozenset[str]:
        return first | second

    def across_instr(self, instr: Instr, fact: frozenset[str]) -> frozenset[str]:
        return fact.difference(result.name for result in instr.results).union(filter(is_name, instr.args))

    def across_edge(self, source: Block, edge: Edge, target: Block, fact: frozenset[str]) -> frozenset[str]:
        return fact.difference(parameter.name for parameter in target.parameters).union(filter(is_name, edge.args))
