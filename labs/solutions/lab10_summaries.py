"""A solution to lab 10."""

import json
from typing import NamedTuple

import miser
from miser import Block, Edge, Function, Graph, Instr

BOT, SAFE, TOP = range(3)  # No such path < none allocates < one may.
NAMES = ["bot", "safe", "top"]


class Summary(NamedTuple):
    """The paths from some point: those that return, those that raise, and those that never end."""
    nor: int = BOT
    exn: int = BOT
    div: int = BOT


RETURNS, RAISES, MAY_NOT_END = Summary(nor=SAFE), Summary(exn=SAFE), Summary(div=SAFE)
EFFECTS = {"alloc": Summary(nor=TOP), "call_indirect": Summary(TOP, TOP, TOP), "raise": RAISES, "raise_notrace": RAISES,
           "unreachable": Summary()}


def join(first: Summary, second: Summary) -> Summary:
    return Summary(*(max(pair) for pair in zip(first, second)))


def then(first: int, rest: Summary) -> Summary:
    """The paths made of one from `first` and then one from `rest`."""
    return Summary(*(BOT if BOT in (first, second) else max(first, second) for second in rest))


class Paths(miser.Analysis[Summary]):
    is_backward = True

    def __init__(self, graph: Graph, callees: dict[str, Summary]) -> None:
        self.graph, self.callees = graph, callees

    def effect(self, instr: Instr) -> Summary:
        op = instr.op.removeprefix("tail_")
        return self.callees[instr.get("callee")] if op in ("call", "call_external") else EFFECTS.get(op, RETURNS)

    def bottom(self) -> Summary:
        return Summary()

    def boundary(self) -> Summary:
        return RETURNS

    def join(self, first: Summary, second: Summary) -> Summary:
        return join(first, second)

    def across_edge(self, source: Block, edge: Edge, target: Block, fact: Summary) -> Summary:
        if self.graph.rank[target] <= self.graph.rank[source]:
            fact = join(fact, MAY_NOT_END)
        effect = self.effect(source.terminator)
        return then(effect.exn if is_landing(target) else effect.nor, fact)

    def across_instr(self, instr: Instr, fact: Summary) -> Summary:
        effect = self.effect(instr)
        is_handled = any(is_landing(self.graph.target(edge)) for edge in instr.edges)
        going_on = fact if instr.edges else then(effect.nor, fact)  # Each edge has been charged its own part.
        return join(going_on, Summary(exn=BOT if is_handled else effect.exn, div=effect.div))


def is_landing(block: Block) -> bool:
    return block.instrs[0].op == "catch"


def recursive_functions(functions: list[Function]) -> set[str]:
    calls = {function.name: {instr.get("callee") for instr in function.instrs() if instr.op in ("call", "tail_call")}
             for function in functions}
    found = set()
    for name, callees in calls.items():
        reached, pending = set(), list(callees)
        while pending:
            if (callee := pending.pop()) not in reached:
                reached.add(callee)
                pending += calls[callee]
        if name in reached:
            found.add(name)
    return found


def summarise(functions: list[Function], externals: dict[str, Summary]) -> dict[str, Summary]:
    recursive = recursive_functions(functions)
    graphs = {function.name: Graph(function) for function in functions}
    summaries = dict.fromkeys(graphs, Summary())
    while True:
        callees = externals | {name: join(summary, MAY_NOT_END) if name in recursive else summary
                               for name, summary in summaries.items()}
        larger = {name: miser.solve(graph, Paths(graph, callees)).at_start[graph.entry]
                  for name, graph in graphs.items()}
        if larger == summaries:
            return summaries
        summaries = larger


def main() -> None:
    program = miser.read()
    externals = {external["name"]: Summary(*(NAMES.index(external["summary"][part]) for part in Summary._fields))
                 for external in program.attributes["externals"]}
    answer = {name: {part: NAMES[verdict] for part, verdict in summary._asdict().items()}
              for name, summary in summarise(program.functions, externals).items()}
    print(json.dumps({"version": 1, "summaries": answer}))


if __name__ == "__main__":
    main()
