"""`miser run --count` and `miser score`."""

import csv
import json
from typing import Any

from harness import CommandTest, only_on_x86_64

LOOP = """machine 1 [stage=laid_out]
data variable @total = 0
function @main() [spills=1] {
  enter
  move 100 [to=rax]
  jump loop
loop: [framed]
  move n%rax [to=spill0]
  cell%rdi = allocate [magazine=0]
  store 0, 0(cell%rdi)
  move n%spill0 [to=rsi]
  twice%rdx = imul n%rsi, n%spill0
  old%rcx = load 0(@total)
  n%rax = add n%rax, -1
  branch.cmp.ne n%rax, 0 -> loop, done
done: [framed]
  leave
  ret
}
"""

SUM = "let rec sum n = if n = 0 then 0 else n + sum (n - 1)\nlet () = print_int (sum (read_int ()))\n"


class Counting(CommandTest):
    def counts(self, name: str, text: str, status: int = 0) -> dict[str, Any]:
        result = self.miser("run", "--count=counts.json", self.write(name, text))
        self.assertEqual(result.returncode, status, result.stderr)
        counts: dict[str, Any] = json.loads((self.folder / "counts.json").read_text())
        self.assertEqual(counts["version"], 1)
        return counts

    @only_on_x86_64
    def test_each_class_is_exact(self) -> None:
        self.assertEqual(self.counts("a.machine", LOOP)["total"], {
            "instructions": 1004, "arithmetic": 202, "moves": 101, "loads": 200, "stores": 100, "spills": 100,
            "reloads": 200, "branches": 101, "calls": 0, "allocations": 100, "emitted": 1404, "allocated_bytes": 1600})

    def test_each_function_pays_for_its_own_work(self) -> None:
        counts = self.counts("a.ml", """
let[@inline never] pair n = (n, n)
let[@inline never] text n = try String.make n 'x' with Not_found -> ""
let () = for n = 1 to 50 do ignore (Sys.opaque_identity (pair n, text n)) done
""")
        functions = {each["name"]: each for each in counts["functions"]}
        self.assertEqual((functions["A.pair"]["allocations"], functions["A.pair"]["line"]), (50, 2))
        self.assertEqual(functions["A.text"]["allocations"], 50)
        for key in "instructions", "allocations":
            self.assertEqual(sum(each[key] for each in counts["functions"]), counts["total"][key])

    def test_what_follows_a_call_that_does_not_return_is_not_counted(self) -> None:
        def calls(status: int, stop: str, after: str) -> int:
            text = f"let[@inline never] f b = if b then {stop}\nlet () = f (Sys.opaque_identity true){after}"
            return int(self.counts("a.ml", text, status)["total"]["calls"])
        for status, stop in (3, "exit 3"), (2, "raise Exit"):
            self.assertEqual(calls(status, stop, "; f false; f false"), calls(status, stop, "; f false"))

    def test_a_source_is_not_overwritten(self) -> None:
        self.assert_fails(self.miser("run", "--count=a.ml", self.write("a.ml", SUM)), 2, "would overwrite")

    def test_the_interpreter_counts_no_constant_and_no_jump(self) -> None:
        self.write("a.cmm", "cmm 1\nfunction @main() {\n a = const 1\n jump next\nnext:\n b = add a, 2\n return\n}\n")
        self.assertIn("instructions: 2\n", self.miser("opt", "--interpret", "a.cmm").stderr)


class Scoring(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        for name, size in ("a <b>, c", 100), ("d", 10):
            self.write(f"corpus/{name}.ml", SUM)
            self.write(f"corpus/{name}.in", f"{size}\n")
        self.write("corpus/d.out", "55")

    def rows(self) -> list[dict[str, str]]:
        return list(csv.DictReader((self.folder / "s.csv").read_text().splitlines()))

    def test_two_runs_agree_and_the_mean_is_geometric(self) -> None:
        words = ["score", "corpus", "--with=-O0", "--with=", "--csv=s.csv", "--html=s.html"]
        table, rows = self.output(self.miser(*words)), self.rows()
        self.assertEqual((self.output(self.miser(*words, "-j1")), self.rows()), (table, rows))
        slow_a, fast_a, slow_d, fast_d = [int(row["instructions"]) for row in rows]
        self.assertLess(fast_a, slow_a)
        self.assertRegex(table, rf"geometric mean .* {(fast_a / slow_a * fast_d / slow_d) ** 0.5:.3f}\n")
        page = (self.folder / "s.html").read_text()
        self.assertEqual(page.count("<rect"), 6)
        self.assertIn("a &lt;b&gt;, c.ml", page)

    def test_a_wrong_output_is_no_gain(self) -> None:
        # The first program has no .out file, so it is held to what it prints by default.
        subtracts = "--after=lower='sed s/int_add/int_sub/'"
        result = self.miser("score", "corpus", f"--with={subtracts}", "--with=", "--csv=s.csv")
        self.assertEqual(result.returncode, 4, result.stderr)
        self.assertEqual([(row["status"], row["instructions"] != "") for row in self.rows()],
                         [("wrong", False), ("right", True)] * 2)
        self.assertRegex(result.stdout, r"geometric mean +none +\d+ +-\n")
        self.assertIn("its output differs from corpus/d.out", result.stdout)

    def test_a_wrong_exit_status_is_no_gain(self) -> None:
        self.write("other/e.ml", "let () = exit 77\n")
        self.write("other/e.out", "")
        result = self.miser("score", "other", """--with=--after=lower='sed s/:77,/:0,/;s/:77}/:0}/'""")
        self.assertEqual(result.returncode, 4, result.stderr)
        self.assertIn("its exit status is 0, and 77 under -O2", result.stdout)

    def test_a_program_that_only_the_defaults_break_counts_against_them(self) -> None:
        self.write("other/e.ml",
                   'external stop : int -> unit = "_exit"\nlet () = if Sys.opaque_identity 77 > 0 then stop 1\n')
        self.write("other/e.out", "")
        ends = """--with=--after=lower='sed s/:77,/:0,/g;s/:77}/:0}/g'"""
        result = self.miser("score", "other", ends, "--with=", "--csv=s.csv")
        self.assertEqual((result.returncode, [row["status"] for row in self.rows()]), (4, ["right", "failed"]))

    def test_a_program_with_errors_is_left_out_and_a_bad_flag_is_one_error(self) -> None:
        self.write("corpus/bad.ml", "let x = y\n")
        self.assertRegex(self.output(self.miser("score", "corpus")), r"(?s)2 of 2.*Left out.*bad.ml.*error\[unbound\]")
        self.assert_fails(self.miser("score", "corpus", "--with=--nonsense"), 2, "does not work")
