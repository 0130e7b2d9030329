"""Random well-typed functions over slots, fields, elements, options and list cursors.

Nothing here knows the rules of borrowing, so most of the functions are wrong. Each statement starts a line of its
own, so that one which the checker reports can be deleted. Branches ask `flip`, which the run's input drives.
"""
import random
from dataclasses import dataclass, field, replace
from typing import Callable

PRELUDE = """\
type lst = Nil | Cons of int * lst [@@owned]
type pair = { mutable x : int; mutable y : int; mutable items : lst } [@@owned]
let state = ref 0 and fuel = ref 0 and total = ref 0
let flip () = decr fuel; state := (!state * 1103515245 + 12345) land 0xfffffff; !fuel > 0 && !state land 0x3000 <> 0
let see n = total := (!total * 31 + n) land 0xffffff
let risk () = if not (flip ()) then raise Exit
let rec range n = if n = 0 then Nil else Cons (n, range (n - 1))
let rec show (l : &lst) : unit = match l with Nil -> () | Cons (h, t) -> see !h; show t
let consume (l : lst) = show (&l)
let add (r : &mut int) (s : &int) : unit = r := (!r + !s) land 0xffff
let pick (r : &'a mut int) (s : &'a mut int) : &'a mut int = if flip () then r else s
let first (r : &'a mut int) (s : &mut int) : &'a mut int = s := 7; r
let cross (r : &'a mut int) (s : &'b mut int) : &'b mut int * &'a mut int = (s, r)
let head (l : &mut lst) : (&mut int) option = match l with Nil -> None | Cons (h, _) -> Some h
let rest (l : &mut lst) : &mut lst = match l with Nil -> raise Exit | Cons (_, t) -> t
let drive (f : &'a mut lst -> &'a mut int -> &mut int -> &'a mut int) inputs =
  for input = 1 to inputs do
    state := input * 7919; fuel := 60;
    let mutable l = range 4 in
    let mutable near = 1 in
    let mutable far = 2 in
    (try let r = f (&mut l) (&mut near) (&mut far) in far <- far + 1; r := !r + 1 with Exit -> ());
    show (&l); see near; see far
  done
"""

HEADER = """\
let f{number} (p : &'a mut lst) (u : &'a mut int) (q : &mut int) : &'a mut int =
  let mutable a = 1 in let mutable b = 2 in let mutable c = 3 in let cells = [| 4; 5; 6 |] in
  let mutable l = range 3 in let mutable pt = {{ x = 7; y = 8; items = range 2 }} in
  let mutable r = {r} in let mutable s = {s} in let mutable v = {v} in
  let mutable o : (&mut int) option = None in let mutable cur = {cur} in let mutable other = &mut pt.items in"""

FOOTER = """\
let () =
  let inputs = int_of_string Sys.argv.(1) in
  let all = [| {names} |] in
  if Array.length Sys.argv > 2 then drive all.(int_of_string Sys.argv.(2)) inputs
  else Array.iteri (fun i f -> Printf.printf "f%d %!" i; drive f inputs; Printf.printf "%d\\n" !total) all
"""


@dataclass(eq=False)
class Statement:
    """Lines of text, with blocks of statements between them."""
    parts: list["str | list[Statement]"]
    is_deleted: bool = False


