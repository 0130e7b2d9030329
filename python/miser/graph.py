"""The control-flow graph, its dominators and its loops. Each is a snapshot: make another once the edges change."""

from __future__ import annotations

from dataclasses import dataclass, field

from .ir import Block, Edge, Function


class Graph:
    """The blocks that the entry reaches. Exception edges count like any others."""

    def __init__(self, function: Function) -> None:
        self._by_label = {block.label: block for block in function.blocks}
        self.entry = function.blocks[0]
        self.successors: dict[Block, list[Block]] = {}  # One for each edge.
        self.order = self._postorder()[::-1]  # Reverse postorder: a definition comes before its uses.
        self.rank = {block: rank for rank, block in enumerate(self.order)}
        self.predecessors: dict[Block, list[Block]] = {block: [] for block in self.order}
        for block in self.order:
            for successor in self.successors[block]:
                self.predecessors[successor].append(block)

    def target(self, edge: Edge) -> Block:
        return self._by_label[edge.label]

    def _postorder(self) -> list[Block]:
        """On a stack of its own, as Python's is shallower than a long function."""
        finished: list[Block] = []
        stack = [(self.entry, False)]
        while stack:
            block, is_finished = stack.pop()
            if is_finished:
                finished.append(block)
            elif block not in self.successors:
                self.successors[block] = [self.target(edge) for edge in block.terminator.edges]
                stack += [(block, True)] + [(successor, False) for successor in self.successors[block]]
        return finished


class Dominators:
    """After Cooper, Harvey and Kennedy, "A simple, fast dominance algorithm"."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.parent: dict[Block, Block] = {}  # The immediate dominator. The entry has none.
        before = None
        while self.parent != before:
            before = dict(self.parent)
            for block in graph.order[1:]:
                first, *others = (each for each in graph.predecessors[block]
                                  if each is graph.entry or each in self.parent)
                for other in others:
                    first = self.nearest_common(first, other)
                self.parent[block] = first
        self.children: dict[Block, list[Block]] = {block: [] for block in graph.order}
        for block, parent in self.parent.items():
            self.children[parent].append(block)

    def nearest_common(self, first: Block, second: Block) -> Block:
        while first is not second:
            if self._graph.rank[first] < self._graph.rank[second]:
                first, second = second, first
            first = self.parent[first]
        return first

    def dominates(self, above: Block, below: Block) -> bool:
        """Whether every path from the entry to `below` passes `above`. A block dominates itself."""
        while self._graph.rank[below] > self._graph.rank[above]:
            below = self.parent[below]
        return below is above

    def frontiers(self) -> dict[Block, list[Block]]:
        """For each block, those where its dominance ends."""
        found: dict[Block, list[Block]] = {block: [] for block in self._graph.order}
        for block in self._graph.order[1:]:
            for runner in self._graph.predecessors[block]:
                while runner is not self.parent[block] and block not in found[runner][-1:]:
                    found[runner].append(block)
                    runner = self.parent[runner]
        return found


@dataclass(eq=False)
class Loop:
    header: Block
    blocks: list[Block]  # In reverse postorder, with those of the loops inside it.
    latches: list[Block]  # Those with an edge back to the header.
    outer: Loop | None = field(default=None, repr=False)
    depth: int = 1


def loops(graph: Graph) -> list[Loop]:
    """The natural loops, each before any around it. A cycle with two entries is not one."""
    dominators = Dominators(graph)
    found: list[Loop] = []
    innermost: dict[Block, Loop] = {}
    for header in graph.order:
        latches = [block for block in dict.fromkeys(graph.predecessors[header]) if dominators.dominates(header, block)]
        if not latches:
            continue
        body, pending = {header}, list(latches)
        while pending:
            if (block := pending.pop()) not in body:
                body.add(block)
                pending += graph.predecessors[block]
        outer = innermost.get(header)
        loop = Loop(header, sorted(body, key=graph.rank.__getitem__), latches, outer, outer.depth + 1 if outer else 1)
        innermost.update(dict.fromkeys(body, loop))
        found.append(loop)
    return found[::-1]
