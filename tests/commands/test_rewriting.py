"""An attribute that only advises the optimiser, put on every function of a case, does not change what it prints."""

import re
from pathlib import Path

from harness import ROOT, CommandTest

# A `let` or `and` that has no attribute yet, and binds a name with a parameter.
FUNCTION = re.compile(r"\b(let|and)(?= (rec )?(?!rec\b|open\b|module\b|exception\b|mutable\b|type\b)"
                      r"[a-z_][\w']* +(?!as\b)[a-z_(~?{])")
# The attribute moves columns, and may change what is allocated.
SEES_THE_CHANGE = re.compile(r"Match_failure|Assert_failure|__LOC__|__POS__|Gc\.(minor_words|allocated_bytes)")
STRING = re.compile(r'("(?:[^"\\\n]|\\.)*"|\{\|.*?\|\})', re.DOTALL)


def marked(source: str, attribute: str) -> str:
    pieces = STRING.split(source)
    pieces[::2] = [FUNCTION.sub(rf"\1{attribute}", code) for code in pieces[::2]]
    return "".join(pieces)


class Rewriting(CommandTest):
    def assert_prints_the_same(self, case: Path, source: str) -> None:
        flags = " ".join(re.findall(r"\(\* flags: (.*?) \*\)", source)).split()
        flags = [flag for flag in flags if not flag.startswith("--zero-alloc-check")]
        status = re.search(r"\(\* exit: (\d+) \*\)", source)
        given = case.with_suffix(".in")
        self.write(case.name, source.encode("latin-1"))
        with open(given if given.exists() else "/dev/null", "rb") as stdin:
            result = self.miser("run", "--verify", "--zero-alloc-check=none", *flags, case.name, stdin=stdin)
        self.assertEqual(result.returncode, int(status[1]) if status else 0, result.stderr)
        self.assertEqual(result.stdout, case.with_suffix(".out").read_text("utf-8", "surrogateescape"))

    def mark_every_case(self, attribute: str) -> None:
        count = 0
        for case in sorted((ROOT / "tests/cases").glob("*/*.ml")):
            source = case.read_bytes().decode("latin-1")
            rewritten = marked(source, attribute)
            if case.with_suffix(".out").exists() and rewritten != source and not SEES_THE_CHANGE.search(source):
                count += 1
                with self.subTest(case=f"{case.parent.name}/{case.name}"):
                    self.assert_prints_the_same(case, rewritten)
        self.assertGreater(count, 100)

    def test_pure(self) -> None:
        self.mark_every_case("[@pure]")

    def test_inline(self) -> None:
        self.mark_every_case("[@inline]")

    def test_inline_never(self) -> None:
        self.mark_every_case("[@inline never]")
