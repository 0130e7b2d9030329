#!/usr/bin/env python3
"""Compare the borrow checker's verdicts with rustc's, on short random functions written in both languages.

Each disagreement is shrunk, by deleting statements while it lasts, and then sorted by its error and its forms.
docs/borrows.md explains each kind. One that fits no kind fails the run.
"""
import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator, NamedTuple


class Twin(NamedTuple):
    ml: str
    rust: str


def fill(ml: str, rust: str, *parts: Twin) -> Twin:
    return Twin(ml.format(*(part.ml for part in parts)), rust.format(*(part.rust for part in parts)))


PRELUDE = Twin("""\
type 'r cell = { mutable at : &'r mut int; mutable count : int }
let flip () = Sys.opaque_identity true
let aim (w : &mut &'r mut int) (r : &'r mut int) : unit = w := r
let target (w : &'s mut &mut int) : &'s mut int = !w
let same (w : &'s mut &'r mut int) : &'s mut &'r mut int = w
let often (f : &fun (unit -> unit)) : unit = f ()
""", """\
#![allow(warnings)]
struct Cell<'r> { at: &'r mut i32, count: i32 }
fn flip() -> bool { true }
fn aim<'r>(w: &mut &'r mut i32, r: &'r mut i32) { *w = r }
fn target<'s>(w: &'s mut &mut i32) -> &'s mut i32 { *w }
fn same<'s, 'r>(w: &'s mut &'r mut i32) -> &'s mut &'r mut i32 { w }
fn often(f: &mut dyn FnMut()) { f() }
""")

# A function is one line, so an error's line says which it is in.
FUNCTION = Twin(
    "let f{} (p : &mut &'a mut int) (u : &'a mut int) (q : &mut int) : unit = "
    "let mutable a = 0 in let mutable b = 0 in let mutable c = 0 in let mutable d = 0 in "
    "let mutable r = &mut a in let mutable s = &mut b in let mutable k = {{ at = &mut d; count = 0 }} in "
    "let mutable w = &mut r in let mutable v = &c in {} ()\n",
    "fn f{}<'a>(p: &mut &'a mut i32, u: &'a mut i32, q: &mut i32) {{ let (mut a, mut b, mut c, mut d) = (0, 0, 0, 0); "
    "let mut r = &mut a; let mut s = &mut b; let mut k = Cell {{ at: &mut d, count: 0 }}; let mut w = &mut r; "
    "let mut v = &c; {} }}\n")

HOLDERS = [Twin("r", "r"), Twin("s", "s"), Twin("k.at", "k.at"), Twin("!w", "*w"), Twin("!p", "*p")]
NUMBERS = [Twin("a", "a"), Twin("b", "b"), Twin("c", "c"), Twin("k.count", "k.count"), Twin("!u", "*u"),
           Twin("!q", "*q")] + [fill("!({})", "*{}", holder) for holder in HOLDERS]
BLOCKS = [Twin("if flip () then ({} ())", "if flip() {{ {} }}"),
          Twin("while flip () do {} () done", "while flip() {{ {} }}"),
          Twin("often (fun () -> {} ())", "often(&mut || {{ {} }})")]


@dataclass(frozen=True)
class Statement:
    text: Twin
    body: "Body | None" = None


Body = tuple[Statement, ...]


def assignment(place: Twin, value: Twin) -> Twin:
    is_target = place.ml.startswith("!")
    return fill("{} := {}" if is_target else "{} <- {}", "{} = {}", Twin(place.ml[is_target:], place.rust), value)


def statement(source: random.Random, depth: int) -> Statement:
    if depth < 2 and source.random() < 0.2:
        block = source.choice(BLOCKS)
        return Statement(block, tuple(statement(source, depth + 1) for _ in range(source.randint(1, 2))))

    def nested() -> Twin:
        plain = fill("(&mut {})", "&mut {}", source.choice(HOLDERS))
        return fill("(same {})", "same({})", plain) if source.random() < 0.2 else plain

    def borrow() -> Twin:
        if source.random() < 0.85:
            return fill("(&mut {})", "&mut {}", source.choice(NUMBERS))
        return fill("(target {})", "target({})", nested())

    write = assignment(source.choice(NUMBERS), Twin("1", "1"))
    return Statement(source.choice([
        write, write, write, Twin("print_int !v", "drop(*v)"), fill("v <- & {}", "v = &{}", source.choice(NUMBERS)),
        assignment(source.choice(HOLDERS), borrow()), assignment(source.choice(HOLDERS[:3]), borrow()),
        fill("w <- {}", "w = {}", nested()), fill("aim {} {}", "aim({}, {})", nested(), borrow()),
        fill("Borrow.swap {} {}", "std::mem::swap({}, {})", nested(), nested())]))


