"""Makes programs with generic functions, in which every expression is a `dyn` and every recursion uses up a counter."""
import random
import re

from language import DYN, UNIT, Code, Part, Program, definitions

PRELUDE = """\
type shape [@@abstract]
type dot = Dot | Ring of dyn [@@isa shape]
type cell = { mutable held : dyn; fixed : dyn } [@@isa shape]
method Generic.show (_ : shape) = "shape"
method Generic.show (a : 'a array) = Generic.show (Generic.tuple a...)
method Generic.iterate (c : cell) = (c.fixed, true)
method Generic.iterate (c : cell) (again : bool) = if again then dyn (c.held, false) else dyn ()
let heap = ref (dyn 0)
let hook = ref (fun (x : dyn) -> x)
let rec repeat n f x = if n <= 0 then x else repeat (n - 1) f (f x)
let guard f = try f () with No_method _ -> dyn 'n' | Ambiguous_method _ -> dyn 'a' | Bad_cast -> dyn 'b'
method f (n : int) rest... = dyn n
method g (n : int) _ = dyn 0.5
"""
TYPES = ["int", "int", "float", "number", "shape", "(int or string)", "(dyn * dyn)", "(int * dyn)", "unit",
         "Generic.tuple", "dyn", "dyn array", "bool"]
LEAVES = ["(dyn 1)", "(dyn 2.5)", '(dyn "s")', "(dyn ())", "(dyn Dot)", "!heap", "(dyn (n > 1))",
          "(if n > 1 then dyn n else dyn 0.5)"]

# `X` is a new variable and `T` a type. `@` is an expression outside the variable's scope, and `$` one inside it.
FORMS = [
    "let X = @ in if X :? T then $ else $",
    "let X = @ in let ok = n > 1 && X :? T || X :? T in if not ok then $ else $",
    "let X = @ in if n land 1 = 0 then $ else $",
    "let X = @ in dyn ($, $)",
    "let X = @ in try Generic.add $ $ with No_method _ -> X",
    "let X = @ in try ignore (X :?> T); $ with Bad_cast -> $",
    "let X = @ in if X :? (dyn * dyn) then snd (X :?> (dyn * dyn)) else $",
    "let X = @ in if X = $ then $ else X",
    "let mutable X = @ in for _ = 1 to n do X <- @ done; X",
    "let mutable m = @ in for _ = 1 to n do let X = m in m <- $ done; m",
    "let mutable m = @ in let was = m :? T in let X = m in (try m <- $; m <- $ with No_method _ -> ()); "
    "if was then m else X",
    "let mutable m = @ in let mutable was = false in let mutable seen = dyn () in "
    "for i = 0 to n do if was then seen <- m; was <- m :? T; m <- if i = 0 then dyn i else @ done; seen",
    "repeat n (fun X -> $) @",
    "(if n > 1 then fun X -> $ else fun X -> $) @",
    "let X = @ in heap := $; $",
    "let old = !hook in hook := (fun X -> if X :? T then g 0 X else X); old @",
    "let X = @ in match (if n > 1 then Ring $ else Dot) with Dot -> X | Ring inner -> inner",
    "let X = @ in let c = { held = X; fixed = $ } in if n > 2 then c.fixed else Generic.tuple c...",
    "let X = @ in dyn [| X; $ |]",
    "let X = @ in guard (fun () -> Generic.tuple X... $)",
]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = 0

    def program(self) -> Program:
        items = definitions(PRELUDE)
        for _ in range(2):
            items += [self.method() for _ in range(3)]
            items.append(Code(UNIT, ["let () = for n = 0 to 3 do Generic.print (guard (fun () -> ",
                                     self.recursion(["(dyn n)"], 2), "), guard (fun () -> ",
                                     self.expression(["(dyn n)"], 3), ")) done"]))
        return Program(items)

    def method(self) -> Code:
        is_diagonal = self.random.random() < 0.15
        names = ["p", "q"][:2 if is_diagonal else self.random.randint(1, 2)]
        types = ["'a" if is_diagonal else self.random.choice(["dyn", self.random.choice(TYPES)]) for _ in names]
        heading = " ".join(map("({} : {})".format, names, types))
        heading += "..." if not is_diagonal and self.random.random() < 0.25 else ""
        variables = [f"(dyn {name})" for name in ["n", *names]]
        return Code(UNIT, [f"method {self.random.choice('fg')} (n : int) {heading} = if n <= 0 then ",
                           self.random.choice(variables), " else ", self.expression(variables, 3)])

    def recursion(self, variables: list[str], depth: int) -> Code:
        parts: list[Part] = [f"({self.random.choice('fg')} (n - 1)"]
        for _ in range(self.random.randint(1, 2)):
            parts += [" ", self.expression(variables, depth - 1), "..." if self.random.random() < 0.12 else ""]
        return Code(DYN, [*parts, ")"])

    def expression(self, variables: list[str], depth: int) -> Code:
        if depth <= 0 or self.random.random() < 0.12:
            return Code(DYN, [self.random.choice(variables if self.random.random() < 0.65 else LEAVES)])
        if self.random.random() < 0.25:
            return self.recursion(variables, depth)
        self.names += 1
        name = f"v{self.names}"

        def part(piece: str) -> Part:
            if piece in ("@", "$"):
                return self.expression(variables + [name, name] * (piece == "$"), depth - 1)
            return {"X": name, "T": self.random.choice(TYPES)}.get(piece, piece)

        return Code(DYN, ["(", *map(part, re.split(r"([@$]|\b[XT]\b)", self.random.choice(FORMS))), ")"])


def generate_generic(seed: int) -> Program:
    return Generator(seed).program()
