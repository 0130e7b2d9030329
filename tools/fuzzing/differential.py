#!/usr/bin/env python3
"""Runs generated programs at -O0, at -O2, under the audit and under ocamlopt, and reports any difference.

Every verifier is on, the audit measures every function, and the -O2 run collects at every refill. Starting and
linking cost more than compiling, so a batch of programs is linked into one executable, each as a unit. With each
batch goes one program with generic functions, which is also run under --check-types, and one of exception
handlers, for the audit. A failing program is shrunk, and saved as failure_SEED.ml, with a comment
wherever a new unit starts.
"""
import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from corners import generate
from generic_programs import generate_generic
from handler_programs import generate_handlers
from hidden_types import generate_hidden
from language import Program, definitions
from shrink import shrink

BATCH_SIZE = 20
TIME_LIMIT_S = 120
PRELUDE = Path(__file__).with_name("prelude.ml").read_text()
TIGHT_LIMITS = "--max-union-length=2 --max-type-depth=2 --max-tuple-length=1 --max-recursion-instances=3"

# A setting is `ocamlopt`, or the words of a Miser command. The first of a list says what is right.
OCAML, PLAIN, STRESSED, AUDITED = "ocamlopt", "run -O0", "run -O2", "audit --measure=all"
ON_HOST = f"{PLAIN} --target={platform.machine().replace('_', '-')}"
REPORT = "types"  # It runs nothing, so only its status counts.
GENERIC_SETTINGS = [PLAIN, STRESSED, "run --check-types", f"run --check-types {TIGHT_LIMITS}", AUDITED, REPORT]
HANDLER_SETTINGS = ["audit -O0 --measure=all", "audit", AUDITED]


@dataclass(frozen=True)
class Fault:
    setting: str
    status: int

    def __str__(self) -> str:
        return f"`{self.setting}` " + (f"ends with status {self.status}" if self.status else "prints something else")


# OCaml's own compiler gives up on a few matches with unreachable cases. No process ends with this status.
ORACLE_CRASH = Fault(OCAML, 256)


def outcome(command: list[str], folder: str, environment: dict[str, str]) -> tuple[int, bytes]:
    try:
        done = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True,
                              timeout=TIME_LIMIT_S)
    except subprocess.TimeoutExpired:
        return -1, b""
    uncaught = re.search(rb"^Fatal error: exception .*", done.stderr, re.MULTILINE)
    return (0, done.stdout + uncaught[0]) if uncaught and done.returncode == 2 else (done.returncode, done.stdout)


