#!/usr/bin/env python3
"""Test that the borrow checker is sound: a function that it accepts never traps under --check-borrows.

Random functions are mostly rejected, so the reported statements are deleted until the rest pass. Each is then run on
many inputs under the oracle, and optimised, and the two runs must print the same. Then each gets back the last
statement that it lost, and those that are rejected are run too. How many never trap measures the checker's
imprecision, and the inputs' luck.
"""
import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from borrow_data_programs import DataGenerator
from borrow_programs import NUMBERS, REFUSED, Generator, Listing, Statement, list_program

BATCH = 50
TRAP_STATUS = 5
MISTAKES = {"borrow-conflict", "use-after-move", "borrow-escapes"}
REFUSALS = {"borrow-type", "mutable-capture"}


class Fault(Exception):
    pass


def is_refused(statement: Statement) -> bool:
    return str(statement.parts[0]).endswith(REFUSED)


class Batch:
    """Some functions in one file, which share the cost of starting the compiler."""

    def __init__(self, seed: int, size: int, options: argparse.Namespace, folder: Path) -> None:
        has_data = options.forms == "data" or (options.forms == "all" and seed % 2 == 0)
        generator = (DataGenerator if has_data else Generator)(seed)
        self.functions: list[Statement] = [generator.function(number) for number in range(size)]
        self.seed = seed
        self.numbers = list(range(size)) if options.function is None else [options.function]
        self.prelude = NUMBERS[seed % len(NUMBERS)] + "\n" + generator.prelude
        self.options, self.source, self.program = options, folder / f"seed{seed}.ml", folder / f"seed{seed}"
        self.counts: Counter[str] = Counter(accepted=len(self.numbers))

    def call(self, *words: object, statuses: tuple[int, ...] = (0,)) -> subprocess.CompletedProcess:
        done = subprocess.run([str(word) for word in words], capture_output=True, text=True, timeout=600)
        if done.returncode not in statuses:
            what = f"status {done.returncode}"
            if done.returncode == TRAP_STATUS:  # The program prints each function's name before it runs it.
                what = f"an accepted function trapped (--seed={self.seed} --function={done.stdout.split()[-1][1:]})"
            raise Fault(f"{what}: {' '.join(done.args)}\n{done.stderr[:2000]}")
        return done

    def write(self, numbers: list[int]) -> Listing:
        listing = list_program(self.prelude, {number: self.functions[number] for number in numbers})
        self.source.write_text(listing.text)
        return listing

    def reported(self, numbers: list[int]) -> list[tuple[int, Statement]]:
        """The statements of these functions that have errors, each with the number of its function."""
        listing = self.write(numbers)
        words = [self.options.miser, "check", "-O0", "--json", *self.options.flags, self.source]
        statements = []
        for error in json.loads(self.call(*words, statuses=(0, 1)).stdout)["diagnostics"]:
            if error["severity"] != "error":
                continue
            # The end of a scope has no statement of its own, so it blames the one before.
            line = next(line for line in range(error["line"], -1, -1) if line in listing.statements or line == 0)
            number, statement = listing.statements.get(line, (0, self.functions[0]))
            expected = MISTAKES | REFUSALS if is_refused(statement) else MISTAKES
            if error["code"] not in expected or statement is self.functions[number]:
                raise Fault(f"{self.source}:{error['line']}: {error['code']}: {error['message']}")
            statements.append((number, statement))
        return statements

    def build(self, *flags: str) -> None:
        self.call(self.options.miser, "build", "--verify", *flags, self.source, "-o", self.program)

    def run_accepted(self) -> None:
        self.write(self.numbers)
        self.build("--check-borrows")
        watched = self.call(self.program, self.options.inputs).stdout
        self.build(*self.options.flags)
        if self.call(self.program, self.options.inputs).stdout != watched:
            raise Fault(f"{self.source} prints something else when it is optimised")
        if self.call("env", "MISER_GC_STRESS=1", self.program, 1).stdout != self.call(self.program, 1).stdout:
            raise Fault(f"{self.source} prints something else under collector stress")

    def run_rejected(self) -> None:
        rejected = {number for number, _ in self.reported(self.numbers)}
        self.build("--check-borrows")
        for number in sorted(rejected):
            done = self.call(self.program, self.options.inputs, f"f{number}", statuses=(0, TRAP_STATUS))
            self.counts.update(rejected=1, never_trapped=int(done.returncode == 0))

    def run(self) -> Counter[str]:
        last_deleted = {}
        unsettled = self.numbers
        while unsettled and (statements := self.reported(unsettled)):
            if not any(is_refused(statement) for _, statement in statements):  # Those may stop the checker.
                unsettled = sorted({number for number, _ in statements})
            for number, statement in statements:
                statement.is_deleted = True
                if not is_refused(statement):  # That would not compile even for the oracle.
                    last_deleted[number] = statement
        self.run_accepted()
        if not self.options.quick:
            for statement in last_deleted.values():
                statement.is_deleted = False
            self.run_rejected()
        self.source.unlink()
        self.program.unlink()
        return self.counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--miser", default="build/bin/miser")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=10000, help="how many functions")
    parser.add_argument("--function", type=int, choices=range(BATCH), metavar="N", help="only this one of the seed's")
    parser.add_argument("--inputs", type=int, default=40, help="how many runs of each")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--quick", action="store_true", help="do not run the rejected functions")
    parser.add_argument("--forms", default="all", choices=["all", "plain", "data"],
                        help="`data` has nested borrows, types with regions and captures")
    parser.add_argument("--merge-order", default="first", choices=["first", "second"])
    parser.add_argument("--break-pair", action="store_true", help="break a rule of `pair`, and expect a trap")
    options = parser.parse_args()
    options.flags = [f"--merge-order={options.merge_order}"] + ["--break-pair"] * options.break_pair

    folder = Path(tempfile.mkdtemp(prefix="miser-borrows-"))
    sizes = [min(BATCH, options.count - start) for start in range(0, options.count, BATCH)]
    if options.function is not None:
        sizes = [options.function + 1]
    pool = ThreadPoolExecutor(options.jobs)
    try:
        runs = pool.map(lambda i: Batch(options.seed + i, sizes[i], options, folder).run(), range(len(sizes)))
        counts: Counter[str] = sum(runs, Counter())
    except Fault as fault:
        pool.shutdown(cancel_futures=True)
        print(fault)
        is_expected = options.break_pair and "trapped" in str(fault)
        if is_expected:
            shutil.rmtree(folder)
        return 0 if is_expected else 1
    folder.rmdir()
    print(f"{counts['accepted']} accepted functions ran on {options.inputs} inputs each, and none trapped")
    if counts["rejected"]:
        print(f"{counts['never_trapped']} of {counts['rejected']} rejected functions never trapped")
    return 1 if options.break_pair else 0


if __name__ == "__main__":
    sys.exit(main())
