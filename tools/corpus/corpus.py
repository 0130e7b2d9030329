#!/usr/bin/env python3
"""Build other people's OCaml programs, unmodified, with Miser and with ocamlopt, and compare the two.

The sources are Debian's packages, which are unpacked into the work folder and are no part of Miser. A library
is run by the driver in the folder of its name, beside this file. The outputs must be equal, so must the
warnings that both compilers have, and `miser audit` must find no contradiction.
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
WARNINGS = {"partial-application": "5", "non-unit-statement": "10", "unused-variable": "26"}
# Changes that keep a program well typed: a result is dropped, a call is left partial, and a `let` gets an idle twin.
SLIPS = [(r"(?m)^( +)ignore ?(\([^()\n]*(?:\([^()\n]*\)[^()\n]*)*\));$", r"\1(\2; ());"),
         (r"(?m)^( +)(List\.iter [a-z]\w*) [a-z]\w*;$", r"\1(\2; ());"),
         (r"(?m)^( +)(let (?:(?!\b(?:let|in)\b).)*) in$", r"\1let () = (\2 in ()) in \2 in")]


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
    errors: str


def run(command: list[str], folder: Path) -> Run:
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], cwd=folder, capture_output=True)
    errors = done.stderr.decode(errors="replace")
    if done.returncode != 0:
        raise Failed(f"{shlex.join(command)[:200]}: exit {done.returncode}\n{errors[-2000:]}")
    return Run(time.perf_counter() - start, int(errors.split()[-1]) / 1024, done.stdout, errors)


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


def generate_for_ocaml(program: Program, folder: Path) -> None:
    for lexer in folder.glob("*.mll"):
        run(["ocamllex", lexer.name], folder)
    for grammar in folder.glob("*.mly"):
        run(["menhir", *program.menhir_flags.split(), grammar.name] if program.menhir_flags
            else ["ocamlyacc", grammar.name], folder)


def spoil(path: Path) -> None:
    """Give the compilers something to warn of: released code has next to no warnings."""
    text = path.read_text(encoding="latin-1")
    for pattern, slip in SLIPS:
        text = re.sub(pattern, slip, text)
    path.write_text(text, encoding="latin-1")


def compare_warnings(flags: list[str], miser: str, ours: Path, theirs: Path) -> int:
    """Each must be on the same line. Gives their number."""
    said = run([miser, "dump", "--stage=types", *flags, "."], ours).errors
    found = {(Path(file).name, line, WARNINGS[code])
             for file, line, code in re.findall(r"(?m)^(\S+):(\d+):\d+: warning\[([\w-]+)\]", said) if code in WARNINGS}
    said = run(["ocamlopt", "-c", "-stop-after", "typing", "-error-style", "short", *files_in_order(theirs)],
               theirs).errors
    wanted = {(Path(file).name, line, number)
              for file, line, number in re.findall(r'(?m)^File "(.*)", lines? (\d+).*\nWarning (\d+)', said)
              if number in WARNINGS.values()}
    if found != wanted:
        raise Failed(f"only Miser warns of {sorted(found - wanted)}, and only ocamlopt of {sorted(wanted - found)}")
    return len(found)


def compare(name: str, miser: str, work: Path, audits: bool, only_warnings: bool) -> str:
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
    generate_for_ocaml(program, theirs)
    warnings = [compare_warnings(flags, miser, ours, theirs)]
    spoilt = [Path(shutil.copytree(folder, f"{folder}_spoilt")) for folder in (ours, theirs)]
    for path in spoilt[0].glob("*.ml"):
        spoil(path)
        shutil.copy(path, spoilt[1])
    warnings.append(compare_warnings(flags, miser, *spoilt))
    agreed = f"{warnings[0]:4} +{warnings[1] - warnings[0]:5}"
    if only_warnings:
        return agreed
    builds = [run([miser, "build", *flags, ".", "-o", "program"], ours),
              run(["ocamlopt", "-w", "-a", *files_in_order(theirs), "-o", "program"], theirs)]
    runs = [min((run(["./program", *arguments], folder) for _ in range(3)), key=lambda each: each.seconds)
            for folder in (ours, theirs)]
    written = {(folder / program.output).read_bytes() for folder in (ours, theirs) if program.output}
    if runs[0].output != runs[1].output or len(written) > 1:
        raise Failed(f"the outputs of the programs in {work / name} differ")
    if audits:
        run([miser, "audit", *flags, ".", "--", *arguments], ours)
    lines = sum(path.read_bytes().count(b"\n") for path in map(theirs.joinpath, files_in_order(theirs)))
    return (f"{agreed} {lines:7} {builds[0].seconds:8.1f} /{builds[1].seconds:5.1f} {runs[0].seconds:8.2f} /"
            f"{runs[1].seconds:5.2f} {runs[0].megabytes:8.0f} /{runs[1].megabytes:4.0f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", metavar="PROGRAM", help=f"by default all: {' '.join(PROGRAMS)}")
    parser.add_argument("--miser", default="build/bin/miser", type=Path)
    parser.add_argument("--work", default="build/corpus", type=Path)
    parser.add_argument("--no-audit", action="store_true")
    parser.add_argument("--only-warnings", action="store_true", help="build and run nothing")
    options = parser.parse_args()
    if unknown := set(options.programs) - PROGRAMS.keys():
        parser.error(f"no such program: {' '.join(sorted(unknown))}")
    work, status = options.work.resolve(), 0
    try:
        unpack(work / "packages")
    except Failed as failure:
        sys.exit(f"cannot fetch the packages: {failure}")
    print("Miser / ocamlopt   warnings   lines       build (s)         run (s)    memory (MB)")
    for name in options.programs or PROGRAMS:
        try:
            row = compare(name, str(options.miser.resolve()), work, not options.no_audit, options.only_warnings)
            print(f"{name:15}", row, flush=True)
        except Failed as failure:
            print(f"{name:15} FAILED: {failure}", flush=True)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
