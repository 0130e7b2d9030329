"""Extends borrow_programs.py with borrows in data: borrows of borrows, types with regions, and captures."""
from dataclasses import replace

import borrow_programs
from borrow_programs import REFUSED, Generator, Scope, Statement

# The driver goes on using what a function stored, even after an exception, and after ending the other region.
PRELUDE = borrow_programs.PRELUDE + """\
type 'r cell = { mutable at : &'r mut num; mutable count : num }
type 'r iter = { mutable todo : (&'r mut lst) option }
type 'r entry = Nothing | Found of &'r mut num | Vacant of num * &'r mut lst | Boxed of 'r cell
  | Inline of { mutable at_ : &'r mut num }
let aim (w : &mut &'r mut num) (r : &'r mut num) : unit = w := r; risk ()
let target (w : &'s mut &mut num) : &'s mut num = !w
let same (w : &'s mut &'r mut num) : &'s mut &'r mut num = w
let either (w : &'s mut &'r mut num) (x : &'s mut &'r mut num) : &'s mut &'r mut num = if flip () then w else x
let field (k : &'s mut 'r cell) : &'s mut &'r mut num = &mut !k.at
let level (w : &'s &mut num) : &'s num = & !(!w)
let inner (w : & &'r num) : &'r num = !w
let step (it : &mut 'r iter) : (&'r mut num) option =
  match Borrow.replace (&mut !it.todo) None with Some (Cons (h, t)) -> !it.todo <- Some t; Some h | _ -> None
let exchange (x : &mut ''a) (y : &mut ''a) : unit = Borrow.swap x y
let often (f : &fun (unit -> unit)) : unit = while flip () do f () done
let around (f : &fun (unit -> unit)) (r : &mut num) : unit = r := next !r; often f; r := next !r
let both (f : &fun (unit -> unit)) (g : &fun (unit -> unit)) : unit = often f; often g; f ()
let later = ref ignore
let keep (f : unit -> unit) : unit = later := f
type action = unit -> unit
let drive (f : &'a mut lst -> &'a mut num -> &mut num -> &mut &'a mut num -> &mut 'a cell -> &'a mut num) inputs =
  for input = 1 to inputs do
    state := input * 7919; fuel := 60;
    let mutable l = range 4 in let mutable near = num 1 in let mutable far = num 2 in
    let mutable x = num 3 in let mutable y = num 4 in
    let mutable aimed = &mut x in let mutable boxed = { at = &mut y; count = num 5 } in
    (try
       let r = f (&mut l) (&mut near) (&mut far) (&mut aimed) (&mut boxed) in
       far <- next far; boxed.count <- next boxed.count; aimed := next !aimed; boxed.at := num 6; r := next !r
     with Exit -> far <- next far; boxed.count <- next boxed.count);
    aimed := next !aimed; boxed.at := next !(boxed.at); aimed := next !aimed;
    show (&l); see near; see far; see x; see y
  done
"""

PARAMETERS = "(pw : &mut &'a mut num) (pk : &mut 'a cell) : &'a mut num ="

LOCALS = """\
  let mutable d = num 9 in let mutable g = num 10 in let mutable t = &mut g in
  let mutable k = {{ at = &mut d; count = num 0 }} in let mutable kk = {kk} in
  let mutable w = {w} in let mutable x = &mut t in let mutable ww = &mut x in
  let mutable seen = &s in let mutable vv = &mut v in let z = num 11 in let mutable v2 = &z in
  let mutable it = {{ todo = None }} in let mutable e = Nothing in"""

# The places that hold a `&mut num`, and how each is assigned.
HOLDERS = {"r": "r <-", "s": "s <-", "t": "t <-", "k.at": "k.at <-", "!w": "w :=", "!x": "x :=",
           "!(!ww)": "!ww :=", "!kk.at": "!kk.at <-", "!pw": "pw :=", "!pk.at": "!pk.at <-"}


