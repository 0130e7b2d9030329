"""Every command and listing of the manual runs as it is shown. docs/testing.md says how to write one."""

import json
import os
import re
import shlex
import shutil
import subprocess
import textwrap

from harness import MISER, ROOT, CommandTest, only_on_x86_64

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("samples/**/README.md"), *ROOT.glob("docs/*.md")])

# The fences that another test takes from their page, and runs. tests/courses/labs_test.py runs the labs' pages.
RUN_ELSEWHERE = {
    "tutorial.md": {"cmm", "python", "cpp", "cmake", "console"},  # tests/courses/courses_test.py
    "python.md": {"python"},  # tests/courses/python_module_test.py
    "editors.md": {"lua"},  # test_neovim.py
}

# A fenced block, or an indented one, which follows a blank line and may hold more.
BLOCK = re.compile(r"^ *```(.*)\n((?s:.*?))^ *```|(?<=\n\n)(    .*\n(?:\n*    .*\n)*)", re.MULTILINE)
PROMPTED = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
NAMED = re.compile(r"(?:#!.*\n)?(?:\(\*|#|//) (\w+[._]\w+)(?: \*\))?\n")
OCAML = re.compile(r"\(\*|(let|type|exception|module|open|method|external)\b")
TEXT_FORM = re.compile(r"(mir|cmm|machine) \d")

# `./dev` builds Miser and runs these very tests. So here it only checks that CI runs the same line.
DEV = f"""#!/bin/sh
grep -qxF "./dev $*" {shlex.quote(str(ROOT / ".ci/run"))} || {{ echo ".ci/run does not run ./dev $*"; exit 1; }}
"""

# Stands for VS Code's client: it starts the server that it is given, and prints the answer to `initialize`.
LANGUAGE_CLIENT = """exports.LanguageClient = class {
  constructor(name, server) { this.server = server; }
  start() {
    const text = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params: { capabilities: {} } });
    const input = `Content-Length: ${text.length}\\r\\n\\r\\n${text}`;
    process.stdout.write(require("child_process").spawnSync(this.server.command, this.server.args, { input }).stdout);
  }
};
"""


class Manual(CommandTest):
    maxDiff = None

    def start_afresh(self) -> None:
        """Makes the folder like a checkout that has been built."""
        shutil.rmtree(self.folder)
        shutil.copytree(ROOT / "samples", self.folder / "samples")
        for name in ["tests", "tools", "labs"]:
            (self.folder / name).symlink_to(ROOT / name)
        (self.folder / "build").symlink_to(MISER.parents[1])
        (self.folder / self.write("dev", DEV)).chmod(0o755)
        (self.folder / "home").mkdir()
        is_by_clang = os.environ.get("MISER_BUILD_TYPE") in ("Sanitize", "Quick")
        self.environment |= {"HOME": str(self.folder / "home"), "CXX": "clang++" if is_by_clang else "g++",
                             "PYTHONDONTWRITEBYTECODE": "1"}

    def shell(self, script: str, *flags: str) -> subprocess.CompletedProcess[str]:
        return self.command("sh", *flags, "-c", script, stderr=subprocess.STDOUT)

    def check_program(self, program: str) -> None:
        """It has just the errors that its comments name."""
        result = self.miser("check", self.write("listing.ml", program))
        errors = re.findall(r"(?m)^listing\.ml:(\d+):\d+: error\[(.*?)\]", result.stderr)
        marks = [(str(number), mark[1]) for number, line in enumerate(program.splitlines(), 1)
                 if (mark := re.search(r"\(\* (\w+(?:-\w+)+) \*\)$", line))]
        self.assertEqual((errors, result.returncode), (marks, int(bool(marks))), result.stderr)

    def check_extension(self, manifest: str) -> None:
        """Loads an extension of VS Code, whose script is saved. Its server must have the commands that it lists."""
        self.write("extension/package.json", manifest)
        (self.folder / "main.js").rename(self.folder / "extension/main.js")
        self.write("extension/node_modules/vscode-languageclient/node.js", LANGUAGE_CLIENT)
        answer = self.output(self.command("node", "-e", "require('./extension').activate()"))
        offered = json.JSONDecoder().raw_decode(answer, answer.index("{"))[0]["result"]["capabilities"]
        self.assertEqual([each["command"] for each in json.loads(manifest)["contributes"]["commands"]],
                         offered["executeCommandProvider"]["commands"])

    def check_block(self, language: str, block: str, later_text: str) -> None:
        if named := NAMED.match(block):  # It is left to the blocks that use it.
            name = self.write(named[1], block)
            self.assertIn("cmake --build" if name == "CMakeLists.txt" else name, later_text)
        elif language == "json" and '"vscode"' in block:
            self.check_extension(block)
        elif language not in ("", "ocaml", "sh", "console"):
            self.fail(f"no test knows how to run a block of `{language}`")
        elif block.startswith("$ "):
            shown = self.shell("\n".join(PROMPTED.findall(block))).stdout
            self.assertEqual(shown.strip(), PROMPTED.sub("", block).strip())
        elif OCAML.match(block):
            self.check_program(block)
        elif form := TEXT_FORM.match(block):
            self.output(self.miser("opt", self.write(f"listing.{form[1]}", block)))
        elif block.startswith("{"):
            self.output(self.miser("opt", self.write("listing.json", block)))
        else:  # `sh -e` alone would overlook a failure before `&&`.
            result = self.shell(re.sub(r"(?m)(?<!\\)(?<=\S)$", "\n[ $? = 0 ]", block), "-e")
            self.assertEqual(result.returncode, 0, result.stdout)

    @only_on_x86_64
    def test_every_block_runs(self) -> None:
        count = 0
        for page in PAGES:
            blocks = [(language, textwrap.dedent(indented or fenced))
                      for language, fenced, indented in BLOCK.findall(page.read_text())
                      if language not in RUN_ELSEWHERE.get(page.name, ())]
            self.start_afresh()
            for index, (language, block) in enumerate(blocks):
                count += 1
                with self.subTest(page=page.name, block=block.splitlines()[0]):
                    self.check_block(language, block, "".join(text for _, text in blocks[index + 1:]))
        self.assertGreater(count, 60)

    def test_a_block_that_is_wrong_or_unknown_fails(self) -> None:
        self.start_afresh()
        for language, block in [("text", "a picture\n"), ("", "./dev fuzz\n"), ("", "false && true\ntrue\n"),
                                ("", "$ echo a\nb\n"), ("cpp", "// unused.cpp\n")]:
            with self.subTest(block), self.assertRaises(AssertionError):
                self.check_block(language, block, "")
