"""Random well-typed functions over slots, fields, elements, options and list cursors.

Nothing here knows the rules of borrowing, so most of the functions are wrong. Each statement starts a line of its
own, so that one which the checker reports can be deleted. Branches ask `flip`, which the run's input drives.
"""
import random
from dataclasses import dataclass, field, replace
from typing import Callable

# What the places hold. A `dyn` changes its type as it is written, so inference must see writes through borrows.
NUMBERS = [
    "type num = int let num (n : int) = n let whole (n : num) = n",
    "type num = float let num n = float n +. 0.5 let whole = truncate",
    """\
type num = dyn
let num n = match n mod 3 with 0 -> dyn n | 1 -> dyn (float n) | _ -> dyn (n, [ n ])
method rounded (n : int) = n
method rounded (x : float) = truncate x
method rounded (p : int * int list) = List.hd (snd p)
let whole (n : num) = (rounded n :?> int)"""]

PRELUDE = """\
type lst = Nil | Cons of num * lst [@@owned]
type pair = { mutable x : num; mutable y : num; mutable items : lst } [@@owned]
let state = ref 0 and fuel = ref 0 and total = ref 0
let flip () = decr fuel; state := (!state * 1103515245 + 12345) land 0xfffffff; !fuel > 0 && !state land 0x3000 <> 0
let see n = total := (!total * 31 + whole n) land 0xffffff
let next n = num (whole n + 1)
let risk () = if not (flip ()) then raise Exit
let rec range n = if n = 0 then Nil else Cons (num n, range (n - 1))
let rec show (l : &lst) : unit = match l with Nil -> () | Cons (h, t) -> see !h; show t
let consume (l : lst) = show (&l)
let add (r : &mut num) (s : &num) : unit = r := num ((whole !r + whole !s) land 0xffff)
let pick (r : &'a mut num) (s : &'a mut num) : &'a mut num = if flip () then r else s
let first (r : &'a mut num) (s : &mut num) : &'a mut num = s := num 7; r
let cross (r : &'a mut num) (s : &'b mut num) : &'b mut num * &'a mut num = (s, r)
let head (l : &mut lst) : (&mut num) option = match l with Nil -> None | Cons (h, _) -> Some h
let rest (l : &mut lst) : &mut lst = match l with Nil -> raise Exit | Cons (_, t) -> t
let drive (f : &'a mut lst -> &'a mut num -> &mut num -> &'a mut num) inputs =
  for input = 1 to inputs do
    state := input * 7919; fuel := 60;
    let mutable l = range 4 in
    let mutable near = num 1 in
    let mutable far = num 2 in
    (try let r = f (&mut l) (&mut near) (&mut far) in far <- next far; r := next !r with Exit -> ());
    show (&l); see near; see far
  done
"""

HEADER = """\
let f{number} (p : &'a mut lst) (u : &'a mut num) (q : &mut num) : &'a mut num =
  let mutable a = num 1 in let mutable b = num 2 in let mutable c = num 3 in let cells = [| num 4; num 5; num 6 |] in
  let mutable l = range 3 in let mutable pt = {{ x = num 7; y = num 8; items = range 2 }} in
  let mutable r = {r} in let mutable s = {s} in let mutable v = {v} in
  let mutable o : (&mut num) option = None in let mutable cur = {cur} in let mutable other = &mut pt.items in"""

REFUSED = "(* refused *)"  # Marks a statement whose very form is an error.

