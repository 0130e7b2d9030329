#!/usr/bin/env python3
"""Runs generated programs at -O0, at -O2, under the audit and under ocamlopt, and reports any difference.

Every verifier is on, the audit measures every function, and the -O2 run collects at every refill.
A failing program is saved, shrunk, as failure_SEED.ml.
"""
import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generate import generate
from language import Program
from shrink import shrink

TIME_LIMIT_S = 120
SETTINGS = {"-O0": ["run", "-O0"], "-O2": ["run"], "audit": ["audit", "--measure=all"]}


def outcome(command: list[str], folder: str, stress: bool = False) -> tuple[int, bytes]:
    environment = {**os.environ, **({"MISER_GC_STRESS": "1"} if stress else {})}
    try:
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=TIME_LIMIT_S)
    except subprocess.TimeoutExpired:
        return -1, b""
    return done.returncode, done.stdout


def fault_of(program: Program, miser: str, uses_ocaml: bool, settings: list[str]) -> tuple[str, int] | None:
    """The first setting whose run is wrong, with its exit status. Without OCaml, -O0 says what is right."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "program.ml").write_text(str(program))
        expected = None
        if uses_ocaml:
            status, _ = outcome(["ocamlopt", "-w", "-a", "program.ml", "-o", "program"], folder)
            if status != 0:  # ocamlopt 4.13 crashes on some uses of Sys.opaque_identity.
                status, _ = outcome(["ocamlc", "-w", "-a", "program.ml", "-o", "program"], folder)
            status, expected = outcome(["./program"], folder) if status == 0 else (status, b"")
            if status != 0:
                return "ocamlopt", status
        for name in settings:
            status, output = outcome([miser, *SETTINGS[name], "--verify", "program.ml"], folder, name == "-O2")
            expected = output if expected is None else expected
            if status != 0 or output != expected:
                return name, status
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--miser", default="build/bin/miser", type=Path)
    parser.add_argument("--seed", default=1, type=int, help="of the first program")
    parser.add_argument("--count", default=1000, type=int)
    parser.add_argument("--minutes", default=float("inf"), type=float, help="stop after this long")
    parser.add_argument("--no-ocaml", action="store_true")
    parser.add_argument("--no-shrink", action="store_true")
    args = parser.parse_args()
    miser, uses_ocaml = str(args.miser.resolve()), not args.no_ocaml

    deadline = time.monotonic() + 60 * args.minutes
    tried = failed = 0
    for seed in range(args.seed, args.seed + args.count):
        if time.monotonic() > deadline:
            break
        tried += 1
        program = generate(seed)
        fault = fault_of(program, miser, uses_ocaml, list(SETTINGS))
        if fault is None:
            continue
        failed += 1
        print(f"seed {seed}: wrong under {fault[0]}, with status {fault[1]}", flush=True)
        if not args.no_shrink:
            needed = [name for name in SETTINGS if name == fault[0] or (name == "-O0" and not uses_ocaml)]
            shrink(program, lambda smaller: fault_of(smaller, miser, uses_ocaml, needed) == fault)
        Path(f"failure_{seed}.ml").write_text(str(program))
    print(f"{tried} programs, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
