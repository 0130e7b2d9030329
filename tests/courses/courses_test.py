#!/usr/bin/env python3
"""Tests of `miser survey`, the course corpus and the tutorial. MISER_BUILD names the build folder."""

import csv
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MISER_BUILD", ROOT / "build"))
MISER = BUILD / "bin/miser"

Run = subprocess.CompletedProcess[str]


def run(*words: object, folder: Path = ROOT) -> Run:
    environment = os.environ | {"PATH": f"{MISER.parent}:{os.environ['PATH']}"}
    return subprocess.run([str(word) for word in words], cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True)


ONE_OF_EACH = """
let proved n = n + 1
let allocates n = Sys.opaque_identity (n, n)
let might n = if n < 0 then Some n else None
let unreached n = [ n ]
let () = let n = Sys.opaque_identity 1 in ignore (proved n, allocates n, Sys.opaque_identity (might n))
"""
NEEDS_THE_OPTIMISER = """
let[@zero_alloc] total step items = List.fold_left (fun sum item -> sum + (step * item)) 0 items
let () = print_int (total (Sys.opaque_identity 2) [ 1; 2 ])
"""
WRONG_ASSUMPTION = """
let[@zero_alloc assume] pair n = (n, n)
let () = ignore (Sys.opaque_identity (pair (Sys.opaque_identity 1)))
"""
COUNTS = ["proved", "top_allocated", "top_never_allocated", "never_reached", "contradicted"]


class Survey(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(text)

    def survey(self, *flags: str, corpus: object = ".") -> Run:
        return run(MISER, "survey", corpus, "--csv=rows.csv", *flags, folder=self.folder)

    def rows(self, *columns: str) -> list[list[str]]:
        with open(self.folder / "rows.csv", newline="") as file:
            return [[row[column] for column in columns] for row in csv.DictReader(file)]

    def test_classifies_each_function(self) -> None:
        self.write({"a.ml": ONE_OF_EACH})
        result = self.survey()
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stdout, r"-O2 +4 +1 +1 +1 +1 +0 +25\.0%")
        self.assertIn("1 of 1 audits", result.stderr)
        self.assertEqual(self.rows("program", "status", *COUNTS), [["a.ml", "ran", "1", "1", "1", "1", "0"]])

    def test_lists_the_verdicts_that_differ(self) -> None:
        self.write({"a.ml": NEEDS_THE_OPTIMISER})
        weaker = "--disable-pass=inline,specialise,unbox-results"
        result = self.survey("--with=", f"--with={weaker}")
        self.assertRegex(result.stdout, r"total +\./a\.ml:2 +proved +top, allocated")
        self.assertEqual(self.rows("setting", "proved"), [["-O2", "1"], [weaker, "0"]])

    def test_proved_instances_show_no_imprecision(self) -> None:
        self.write({"a.ml": "let twice f x = f (f x) let () = print_int (twice succ (Sys.opaque_identity 1))"})
        self.survey()
        self.assertEqual(self.rows("top_never_allocated", "never_reached"), [["0", "1"]])

    def test_names_a_program_whose_output_differs(self) -> None:
        self.write({"same.ml": "let () = print_string (String.make 300_000 'x')",
                    "counts.ml": "let pair n = let p = (n, n) in fst p\n"
                                 "let () = ignore (pair (Sys.opaque_identity 1)); print_float (Gc.minor_words ())"})
        result = self.survey("--with=-O0", "--with=-O2")
        self.assertRegex(result.stdout, r"Runs that differ.*\s+counts.ml +its output under `-O2` differs")
        self.assertNotIn("same.ml", result.stdout)

    def test_carries_on_past_failures(self) -> None:
        self.write({"bad.ml": "let x = 1 + true", "gone/files": "missing.ml\n", "lie.ml": WRONG_ASSUMPTION,
                    "raises.ml": "let f () = raise Exit let () = f ()"})
        result = self.survey()
        self.assertEqual(result.returncode, 4, result.stderr)
        self.assertEqual(self.rows("program", "status", "contradicted"), [
            ["bad.ml", "rejected", "0"], ["gone", "failed", "0"], ["lie.ml", "ran", "1"], ["raises.ml", "ran", "0"]])
        self.assertRegex(result.stdout, r"2 of 4(.|\n)*Contradicted:\s+pair(.|\n)*gone .*missing\.ml")

    def test_gives_a_program_its_files_and_input(self) -> None:
        self.write({"p/files": "z.ml\na.ml\n", "p/z.ml": "let box n = Sys.opaque_identity (Some n)", "p/in": "7\n",
                    "p/a.ml": "let () = if read_int () = 7 then ignore (Z.box (Sys.opaque_identity 1))"})
        self.survey()
        self.assertEqual(self.rows("program", "top_allocated"), [["p", "1"]])

    def test_stops_a_program_at_the_time_limit(self) -> None:
        self.write({"spin.ml": "let () = while true do () done"})
        self.assertEqual(self.survey("--time-limit=1").returncode, 0)
        self.assertIn(self.rows("status"), [[["cut short"]], [["timed out"]]])

    def test_cleans_up_when_interrupted(self) -> None:
        self.write({"spin.ml": 'let () = close_out (open_out "started"); while true do () done', "tmp/.keep": ""})
        with subprocess.Popen([MISER, "survey", "."], cwd=self.folder,
                              env=os.environ | {"TMPDIR": str(self.folder / "tmp")}) as survey:
            while not (self.folder / "started").exists() and survey.poll() is None:
                time.sleep(0.02)
            survey.terminate()
        self.assertEqual(survey.returncode, -signal.SIGTERM)
        self.assertEqual(os.listdir(self.folder / "tmp"), [".keep"])

    def test_rejects_wrong_usage(self) -> None:
        self.write({"a.ml": "", "empty/notes.txt": ""})
        for result, complaint in [(self.survey("--with=--inline-limt=3"), "--inline-limit"),
                                  (self.survey(corpus="empty"), "holds no"),
                                  (self.survey(corpus="nowhere"), "cannot read nowhere"),
                                  (run(MISER, "survey", ".", "--csv", "a.ml", folder=self.folder), "would overwrite")]:
            self.assertEqual(result.returncode, 2)
            self.assertIn(complaint, result.stderr)

    def test_runs_on_the_samples(self) -> None:
        """The benchmarks are left out, as they are slow."""
        shutil.copytree(ROOT / "samples/bank", self.folder / "bank")
        for sample in ["tour.ml", "tutorial/distance.cmm"]:
            shutil.copy(ROOT / "samples" / sample, self.folder)
        result = self.survey("--with=-O0", "--with=-O2")
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertIn("3 of 3", result.stdout)
        proved = [int(count) for [count] in self.rows("proved")]
        self.assertLess(sum(proved[0::2]), sum(proved[1::2]))


