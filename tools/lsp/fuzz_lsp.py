#!/usr/bin/env python3
"""Send `miser lsp` random edits of the project's own programs, random requests and damaged messages.

The server must live, no check may crash, every request must be answered, every range must lie in its file, and
the original text must at last get the diagnostics and hints that it got at first.
"""
import argparse
import json
import random
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

from lsp_client import EVERYWHERE, Client, Message, framed, position

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ["core", "modules", "wider", "errors", "borrows", "borrows_in_data", "inference", "zero_alloc"]
WORD = re.compile(r"\w+|\s+|[^\w\s]")
PIECES = ["let ", "\nlet ", " in ", "\ntype ", "\nmodule M = struct ", " end", "(", ")", "[", '"', "(*", "*)", ";;",
          " and ", "\nopen ", "\ninclude ", "Helper.", "Edited.", "[@", '[@warning "-a"]', "&mut ", "\nmethod ", "\r\n",
          "\r", "é", "😀", "\0", "\ufeff", '\n# 1 "other.ml"\n']
ODD_VALUES: list[Any] = [None, -1, 2 ** 70, 1.5, 1e300, "", "file://", "file:///%zz%00", "untitled:1", True,
                         [], {}, [[]]]


class Session:
    def __init__(self, miser: Path, seed: int, folder: Path) -> None:
        self.random = random.Random(seed)
        programs = [path for name in FOLDERS for path in sorted((ROOT / "tests/cases" / name).glob("*.ml"))
                    if path.stat().st_size < 4000]
        self.original = self.text = self.random.choice(programs).read_bytes().decode(errors="replace")
        (folder / "helper.ml").write_text("type t = { x : int }\nlet make x = { x }\n")
        self.uri = (folder / "edited.ml").as_uri()
        self.client = Client(miser)
        self.client.initialize(folder)

    def edit(self) -> None:
        words = WORD.findall(self.original if self.random.random() < 0.5 else self.text) or [""]
        at = self.random.randrange(len(words))
        words[at:at + self.random.choice([0, 1, 1, 1, 3, 30, len(words)])] = self.random.choice(
            [[], [self.random.choice(words)], [self.random.choice(words)], [self.random.choice(PIECES)]])
        self.text = "".join(words)
        if self.random.random() < 0.2:  # The next edit overtakes it.
            self.client.send(self.client.change(self.uri, self.text[:len(self.text) // 2]))
        self.check_ranges(self.client.edit(self.uri, self.text))

    def question(self) -> Message:
        method = self.random.choice(["hover"] * 8 + ["definition"] * 4 + ["documentSymbol"])
        return {"method": f"textDocument/{method}",
                "params": {"textDocument": {"uri": self.uri},
                           "position": position(self.text, self.random.randint(0, len(self.text)))}}

    def ask(self) -> None:
        response = self.client.request(**self.question())
        assert "result" in response, response
        self.check_ranges(response["result"])

    def spoilt(self, value: Any) -> Any:
        if self.random.random() < 0.15:
            return self.random.choice(ODD_VALUES)
        if isinstance(value, dict):
            return {key: self.spoilt(part) for key, part in value.items() if self.random.random() < 0.95}
        return [self.spoilt(part) for part in value] if isinstance(value, list) else value

    def send_damaged(self) -> None:
        document = {"textDocument": {"uri": self.uri, "version": 0, "text": self.text}}
        message = self.spoilt(self.random.choice([
            {"id": "odd", **self.question()}, self.client.change(self.uri, "x", range=EVERYWHERE),
            {"id": "odd", "method": "textDocument/inlayHint", "params": {**document, "range": EVERYWHERE}},
            {"id": "odd", "method": "workspace/executeCommand", "params": {"command": "miser.showAudit"}},
            {"method": "$/cancelRequest", "params": {"id": "odd"}},
            {"method": "textDocument/did" + self.random.choice(["Open", "Save", "Close"]), "params": document}]))
        content = json.dumps(message).encode()
        cut = self.random.randint(0, len(content))
        self.client.send(self.random.choice([framed(content)] * 4 + [
            framed(content[:cut]), framed(content[:cut] + self.random.randbytes(3) + content[cut:]),
            b"Content-Length: %d\r\n\r\n%s" % (cut, content), b"Content-Length: -1\r\n\r\n",
            self.random.randbytes(20)]))
        self.client.notify("textDocument/didClose", document)
        self.client.open(self.uri, self.text)

    def check_ranges(self, value: Any) -> None:
        if isinstance(value, dict) and value.get("uri", self.uri) != self.uri:
            return
        if isinstance(value, dict) and "character" in value:
            lines = re.split(r"\r\n|\r|\n", self.text)
            assert value["character"] <= len(lines[value["line"]].encode("utf-16-le")) // 2, value
        for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else []:
            self.check_ranges(part)

    def findings(self) -> object:
        self.client.edit(self.uri, self.original)
        return self.client.hints(self.uri), self.client.diagnostics[self.uri]

    def run(self, steps: int) -> None:
        self.client.open(self.uri, self.text)
        first = self.findings()
        for _ in range(steps):
            self.edit()
            for _ in range(8):
                self.ask()
            if self.random.random() < 0.1:
                self.check_ranges(self.client.hints(self.uri))
            if self.random.random() < 0.2:
                self.send_damaged()
            bugs = [each for each in self.client.received if "bug in Miser" in json.dumps(each)]
            assert not bugs, bugs[0]
            self.client.received.clear()
        assert self.findings() == first, "the original text has other findings than at first"
        assert self.client.close() == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--miser", default="build/bin/miser", type=Path)
    parser.add_argument("--seed", default=0, type=int, help="that of the first session")
    parser.add_argument("--count", default=300, type=int, help="sessions, each on one program")
    parser.add_argument("--steps", default=30, type=int, help="edits in a session")
    options = parser.parse_args()
    failures = 0
    for seed in range(options.seed, options.seed + options.count):
        with tempfile.TemporaryDirectory() as folder:
            session = Session(options.miser.resolve(), seed, Path(folder).resolve())
            try:
                session.run(options.steps)
            except Exception as failure:
                failures += 1
                session.client.process.kill()
                print(f"seed {seed}: {failure!r}\nThe text was:\n{session.text}", flush=True)
    print(f"{options.count} sessions of {options.steps} edits, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