@dataclass
class Campaign:
    miser: str
    settings: list[str]
    shrinks: bool
    stops_early: bool
    flags: list[str]
    failures: int = 0

    def is_over(self) -> bool:
        return self.stops_early and self.failures > 0

    def run(self, setting: str, files: dict[str, str], folder: str) -> tuple[int, bytes]:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        if setting != OCAML:
            stress = {"MISER_GC_STRESS": "1"} if setting == STRESSED else {}
            command, *options = setting.split()
            return outcome([self.miser, command, *self.flags, *options, *files], folder, stress)
        built = subprocess.run([OCAML, "-w", "-a", *files, "-o", "program"], cwd=folder, capture_output=True)
        if b">> Fatal error" in built.stderr:
            return ORACLE_CRASH.status, b""
        return outcome(["./program"], folder, {}) if built.returncode == 0 else (built.returncode, b"")

    def fault_of(self, files: dict[str, str], settings: list[str]) -> Fault | None:
        with tempfile.TemporaryDirectory() as folder:
            expected = None
            for setting in settings:
                status, output = self.run(setting, files, folder)
                expected = output if expected is None else expected
                if status != 0 or (output != expected and setting != REPORT):
                    return Fault(setting, status)
        return None

    def report(self, name: str, fault: Fault) -> None:
        self.failures += 1
        print(f"{name}: {fault}", flush=True)

    def try_alone(self, name: str, program: Program, settings: list[str]) -> None:
        fault = None if self.is_over() else self.fault_of(program.files(name), settings)
        if fault is None:
            return
        if fault == ORACLE_CRASH:
            print(f"{name}: `ocamlopt` crashes, so `{PLAIN}` says what is right", flush=True)
            self.try_alone(name, program, [PLAIN, STRESSED, AUDITED])
            return
        self.report(name, fault)
        needed = [setting for setting in settings if setting in (settings[0], fault.setting)]
        if self.shrinks:
            shrink(program, lambda smaller: self.fault_of(smaller.files(name), needed) == fault)
        Path(f"{name}.ml").write_text(str(program))

    def try_batch(self, seeds: range) -> None:
        # One cast or GADT makes the optimiser distrust the types of the whole executable, so every other has none.
        may_cast = seeds[0] // BATCH_SIZE % 2 == 1
        programs = {f"failure_hidden_{seed}": generate_hidden(seed) for seed in seeds[::4] if may_cast}
        programs |= {f"failure_{seed}": generate(seed, seed == seeds[-1], may_cast) for seed in seeds}
        files = {"prelude.ml": PRELUDE}
        for name, program in programs.items():
            files |= program.files(name, "open Prelude\n")
        fault = self.fault_of(files, self.settings)
        if fault is None:
            return
        failures_before = self.failures
        for name, program in programs.items():
            self.try_alone(name, Program(definitions(PRELUDE) + program.items), self.settings)
        if self.failures == failures_before and fault != ORACLE_CRASH:
            self.save_batch(Path(f"failure_{seeds[0]}"), files, fault)

    def save_batch(self, folder: Path, files: dict[str, str], fault: Fault) -> None:
        self.report(f"{folder}/, though no program of it fails alone", fault)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for name, text in files.items():
            (folder / name).write_text(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--miser", default="build/bin/miser", type=Path)
    parser.add_argument("--target", help="compile for this; with --no-ocaml, the host's -O0 says what is right")
    parser.add_argument("--seed", default=1, type=int, help="of the first program")
    parser.add_argument("--count", default=1000, type=int)
    parser.add_argument("--minutes", default=float("inf"), type=float, help="stop after this long")
    parser.add_argument("--only-generic", action="store_true", help="make only programs with generic functions")
    parser.add_argument("--no-ocaml", action="store_true", help="let -O0 say what is right")
    parser.add_argument("--no-shrink", action="store_true")
    parser.add_argument("--stop-early", action="store_true", help="stop at the first failure")
    parser.add_argument("--quick", action="store_true",
                        help="a third of the time: no verifiers, no -O0 beside ocamlopt, and only the batches")
    args = parser.parse_args()
    settings = [OCAML] * (not args.no_ocaml) + [PLAIN] * (args.no_ocaml or not args.quick) + [STRESSED, AUDITED]
    flags = [] if args.quick else ["--verify"]
    if args.target:
        flags.append(f"--target={args.target}")
        settings = [ON_HOST] * args.no_ocaml + settings
    campaign = Campaign(str(args.miser.resolve()), settings, not args.no_shrink, args.stop_early, flags)

    deadline = time.monotonic() + 60 * args.minutes
    seeds, step = range(args.seed, args.seed + args.count), 1 if args.only_generic else BATCH_SIZE
    plain = generic = 0
    for start in range(0, len(seeds), step):
        if time.monotonic() > deadline or campaign.is_over():
            break
        batch = seeds[start:start + step]
        if not args.only_generic:
            campaign.try_batch(batch)
            plain += len(batch)
            if args.quick:
                continue
            campaign.try_alone(f"failure_handlers_{batch[0]}", generate_handlers(batch[0]), HANDLER_SETTINGS)
        campaign.try_alone(f"failure_generic_{batch[0]}", generate_generic(batch[0]), GENERIC_SETTINGS)
        generic += 1
    print(f"{plain} OCaml programs and {generic} with generic functions: {campaign.failures} failed")
    return 1 if campaign.failures else 0


if __name__ == "__main__":
    sys.exit(main())
