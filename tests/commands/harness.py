"""Runs the compiler as a user does, in a folder of its own. $MISER is the compiler to test."""

import os
import platform
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
MISER = Path(os.environ.get("MISER", ROOT / "build/bin/miser")).resolve()
IS_SANITIZED = os.environ.get("MISER_BUILD_TYPE") == "Sanitize"
HOST_TARGET, OTHER_TARGET = ("aarch64", "x86-64") if platform.machine() == "aarch64" else ("x86-64", "aarch64")
OTHER_PROCESSOR = OTHER_TARGET.replace("-", "_")
HAS_CROSS_TOOLS = (MISER.parents[1] / "lib/miser" / OTHER_PROCESSOR).exists()  # `./dev cross` was run.
only_on_x86_64 = unittest.skipUnless(HOST_TARGET == "x86-64", "it expects the instructions of x86-64")
HELLO = 'let () = print_endline "hello"\n'

Result = subprocess.CompletedProcess[str]
Word = str | Path


class CommandTest(unittest.TestCase):
    """Every test also checks that the compiler leaves nothing in $TMPDIR."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {"PATH": f"{MISER.parent}:{os.environ['PATH']}", "TMPDIR": str(self.scratch)}

    def tearDown(self) -> None:
        self.assertEqual(list(self.scratch.iterdir()), [])

    def write(self, name: str, contents: str | bytes) -> str:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def files(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def command(self, *words: Word, limits: dict[int, int] | None = None, **options: Any) -> Result:
        def set_limits() -> None:
            for kind, size in (limits or {}).items():
                resource.setrlimit(kind, (size, size))

        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.run(words, cwd=self.folder, env=self.environment, preexec_fn=set_limits, timeout=600,
                              encoding="utf-8", errors="surrogateescape", **(streams | options))

    def miser(self, *words: Word, **options: Any) -> Result:
        if IS_SANITIZED:  # That build reserves terabytes of addresses, and is many times slower.
            caps = options.get("limits", {}).items()
            lifted = (resource.RLIMIT_AS, resource.RLIMIT_CPU)
            options["limits"] = {kind: size for kind, size in caps if kind not in lifted}
        return self.command(MISER, *words, **options)

    def output(self, result: Result) -> str:
        """The standard output of a command that must have succeeded."""
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def assert_fails(self, result: Result, status: int, *phrases: str) -> None:
        self.assertEqual(result.returncode, status, result.stderr)
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)
