"""The tests can fail: the fuzzer catches each compiler that a patch of this folder has broken."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MISER_BUILD", ROOT / "build"))


class PlantedFaults(unittest.TestCase):
    def assert_caught(self, fault: str, symptom: str, *options: str) -> str:
        """Gives the program that the fuzzer saved, having checked that the real compiler runs it."""
        with tempfile.TemporaryDirectory() as folder:
            result = subprocess.run(
                [ROOT / "tools/fuzzing/differential.py", "--miser", BUILD / "faulty" / fault, "--no-ocaml",
                 "--stop-early", "--count=400", *options], cwd=folder, capture_output=True, text=True)
            self.assertEqual(result.returncode, 1, result.stdout + result.stderr)
            self.assertIn(symptom, result.stdout)
            [saved] = Path(folder).glob("failure_*.ml")
            subprocess.run([BUILD / "bin/miser", "audit", "--measure=all", "--verify", saved], capture_output=True,
                           check=True)
            return saved.read_text()

    def test_the_audit_contradicts_a_wrong_transfer_function(self) -> None:
        self.assert_caught("wrong_transfer", "`audit --measure=all` ends with status 4", "--no-shrink")

    def test_a_wrong_range_loses_a_bounds_check(self) -> None:
        self.assert_caught("wrong_range", "`run -O2` prints something else", "--no-shrink")

    def test_a_dropped_exception_edge_is_shrunk_to_a_few_lines(self) -> None:
        program = self.assert_caught("dropped_edge", "`run -O2`")
        self.assertLess(len(program.splitlines()), 20, program)

    def test_a_register_that_c_clobbers_spoils_a_run(self) -> None:
        self.assert_caught("clobbered_register", "`run -O", "--no-shrink")

    def test_the_register_checker_sees_a_broken_swap(self) -> None:
        self.assert_caught("broken_swap", "ends with status 3", "--no-shrink")

    def test_stress_sees_a_missing_barrier(self) -> None:
        self.assert_caught("missing_barrier", "`run -O2` ends with status -6", "--no-shrink")

    def test_check_types_sees_a_stale_conditional(self) -> None:
        self.assert_caught("stale_conditional", "`run --check-types", "--only-generic", "--no-shrink")


class BrokenBorrowRules(unittest.TestCase):
    """With any one rule of borrows in data broken, the checker accepts a generated function that traps."""

    def fuzz(self, fault: str, rule: str, count: int = 1000) -> str:
        with tempfile.TemporaryDirectory() as folder:
            return subprocess.run(
                [ROOT / "tools/fuzzing/borrows.py", "--miser", BUILD / "faulty" / fault, "--forms=data", "--quick",
                 "--jobs=1", f"--count={count}"], capture_output=True, text=True,
                env=os.environ | {"BROKEN_RULE": rule, "TMPDIR": folder}).stdout

    def test_each_rule_of_the_interpreter(self) -> None:
        self.assertIn("none trapped", self.fuzz("broken_pools", "none", 50))
        for rule in ["lend", "carry", "store", "call", "result", "return", "escape", "kept"]:
            with self.subTest(rule):
                self.assertIn("an accepted function trapped", self.fuzz("broken_pools", rule))

    def test_a_loan_ends_with_a_borrow_that_it_keeps(self) -> None:
        self.assertIn("an accepted function trapped", self.fuzz("spoilt_loan_lives", ""))


class Bisecting(unittest.TestCase):
    def assert_blames(self, fault: str, step: str) -> None:
        """The real compiler must run the fault's program rightly."""
        program = Path(__file__).with_name(f"{fault}.ml")
        real, faulty = [subprocess.run([ROOT / "tools/bisect", "--miser", BUILD / miser, program], capture_output=True,
                                       text=True) for miser in ["bin/miser", f"faulty/{fault}"]]
        self.assertIn("do not change", real.stderr)
        self.assertRegex(faulty.stdout, rf"^step \d+ is {step}\n", faulty.stderr)

    def test_finds_the_pass_that_trusts_a_wrong_range(self) -> None:
        self.assert_blames("wrong_range", "`checks` on `Wrong_range.next`")

    def test_finds_the_pass_that_drops_an_edge(self) -> None:
        self.assert_blames("dropped_edge", "`inline` on `Dropped_edge.guarded`")

    def test_finds_the_pass_that_trusts_a_stale_conditional(self) -> None:
        self.assert_blames("stale_conditional", "`specialise`")


if __name__ == "__main__":
    unittest.main()
