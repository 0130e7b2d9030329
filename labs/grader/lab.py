"""One attempt at a lab: where its files are, how its programs are run, and what a step is worth."""

import json
import os
import resource
import shlex
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

LABS = Path(__file__).resolve().parents[1]
ROOT = LABS.parent
CORPUS = ROOT / "samples/course"
TIME_LIMIT = 120
OUTPUT_LIMIT = 64 << 20
EXCERPT = 4000

Run = subprocess.CompletedProcess[str]
Counts = dict[str, int]


class CannotCheck(Exception):
    """The fault is not the student's."""


@dataclass
class Step:
    title: str
    credit: float  # From 0 to 1.
    evidence: str = ""  # Shown if it is less than 1.
    figures: str = ""
    # A guard checks that nothing broke. Doing nothing may pass it, so it pays in proportion to the other steps.
    is_guard: bool = False


def run(*words: object, time_limit: int = TIME_LIMIT, output_limit: int = OUTPUT_LIMIT) -> Run:
    """A student's pass, or what it compiles, may loop or print for ever. It is stopped with all that it started."""
    def limit_output() -> None:
        with suppress(ValueError):  # The limit may be lower already.
            resource.setrlimit(resource.RLIMIT_FSIZE, (output_limit, output_limit))

    command, complaint = [str(word) for word in words], ""
    with tempfile.TemporaryFile("w+", errors="replace") as output, \
            tempfile.TemporaryFile("w+", errors="replace") as errors:
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, start_new_session=True,
                              preexec_fn=limit_output) as process:
            try:
                process.wait(time_limit)
            except subprocess.TimeoutExpired:
                complaint = f"It ran for more than {time_limit} seconds.\n"
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        if process.returncode < 0 and not complaint:
            complaint = f"It was killed: {signal.strsignal(-process.returncode)}.\n"
        output.seek(0)
        errors.seek(0)
        return subprocess.CompletedProcess(command, process.returncode, output.read(), errors.read() + complaint)


def excerpt(text: str) -> str:
    return text if len(text) <= EXCERPT else f"{text[:EXCERPT // 2]}\n[...]\n{text[-EXCERPT // 2:]}"


def transcript(result: Run) -> str:
    return f"$ {shlex.join(result.args)}\n{excerpt(result.stdout)}{excerpt(result.stderr)}"


def exits_with(status: int, title: str, result: Run, is_guard: bool = False) -> Step:
    return Step(title, result.returncode == status, transcript(result), is_guard=is_guard)


def prints_its_output(program: Path, result: Run, title: str = "", is_guard: bool = False) -> Step:
    expected = program.with_suffix(".out").read_text()
    return Step(title or program.name, result.returncode == 0 and result.stdout == expected,
                f"{transcript(result)}Expected:\n{expected}", is_guard=is_guard)


def python_command(script: Path) -> str:
    return shlex.join([sys.executable, "-B", str(script)])


@dataclass
class Lab:
    name: str  # Its folder's.
    miser: Path
    files: dict[str, Path]  # The work to be checked, by the names of the skeletons.
    build: Path  # For a lab in C++.
    scratch: Path

    @property
    def handout(self) -> Path:
        return LABS / self.name

    @property
    def program(self) -> Path:
        """What a lab in C++ builds."""
        return self.build / f"lab-{self.name}"

    def count(self, program: Path, flags: list[str]) -> tuple[Step, Counts]:
        """Runs a program natively. There are no counts unless it prints what it should."""
        report = self.scratch / "counts.json"
        step = prints_its_output(program, run(self.miser, "run", f"--count={report}", *flags, program))
        return step, json.loads(report.read_text())["total"] if step.credit else {}

    def guard(self, name: str, flags: list[str]) -> Step:
        program = CORPUS / f"{name}.ml"
        return prints_its_output(program, run(self.miser, "run", *flags, program), is_guard=True)

    def race(self, name: str, yours: list[str], start: list[str], rival: list[str], share: float = 1) -> Step:
        """Full credit for saving that share of the instructions that the rival's flags save, and less for less."""
        program = CORPUS / f"{name}.ml"
        instructions = []
        for flags in (yours, start, rival):
            step, counts = self.count(program, flags)
            if not counts and flags is yours:
                return step
            if not counts:
                raise CannotCheck(f"a run that sets the target has failed\n{step.evidence}")
            instructions.append(counts["instructions"])
        after, before, best = instructions
        target = before - int(share * (before - best))
        if target >= before:
            raise CannotCheck(f"{program} leaves lab {self.name} nothing to gain")
        return Step(program.name, min(1, max(0, (before - after) / (before - target))),
                    figures=f"from {before} instructions to {after}; the target is {target}")


def solution(lab: str, file: str) -> Path:
    return LABS / "solutions" / f"lab{lab.partition('-')[0]}_{file}"
