"""The steps of each lab. A lab of your own is a folder, a function here, and a line of the table at the end."""

import json
import os
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Callable, Iterator, NamedTuple

from .lab import CORPUS, ROOT, Lab, Step, exits_with, prints_its_output, python_command, run, solution, transcript

BORROW_CASES = [ROOT / f"tests/cases/borrows/{name}.ml" for name in [
    "sequenced_loops", "shared_cursors", "mixed_cursors", "nested_lists", "pair_two_regions",
    "bad_loop_cursor_after_owner", "bad_loop_third_turn", "bad_loop_wrong_region"]]
BORROW_FUZZER = [ROOT / f"tools/fuzzing/{name}.py" for name in ["borrows", "borrow_programs", "borrow_data_programs"]]
INFERENCE_CASES = [ROOT / f"tests/cases/inference/{name}.ml" for name in [
    "loop_rotation", "grow_recursion", "splat_tuples", "program_simplifier"]]


def liveness(lab: Lab) -> Iterator[Step]:
    yield exits_with(0, "warm_up.cmm", run(lab.program, lab.handout / "warm_up.cmm"))
    for sample in ["tour.ml", "bench/exn_backtrack.ml", "bench/calc_arrays.ml"]:
        cmm = lab.scratch / "sample.cmm"
        dump = run(lab.miser, "dump", "--stage=cmm", ROOT / "samples" / sample)
        cmm.write_text(dump.stdout)
        yield exits_with(0, f"samples/{sample}", run(lab.program, cmm) if dump.returncode == 0 else dump)


def constants(lab: Lab) -> Iterator[Step]:
    interpret = [lab.miser, "opt", "-O0", "--passes=filter,dead-code", "--interpret"]
    for name, target in json.loads((lab.handout / "targets.json").read_text()).items():
        program = lab.handout / "programs" / name
        plain = run(*interpret, program)
        yours = run(*interpret, f"--filter={python_command(lab.files['constants.py'])}", program)
        if yours.returncode != 0 or yours.stdout != plain.stdout:
            yield Step(name, 0, f"{transcript(yours)}Expected:\n{plain.stdout}")
            continue
        before, after = (int(re.findall(r"(?m)^instructions: (\d+)$", each.stderr)[-1]) for each in (plain, yours))
        target = target or before - 1  # A compiled program's count depends on the version of Miser.
        yield Step(name, min(1, max(0, (before - after) / (before - target))),
                   figures=f"from {before} instructions to {after}; the target is {target}")


def verdicts(lab: Lab, program: Path, parts: list[str], *flags: str) -> tuple[dict[str, str], str]:
    """The summary of each function, and the command's transcript."""
    result = run(lab.miser, "check", "--json", *flags, program)
    functions = json.loads(result.stdout)["functions"] if result.returncode == 0 else []
    return {each["name"]: ", ".join(f"{part} = {each[part]}" for part in parts) for each in functions}, \
        transcript(result)


def unsound_rule(lab: Lab) -> Iterator[Step]:
    os.environ["PYTHONPATH"] = str(lab.handout)
    flawed = f"--summaries={python_command(lab.handout / 'analysis.py')}"
    repaired = f"--summaries={python_command(lab.files['repaired.py'])}"
    witness, report = lab.files["witness.ml"], lab.scratch / "audit.json"

    audit = run(lab.miser, "audit", flawed, f"--json={report}", witness)
    found = json.loads(report.read_text()).get("contradictions", []) if report.exists() else []
    is_witness = any(each["cause"] == "analysis" for each in found)
    yield Step("the run of witness.ml contradicts analysis.py", is_witness, transcript(audit))
    yield exits_with(0, "it agrees with Miser's own analysis", run(lab.miser, "audit", witness), is_guard=True)
    audit = run(lab.miser, "audit", repaired, witness)
    yield Step("the witness no longer contradicts repaired.py", is_witness and audit.returncode == 0, transcript(audit))

    if (unseen := solution(lab.name, "precision.ml")).exists():  # It gives the answer away, so a handout lacks it.
        yours, _ = verdicts(lab, unseen, ["nor", "exn"], repaired)
        expected, _ = verdicts(lab, unseen, ["nor", "exn"])
        yield Step("repaired.py gives Miser's verdicts on functions that you have not seen", yours == expected != {})


def merge(lab: Lab) -> Iterator[Step]:
    def joins(miser: Path, source: Path) -> str:
        """Each `join` line shows what reduce left, and the lines from there to `collapse` show merge at work."""
        trace = run(miser, "borrows", "--trace", "--borrow-iterations=20", source).stdout
        return "".join(re.findall(r"^ +join .*\n(?: +merge .*\n)* +collapse .*\n", trace, re.MULTILINE))

    for source in [lab.handout / "cursor.ml", lab.handout / "shared.ml"]:
        yours, expected = joins(lab.program, source), joins(lab.miser, source)
        yield Step(f"the joins of {source.name} are Miser's", bool(yours) and yours == expected,
                   f"Yours:\n{yours}Expected:\n{expected}")
    for case in BORROW_CASES:
        result = run(lab.program, "check", "-O0", "--zero-alloc-check=none", "--borrow-iterations=20", case)
        is_bad = case.name.startswith("bad_")
        yield Step(f"{case.name} is {'rejected' if is_bad else 'accepted'}",
                   result.returncode == int(is_bad) and "borrow-limit" not in result.stderr, transcript(result),
                   is_guard=True)
    fuzzing = run(sys.executable, "-B", BORROW_FUZZER[0], "--miser", lab.program, "--quick", "--count", 50,
                  time_limit=600)
    yield exits_with(0, "random functions that are accepted never trap", fuzzing, is_guard=True)


