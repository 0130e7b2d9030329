"""What `race` and `race_corpus` share: finding the rivals, and timing commands in turns."""
import os
import shlex
import shutil
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

RIVAL_HELP = "may be repeated; by default, each ocamlopt on the PATH, with -w -a -inline 100"


class Failed(Exception):
    pass


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes
    errors: str


def run(command: list[str], folder: Path) -> Run:
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], cwd=folder, capture_output=True)
    seconds = time.perf_counter() - start
    errors = done.stderr.decode(errors="replace")
    if done.returncode != 0:
        raise Failed(f"{shlex.join(command)[:200]}: exit {done.returncode}\n{errors[-2000:]}")
    return Run(seconds, int(errors.split()[-1]) / 1024, done.stdout, errors)


def in_turns(commands: list[tuple[list[str], Path]], runs: int) -> list[Run]:
    """The fastest run of each command, in its folder. Taking turns spreads the machine's noise over them all."""
    rounds = [[run(*command) for command in commands] for _ in range(runs)]
    return [min(column) for column in zip(*rounds)]


def find_rivals(given: list[str] | None) -> list[list[str]]:
    """Also says which they are. One version is raced once, as the PATH may lead to it twice."""
    on_path = filter(None, (shutil.which("ocamlopt", path=folder) for folder in os.get_exec_path()))
    commands = [*map(shlex.split, given)] if given else [[path, "-w", "-a", "-inline", "100"] for path in on_path]
    versions = [run([command[0], "-version"], Path()).output.decode().strip() for command in commands]
    rivals = commands if given else list(dict(zip(versions, commands)).values())
    if not rivals:
        raise Failed("there is no ocamlopt on the PATH")
    print(f"Miser against the fastest of OCaml {', '.join(dict.fromkeys(versions))}")
    return rivals


def summary(ratios: dict[str, float]) -> str:
    worst = max(ratios, key=ratios.__getitem__)
    return f"geometric mean {statistics.geometric_mean(ratios.values()):.2f}; worst {worst} {ratios[worst]:.2f}"
