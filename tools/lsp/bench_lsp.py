#!/usr/bin/env python3
"""Time `miser lsp` from an edit to its type error, and to its verdicts, beside `miser check` on the same folder.

The project is generated: a chain of modules, each of which calls the one before. The first, the middle one and
the last are edited in turn, at their ends.
"""
import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable

from lsp_client import Client

GEN_BIG = Path(__file__).resolve().parents[1] / "gen_big"


def write_project(folder: Path, lines: int, count: int) -> list[Path]:
    module = subprocess.run([GEN_BIG, "many_functions", str(lines // count)], capture_output=True, text=True,
                            check=True).stdout
    last_function = re.findall(r"(?m)^let (f\d+)", module)[-1]
    paths = [folder / f"part{index}.ml" for index in range(count - 1)] + [folder / "main.ml"]
    for index, path in enumerate(paths):
        link = f"let f0 x = Part{index - 1}.{last_function} x" if index > 0 else "let f0 x = x + 1"
        path.write_text(module.replace("let f0 x = x + 1", link))
    return paths


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    assert action()
    return (time.perf_counter() - start) * 1000


def measure(miser: Path, client: Client, path: Path, runs: int) -> str:
    uri, text = path.as_uri(), path.read_text()
    opening = milliseconds(lambda: client.open(uri, text) == [])
    client.hints(uri)
    errors, verdicts, checks = [], [], []
    for run in range(runs):
        for number in range(10):
            errors.append(milliseconds(lambda: client.edit(uri, f'{text}let edited x = x + "{number}"\n')))
        verdicts.append(milliseconds(
            lambda: client.edit(uri, f"{text}let edited x = x + {run}\n") == [] and client.hints(uri)))
        checks.append(milliseconds(lambda: subprocess.run([miser, "check", path.parent], check=True)))
    client.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
    verdict, check = statistics.median(verdicts), statistics.median(checks)
    return (f"{path.name:12} {opening:7.0f} {statistics.median(errors):9.1f} {max(errors):7.1f} "
            f"{verdict:9.0f} {check:12.0f} {verdict / check:6.2f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--miser", default="build/bin/miser", type=Path)
    parser.add_argument("--lines", default=10_000, type=int)
    parser.add_argument("--files", default=20, type=int)
    parser.add_argument("--runs", default=5, type=int)
    options = parser.parse_args()
    miser = options.miser.resolve()
    with tempfile.TemporaryDirectory() as folder:
        paths = write_project(Path(folder).resolve(), options.lines, options.files)
        client = Client(miser)
        client.initialize(paths[0].parent)
        print(f"{options.lines} lines in {options.files} files; medians, in ms")
        print("edited file  opening     error   worst  verdicts  miser check  ratio")
        for index in sorted({0, len(paths) // 2, len(paths) - 1}):
            print(measure(miser, client, paths[index], options.runs), flush=True)
        return client.close()


if __name__ == "__main__":
    sys.exit(main())