def type_join(lab: Lab) -> Iterator[Step]:
    joins = lab.handout / "joins.ml"
    yield exits_with(0, "joins.ml runs under --check-types", run(lab.program, "run", "--check-types", joins))
    for call, expected in re.findall(r"\(\* type: (.*) = (.*) \*\)", joins.read_text()):
        result = run(lab.program, "types", "--call", call, joins)
        yield Step(f"{call} is {expected}", result.stdout.strip() == expected, transcript(result))
    for case in INFERENCE_CASES:
        yield prints_its_output(case, run(lab.program, "run", "--check-types", case),
                                f"{case.name} prints the same under --check-types", is_guard=True)


def closures(lab: Lab) -> Iterator[Step]:
    for program in sorted(lab.handout.glob("programs/*.ml")):
        yield prints_its_output(program, run(lab.program, "run", "-O0", "--verify", program))
    for name in ["trap_captured_variable", "church_numerals", "continuations", "parse_arithmetic", "string_search"]:
        program = CORPUS / f"{name}.ml"
        yield prints_its_output(program, run(lab.program, "run", "-O0", "--verify", program), is_guard=True)


def code_motion(lab: Lab) -> Iterator[Step]:
    yours = ["--disable-pass=peel", f"--replace=hoist={python_command(lab.files['hoist.py'])}"]
    for name in ["room_invariant_arithmetic", "room_invariant_nest", "room_invariant_loads"]:
        yield lab.race(name, yours, start=["--disable-pass=peel,hoist"], rival=[], share=0.9)
    for name in ["trap_hoist_division", "trap_hoist_load", "trap_hoist_past_store", "trap_hoist_past_call",
                 "trap_hoist_allocation", "floyd_warshall", "merge_sort", "parse_arithmetic"]:
        yield lab.guard(name, yours)


def selection(lab: Lab) -> Iterator[Step]:
    target = ["--target=x86-64"]
    plain = [*target, f"--after=select={python_command(lab.handout / 'expand.py')}"]
    yours = [*plain, f"--after=select={python_command(lab.files['tiles.py'])}"]
    for name in ["collatz", "queens", "room_addressing", "insertion_sort", "floyd_warshall", "orbit"]:
        yield lab.race(name, yours, start=plain, rival=target, share=0.9)
    for name in ["trap_aliasing_store", "trap_wide_constants", "trap_float_identities", "crc32", "union_find"]:
        yield lab.guard(name, yours)


def registers(lab: Lab) -> Iterator[Step]:
    def by(allocator: Path) -> list[str]:
        return ["--registers=6", f"--replace=registers={python_command(allocator)}"]

    yours, start = by(lab.files["colour.py"]), by(lab.handout / "spill_all.py")
    for name in ["collatz", "gcd", "mandelbrot"]:
        step = lab.race(name, yours, start, rival=by(ROOT / "samples/machine/linear_scan.py"))
        yield replace(step, title=f"{step.title}, against linear scan")
    for name in ["fibonacci", "insertion_sort", "quick_sort", "room_pressure"]:
        step = lab.race(name, yours, start, rival=["--registers=6", "--regalloc=colouring"], share=0.85)
        yield replace(step, title=f"{step.title}, against Miser's colouring")
    for name in ["trap_lost_copy", "trap_swap", "trap_live_across_call", "trap_live_in_handler", "even_odd",
                 "xorshift"]:
        yield lab.guard(name, yours)


def zero_alloc(lab: Lab) -> Iterator[Step]:
    flag, parts = f"--summaries={python_command(lab.files['summaries.py'])}", ["nor", "exn", "div"]
    for program in sorted(lab.handout.glob("programs/*.ml")):
        (yours, failure), (expected, _) = verdicts(lab, program, parts, flag), verdicts(lab, program, parts)
        wrong = "".join(f"{name}: you say {yours[name]}; Miser says {expected[name]}\n"
                        for name in yours if yours[name] != expected[name])
        yield Step(program.name, yours == expected != {}, wrong or failure)
    for name in ["subset_sum", "parse_arithmetic", "continuations", "run_length", "avl_tree"]:
        yield exits_with(0, f"the run of {name}.ml contradicts no summary",
                         run(lab.miser, "audit", flag, CORPUS / f"{name}.ml"), is_guard=True)


class Assignment(NamedTuple):
    folder: str
    files: list[str]  # Those that a student writes.
    steps: Callable[[Lab], Iterator[Step]]
    needs: list[Path] = []  # For a handout, from outside labs/ and samples/.


ASSIGNMENTS = {
    1: Assignment("1-liveness", ["liveness.cpp"], liveness),
    2: Assignment("2-constants", ["constants.py"], constants),
    3: Assignment("3-unsound-rule", ["witness.ml", "repaired.py"], unsound_rule),
    4: Assignment("4-merge", ["merge.cpp"], merge, BORROW_CASES + BORROW_FUZZER),
    5: Assignment("5-type-join", ["join.cpp"], type_join,
                  INFERENCE_CASES + [case.with_suffix(".out") for case in INFERENCE_CASES]),
    6: Assignment("6-closures", ["closures.cpp"], closures),
    7: Assignment("7-code-motion", ["hoist.py"], code_motion),
    8: Assignment("8-selection", ["tiles.py"], selection),
    9: Assignment("9-registers", ["colour.py"], registers),
    10: Assignment("10-zero-alloc", ["summaries.py"], zero_alloc),
}