FOOTER = """\
let () =
  let inputs = int_of_string Sys.argv.(1) in
  let run (name, f) = Printf.printf "%s %!" name; drive f inputs; Printf.printf "%d\\n" !total in
  List.iter (fun each -> if Array.length Sys.argv = 2 || fst each = Sys.argv.(2) then run each) [ {names} ]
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
    borrows: list[str] = field(default_factory=list)  # Variables of type `&mut num`, and of `&mut lst`.
    cursors: list[str] = field(default_factory=list)
    depth: int = 0
    in_loop: bool = False
    is_captured: bool = False  # In an inner function, which can neither move the variables nor return from their frame.

    def inner(self, borrow: str = "", cursor: str = "", slot: str = "") -> "Scope":
        """A new name is listed several times, to make it likely to be used."""
        return replace(self, depth=self.depth + 1, ints=self.ints + [slot] * 3 * bool(slot),
                       borrows=self.borrows + [borrow] * 3 * bool(borrow),
                       cursors=self.cursors + [cursor] * 3 * bool(cursor))


class Generator:
    prelude = PRELUDE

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
            lambda: f"{choice(scope.borrows)} := num {self.random.randrange(100)}",
            lambda: f"{choice(scope.borrows)} := next {self.int_place(scope)}",
            lambda: f"{choice(scope.ints)} <- num {self.random.randrange(100)}",
            lambda: f"{choice('rs')} <- {self.borrow(scope)}",
            lambda: f"{choice('rs')} <- {self.borrow(scope)}",
            lambda: f"v <- & {self.int_place(scope)}",
            lambda: "see !v",
            lambda: self.one(lambda: "o <- None", lambda: f"o <- Some {self.borrow(scope)}",
                             lambda: f"o <- head {self.cursor(scope)}"),
            lambda: f"add {self.borrow(scope)} (& {self.int_place(scope)})",
            lambda: f"{choice(['cur', 'other'])} <- {self.cursor(scope)}",
            lambda: f"show (& {self.list_place(scope)})",
            lambda: self.one(lambda: "risk ()" if scope.is_captured else f"consume {choice(scope.lists)}",
                             lambda: f"{choice(scope.lists)} <- range 2",
                             lambda: f"{choice(scope.cursors)} := Cons (num 9, "
                                     f"Borrow.replace {self.cursor(scope)} Nil)"),
            lambda: self.one(lambda: "(let old = r in r <- s; s <- old)",
                             lambda: f"(let y, z = cross {self.borrow(scope)} {self.borrow(scope)} in r <- y; s <- z)"),
            lambda: "risk ()" if scope.is_captured else self.one(
                lambda: "risk ()", lambda: f"if not (flip ()) then [%return {self.borrow(scope)}]"),
            lambda: f"if not (flip ()) then [%{choice(['break', 'continue'])}]" if scope.in_loop else "risk ()")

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
                return [f"(let mutable {name} = num 5 in", self.block(scope.inner(slot=name)), ")"]
            case 8:
                return ["(match o with None ->", self.block(inner),
                        f"| Some {name} ->", self.block(scope.inner(borrow=name)), ")"]
            case _:
                cursor = self.random.choice(["cur", "other"])
                guard = self.random.choice(["", "", f" when whole !{name} > 1"])
                body = self.block(scope.inner(borrow=name, cursor=second))
                body.insert(self.random.randint(0, len(body)), Statement([f"{cursor} <- {second}"]))
                return [f"(match {cursor} with Cons ({name}, {second}){guard} ->", body,
                        "| _ ->", self.block(inner), ")"]

    def block(self, scope: Scope) -> list[Statement]:
        count = self.random.randint(6, 12) if scope.depth == 0 else self.random.randint(0, 4)
        nests = 0.35 if scope.depth < 3 else 0
        return [Statement(self.compound(scope) if self.random.random() < nests else [self.simple(scope)])
                for _ in range(count)]

    def header(self, number: int) -> str:
        choice = self.random.choice
        return HEADER.format(number=number, r=choice(["&mut a", "u"]), s=choice(["&mut b", "q"]),
                             v=choice(["&c", "&pt.x"]), cur=choice(["p", "&mut l"]))

    def function(self, number: int) -> Statement:
        """Each works on a few of the places, so that its statements often meet."""
        choice = self.random.choice
        ints = self.random.sample(["a", "b", "c", "pt.x", "pt.y", "cells.(1)", "cells.(2)"], 3)
        scope = Scope(ints, ["l", "pt.items"], ["r", "s", "r", "s", choice("uq")], ["cur", "cur", "other", "p"])
        header = self.header(number)
        body = self.block(scope) + [Statement([f"[%return {choice(['r', 's', 'u'])}]"])]
        return Statement([*header.split("\n"), body, "; raise Exit"])


@dataclass
class Listing:
    text: str
    statements: dict[int, tuple[int, Statement]]  # By line, with the number of the function.


def list_program(prelude: str, functions: dict[int, Statement]) -> Listing:
    lines = prelude.splitlines()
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

    for number, function in functions.items():
        add(function, number, "")
    names = "; ".join(f'("f{number}", f{number})' for number in functions)
    return Listing("\n".join(lines) + "\n" + FOOTER.format(names=names), statements)
