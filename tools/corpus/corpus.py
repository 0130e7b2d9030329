#!/usr/bin/env python3
"""Build other people's OCaml programs, unmodified, with Miser and with ocamlopt, and compare the two.

The sources are Debian's packages, which are unpacked into the work folder and are no part of Miser. A library
is run by the driver in the folder of its name, beside this file. The outputs must be equal, and `miser audit`
must find no contradiction.
"""
import argparse
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import time
from dataclasses import dataclass, field
from pathlib import Path

DRIVERS = Path(__file__).resolve().parent
PACKAGES = ["ocaml-source", "libre-ocaml-dev", "libocp-indent-ocaml-dev", "libmenhir-ocaml-dev"]
COMPILER_FOLDERS = ("lex", "parsing", "utils", "boot/menhir")
LIBRARIES = "usr/lib/ocaml"
OCAML_PARSER = ["ocaml/parsing/*.ml", "ocaml/parsing/*.ml[il]", "ocaml/utils/*.ml", "ocaml/utils/*.mli",
                "ocaml/boot/menhir/*"]
SOME_SOURCES = ["ocaml/parsing/*.ml", "ocaml/utils/*.ml", "ocaml/lex/*.ml"]


@dataclass
class Program:
    sources: list[str]  # Patterns, within the unpacked packages.
    arguments: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)  # Patterns for more arguments.
    menhir_flags: str = ""
    output: str = ""  # The file that it writes, if it prints nothing.


PROGRAMS = {
    "ocamllex": Program(["ocaml/lex/*.ml", "ocaml/lex/*.ml[ily]"], ["-o", "out"], ["ocaml/parsing/lexer.mll"],
                        output="out"),
    "re": Program([f"{LIBRARIES}/re/*.ml", f"{LIBRARIES}/re/*.mli"], inputs=SOME_SOURCES),
    "ocp_indent": Program([f"{LIBRARIES}/ocp-indent/{part}/*.ml*" for part in ("lexer", "lib", "utils")],
                          inputs=SOME_SOURCES),
    "menhir": Program([f"{LIBRARIES}/menhirLib/*.ml*"], menhir_flags="--table --inspection"),
    "ocaml_parser": Program(OCAML_PARSER, inputs=SOME_SOURCES),
}


class Failed(Exception):
    pass


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: bytes


def run(command: list[str], folder: Path) -> Run:
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], cwd=folder, capture_output=True)
    if done.returncode != 0:
        errors = done.stderr.decode(errors="replace")[-2000:]
        raise Failed(f"{shlex.join(command)[:200]}: exit {done.returncode}\n{errors}")
    return Run(time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024, done.stdout)


def unpack_compiler(archive: Path, target: Path) -> None:
    """Take only the folders that the programs need, and fill in config.ml as `configure` would."""
    with tarfile.open(archive) as outer:
        inner = next(member for member in outer if member.name.endswith(".orig.tar.gz"))
        with tarfile.open(fileobj=outer.extractfile(inner)) as sources:
            for member in sources:
                member.name = member.name.partition("/")[2]
                if member.isfile() and str(Path(member.name).parent) in COMPILER_FOLDERS:
                    sources.extract(member, target)
    config = (target / "utils/config.mlp").read_text()
    config = re.sub(r"= %%(WINDOWS_UNICODE|PROFINFO_WIDTH)%%", "= 0", config).replace("%%FLEXDLL_DIR%%", "")
    (target / "utils/config.ml").write_text(re.sub(r"= %%\w+%%", "= false", config))


def unpack(packages: Path) -> None:
    if (packages / "ocaml/utils/config.ml").exists():
        return
    packages.mkdir(parents=True, exist_ok=True)
    run(["apt-get", "download", *PACKAGES], packages)
    for package in packages.glob("*.deb"):
        run(["dpkg-deb", "-x", package.name, "."], packages)
    unpack_compiler(next(packages.glob("usr/src/ocaml-source-*.tar")), packages / "ocaml")


def matching(patterns: list[str], packages: Path) -> list[Path]:
    return [path for pattern in patterns for path in sorted(packages.glob(pattern))]


def files_in_order(folder: Path) -> list[str]:
    """Those that main.ml reaches."""
    files: list[str] = []
    pending = ["Main"]
    for module in pending:
        own = [path.name for path in folder.glob(f"{module[0].lower()}{module[1:]}.ml*")
               if path.suffix in (".ml", ".mli")]
        files += own
        if own:
            used = run(["ocamldep", "-modules", *own], folder).output.decode().split()
            pending += sorted(set(used) - set(pending) - {f"{name}:" for name in own})
    return run(["ocamldep", "-sort", *files], folder).output.decode().split()


def build_with_ocaml(program: Program, folder: Path) -> Run:
    for lexer in folder.glob("*.mll"):
        run(["ocamllex", lexer.name], folder)
    for grammar in folder.glob("*.mly"):
        run(["menhir", *program.menhir_flags.split(), grammar.name] if program.menhir_flags
            else ["ocamlyacc", grammar.name], folder)
    return run(["ocamlopt", "-w", "-a", *files_in_order(folder), "-o", "program"], folder)


def compare(name: str, miser: str, work: Path, audits: bool) -> str:
    program, packages = PROGRAMS[name], work / "packages"
    sources = matching(program.sources, packages) + sorted((DRIVERS / name).glob("*"))
    ours, theirs = work / name / "miser", work / name / "ocamlopt"
    shutil.rmtree(work / name, ignore_errors=True)
    for folder in (ours, theirs):
        folder.mkdir(parents=True)
        for source in sources:
            shutil.copy(source, folder)
    flags = [f"--menhir-flags={program.menhir_flags}"] if program.menhir_flags else []
    arguments = program.arguments + [str(path) for path in matching(program.inputs, packages)]
    builds = [run([miser, "build", *flags, ".", "-o", "program"], ours), build_with_ocaml(program, theirs)]
    runs = [min((run(["./program", *arguments], folder) for _ in range(3)), key=lambda each: each.seconds)
            for folder in (ours, theirs)]
    written = {(folder / program.output).read_bytes() for folder in (ours, theirs) if program.output}
    if runs[0].output != runs[1].output or len(written) > 1:
        raise Failed(f"the outputs of the programs in {work / name} differ")
    if audits:
        run([miser, "audit", *flags, ".", "--", *arguments], ours)
    lines = sum(path.read_bytes().count(b"\n") for path in map(theirs.joinpath, files_in_order(theirs)))
    return (f"{lines:7} {builds[0].seconds:8.1f} /{builds[1].seconds:5.1f} {runs[0].seconds:8.2f} /"
            f"{runs[1].seconds:5.2f} {runs[0].megabytes:8.0f} /{runs[1].megabytes:4.0f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", metavar="PROGRAM", help=f"by default all: {' '.join(PROGRAMS)}")
    parser.add_argument("--miser", default="build/bin/miser", type=Path)
    parser.add_argument("--work", default="build/corpus", type=Path)
    parser.add_argument("--no-audit", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.programs) - PROGRAMS.keys():
        parser.error(f"no such program: {' '.join(sorted(unknown))}")
    work, status = options.work.resolve(), 0
    try:
        unpack(work / "packages")
    except Failed as failure:
        sys.exit(f"cannot fetch the packages: {failure}")
    print("Miser / ocamlopt  lines       build (s)         run (s)    memory (MB)")
    for name in options.programs or PROGRAMS:
        try:
            print(f"{name:15}", compare(name, str(options.miser.resolve()), work, not options.no_audit), flush=True)
        except Failed as failure:
            print(f"{name:15} FAILED: {failure}", flush=True)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
