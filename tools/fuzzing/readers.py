#!/usr/bin/env python3
"""Fuzzes Miser's readers with libFuzzer, under the sanitizers. tests/readers/readers.cpp says what counts as a fault.

Each reader starts from the small files of the project, and keeps its corpus in the build folder for the next run.
An input that shows a fault is saved as failure_READER_HASH.
"""
import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXTENSIONS = {"syntax": ".mli", "source": ".ml", "mir": ".mir", "cmm": ".cmm", "machine": ".machine",
              "json": ".json", "unit": ".miser"}
LONGEST_INPUT = 4096
STACK_BYTES = 512 << 20  # The compiler itself runs on a large stack too.

# Each compiles to little Cmm, and between them they use most of its instructions and attributes.
TINY_PROGRAMS = [
    "let[@zero_alloc] f a i = a.(i) +. 1.",
    "let[@inline] g x = (x, 1)\nlet[@zero_alloc strict] f x = fst (g x) / 3",
    "let[@zero_alloc assume] f g x = try g x with Not_found -> raise_notrace Exit",
    'let f = function 0 -> "a" | 1 -> "b" | 2 -> "c" | 3 -> "d" | _ -> ""',
    'external sin : float -> float = "sin" [@@noalloc]\nlet f n = for i = 0 to n do ignore (sin 1.) done',
]


def small_files(extension: str) -> list[Path]:
    paths = [path for folder in ("tests", "samples", "labs") for path in (ROOT / folder).rglob("*" + extension)]
    return sorted(path for path in paths if path.stat().st_size <= LONGEST_INPUT)


def seeds_of(reader: str, miser: Path, scratch: Path) -> list[bytes]:
    def output(*words: str | Path) -> bytes:
        return subprocess.run([miser, *words], cwd=scratch, capture_output=True).stdout

    def source(name: str, text: str) -> str:
        (scratch / name).write_text(text)
        return name

    seeds = [path.read_bytes() for path in small_files(EXTENSIONS[reader])]
    if reader == "syntax":
        seeds += [path.read_bytes() for path in small_files(".ml")]
    if reader == "source":  # Long ones would take most of the time.
        seeds = [seed for seed in seeds if len(seed) <= LONGEST_INPUT // 4]
    if reader == "mir":
        seeds += [output("dump", f"--stage={stage}", source("a.ml", text))
                  for text in TINY_PROGRAMS for stage in ("erase-borrows", "mir")]
    if reader == "cmm":
        seeds += [output("dump", "--stage=cmm", "-g", source("a.ml", text)) for text in TINY_PROGRAMS]
    if reader == "machine":
        seeds += [output("dump", f"--stage={stage}", source("a.cmm", path.read_text()))
                  for path in small_files(".cmm") if "samples" in path.parts
                  for stage in ("select", "registers", "lay-out")]
    if reader == "json":
        seeds += [output("opt", "--json", path) for path in small_files(".mir") + small_files(".machine")
                  if "samples" in path.parts]
        seeds += [output("opt", "--json", path) for path in small_files(".cmm")]
        seeds += [output("opt", "--json", source("a.ml", text)) for text in TINY_PROGRAMS]
    if reader == "unit":
        output("build", "-c", source("a.ml", "let f x = x + 1"), source("a.mli", "val f : int -> int"))
        output("build", "-c", source("b.ml", "let g x = Some x"))
        output("build", "-c", "-I", ".", source("c.ml", "let h x = B.g (A.f x)"))
        units = [path.read_bytes() for path in sorted(scratch.glob("*.miser"))]
        seeds += units + [unit.partition(b"\n")[2] for unit in units]
    return seeds


def fuzz(reader: str, build: Path, minutes: float) -> bool:
    corpus = build / "corpus" / reader
    with tempfile.TemporaryDirectory() as scratch:
        if not corpus.exists():
            seeds = seeds_of(reader, build / "bin/miser", Path(scratch))
            corpus.mkdir(parents=True)
            for number, seed in enumerate(seeds):
                (corpus / f"seed_{number}").write_bytes(seed)
        command = [str(build / "bin/fuzz_reader"), str(corpus), f"-max_total_time={max(1, round(60 * minutes))}",
                   f"-max_len={LONGEST_INPUT}", "-timeout=120", "-report_slow_units=120",
                   "-rss_limit_mb=4096", "-print_final_stats=1",
                   f"-artifact_prefix=failure_{reader}_", "-mutate_depth=2",
                   "-entropic=0"]  # With so much code, that schedule would take most of the time.
        environment = os.environ | {"MISER_READER": EXTENSIONS[reader], "TMPDIR": scratch,
                                    "ASAN_OPTIONS": "malloc_context_size=2"}
        return subprocess.run(command, env=environment).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reader", action="append", choices=list(EXTENSIONS), help="by default, each in turn")
    parser.add_argument("--minutes", default=20, type=float, help="for each reader")
    parser.add_argument("--build", default="build-sanitize", type=Path)
    args = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, resource.getrlimit(resource.RLIMIT_STACK)[1]))
    failed = [reader for reader in args.reader or EXTENSIONS if not fuzz(reader, args.build.resolve(), args.minutes)]
    print(f"faults in: {', '.join(failed)}" if failed else "no faults")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
