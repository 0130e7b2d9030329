#!/usr/bin/env python3
"""Makes random sequences of calls of the library at -O0, at -O2 and under ocamlopt, and reports any difference.

Each file of library/ is a driver, which is compiled once and draws its calls at run time: see library/harness.ml.
A comment `(* fuzz: List ListLabels *)` in it names modules. Every value of those gets a call that is derived from its
type, unless the driver has its own `call "List.name"`, or lists the name in a comment `(* skip: List.name ... *)`.
A comment `(* covers: Printf *)` names modules whose calls the driver writes out itself, and
`(* generated: Wide *)` the lexers and parsers that it takes from the tests.
"""
import argparse
import itertools
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from signatures import derived_call, signatures

DRIVERS = Path(__file__).with_name("library")
LIBRARY = Path(__file__).resolve().parents[2] / "runtime/stdlib"
GENERATED = LIBRARY.parents[1] / "tests/cases/library/generated_lexers_and_parsers"
HARNESS = (DRIVERS / "harness.ml").read_text()
NOT_IN_OCAML = {"Borrow", "Generic", "Owned"}
ONLY_TYPES = {"Bigarray", "Condition", "Domain", "Event", "Marshal", "Mutex", "Semaphore", "Thread"}
OCAML = ["ocamlopt", "-w", "-a", "-I", "+str", "str.cmxa", "-I", "+unix", "unix.cmxa"]
SECONDS_PER_SEQUENCE = 0.1  # A run that takes longer than this, and a minute, has hung.
SEEDS_TO_EXPLAIN = 40


class Broken(Exception):
    """A driver cannot be run."""


