"""The tests can fail: the fuzzer catches each compiler that a patch of this folder has broken."""

import os
import platform
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MISER_BUILD", ROOT / "build"))
TRAPPED = "an accepted function trapped"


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

    @unittest.skipUnless(platform.machine() == "x86_64", "the fault is in that back end")
    def test_a_register_that_c_clobbers_spoils_a_run(self) -> None:
        self.assert_caught("clobbered_register", "`run -O", "--no-shrink")

    def test_the_register_checker_sees_a_broken_swap(self) -> None:
        self.assert_caught("broken_swap", "ends with status 3", "--no-shrink")

    def test_stress_sees_a_missing_barrier(self) -> None:
        self.assert_caught("missing_barrier", "`run -O2` ends with status -6", "--no-shrink")

    def test_check_types_sees_a_stale_conditional(self) -> None:
        self.assert_caught("stale_conditional", "`run --check-types", "--only-generic", "--no-shrink")


# The rules that broken_borrows.patch can break, each with the seed and the number of a function that shows it.
BORROW_RULES = {
    "lend": (1, 1),  # `&mut p` ends the loans under the borrows in `p`.
    "keep": (1, 1),  # The pool lends the borrow that the loan keeps,
    "carry": (1, 1),  # and the one that the borrow carries.
    "relend": (1, 1),  # A borrow that is itself carried stays in its pool.
    "copy": (1, 10),  # `&p` carries a copy of each shared borrow in `p`.
    "frozen": (1, 3),  # A `&mut` behind a `&` cannot be lent mutably.
    "store": (1, 1),  # A borrow that is stored goes into the old one's pool,
    "merge": (3, 9),  # and if it has a pool of its own, the two become one.
    "spoil": (1, 14),  # A loan ends with a borrow that it keeps.
    "anonymous": (1, 6),  # An anonymous borrow has the loans under those that it carried.
    "dead": (1, 42),  # A variable's kept borrows stay, live or not.
    "call": (1, 1),  # A call's arguments go into the pool of their region,
    "result": (1, 1),  # which lends its results,
    "handler": (2, 15),  # all before the edge to the handler.
    "entry": (1, 6),  # A parameter's pool borrows from the inner region.
    "return": (1, 2),  # Each borrow of the result is in its region,
    "return-carried": (1, 6),  # and so is each that it carries.
    "escape": (1, 1),  # What is stored in a parameter is in its region,
    "kept": (1, 2),  # and no access may end it.
    "join-carried": (1, 4),  # `pair` joins the carried borrows,
    "join-kept": (1, 21),  # and the kept ones, or those of a side that is not lent.
    "join-pools": (1, 4),  # Where carried borrows differ, their pools become one.
    "capture-mutably": (1, 2),  # A variable that a function writes is lent to it as `&mut`.
    "captures-together": (1, 10),  # All that a call's functions capture is lent at once.
    "capture-regions": (2, 7),  # Each captured variable has a region of its own,
    "capture-argument": (1, 8),  # which is not that of an argument or the result.
    "capture-moves": (1, 44),  # A function cannot move what it captures.
    "unmarked": (1, 41),  # One that captures can be given only for a `&fun`,
    "library": (1, 31),  # which the library does not have where it keeps the function,
    "arrows": (1, 0),  # and which has an arrow for each parameter.
    "keep-marked": (1, 10),  # A `&fun` cannot be kept.
}


class BrokenBorrowRules(unittest.TestCase):
    """With any one rule of borrows in data broken, the checker accepts a generated function that traps."""

    def fuzz(self, rule: str, *options: str) -> str:
        with tempfile.TemporaryDirectory() as folder:
            return subprocess.run(
                [ROOT / "tools/fuzzing/borrows.py", "--miser", BUILD / "faulty/broken_borrows", "--forms=data",
                 "--quick", "--jobs=1", *options], capture_output=True, text=True,
                env=os.environ | {"BROKEN_RULE": rule, "TMPDIR": folder}).stdout

    def test_nothing_traps_while_no_rule_is_broken(self) -> None:
        for seed, function in sorted(set(BORROW_RULES.values())):
            self.assertIn("none trapped", self.fuzz("none", f"--seed={seed}", f"--function={function}"))

    def test_each_rule(self) -> None:
        for rule, (seed, function) in BORROW_RULES.items():
            with self.subTest(rule):
                if TRAPPED not in (found := self.fuzz(rule, f"--seed={seed}", f"--function={function}")):
                    found = self.fuzz(rule, "--count=1000")  # The generator has changed, so search again.
                    print(f"To save time, note for `{rule}`: {found.partition(':')[0]}")
                self.assertIn(TRAPPED, found)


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
