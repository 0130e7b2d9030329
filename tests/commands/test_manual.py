"""Every command and listing of the manual runs as it is shown. docs/testing.md says how to write one."""

import re
import shutil
import subprocess
import textwrap

from harness import ROOT, CommandTest

# The tutorial has a test of its own, as its steps compile C++.
PAGES = sorted({ROOT / "README.md", ROOT / "samples/README.md", *ROOT.glob("docs/*.md")} - {ROOT / "docs/tutorial.md"})

# A fenced block, or an indented one, which follows a blank line and may hold more.
BLOCK = re.compile(r"^```(\w*)\n((?s:.*?))^```|(?<=\n\n)(    .*\n(?:\n*    .*\n)*)", re.MULTILINE)
PROMPTED = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
OCAML = re.compile(r"\(\*|(let|type|exception|module|open|method|external)\b")
TEXT_FORM = re.compile(r"(mir|cmm|machine) \d")
# These build Miser and run these very tests, so they can only be looked up in the script.
DEV_TASK = re.compile(r"^\./dev (build|test|quick|install|package|lint|sanitize|fuzz|bench|corpus)\b.*", re.MULTILINE)


def blocks_of(page: str) -> list[str]:
    """Those that can run. A fence with another language is a picture, or has a test of its own."""
    return [textwrap.dedent(indented) or fenced for language, fenced, indented in BLOCK.findall(page)
            if language in ("", "ocaml", "sh", "console")]


class Manual(CommandTest):
    maxDiff = None

    def start_afresh(self) -> None:
        """Makes the folder like a checkout. Two programs stand for the corpora, which take minutes to measure."""
        shutil.rmtree(self.folder)
        shutil.copytree(ROOT / "samples", self.folder / "samples")
        for path in [*self.folder.glob("samples/bench/*"), *self.folder.glob("samples/course/*")]:
            if path.stem not in ("exn_exit", "ackermann"):
                path.unlink()
        for name in ["tests", "tools", "labs"]:
            (self.folder / name).symlink_to(ROOT / name)

    def shell(self, script: str, *flags: str) -> subprocess.CompletedProcess[str]:
        for task in DEV_TASK.findall(script):
            self.assertIn(f"./dev {task} ", (ROOT / "dev").read_text())
        script = DEV_TASK.sub("", script).replace("./dev ", "miser ")
        return self.command("sh", *flags, "-c", script, stderr=subprocess.STDOUT)

    def check_program(self, program: str, later_text: str) -> None:
        """One with a name is left to the commands that use it. Any other has just the errors that its comments name."""
        if named := re.match(r"\(\* (\w+\.mli?) \*\)\n", program):
            self.assertIn(self.write(named[1], program), later_text)
            return
        result = self.miser("check", self.write("listing.ml", program))
        errors = re.findall(r"(?m)^listing\.ml:(\d+):\d+: error\[(.*?)\]", result.stderr)
        marks = [(str(number), mark[1]) for number, line in enumerate(program.splitlines(), 1)
                 if (mark := re.search(r"\(\* (\w+(?:-\w+)+) \*\)$", line))]
        self.assertEqual((errors, result.returncode), (marks, int(bool(marks))), result.stderr)

    def check_block(self, block: str, later_text: str) -> None:
        if block.startswith("$ "):
            shown = self.shell("\n".join(PROMPTED.findall(block))).stdout
            self.assertEqual(shown.strip(), PROMPTED.sub("", block).strip())
        elif OCAML.match(block):
            self.check_program(block, later_text)
        elif form := TEXT_FORM.match(block):
            self.output(self.miser("opt", self.write(f"listing.{form[1]}", block)))
        elif block.startswith("{"):
            self.output(self.miser("opt", self.write("listing.json", block)))
        else:
            result = self.shell(block, "-e")
            self.assertEqual(result.returncode, 0, result.stdout)

    def test_no_command_passes_for_a_picture(self) -> None:
        for page in PAGES:
            for language, fenced, _ in BLOCK.findall(page.read_text()):
                if language == "text":
                    self.assertNotRegex(fenced, r"(?m)^(\$ |miser [a-z]+ )", page.name)

    def test_every_block_runs(self) -> None:
        count = 0
        for page in PAGES:
            blocks = blocks_of(page.read_text())
            self.start_afresh()
            for index, block in enumerate(blocks):
                count += 1
                with self.subTest(page=page.name, block=block.splitlines()[0]):
                    self.check_block(block, "".join(blocks[index + 1:]))
        self.assertGreater(count, 40)