def output_of(command: list[str], folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        raise Broken(f"`{' '.join(command)}` fails:\n{done.stderr}")
    return done.stdout


def listed(keyword: str, driver: str) -> list[str]:
    return " ".join(re.findall(rf"\(\* {keyword}: (.*?) \*\)", driver, re.DOTALL)).split()


def program_of(driver: str, miser: str, has_ocaml: bool, folder: Path) -> str:
    """Adds the derived calls to a driver. With OCaml, checks that they leave out none of its values."""
    modules = listed("fuzz", driver)
    for name in reversed(listed("generated", driver)):
        driver = f"module {name} = struct\n{(GENERATED / f'{name.lower()}.ml').read_text()}\nend\n{driver}"
    probes = "".join(f"module Probe{i} = struct include {module} end\n" for i, module in enumerate(modules))
    (folder / "probe.ml").write_text(HARNESS + driver + probes)
    types = signatures(output_of([miser, "dump", "--stage=types", "probe.ml"], folder), modules)
    if has_ocaml:
        theirs = signatures(output_of([*OCAML, "-i", "probe.ml"], folder), modules)
        absent = (LIBRARY / "absent.txt").read_text().splitlines()
        missing = {name for name in theirs.keys() - types.keys() if name.replace("Labels", "") not in absent}
        if missing:
            raise Broken(f"neither in the library nor in absent.txt: {' '.join(sorted(missing))}")
    taken = set(listed("skip", driver) + re.findall(r'call\s+"(.*?)"', driver))
    calls = "".join(f"let () = {derived_call(name, text)}\n" for name, text in types.items() if name not in taken)
    return f"{HARNESS}{driver}{calls}let () = run_sequences ()\n"


@dataclass
class Build:
    name: str
    command: list[str]
    environment: dict[str, str]
    folder: Path

    def run(self, seeds: range, *words: str) -> str:
        """What the program prints, in a folder of its own, and how it ends."""
        with tempfile.TemporaryDirectory() as scratch:
            command = [str(self.folder / "driver"), str(seeds.start), str(len(seeds)), *words]
            try:
                done = subprocess.run(command, cwd=scratch, env=os.environ | self.environment,
                                      stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                      timeout=60 + SECONDS_PER_SEQUENCE * len(seeds))
            except subprocess.TimeoutExpired as timeout:
                return (timeout.stdout or b"").decode("latin-1") + " [hangs]"
        return done.stdout.decode("latin-1") + (f" [ends with status {done.returncode}]" if done.returncode else "")


def first_difference(expected: str, got: str) -> tuple[str, str]:
    pairs = itertools.zip_longest(expected.split("\ncall "), got.split("\ncall "), fillvalue="(nothing)")
    return next(((left, right) for left, right in pairs if left != right), ("", ""))


def explain(name: str, seeds: list[int], oracle: Build, build: Build) -> None:
    """Runs those sequences again with their logs, and shows each function that is the first to differ in one."""
    shown = set()
    for seed in seeds[:SEEDS_TO_EXPLAIN]:
        expected, got = first_difference(*(each.run(range(seed, seed + 1), "log") for each in (oracle, build)))
        agreed = os.path.commonprefix([expected, got])
        function = re.sub(r"\{\{.*?\}\}", "", agreed).rpartition("{{ ")[2].partition(" : ")[0]  # The innermost call.
        if function in shown:
            continue
        shown.add(function)
        print(f"{name}, seed {seed}: {function or 'the sequence, but not when it runs alone,'} differs")
        start = max(0, len(agreed) - 120)
        for each, log in ((oracle, expected), (build, got)):
            print(f"  {each.name:>8}: {'...' * (start > 0)}{ascii(log[start:start + 200])[1:-1]}", flush=True)


def differing_seeds(seeds: range, expected: str, got: str) -> list[int]:
    pairs = zip(seeds, expected.split("\nseed ")[1:], got.split("\nseed ")[1:])
    return [seed for seed, left, right in pairs if left != right]


def fuzz(driver: Path, seeds: range, args: argparse.Namespace, folder: Path) -> int:
    """Gives the number of sequences that differ."""
    miser, stress = str(args.miser.resolve()), {"MISER_GC_STRESS": "1"} if args.no_ocaml else {}
    builds = [Build("ocamlopt", OCAML, {}, folder / "ocaml")] * (not args.no_ocaml)
    builds += [Build("-O0", [miser, "build", "-O0"], {}, folder / "O0"),
               Build("-O2", [miser, "build", "-O2"], stress, folder / "O2")]
    folder.mkdir(parents=True, exist_ok=True)
    program = program_of(driver.read_text(), miser, not args.no_ocaml, folder)
    for build in builds:
        build.folder.mkdir(exist_ok=True)
        (build.folder / "driver.ml").write_text(program)
        output_of([*build.command, "driver.ml", "-o", "driver"], build.folder)
    oracle, *others = builds
    expected = oracle.run(seeds)
    if not expected.endswith("\nend\n"):
        raise Broken(f"{oracle.name} stops early: {expected[-200:]}")
    for build in others:
        got = build.run(seeds)
        if got != expected:
            differing = differing_seeds(seeds, expected, got) or [seeds.start]
            explain(driver.stem, differing, oracle, build)
            return len(differing)
    return 0


def uncovered_modules(drivers: list[Path]) -> list[str]:
    """Those of OCaml's modules in the library that no driver names."""
    texts = [driver.read_text() for driver in drivers]
    covered = {name for text in texts for keyword in ("fuzz", "covers") for name in listed(keyword, text)}
    modules = {path.stem[0].upper() + path.stem[1:] for path in LIBRARY.glob("*.ml")}
    return sorted(name for name in modules - covered - NOT_IN_OCAML - ONLY_TYPES if not name.startswith("Miser_"))


def main() -> int:
    drivers = {path.stem: path for path in sorted(DRIVERS.glob("*.ml")) if path.stem != "harness"}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drivers", nargs="*", metavar="DRIVER", help=f"by default all: {' '.join(drivers)}")
    parser.add_argument("--miser", default="build/bin/miser", type=Path)
    parser.add_argument("--seed", default=1, type=int, help="of each driver's first sequence")
    parser.add_argument("--count", default=100_000, type=int, help="of sequences, shared among the drivers")
    parser.add_argument("--no-ocaml", action="store_true", help="compare -O0 with -O2 under collector stress")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the programs in this folder")
    args = parser.parse_args()
    chosen = args.drivers or list(drivers)
    if unknown := [name for name in chosen if name not in drivers]:
        parser.error(f"there is no driver {unknown[0]}")
    seeds = range(args.seed, args.seed + -(-args.count // len(chosen)))

    differences = broken = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name in chosen:
            try:
                differences += fuzz(drivers[name], seeds, args, Path(args.keep or scratch, name).resolve())
            except Broken as reason:
                print(f"{name}: {reason}", flush=True)
                broken += 1
    if uncovered := uncovered_modules(list(drivers.values())):
        print(f"no driver calls: {' '.join(uncovered)}")
    print(f"{len(seeds) * (len(chosen) - broken)} sequences of calls: {differences} differ")
    return 1 if differences or broken else 0


if __name__ == "__main__":
    sys.exit(main())
