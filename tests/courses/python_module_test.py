#!/usr/bin/env python3
"""Tests of the Python module. MISER_BUILD names the build folder."""

import io
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import miser
from miser import Block, Edge, Function, Graph, Instr, Value

ROOT = Path(__file__).resolve().parents[2]
MISER = Path(os.environ.get("MISER_BUILD", ROOT / "build")) / "bin/miser"
CORPUS = ROOT / "samples/course"
os.environ["PATH"] = f"{MISER.parent}:{os.environ['PATH']}"


def output_of(*words: object, text: str = "") -> str:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH" or words[0] != MISER}
    return subprocess.run([str(word) for word in words], input=text, stdout=subprocess.PIPE, text=True, check=True,
                          env=environment).stdout


def graph_of(successors: list[list[int]]) -> Graph:
    blocks = [Block(f"b{number}", [], [Instr("switch", edges=[Edge(f"b{to}") for to in targets])])
              for number, targets in enumerate(successors)]
    return Graph(Function("f", blocks=blocks))


def reached(graph: Graph, start: Block, avoiding: Block | None = None) -> set[Block]:
    found, pending = set(), [start]
    while pending:
        if (block := pending.pop()) not in found and block is not avoiding:
            found.add(block)
            pending += graph.successors[block]
    return found


class Graphs(unittest.TestCase):
    def test_agree_with_the_definitions(self) -> None:
        dice = random.Random(1)
        for _ in range(300):
            size = dice.randint(2, 9)
            graph = graph_of([[dice.randrange(1, size) for _ in range(dice.randint(0, 3))] for _ in range(size)])
            dominators, blocks = miser.Dominators(graph), set(graph.order)
            self.assertEqual(blocks, reached(graph, graph.entry))
            loops = {loop.header: set(loop.blocks) for loop in miser.loops(graph)}
            for above in blocks:
                below = blocks - reached(graph, graph.entry, avoiding=above)
                self.assertEqual({block for block in blocks if dominators.dominates(above, block)}, below)
                frontier = {to for block in below for to in graph.successors[block]} - (below - {above})
                self.assertCountEqual(dominators.frontiers()[above], frontier)
                latches = below.intersection(graph.predecessors[above])
                body = {block for block in below if reached(graph, block, avoiding=above) & latches}
                self.assertEqual(loops.get(above), body | {above} if latches else None)

    def test_nests_loops(self) -> None:
        inner, outer = miser.loops(graph_of([[1], [2, 4], [2, 3], [1], []]))
        self.assertEqual((inner.header.label, inner.depth, inner.outer, outer.depth), ("b2", 2, outer, 1))

    def test_takes_a_long_function(self) -> None:
        graph = graph_of([[number + 1] for number in range(5000)] + [[1]])
        self.assertEqual([len(loop.blocks) for loop in miser.loops(graph)], [5000])


class Programs(unittest.TestCase):
    def test_liveness(self) -> None:
        entry = Block("entry", [], [Instr("jump", edges=[Edge("loop", ["0"])])])
        loop = Block("loop", [Value("i")], [Instr("add", ["i", "step"], [Value("next")]),
                                            Instr("branch", ["next"], edges=[Edge("loop", ["next"]), Edge("done")])])
        done = Block("done", [], [Instr("return", ["kept"])])
        live = miser.solve(Graph(Function("f", blocks=[entry, loop, done])), miser.Liveness())
        self.assertEqual(live.at_start, {entry: {"step", "kept"}, loop: {"i", "step", "kept"}, done: {"kept"}})
        self.assertEqual(live.at_end[loop], {"next", "step", "kept"})

    def test_replaces_through_chains(self) -> None:
        use = Instr("branch", ["a"], edges=[Edge("next", ["b", "d"])])
        function = Function("f", [Value("t0")], [Block("t1", [], [use])])
        function.replace_uses({"a": "b", "b": "7"})
        self.assertEqual((use.args, use.edges[0].args, use.uses()), (["7"], ["7", "d"], ["d"]))
        self.assertEqual(function.new_name(), "t2")
        self.assertRaises(ValueError, function.replace_uses, {"d": "e", "e": "d"})

    def test_refuses_what_is_no_program(self) -> None:
        for text in ["", "cmm 1", "[]", '{"version": 2}']:
            self.assertRaises(miser.Error, miser.read, io.StringIO(text))

    def test_writes_each_form_as_it_read_it(self) -> None:
        for stage, form in [("lower", "mir"), ("mir", "mir"), ("cmm", "cmm"), ("select", "machine"),
                            ("registers", "machine"), ("lay-out", "machine")]:
            for path in [CORPUS / f"{name}.ml" for name in ["orbit", "parse_arithmetic", "xorshift"]]:
                program, written = miser.load(path, stage, "-O0"), io.StringIO()
                miser.write(program, written)
                self.assertEqual(program.form, form)
                self.assertEqual(json.loads(written.getvalue()),
                                 json.loads(output_of(MISER, "dump", "--json", f"--stage={stage}", "-O0", path)))

    def test_nothing_but_parameters_is_live_at_an_entry(self) -> None:
        for stage in ["mir", "cmm", "select"]:
            for function in miser.load(CORPUS / "parse_arithmetic.ml", stage).functions:
                graph = Graph(function)
                self.assertLessEqual(miser.solve(graph, miser.Liveness()).at_start[graph.entry],
                                     {parameter.name for parameter in function.parameters})

    def test_a_pass_can_import_it_and_print_and_the_program_sees_nothing(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.ml").write_text('let () = print_string (try Sys.getenv "PYTHONPATH" with _ -> "unset")')
            command = f"{sys.executable} -B -c 'import miser; miser.each_function(lambda _: print(end=chr(32)))'"
            self.assertEqual(output_of(MISER, "run", f"--filter={command}", Path(folder, "a.ml")), "unset")

    def test_the_manuals_analysis(self) -> None:
        (script,) = re.findall(r"(?ms)^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text())
        program = "cmm 1\nfunction @f(c) {\nbranch c -> a, b\na:\np = alloc c\njump b\nb:\nreturn\n}\n"
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.cmm").write_text(program)
            text = output_of(MISER, "opt", "--json", Path(folder, "a.cmm"))
        self.assertEqual(output_of(sys.executable, "-B", "-c", script, text=text), "f ['b2']\nmain []\n")


if __name__ == "__main__":
    unittest.main()
