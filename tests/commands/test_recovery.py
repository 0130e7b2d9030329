"""One mistake gives one error, wherever it is. tests/cases/errors has files with several."""

import json
import random
import re

from harness import ROOT, CommandTest

SAMPLES = sorted([*ROOT.glob("samples/*.ml"), *ROOT.glob("samples/bench/*.ml")])
ROUNDS = 120


class Recovery(CommandTest):
    def errors(self, *words: str) -> list[tuple[str, int, str]]:
        result = self.miser("check", "--json", *words)
        self.assertEqual(result.returncode, 1, result.stderr)
        return [(each["file"], each["line"], each["code"]) for each in json.loads(result.stdout)["diagnostics"]
                if each["severity"] == "error"]

    def test_a_planted_mistake_has_no_consequences(self) -> None:
        generator = random.Random(1)
        slips = [(r"(?<= )=(?= |\n)", "= ) "), (r"(?<= )=(?= |\n)", "= No_such.thing "), (r"(?<= )->(?= )", "-> ] "),
                 (r"\b(?:int|float|string)(?= ->| \*|;|\))", "no_such_type"), (r"\bList\.", "Lisst.")]
        for _ in range(ROUNDS):
            path, (pattern, slip) = generator.choice(SAMPLES), generator.choice(slips)
            text = path.read_text()
            code = re.sub(r'\(\*.*?\*\)|\'[^\\]\'|\'\\.\'|"(?:\\.|[^"\\])*"|\{\|.*?\|\}',
                          lambda found: " " * len(found[0]), text, flags=re.DOTALL)
            if not (places := list(re.finditer(pattern, code))):
                continue
            begin, end = generator.choice(places).span()
            line = text.count("\n", 0, begin) + 1
            with self.subTest(sample=path.name, line=line, slip=slip):
                self.assertEqual(len(self.errors(self.write("slip.ml", text[:begin] + slip + text[end:]))), 1)

    def test_a_project_gets_the_errors_of_every_module(self) -> None:
        self.write("p/main.ml", 'let a = 1 + "a"\nlet b = Left.f 1 + Right.g 2\nlet c = Left.h ^ 1\n')
        self.write("p/left.ml", 'let f x = x +. 1\nlet h = "h"\n')
        self.write("p/right.ml", "let g x = (Left.f x]\n")
        self.assertEqual(self.errors("p"), [("p/main.ml", 1, "type"), ("p/left.ml", 1, "type"),
                                            ("p/right.ml", 1, "syntax"), ("p/main.ml", 3, "type")])

    def test_a_cycle_is_one_error(self) -> None:
        self.write("p/main.ml", "let a = Other.b + Other.c\nlet d = 1 +. 1.\n")
        self.write("p/other.ml", "let b = Main.a\nlet c = Main.d\n")
        self.assertEqual(self.errors("p"), [("p/other.ml", 1, "unit"), ("p/main.ml", 2, "type")])

    def test_a_missing_quote_hides_what_follows(self) -> None:
        self.write("a.ml", 'let a = "open\nlet b = 1\n')
        self.write("b.ml", "let c = A.b + A.a\nlet d = c ^ 1\n")
        self.assertEqual(self.errors("a.ml", "b.ml"), [("a.ml", 1, "syntax"), ("b.ml", 2, "type")])

    def test_the_list_ends(self) -> None:
        result = self.miser("check", self.write("a.ml", "let a = 1 + 1.\n" * 500))
        self.assertEqual((result.stderr.count("error[type]"), result.stderr.count("not checked")), (100, 1))
        self.assertEqual(len(self.errors(self.write("a.ml", "let a =\n" * 20_000))), 1)
