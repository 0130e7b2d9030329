"""Every diagnostic code has an explanation, whose wrong example draws it and whose mended one does not."""

import re
import textwrap

from harness import ROOT, CommandTest, Result

CODE_TABLE = (ROOT / "support/diagnostics.cpp").read_text().partition("code_names[] = {")[2].partition("}")[0]
CODES = re.findall(r'"(.+?)"', CODE_TABLE)


class Explanations(CommandTest):
    def try_example(self, explanation: str, heading: str) -> Result:
        found = re.search(rf"^{heading}(?:, with (.*))?:\n\n((?:    .*\n)+)", explanation, re.MULTILINE)
        assert found, f"no example under `{heading}:`"
        flags, example = found[1] or "", textwrap.dedent(found[2])
        if example.startswith("$ "):
            return self.command("sh", "-ec", re.sub(r"(?m)^\$ ", "", example))
        return self.miser("check", *flags.split(), self.write("example.ml", example))

    def test_every_code_is_listed(self) -> None:
        listed = [line.split()[0] for line in self.output(self.miser("explain")).splitlines()]
        self.assertIn("zero-alloc", CODES)
        self.assertLessEqual(set(CODES), set(listed))

    def test_examples(self) -> None:
        for code in CODES:
            with self.subTest(code):
                explanation = self.output(self.miser("explain", code))
                severity = "warning" if "This is a warning." in explanation else "error"
                wrong = self.try_example(explanation, "Wrong")
                self.assertEqual(set(re.findall(r"(?:error|warning)\[.*?\]", wrong.stderr)), {f"{severity}[{code}]"})
                mended = self.try_example(explanation, "Mended")
                self.assertEqual((mended.returncode, mended.stderr), (0, ""))

    def test_pasted_and_mistyped_codes(self) -> None:
        self.assertEqual(self.output(self.miser("explain", "error[type]")), self.output(self.miser("explain", "type")))
        self.assert_fails(self.miser("explain", "zero_alloc"), 2, "did you mean `zero-alloc`?")
