"""Makes small functions that raise, catch and pass on exceptions, and allocate only here and there.

Most of their summaries are `safe` or `bot` by a narrow margin, and many runs take most of their paths. So the audit
finds a handler that is not charged for what it catches.
"""
import random

from language import UNIT, Code, Program

PRELUDE = """exception A
exception B
exception C of int
exception D of int
exception Alias = C
let state = ref 1
let flip () = state := (!state * 1103515245 + 12345) land 0x3fffffff; !state land 0x10000 = 0
let kept = ref Not_found
let waste () = ignore (Sys.opaque_identity (ref 0))
let cells = [| 0 |]
let[@inline never] throw e = raise e
let run f = for _ = 1 to 200 do print_char (match f 2 with () -> '.' | exception A -> 'a' | exception _ -> 'x') done"""
LEAVES = ["()", "()", "waste ()", "raise A", "raise B", "raise_notrace B", "raise (C n)", "raise (D n)", "raise (D 1)",
          "raise Not_found", "failwith (string_of_int n)", "cells.(n) <- 1", "ignore (1 / n)", "raise !kept",
          "raise (if flip () then A else C n)"]
PATTERNS = ["A", "B", "A | B", "C _", "Alias _", "D 1", "D _", "Not_found", "Failure _", "Invalid_argument _",
            "Division_by_zero"]
FUNCTION_COUNT = 40


def statement(chooser: random.Random, depth: int, callees: list[str], caught: list[str]) -> str:
    def part(*bound: str) -> str:
        return f"({statement(chooser, depth - 1, callees, [*caught, *bound])})"

    def handler() -> str:
        name = f"e{len(caught)}"
        cases = [f"({pattern}) as {name}{chooser.choice(['', '', ' when flip ()'])} -> {part(name)}"
                 for pattern in chooser.sample(PATTERNS, chooser.randint(0, 2))]
        if not cases or chooser.random() < 0.2:
            cases.append(f"{name} -> {part(name)}; {chooser.choice(['()', f'raise {name}', f'raise {name}'])}")
        return " | ".join(cases)

    if depth == 0 or chooser.random() < 0.15:
        uses = [form.format(name) for name in caught for form in ("raise {}", "raise {}", "throw {}", "kept := {}")]
        return chooser.choice(chooser.choice([choices for choices in (LEAVES, callees, uses) if choices]))
    match chooser.randrange(12):
        case 0 | 1 | 2 | 3:
            return f"if flip () then {part()} else {chooser.choice(['()', part()])}"
        case 4:
            return f"{part()}; {part()}"
        case 5:
            return f"for _ = 1 to 2 do {part()} done"
        case 6:
            return f"let exception L in try if flip () then raise L; {part()} with L -> {part()}"
    return f"try {part()} with {handler()}"


def generate_handlers(seed: int) -> Program:
    chooser = random.Random(seed)
    lines = PRELUDE.split("\n")
    for number in range(FUNCTION_COUNT):
        callees = [f"f{earlier} n" for earlier in range(max(0, number - 4), number)] * 2
        body = statement(chooser, chooser.randint(1, 3), [*callees, f"if n > 0 then f{number} (n - 1)"], [])
        lines += [f"let{chooser.choice(['', '[@inline never]'])} rec f{number} (n : int) : unit = {body}",
                  f"let () = run f{number}"]
    return Program([Code(UNIT, [line]) for line in lines])