class Corpus(unittest.TestCase):
    folder = ROOT / "samples/course"

    def test_each_program_is_small_and_right(self) -> None:
        for program in sorted(self.folder.glob("*.ml")):
            with self.subTest(program.name):
                result = run(MISER, "opt", "--interpret", program)
                self.assertEqual(result.stdout, program.with_suffix(".out").read_text())
                self.assertLess(int(re.findall(r"instructions: (\d+)", result.stderr)[0]), 3_000_000)
                self.assertIn(f"`{program.stem}`", (self.folder / "README.md").read_text())

    def test_each_trap_catches_its_mistake(self) -> None:
        """labs_test.py has those for code motion and register allocation."""
        stages = {"aliasing_store": "unused", "lost_copy": "unused", "swap": "unused", "negative_division": "tests",
                  "wide_constants": "unused", "float_identities": "unused", "unused_division": "infer",
                  "captured_variable": "unused"}
        for mistake, stage in stages.items():
            with self.subTest(mistake):
                program = self.folder / f"trap_{mistake}.ml"
                result = run(MISER, "run", f"--after={stage}=python3 tests/courses/mistakes.py {mistake}", program)
                self.assertEqual((result.returncode, result.stderr), (0, ""))
                self.assertNotEqual(result.stdout, program.with_suffix(".out").read_text())


class Tutorial(unittest.TestCase):
    blocks: list[tuple[str, str]] = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(),
                                               re.MULTILINE | re.DOTALL)

    def code(self, language: str) -> str:
        return "\n".join(text for each, text in self.blocks if each == language)

    def test_shows_the_whole_files(self) -> None:
        folder = ROOT / "samples/tutorial"
        self.assertIn(self.code("cmm"), (folder / "distance.cmm").read_text())
        for language, file in {"python": "read_fields.py", "cpp": "read_fields.cpp", "cmake": "CMakeLists.txt"}.items():
            self.assertEqual(self.code(language), (folder / file).read_text())
        self.assertLessEqual(self.code("python").count("\n"), 20)

    def test_commands_print_what_it_says(self) -> None:
        samples = Path(self.enterContext(tempfile.TemporaryDirectory()), "samples")
        shutil.copytree(ROOT / "samples", samples, ignore=shutil.ignore_patterns("build"))
        session = "".join(text for language, text in self.blocks if language == "console")
        for example in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
            command, expected = example.split("\n", 1)
            with self.subTest(command):
                result = run("bash", "-c", command, folder=samples / "tutorial")
                self.assertEqual(result.stdout + result.stderr, expected)


if __name__ == "__main__":
    unittest.main()
