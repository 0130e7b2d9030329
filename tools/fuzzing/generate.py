"""Makes well-typed programs that end, and print what they compute, from a seed.

They keep clear of what the language leaves open. `ocamlopt` may read a local `ref` later than its place among
operands, so no operand assigns one. Data is clipped and loops are short, so that each runs in an instant.
"""
import random
from dataclasses import dataclass, replace
from typing import Any, Callable, Union

from language import (BOOL, CELL, CHAR, FLOAT, INT, INT64, POINT, STRING, TREE, UNIT, WIDE, WIDE_CONSTRUCTORS, Code,
                      Program, Type, printer, simplest)

Part = Union[str, Code]
Template = tuple[Any, ...]  # Text with a `$` for each operand, then the operands' types.

INTS = ["0", "1", "2", "3", "(-1)", "7", "8", "16", "(-5)", "63", "255", "1000003", "max_int", "min_int",
        "(max_int - 1)", "0x7fffffff", "0x80000000", "(-4294967296)"]
FLOATS = ["0.", "(-0.)", "1.", "2.5", "(-3.25)", "0.1", "1e300", "1e-300", "nan", "infinity"]
MOST_WORK = 3000


@dataclass(frozen=True)
class Scope:
    values: tuple[tuple[str, Type], ...] = ()
    refs: tuple[tuple[str, Type], ...] = ()
    depth: int = 0
    may_assign: bool = True
    repeats: int = 1  # How often this code may run for one call of its function.

    def bind(self, *values: tuple[str, Type]) -> "Scope":
        return replace(self, values=self.values + values)

    def looped(self, times: int = 6) -> "Scope":
        return replace(self, repeats=self.repeats * times)


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = 0
        self.work = 0  # Of the function being made.
        self.work_of: dict[str, int] = {}

    def name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def type(self, depth: int = 2, arrows: bool = True) -> Type:
        if depth == 0 or self.chance(0.6):
            return self.random.choice([INT] * 6 + [FLOAT] * 3 + [BOOL, STRING, CHAR, INT64, POINT, CELL, TREE, WIDE])
        name = self.random.choice(["list", "option", "array", "*", "*"] + ["->"] * arrows)
        count = self.random.randint(2, 3) if name in ("*", "->") else 1
        return Type(name, tuple(self.type(depth - 1, arrows and name != "->") for _ in range(count)))

    def program(self) -> Program:
        items, scope = [], Scope()
        for _ in range(self.random.randint(4, 9)):
            self.work = 0
            name = self.name()
            if self.chance(0.2):
                type_ = self.type(arrows=False)
                value = self.expression(type_, replace(scope, depth=2))
                items.append(Code(UNIT, [f"let {name} = ref (try ", value, f" with _ -> {simplest(type_)})"]))
                scope = replace(scope, refs=scope.refs + ((name, type_),))
                continue
            count = self.random.choice([1, 1, 2, 2, 3, 4, 14])
            type_ = Type("->", (*(self.type() for _ in range(count)), self.type(arrows=False)))
            attribute = self.random.choice(["", "", "[@inline]", "[@inline never]"])
            items.append(Code(UNIT, [f"let{attribute} {name} = ", *self.lambda_(type_, replace(scope, depth=5))]))
            self.work_of[name] = self.work + 1
            scope = scope.bind((name, type_))
            for _ in range(3):
                call = Code(type_.arguments[-1], self.call(name, type_, replace(scope, depth=2)))
                items.append(Code(UNIT, [f"let () = attempt (fun () -> {printer(call.type)} (", call, "))"]))
        return Program(items)

    def expression(self, type_: Type, scope: Scope) -> Code:
        self.work += scope.repeats
        if scope.depth <= 0 or self.work > MOST_WORK or self.chance(0.08):
            return Code(type_, [self.leaf(type_, scope)])
        scope = replace(scope, depth=scope.depth - 1)
        forms: list[Callable[[Type, Scope], list[Part]]] = [
            self.construction, self.construction, self.construction, self.construction, self.let, self.let,
            self.control, self.match, self.application, self.application, self.projection, self.iteration]
        return Code(type_, ["(", *self.random.choice(forms)(type_, scope), ")"])

    def leaf(self, type_: Type, scope: Scope) -> str:
        names = [name for name, own in scope.values if own == type_ and name not in self.work_of]
        names += [f"(!{name})" for name, own in scope.refs if own == type_]
        if names and self.chance(0.8):
            return self.random.choice(names[-4:])
        literal = self.literal(type_)
        return f"(Sys.opaque_identity {literal})" if self.chance(0.4) else literal

    def literal(self, type_: Type) -> str:
        if type_.name in ("list", "array") and self.chance(0.8):
            items = "; ".join(self.literal(type_.arguments[0]) for _ in range(self.random.randint(1, 4)))
            return f"[ {items} ]" if type_.name == "list" else f"[| {items} |]"
        choices = {INT: INTS[:7] * 2 + INTS, FLOAT: FLOATS, BOOL: ["true", "false"], CHAR: ["'a'", "'z'", "'\\200'"],
                   STRING: ['""', '"a"', '"ab"', '"12345678"'], TREE: ["Leaf", "Nil", "(Two (One 1, One 2))"],
                   INT64: ["0L", "(-1L)", "12345678901L", "Int64.min_int"], WIDE: ["W", "(W0 1)", "(W18 2)"]}
        return self.random.choice(choices.get(type_, [simplest(type_)]))

    def fill(self, template: str, scope: Scope, *types: Type) -> list[Part]:
        """Puts an operand at each `$` of the template."""
        pieces = template.split("$")
        parts: list[Part] = [pieces[0]]
        for type_, piece in zip(types, pieces[1:], strict=True):
            parts += [self.expression(type_, replace(scope, may_assign=False)), piece]
        return parts

    def fill_one_of(self, scope: Scope, templates: list[Template]) -> list[Part]:
        text, *types = self.random.choice(templates)
        return self.fill(text, scope, *types)

    def construction(self, type_: Type, scope: Scope) -> list[Part]:
        if type_.name == "->":
            return self.lambda_(type_, scope)
        if type_ == UNIT:
            return self.statement(scope)
        return self.fill_one_of(scope, self.templates(type_))

    def templates(self, type_: Type) -> list[Template]:
        pick, data = self.random.choice, self.type(arrows=False)
        item = type_.arguments[0] if type_.arguments else data
        divisor = pick(["2", "3", "4", "7", "16", "(-1)", "(-8)", "10", "1000003", "max_int", "min_int"])
        relation = pick(["=", "<>", "<", "<=", ">", ">="])
        by_type: dict[str, list[Template]] = {
            "int": [
                *[(f"$ {pick(['+', '-', '*', 'land', 'lor', 'lxor', '/', 'mod'])} $", INT, INT)] * 5,
                (f"$ {pick(['/', 'mod', '*', '+', '-'])} {divisor}", INT), ("($ land 255) / 4 mod 8", INT),
                (f"$ {pick(['lsl', 'lsr', 'asr'])} ($ land 63)", INT, INT), ("compare $ $", data, data),
                (f"$ {pick(['lsl', 'lsr', 'asr'])} {pick([0, 1, 2, 31, 62, 63])}", INT), ("abs $", INT), ("- $", INT),
                ("Hashtbl.hash $", data), ("String.length $", STRING), ("Char.code $", CHAR), ("Ones.next $", INT),
                ("Tens.next $", INT), ("scaled $ ~from:$", INT, INT), ("scaled ~by:$ ~from:1 $", INT, INT),
                ("Int64.to_int $", INT64), ("$.count", CELL), ("$.x", POINT), ("deepen 2 $ $", data, data),
                ("Ints.fold (fun k v s -> k + 3 * s + v) (Ints.add $ 1 (Ints.singleton $ 2)) 0", INT, INT)],
            "float": [
                *[(f"$ {pick(['+.', '-.', '*.', '/.'])} $", FLOAT, FLOAT)] * 3,
                ("float_of_int $", INT), ("sqrt (abs_float $)", FLOAT), ("-. $", FLOAT), ("$.y", POINT),
                ("$.weight", CELL), (pick(["min", "max"]) + " $ $", FLOAT, FLOAT), ("floor $", FLOAT)],
            "bool": [(f"$ {relation} $", data, data), (f"$ {relation} $", INT, INT), ("same $ $", data, data),
                     (f"$ {relation} $", FLOAT, FLOAT), ("$ && $", BOOL, BOOL), ("$ || $", BOOL, BOOL),
                     ("not $", BOOL), ("List.mem $ $", data, Type("list", (data,)))],
            "string": [("clip ($ ^ $)", STRING, STRING), ("string_of_int $", INT), ("$.tag", POINT),
                       ('clip (Printf.sprintf "%x%s" $ $)', INT, STRING)],
            "char": [("Char.chr ($ land 255)", INT), ("$.[$ land 1]", STRING, INT)],
            "int64": [(f"Int64.{pick(['add', 'sub', 'mul', 'div', 'rem', 'logxor'])} $ $", INT64, INT64),
                      ("Int64.of_int $", INT), ("Int64.of_int32 (Int32.mul (Int64.to_int32 $) 65537l)", INT64)],
            "point": [("{ y = $; x = $; tag = $ }", FLOAT, INT, STRING), ("{ $ with x = $ }", POINT, INT)],
            "cell": [("{ id = $; count = $; weight = $ }", INT, INT, FLOAT), ("{ $ with id = 4 }", CELL)],
            "tree": [("One $", INT), ("prune 2 (Two ($, $))", TREE, TREE),
                     ("prune 2 (Named { label = $; below = $ })", STRING, TREE)],
            "wide": [(f"W{self.random.randrange(WIDE_CONSTRUCTORS)} $", INT)],
            "list": [("first 5 ($ :: $)", item, type_), ("[ $; $ ]", item, item), ("List.rev $", type_),
                     ("first 5 ($ @ $)", type_, type_), ("Array.to_list $", Type("array", (item,)))],
            "option": [("Some $", item), ("List.nth_opt $ 1", Type("list", (item,)))],
            "array": [("[| $; $ |]", item, item), ("Array.make ($ land 3) $", INT, item), ("Array.copy $", type_)],
            "*": [(", ".join("$" * len(type_.arguments)), *type_.arguments)],
        }
        return by_type[type_.name]

    def statement(self, scope: Scope) -> list[Part]:
        item, kind = self.type(1, arrows=False), self.random.randrange(8)
        if kind < 4 and scope.refs and scope.may_assign:
            name, type_ = self.random.choice(scope.refs[-3:])
            return self.fill(f"{name} := $", scope, type_)
        if kind == 4:
            return self.fill("$.($ land 1) <- $", scope, Type("array", (item,)), INT, item)
        if kind == 5:
            return self.fill("$.count <- $", scope, CELL, INT)
        return self.fill("note $", scope, INT)

    def lambda_(self, type_: Type, scope: Scope) -> list[Part]:
        parameters = [(self.name(), own) for own in type_.arguments[:-1]]
        joint = " -> let _ = Sys.opaque_identity 0 in fun " if self.chance(0.15) else " "
        inner = replace(scope.bind(*parameters), may_assign=True).looped(2)
        heading = joint.join(f"({name} : {own})" for name, own in parameters)
        return [f"fun {heading} -> ", self.expression(type_.arguments[-1], inner)]

    def let(self, type_: Type, scope: Scope) -> list[Part]:
        name, own = self.name(), self.type()
        value = self.expression(own, scope)
        if self.chance(0.4) and not own.mentions("->"):
            inner = replace(scope, refs=scope.refs + ((name, own),), may_assign=True, depth=scope.depth + 1)
            inner = inner if scope.may_assign else replace(inner, refs=inner.refs[-1:])
            return [f"let {name} = ref ", value, " in ", self.expression(UNIT, inner), "; ",
                    self.expression(type_, replace(inner, depth=scope.depth - 1))]
        return [f"let {name} = ", value, " in ", self.expression(type_, scope.bind((name, own)))]

    def control(self, type_: Type, scope: Scope) -> list[Part]:
        def body(*bound: tuple[str, Type]) -> Code:
            return self.expression(type_, scope.bind(*bound))

        name, kind = self.name(), self.random.randrange(8)
        if kind < 2:
            return ["if ", self.expression(BOOL, scope), " then ", body(), " else ", body()]
        if kind < 4:
            return [self.expression(UNIT, scope), "; ", body()]
        if kind == 4:
            raised = self.fill_one_of(scope, [("raise Stop",), ("raise_notrace Stop",), ("raise (Found $)", INT),
                                              ("raise (Pair ($, $))", FLOAT, STRING)])
            return ["if ", self.expression(BOOL, scope), " then ", *raised, " else ", body()]
        other = self.random.choice(["Stop", "_", "Division_by_zero | Invalid_argument _"])
        if kind < 7:
            return ["try ", body(), f" with Found {name} -> ", body((name, INT)), f" | {other} -> ", body()]
        return ["match ", self.expression(INT, scope), f" with {name} -> ", body((name, INT)),
                f" | exception ({other}) -> ", body()]

    def pattern(self, type_: Type, bound: list[tuple[str, Type]], depth: int = 2) -> str:
        def part(own: Type) -> str:
            return self.pattern(own, bound, depth - 1)

        if depth < 0 or self.chance(0.2) or type_.name in ("->", "cell"):
            bound.append((self.name(), type_))
            return bound[-1][0]
        item = type_.arguments[0] if type_.arguments else INT
        forms: dict[str, list[Callable[[], str]]] = {
            "int": [lambda: self.random.choice(INTS[:10]), lambda: "0 | 2 | 3", lambda: "_"],
            "float": [lambda: "0.", lambda: "_"], "bool": [lambda: "true", lambda: "false"],
            "string": [lambda: '"a"', lambda: '"" | "ab"'], "char": [lambda: "'a' .. 'y'", lambda: "'z'"],
            "int64": [lambda: "0L"], "point": [lambda: f"{{ x = {part(INT)}; y = {part(FLOAT)}; _ }}"],
            "tree": [lambda: "Leaf | Nil", lambda: f"One {part(INT)}", lambda: f"Two ({part(TREE)}, {part(TREE)})",
                     lambda: f"Named {{ below = {part(TREE)}; _ }}", lambda: "Nil | One 1 | Two (Leaf, _)"],
            "wide": [lambda: "W", lambda: f"W{self.random.choice([0, 1, 18])} {part(INT)}"],
            "list": [lambda: "[]", lambda: f"{part(item)} :: {part(type_)}", lambda: f"[ {part(item)}; _ ]"],
            "option": [lambda: "None", lambda: f"Some {part(item)}"],
            "array": [lambda: "[||]", lambda: "[| _; _ |]"], "*": [lambda: ", ".join(map(part, type_.arguments))]}
        return f"({self.random.choice(forms[type_.name])()})"

    def match(self, type_: Type, scope: Scope) -> list[Part]:
        own = self.type()
        parts: list[Part] = ["match Fun.id ", self.expression(own, scope), " with"]
        for _ in range(self.random.randint(1, 3)):
            bound: list[tuple[str, Type]] = []
            parts.append(f" | {self.pattern(own, bound)}")
            if self.chance(0.2):
                parts += [" when ", self.expression(BOOL, scope.bind(*bound))]
            parts += [" -> ", self.expression(type_, scope.bind(*bound))]
        return [*parts, " | _ -> ", self.expression(type_, scope)]

    def call(self, name: str, type_: Type, scope: Scope) -> list[Part]:
        self.work += self.work_of.get(name, 20) * scope.repeats
        parameters = type_.arguments[:-1]
        early = self.random.randrange(len(parameters)) if self.chance(0.3) else 0
        if early == 0:
            return self.fill(name + " $" * len(parameters), scope, *parameters)
        partial = self.name()
        return self.fill(f"let {partial} = {name}{' $' * early} in {partial}{' $' * (len(parameters) - early)}",
                         scope, *parameters)

    def application(self, type_: Type, scope: Scope) -> list[Part]:
        callees = [(name, own) for name, own in scope.values if own.name == "->" and own.arguments[-1] == type_
                   and self.work_of.get(name, 20) * scope.repeats < MOST_WORK]
        if callees and self.chance(0.8):
            return self.call(*self.random.choice(callees), scope)
        if type_.mentions("->"):
            return self.let(type_, scope)
        own, name = self.type(1, arrows=False), self.name()
        if self.chance(0.4):
            local = Type("->", (own, self.type(1, arrows=False), type_))
            return [f"let {name} = ", self.expression(local, scope), " in ",
                    *self.call(name, local, scope.bind((name, local)))]
        return self.fill_one_of(scope.looped(3), [
            ("twice $ $", Type("->", (type_, type_)), type_), ("apply $ $", Type("->", (own, type_)), own),
            ("compose $ $ $", Type("->", (own, type_)), Type("->", (INT, own)), INT), ("larger $ $", type_, type_),
            ("List.fold_left $ $ $", Type("->", (type_, own, type_)), type_, Type("list", (own,))),
            ("Array.fold_right $ $ $", Type("->", (own, type_, type_)), Type("array", (own,)), type_)])

    def projection(self, type_: Type, scope: Scope) -> list[Part]:
        other = self.type(1)
        return self.fill_one_of(scope, [
            ("fst $", Type("*", (type_, other))), ("snd $", Type("*", (other, type_))), ("Lazy.force (lazy $)", type_),
            ("match $ with Some it -> it | None -> $", Type("option", (type_,)), type_),
            ("$.($ land 1)", Type("array", (type_,)), INT)])

    def iteration(self, type_: Type, scope: Scope) -> list[Part]:
        index, state, loop = self.name(), self.name(), self.name()
        inner = scope.bind((index, INT)).looped()
        if type_ != UNIT and not type_.mentions("->"):
            step = self.expression(type_, replace(inner.bind((state, type_)), may_assign=False))
            again: list[Part] = [f"{loop} ({index} - 1) ", step] if self.chance(0.7) else [
                f"let {state} = {loop} ({index} - 1) {state} in ", step]
            return [f"let rec {loop} {index} {state} = if {index} <= 0 then {state} else ", *again,
                    *self.fill(f" in {loop} ($ land 3) $", scope, INT, type_)]
        shift = self.random.choice(["", "", "", " + 1", " - 1"])
        array, element = Type("array", (INT,)), f"note {state}.({index}{shift}); "
        loops: list[Template] = [
            (f"for {index} = $ land 1 to $ land 3 do ", " done", INT, INT),
            (f"for {index} = max_int - 1 to max_int do ", " done"),
            (f"let {state} = $ in for {index} = 0 to Array.length {state} - 1 do {element}", " done", array),
            (f"let {state} = $ in for {index} = Array.length {state} - 1 downto $ mod 2 do {element}", " done",
             array, INT),
            (f"let {state} = $ and {loop} = ref ($ mod 3) in while !{loop} < Array.length {state} do "
             f"let {index} = !{loop} in incr {loop}; {element}", " done", array, INT),
            (f"let {state} = $ in List.iter (fun {index} -> ", f") {state}", Type("list", (INT,))),
            (f"let {state} = $ in walk (fun {index} -> ", f") {state}", TREE)]
        heading, ending, *types = self.random.choice(loops)
        return ["(", *self.fill(heading, scope, *types), self.expression(UNIT, inner), ending, "); ",
                self.expression(type_, replace(scope, depth=0))]


def generate(seed: int) -> Program:
    return Generator(seed).program()
