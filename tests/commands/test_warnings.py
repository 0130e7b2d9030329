"""The warnings that Miser shares with ocamlopt, their attributes, and --warn-error."""

import json
import re

from harness import ROOT, CommandTest

NUMBERS = {"partial-application": 5, "non-exhaustive": 8, "non-unit-statement": 10, "unused-case": 11,
           "unused-variable": 26, "attribute": 47}
UNUSED = "let () = let unused = 1 in print_string \"ran\"\n"


class Warnings(CommandTest):
    def test_they_are_where_ocamlopt_gives_them(self) -> None:
        """In warnings/, a line ends with the numbers of its warnings."""
        paths = sorted(ROOT.glob("tests/commands/warnings/*.ml"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                expected = [(line, int(number)) for line, text in enumerate(path.read_text().splitlines(), 1)
                            for numbers in re.findall(r"\(\* ([\d ]+) \*\)$", text) for number in numbers.split()]
                report = json.loads(self.output(self.miser("check", "-O0", "--json", path)))
                found = [(each["line"], NUMBERS[each["code"]]) for each in report["diagnostics"]]
                self.assertEqual(sorted(found), sorted(expected))

    def test_warn_error(self) -> None:
        self.write("a.ml", UNUSED)
        result = self.miser("run", "a.ml")
        self.assertEqual(self.output(result), "ran")
        self.assertIn("a.ml:1:14: warning[unused-variable]: `unused` is never used", result.stderr)
        self.assert_fails(self.miser("build", "--warn-error", "a.ml"), 1, "error[unused-variable]", "--warn-error")
        self.assert_fails(self.miser("build", "--warn-error", "."), 1, "error[unused-variable]")
        self.assertEqual(self.files(), ["a.ml"])
        self.write("a.ml", '[@@@warning "-26"]\n' + UNUSED)
        self.assertEqual(self.output(self.miser("run", "--warn-error", "a.ml")), "ran")

    def test_warn_error_covers_the_later_stages(self) -> None:
        self.write("a.ml", "method f (x : int) = x\nlet g () = f 1.5\nlet () = if Sys.argv = [||] then ignore (g ())\n")
        self.assertIn("warning[no-method]", self.miser("check", "a.ml").stderr)
        self.assert_fails(self.miser("check", "--warn-error", "a.ml"), 1, "error[no-method]")