@dataclass
class Scope:
    ints: list[str]  # Writable places.
    lists: list[str]
    borrows: list[str] = field(default_factory=list)  # Variables of type `&mut int`, and of `&mut lst`.
    cursors: list[str] = field(default_factory=list)
    depth: int = 0
    in_loop: bool = False

    def inner(self, borrow: str = "", cursor: str = "", slot: str = "") -> "Scope":
        """A new name is listed several times, to make it likely to be used."""
        return replace(self, depth=self.depth + 1, ints=self.ints + [slot] * 3 * bool(slot),
                       borrows=self.borrows + [borrow] * 3 * bool(borrow),
                       cursors=self.cursors + [cursor] * 3 * bool(cursor))


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = 0

    def one(self, *choices: Callable[[], str]) -> str:
        return self.random.choice(choices)()

    def name(self) -> str:
        self.names += 1
        return f"n{self.names}"

    def int_place(self, scope: Scope) -> str:
        return self.random.choice(scope.ints + ["!" + name for name in scope.borrows])

    def list_place(self, scope: Scope) -> str:
        return self.random.choice(scope.lists + ["!" + name for name in scope.cursors])

    def borrow(self, scope: Scope, depth: int = 0) -> str:
        def inner() -> str:
            return self.borrow(scope, depth + 1)

        if depth > 1 or self.random.random() < 0.75:
            return f"(&mut {self.int_place(scope)})"
        return self.one(lambda: f"(if flip () then {inner()} else {inner()})",
                        lambda: f"(pick {inner()} {inner()})",
                        lambda: f"(first {inner()} {inner()})",
                        lambda: f"(match o with Some k -> k | None -> {inner()})",
                        lambda: f"(try risk (); {inner()} with Exit -> {inner()})")

    def cursor(self, scope: Scope) -> str:
        def plain() -> str:
            return f"(&mut {self.list_place(scope)})"

        return self.one(plain, plain, lambda: f"(rest {plain()})",
                        lambda: f"(if flip () then {plain()} else {plain()})")

    def simple(self, scope: Scope) -> str:
        choice = self.random.choice
        return self.one(
            lambda: f"see {self.int_place(scope)}",
            lambda: f"{choice(scope.borrows)} := {self.random.randrange(100)}",
            lambda: f"{choice(scope.borrows)} := {self.int_place(scope)} + 1",
            lambda: f"{choice(scope.ints)} <- {self.random.randrange(100)}",
            lambda: f"{choice('rs')} <- {self.borrow(scope)}",
            lambda: f"{choice('rs')} <- {self.borrow(scope)}",
            lambda: f"v <- & {self.int_place(scope)}",
            lambda: "see !v",
            lambda: self.one(lambda: "o <- None", lambda: f"o <- Some {self.borrow(scope)}",
                             lambda: f"o <- head {self.cursor(scope)}"),
            lambda: f"add {self.borrow(scope)} (& {self.int_place(scope)})",
            lambda: f"{choice(['cur', 'other'])} <- {self.cursor(scope)}",
            lambda: f"show (& {self.list_place(scope)})",
            lambda: self.one(lambda: f"consume {choice(scope.lists)}", lambda: f"{choice(scope.lists)} <- range 2",
                             lambda: f"{choice(scope.cursors)} := Cons (9, Borrow.replace {self.cursor(scope)} Nil)"),
            lambda: self.one(lambda: "(let old = r in r <- s; s <- old)",
                             lambda: f"(let y, z = cross {self.borrow(scope)} {self.borrow(scope)} in r <- y; s <- z)"),
            lambda: self.one(lambda: "risk ()", lambda: f"if not (flip ()) then [%return {self.borrow(scope)}]"),
            lambda: f"if not (flip ()) then [%{choice(['break', 'continue'])}]" if scope.in_loop else "see 0")

    def compound(self, scope: Scope) -> list["str | list[Statement]"]:
        inner, name, second = scope.inner(), self.name(), self.name()
        loop = replace(inner, in_loop=True)
        match self.random.randrange(11):
            case 0 | 1:
                return ["if flip () then begin", self.block(inner), "end else begin", self.block(inner), "end"]
            case 2 | 3:
                return ["while flip () do", self.block(loop), "done"]
            case 4:
                return ["for _ = 1 to (if flip () then 3 else 0) do", self.block(loop), "done"]
            case 5:
                return ["(try", self.block(inner), "; risk () with Exit ->", self.block(inner), ")"]
            case 6:
                return [f"(let {name} = {self.borrow(scope)} in", self.block(scope.inner(borrow=name)), ")"]
            case 7:
                return [f"(let mutable {name} = 5 in", self.block(scope.inner(slot=name)), ")"]
            case 8:
                return ["(match o with None ->", self.block(inner),
                        f"| Some {name} ->", self.block(scope.inner(borrow=name)), ")"]
            case _:
                cursor = self.random.choice(["cur", "other"])
                guard = self.random.choice(["", "", f" when !{name} > 1"])
                body = self.block(scope.inner(borrow=name, cursor=second))
                body.insert(self.random.randint(0, len(body)), Statement([f"{cursor} <- {second}"]))
                return [f"(match {cursor} with Cons ({name}, {second}){guard} ->", body,
                        "| _ ->", self.block(inner), ")"]

    def block(self, scope: Scope) -> list[Statement]:
        count = self.random.randint(6, 12) if scope.depth == 0 else self.random.randint(0, 4)
        nests = 0.35 if scope.depth < 3 else 0
        return [Statement(self.compound(scope) if self.random.random() < nests else [self.simple(scope)])
                for _ in range(count)]

    def function(self, number: int) -> Statement:
        """Each works on a few of the places, so that its statements often meet."""
        choice = self.random.choice
        ints = self.random.sample(["a", "b", "c", "pt.x", "pt.y", "cells.(1)", "cells.(2)"], 3)
        scope = Scope(ints, ["l", "pt.items"], ["r", "s", "r", "s", choice("uq")], ["cur", "cur", "other", "p"])
        header = HEADER.format(number=number, r=choice(["&mut a", "u"]), s=choice(["&mut b", "q"]),
                               v=choice(["&c", "&pt.x"]), cur=choice(["p", "&mut l"]))
        body = self.block(scope) + [Statement([f"[%return {choice(['r', 's', 'u'])}]"])]
        return Statement([*header.split("\n"), body, "; raise Exit"])


@dataclass
class Listing:
    text: str
    statements: dict[int, tuple[int, Statement]]  # By line, with the number of the function.


def list_program(functions: list[Statement]) -> Listing:
    lines = PRELUDE.splitlines()
    statements = {}

    def add(statement: Statement, number: int, indent: str) -> None:
        for part in statement.parts:
            if isinstance(part, str):
                lines.append(indent + part)
                statements[len(lines)] = number, statement
                continue
            for inner in part:
                if not inner.is_deleted:
                    add(inner, number, indent + "  ")
                    lines[-1] += ";"
            lines.append(indent + "  ()")

    for number, function in enumerate(functions):
        add(function, number, "")
    names = "; ".join(f"f{number}" for number in range(len(functions)))
    return Listing("\n".join(lines) + "\n" + FOOTER.format(names=names), statements)