def spell(body: Body) -> Twin:
    parts = [each.text if each.body is None else fill(*each.text, spell(each.body)) for each in body]
    return Twin("".join(part.ml + "; " for part in parts), "".join(part.rust + "; " for part in parts))


def smaller(body: Body) -> Iterator[Body]:
    for index, each in enumerate(body):
        before, after = body[:index], body[index + 1:]
        yield before + after
        if each.body is not None:
            yield before + each.body + after
            yield from (before + (replace(each, body=less),) + after for less in smaller(each.body))


def verdicts(bodies: list[Body], miser: str, folder: Path) -> list[tuple[str, str]]:
    """The first error of each function under Miser and under rustc. Empty where there is none."""
    functions = [fill(*FUNCTION, Twin(str(number), str(number)), spell(body)) for number, body in enumerate(bodies)]
    for side, name in enumerate(["twins.ml", "twins.rs"]):
        (folder / name).write_text(PRELUDE[side] + "".join(function[side] for function in functions))
    ours = subprocess.run([miser, "borrows", "--json", "twins.ml"], cwd=folder, capture_output=True, text=True)
    theirs = subprocess.run(["rustc", "--edition=2018", "--crate-type=lib", "--emit=metadata", "--error-format=json",
                             "twins.rs"], cwd=folder, capture_output=True, text=True)
    found: list[dict[int, str]] = [{}, {}]
    for error in json.loads(ours.stdout)["diagnostics"]:
        if error["severity"] == "error":
            found[0].setdefault(error["line"] - PRELUDE.ml.count("\n") - 1, error["code"])
    for error in map(json.loads, theirs.stderr.splitlines()):
        for span in error["spans"]:
            if span["is_primary"]:
                code = error["code"]["code"] if error["code"] else "region"
                found[1].setdefault(span["line_start"] - PRELUDE.rust.count("\n") - 1, code)
    return [(found[0].get(number, ""), found[1].get(number, "")) for number in range(len(bodies))]


def kind_of(text: str, ours: str, theirs: str) -> str:
    if ours:
        return "stores among captures" if ours == "borrow-escapes" and "often" in text else "unexplained"
    if theirs in ("E0499", "E0502", "E0503", "E0505", "E0506"):
        return "an ended borrow is not used again"
    if theirs == "E0597":
        return "a variable holds borrows of two lifetimes"
    return "a reborrow replaces its own source" if theirs in ("E0521", "E0621", "region") else "unexplained"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--miser", default="build/bin/miser")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=2000, help="how many functions")
    parser.add_argument("--examples", type=int, default=1, help="how many of each kind to print")
    options = parser.parse_args()
    source = random.Random(options.seed)
    bodies = [tuple(statement(source, 0) for _ in range(source.randint(2, 4))) for _ in range(options.count)]
    with tempfile.TemporaryDirectory(prefix="miser-twins-") as folder:
        def judge(some: list[Body]) -> list[tuple[str, str]]:
            return verdicts(some, str(Path(options.miser).resolve()), Path(folder))

        judged = list(zip(bodies, judge(bodies)))
        print(f"{sum(not any(pair) for _, pair in judged):5} both accept")
        print(f"{sum(all(pair) for _, pair in judged):5} both reject")
        shrinking = [(body, pair) for body, pair in judged if any(pair) and not all(pair)]
        kinds = defaultdict(list)
        while shrinking:
            tries = list({less: None for body, _ in shrinking for less in smaller(body)})
            known = dict(zip(tries, judge(tries)))
            for body, (ours, theirs) in [shrinking.pop() for _ in range(len(shrinking))]:
                rejects = [bool(ours), bool(theirs)]
                less = next((each for each in smaller(body) if [*map(bool, known[each])] == rejects), None)
                if less is None:
                    kinds[kind_of(spell(body).ml, ours, theirs)].append(spell(body).ml)
                else:
                    shrinking.append((less, known[less]))
    for kind, texts in sorted(kinds.items()):
        examples = sorted(set(texts), key=lambda text: (len(text), text))[:options.examples]
        print(f"{len(texts):5} {kind}", *examples, sep="\n        ")
    return int("unexplained" in kinds)


if __name__ == "__main__":
    sys.exit(main())