class DataGenerator(Generator):
    prelude = PRELUDE
    holders: list[str]
    topics: list[int]

    def holder(self) -> str:
        return self.random.choice(self.holders)

    def cell(self) -> str:
        return self.random.choice(["(&mut k)", "(&mut !kk)", "(&mut !pk)", "(if flip () then &mut k else &mut !pk)"])

    def nested(self, depth: int = 0) -> str:
        """A `&mut &mut num`."""
        def inner() -> str:
            return self.nested(depth + 1)

        if depth > 1 or self.random.random() < 0.6:
            return f"(&mut {self.holder()})"
        return self.one(lambda: f"(if flip () then {inner()} else {inner()})", lambda: f"(same {inner()})",
                        lambda: f"(either {inner()} {inner()})", lambda: f"(field {self.cell()})",
                        lambda: f"(try risk (); {inner()} with Exit -> {inner()})")

    def borrow(self, scope: Scope, depth: int = 0) -> str:
        if depth > 1 or self.random.random() < 0.85:
            return super().borrow(scope, depth)
        return self.one(lambda: f"(target {self.nested()})",
                        lambda: f"(Borrow.replace {self.nested()} {self.borrow(scope, depth + 1)})")

    def simple(self, scope: Scope) -> str:
        def borrow() -> str:
            return self.borrow(scope)

        def cell() -> str:
            return f"{{ at = {borrow()}; count = num 1 }}"

        def moving(statement: str) -> str:
            return "risk ()" if scope.is_captured else statement

        if self.random.random() < 0.02:
            return f"{self.refused()} {REFUSED}"
        if self.random.random() < 0.3:
            return super().simple(scope)
        match self.random.choice([0, 0, 1, 1, *self.topics]):
            case 0:
                return f"({self.holder()}) := next !({self.holder()})"
            case 1:
                return self.one(lambda: f"{HOLDERS[self.holder()]} {borrow()}", lambda: f"w <- {self.nested()}",
                                lambda: f"aim {self.nested()} {borrow()}", lambda: f"{self.nested()} := {borrow()}",
                                lambda: f"Borrow.swap {self.nested()} {self.nested()}",
                                lambda: f"{self.random.choice(scope.ints)} <- num 3")
            case 2:
                return self.one(lambda: f"ww <- &mut {self.random.choice('wx')}", lambda: f"ww := {self.nested()}",
                                lambda: f"x <- {self.nested()}", lambda: f"!ww := {borrow()}", lambda: "see !(!(!ww))")
            case 3:
                return self.one(lambda: f"seen <- & {self.holder()}", lambda: "see !(!seen)", lambda: "see !v",
                                lambda: "v <- level seen", lambda: "v <- & !(!seen)", lambda: "vv <- &mut v",
                                lambda: f"vv := & {self.int_place(scope)}", lambda: "v <- inner (& !vv)",
                                lambda: "see !(!vv)")
            case 4:
                return self.one(lambda: f"k <- {cell()}", lambda: f"kk <- {self.cell()}", lambda: f"kk := {cell()}",
                                lambda: f"Borrow.swap {self.cell()} {self.cell()}", lambda: "see !kk.count",
                                lambda: moving("k <- { k with count = num 2 }"), lambda: "r <- &mut !kk.count",
                                lambda: f"exchange {borrow()} {borrow()}")
            case 5:
                return self.one(lambda: f"it <- {{ todo = Some {self.cursor(scope)} }}", lambda: "o <- step (&mut it)",
                                lambda: "(match step (&mut it) with Some h -> s <- h | None -> ())",
                                lambda: "(match o with Some h -> h := num 4 | None -> ())")
            case _:
                return self.one(lambda: f"e <- Found {borrow()}", lambda: f"e <- Vacant (num 1, {self.cursor(scope)})",
                                lambda: f"e <- Boxed {cell()}", lambda: moving("e <- Boxed k"),
                                lambda: f"e <- Inline {{ at_ = {borrow()} }}",
                                lambda: "(match e with Found h | Boxed { at = h; _ } | Inline { at_ = h } -> r <- h "
                                        "| Vacant (n, c) -> see n; show c | Nothing -> ())",
                                lambda: "(match &mut e with Found h | Boxed { at = h; _ } | Inline { at_ = h } "
                                        "-> w <- h | Vacant (n, Cons (h, _)) -> add h n | _ -> ())")

    def refused(self) -> str:
        """A form that must be refused whatever is around it. Most use a function after the call that it was for."""
        place, name = self.random.choice("abc"), self.name()
        action = f"{place} <- num 1"
        return self.random.choice([
            f"(keep (fun () -> {action}); see {place}; !later ())",
            f"(let {name} (f : &fun (unit -> unit)) = later := f in {name} (fun () -> {action}); "
            f"see {place}; !later ())",
            f"(let {name} (f : &fun (unit -> action)) = later := f () in {name} (fun () () -> {action}); "
            f"see {place}; !later ())",
            f"(let {name} = Seq.map (fun () -> {action}) (Seq.return ()) in see {place}; Seq.iter ignore {name})",
            "often (fun () -> consume l)", "add !seen (&z)"])

    def story(self, scope: Scope) -> list["str | list[Statement]"]:
        """Statements that chance would seldom bring together: something is lent, then ended, then used."""
        place, other = self.random.sample(scope.ints[:3], 2)
        name, second, holder = self.name(), self.name(), self.holder()
        aim, end, use = f"{HOLDERS[holder]} &mut {place}", f"{place} <- num 1", f"({holder}) := num 2"
        write = f"{name} := num 2"
        opening, *lines = self.random.choice([
            [f"{aim}; let {name} = target (&mut {holder}) in", end, write],
            [f"{aim}; let {name} = &mut !({holder}) in", f"see !(target (&mut {holder}))", write],
            [f"v <- & {other}; v2 <- & {other}; let {name} = &mut v in let {second} = &mut v2 in",
             f"(if flip () then {name} else {second}) := & {place}", end, "see !v", "see !v2"],
            [f"v <- & {place}; let {name} = inner (&v) in", end, f"see !{name}"],
            [f"try aim (&mut {holder}) (&mut {place}) with Exit ->", end, use],
            [f"let mutable {second} = &mut {place} in let {name} = target (&mut {second}) in",
             "if flip () then risk ()", end, write],
            [f"let mutable {second} = &mut r in let {name} = &mut !(!{second}) in {second} <- &mut s;",
             "r := num 1", write],
            [f"let mutable {name} = &mut s in if flip () then (r <- &mut {place}; {name} <- &mut r) "
             f"else r <- &mut {other};", f"see !(!{name})", f"{self.random.choice([place, other])} <- num 1", "see !r"],
            ["pw := u;", "u := num 1"],
            [f"let {name} (i : &'s mut &'p mut num) (j : &'s mut &'q mut num) : &'s mut &'p mut num = "
             "if flip () then i else j in", f"{name} (&mut r) (&mut s) := &mut {place}", end, "see !s"],
            [f"v <- & {place};", f"often (fun () -> {end})", "see !v"],
            [f"both (fun () -> {end}) (fun () -> see {place});"],
            [f"let {name} (i : &mut num) = r <- i in", f"{name} (&mut {place})", end, "see !r"],
            [f"let {name} (i : &mut num) : &mut num = if flip () then i else &mut {place} in",
             f"r <- {name} (&mut {other})", end, "see !r"]])
        body = [Statement([line]) for line in lines]
        body.insert(self.random.randint(0, len(body)), Statement([self.simple(scope)]))
        return [f"({opening}", body, ")"]

    def compound(self, scope: Scope) -> list["str | list[Statement]"]:
        if self.random.random() < 0.2:
            return self.story(scope)
        if self.random.random() < 0.8:
            return super().compound(scope)
        inside, name = replace(scope.inner(), in_loop=False, is_captured=True), self.name()
        match self.random.randrange(6):
            case 0:
                return ["often (fun () ->", self.block(inside), ")"]
            case 1:
                return ["around (fun () ->", self.block(inside), f") {self.borrow(scope)}"]
            case 2:
                return [f"List.iter (fun {name} -> see {name};", self.block(inside), ") [ num 1; num 2 ]"]
            case 3:
                return ["both (fun () ->", self.block(inside), ") (fun () ->", self.block(inside), ")"]
            case 4:
                inside, body = inside.inner(borrow=(given := self.name())), self.block(scope.inner())
                body.insert(self.random.randint(0, len(body)), Statement([f"r <- {name} {self.borrow(scope)}"]))
                ending = Statement([f"if flip () then [%return {self.borrow(inside)}]"])
                return [f"(let {name} ({given} : &mut num) : &mut num =", [*self.block(inside), ending],
                        f"; {given} in", body, ")"]
            case _:
                body = self.block(scope.inner())
                for call in f"{name} ()", f"often {name}":
                    body.insert(self.random.randint(0, len(body)), Statement([call]))
                return [f"(let rec {name} () =", self.block(inside), f"; if flip () then {name} () in", body, ")"]

    def header(self, number: int) -> str:
        choice = self.random.choice
        self.holders = ["r", "!w", *self.random.sample(sorted(HOLDERS), 3)]
        self.topics = self.random.sample(range(2, 7), 2)
        start = super().header(number).replace(": &'a mut num =", PARAMETERS)
        return start + "\n" + LOCALS.format(w=choice(["&mut r", "pw"]), kk=choice(["&mut k", "pk"]))
