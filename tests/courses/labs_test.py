#!/usr/bin/env python3
"""The labs as a student gets them: a handout, and an installed Miser. MISER_BUILD names the build folder."""

import json
import os
import platform
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MISER_BUILD", ROOT / "build"))
LOW_MARKS = 20

Run = subprocess.CompletedProcess[str]


class Labs(unittest.TestCase):
    folder: Path
    handout: Path

    @classmethod
    def command(cls, *words: object) -> Run:
        environment = os.environ | {"PATH": f"{cls.folder / 'prefix/bin'}:{os.environ['PATH']}"}
        return subprocess.run([str(word) for word in words], cwd=cls.folder, env=environment, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="a course ")))
        cls.handout = cls.folder / "handout"
        cls.command("cmake", "--install", BUILD, "--prefix", cls.folder / "prefix").check_returncode()
        cls.command(ROOT / "labs/handout", cls.handout).check_returncode()

    def submit(self, lab: int, old: str = "", new: str = "") -> Path:
        """A folder with the solution, in which some text may be changed."""
        work = Path(tempfile.mkdtemp(dir=self.folder))
        for path in (ROOT / "labs/solutions").glob(f"lab{lab}_*"):
            self.assertIn(old, path.read_text())
            (work / path.name.partition("_")[2]).write_text(path.read_text().replace(old, new))
        return work

    def grade(self, lab: int, *flags: object, root: Path | None = None) -> dict[str, Any]:
        report = self.folder / "results.json"
        report.unlink(missing_ok=True)
        result = self.command((root or self.handout) / "labs/check", lab, "--json", *flags)
        self.assertTrue(report.exists(), result.stdout)
        marks: dict[str, Any] = json.loads(report.read_text())
        self.assertEqual(result.returncode, 0 if marks["score"] == 100 else 1, result.stdout)
        self.assertAlmostEqual(sum(test["max_score"] for test in marks["tests"]), 100, delta=0.1)
        self.assertAlmostEqual(sum(test["score"] for test in marks["tests"]), marks["score"], delta=0.1)
        return marks

    def assert_gradable(self, lab: int) -> None:
        work = self.submit(lab)
        skeleton, solution = self.grade(lab), self.grade(lab, "--work", work)
        self.assertLessEqual(skeleton["score"], LOW_MARKS, skeleton)
        self.assertEqual(solution["score"], 100, solution)
        self.assertEqual(*([test["name"] for test in marks["tests"]] for marks in (skeleton, solution)))
        [folder] = self.handout.glob(f"labs/{lab}-*")
        for path in folder.iterdir():
            if (work / path.name).is_file():
                self.addCleanup(path.write_bytes, path.read_bytes())
                shutil.copyfile(work / path.name, path)
        self.follow(folder / "README.md")

    def follow(self, page: Path) -> None:
        """Runs the commands that a page shows."""
        self.assertNotIn("```", page.read_text())
        for block in re.findall(r"(?<=\n\n)(?:    .*\n)+", page.read_text()):
            result = self.command("sh", "-ec", f"cd handout\n{block}")
            self.assertEqual(result.returncode, 0, block + result.stdout)
            self.assertEqual(result.stdout.endswith("status 4\n"), "|| echo" in block, result.stdout)

    def test_liveness(self) -> None:
        self.assert_gradable(1)
        self.follow(self.handout / "labs/README.md")

    def test_constants(self) -> None:
        self.assert_gradable(2)

    def test_unsound_rule(self) -> None:
        self.assert_gradable(3)
        teachers = self.grade(3, "--solution", "--build", BUILD, root=ROOT)
        self.assertEqual((teachers["score"], len(teachers["tests"])), (100, 4))

    def test_merge(self) -> None:
        self.assert_gradable(4)

    def test_type_join(self) -> None:
        self.assert_gradable(5)

    def test_closures(self) -> None:
        self.assert_gradable(6)

    def assert_caught(self, lab: int, old: str, new: str, *traps: str) -> None:
        """A solution with that mistake fails those guards."""
        script = next(self.submit(lab, old, new).iterdir())
        flags = {7: ["--disable-pass=peel", f"--replace=hoist=python3 '{script}'"],
                 8: [f"--after=select=python3 '{ROOT}/labs/8-selection/expand.py'",
                     f"--after=select=python3 '{script}'"],
                 9: ["--registers=6", f"--replace=registers=python3 '{script}'"]}[lab]
        for trap in traps:
            with self.subTest(trap):
                program = ROOT / f"samples/course/{trap}.ml"
                result = self.command("timeout", 60, "miser", "run", *flags, program)
                self.assertNotEqual(result.stdout, program.with_suffix(".out").read_text())
                self.assertNotIn("Traceback", result.stdout)

    def test_code_motion(self) -> None:
        self.assert_gradable(7)
        self.assert_caught(7, "all(dominators.dominates(block, end) for end in ends)", "True",
                           "trap_hoist_division", "trap_hoist_load")
        self.assert_caught(7, "not has_store", "True", "trap_hoist_past_store")
        self.assert_caught(7, "not has_call", "True", "trap_hoist_past_call")
        self.assert_caught(7, "const slot", "const slot alloc", "trap_hoist_allocation")

    @unittest.skipUnless(platform.machine() == "x86_64", "elsewhere the lab needs the cross tools")
    def test_selection(self) -> None:
        self.assert_gradable(8)
        self.assert_caught(8, "instr.op in MAY_WRITE", "False", "trap_aliasing_store")

    def test_registers(self) -> None:
        self.assert_gradable(9)
        self.assert_caught(9, '.get("clobbers", [])', '.get("nothing", [])', "trap_live_across_call")
        self.assert_caught(9, "at_end[block],", 'frozenset() if block.terminator.op == "invoke" else at_end[block],',
                           "trap_live_in_handler")

    def test_zero_alloc(self) -> None:
        self.assert_gradable(10)

    def test_part_of_a_solution_gets_part_of_the_marks(self) -> None:
        marks = self.grade(10, "--work", self.submit(10, "MAY_NOT_END) if name in recursive", "RETURNS) if False"))
        self.assertEqual([test["name"] for test in marks["tests"] if test["status"] == "failed"], ["6-recursion.ml"])
        self.assertEqual(marks["score"], 83.33)

    def test_work_that_is_missing_or_broken_gets_nothing(self) -> None:
        self.assertEqual(self.grade(2, "--work", self.folder / "nowhere")["score"], 0)
        broken = self.grade(2, "--work", self.submit(2, "import operator", "import oprator"))
        self.assertEqual(broken["score"], 0)
        self.assertIn("oprator", broken["tests"][0]["output"])
        unbuilt = self.grade(1, "--work", self.submit(1, "#include", "#unfinished"))
        self.assertIn("unfinished", unbuilt["tests"][0]["output"])

    def test_without_json_it_stops_at_the_first_failure(self) -> None:
        result = self.command(self.handout / "labs/check", 10)
        self.assertEqual((result.returncode, result.stdout.count("FAIL")), (1, 1))
        self.assertIn("sum: you say nor = top", result.stdout)

    def test_a_handout_has_no_solutions(self) -> None:
        solutions = {path.read_bytes() for path in (ROOT / "labs/solutions").glob("lab*")}
        self.assertEqual([path for path in self.handout.rglob("*")
                          if path.is_file() and "build" not in path.parts and path.read_bytes() in solutions], [])
        self.assertEqual(self.command(self.handout / "labs/check", 2, "--solution").returncode, 2)
        self.assertEqual(self.command(ROOT / "labs/handout", self.handout).returncode, 2)

    def test_a_handout_of_one_lab(self) -> None:
        self.command(ROOT / "labs/handout", "week 3", 2).check_returncode()
        self.assertEqual([path.name for path in (self.folder / "week 3/labs").glob("[0-9]*")], ["2-constants"])
        self.assertNotIn("Liveness", (self.folder / "week 3/labs/README.md").read_text())


if __name__ == "__main__":
    unittest.main()
