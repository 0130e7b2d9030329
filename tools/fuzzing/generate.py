"""Makes well-typed programs that end, and print what they compute, from a seed. They need prelude.ml.

They keep clear of what the language leaves open. `ocamlopt` may read a local `ref` later than its place among
operands, so no operand assigns one. Data is clipped and loops are short, so that each runs in an instant.
"""
import random
from dataclasses import dataclass, replace
from typing import Callable

from language import (ABSTRACT, BOOL, CELL, CHAR, FLOAT, INT, INT64, POINT, STRING, TREE, UNIT, VECTOR, WIDE, Code,
                      Part, Program, Type, of, printer)
from operations import Template, effects, higher_order, literal, operations, projections
from patterns import pattern

BASE_TYPES = [INT] * 8 + [FLOAT] * 4 + [BOOL, STRING, CHAR, INT64, POINT, CELL, VECTOR, TREE, WIDE]
MOST_WORK = 3000

Variable = tuple[str, Type]


@dataclass(frozen=True)
class Scope:
    values: tuple[Variable, ...] = ()
    refs: tuple[Variable, ...] = ()
    depth: int = 0
    may_assign: bool = True
    repeats: int = 1  # How often this code may run for one call of its function.

    def bind(self, *values: Variable) -> "Scope":
        return replace(self, values=self.values + values)

    def looped(self, times: int = 6) -> "Scope":
        return replace(self, repeats=self.repeats * times)


Form = Callable[[Type, Scope], list[Part]]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = 0
        self.work = 0  # Of the function being made.
        self.work_of: dict[str, int] = {}  # Of each top-level function.
        self.labelled: set[str] = set()
        self.base_types = BASE_TYPES

    def name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def type(self, depth: int = 2, arrows: bool = True) -> Type:
        if depth == 0 or self.chance(0.65):
            return self.random.choice(self.base_types)
        name = self.random.choice(["list", "option", "array", "box", "wrap", "ref", "*", "*"] + ["->", "->"] * arrows)
        count = self.random.randint(2, 3) if name in ("*", "->") else 1
        return Type(name, tuple(self.type(depth - 1, arrows and name != "->") for _ in range(count)))

    def type_at_hand(self, scope: Scope) -> Type:
        """Usually that of a variable, so that the code depends on its inputs."""
        types = [own for name, own in scope.values[-5:] if name not in self.work_of]
        return self.random.choice(types) if types and self.chance(0.6) else self.type()

    def data_type(self, scope: Scope) -> Type:
        type_ = self.type_at_hand(scope)
        return self.type(arrows=False) if type_.mentions("->") else type_

    # Top-level items

    def program(self) -> Program:
        items: list[Code] = []
        scope = Scope()
        if self.chance(0.4):
            name, type_ = self.name(), self.type(arrows=False)
            items.append(Code(UNIT, [f"let {name} = ref {literal(self.random, type_)}"]))
            scope = replace(scope, refs=((name, type_),))
        for _ in range(self.random.randint(2, 4)):
            between, values = self.between_functions(scope)
            items += between
            scope = scope.bind(*values)
            self.work = 0
            make = self.random.choice([self.plain_function] * 4 + [self.labelled_function, self.abstract_function])
            definition, functions = make(replace(scope, depth=self.random.choice([3, 3, 4, 4, 5])))
            items.append(Code(UNIT, definition))
            self.work_of.update({name: self.work + 1 for name, _ in functions})
            for name, type_ in (functions * 2)[:2]:
                self.work = 0
                call = Code(type_.arguments[-1], self.call(name, type_, replace(scope, depth=1)))
                items.append(Code(UNIT, [f"let () = attempt (fun () -> {printer(call.type)} (", call, "))"]))
            scope = scope.bind(*functions)
        return Program(items)

    def between_functions(self, scope: Scope) -> tuple[list[Code], list[Variable]]:
        return [], []

    def function_type(self, *counts: int) -> Type:
        count = self.random.choice(counts)
        return of("->", *(self.type(2 if count < 5 else 0) for _ in range(count)), self.type(arrows=False))

    def plain_function(self, scope: Scope) -> tuple[list[Part], list[Variable]]:
        name, type_ = self.name(), self.function_type(1, 1, 2, 2, 2, 3, 3, 4, 9, 18)
        attribute = self.random.choice(["", "", "[@inline]", "[@inline never]", "[@pure]"])
        return [f"let{attribute} {name} = ", *self.lambda_(type_, scope)], [(name, type_)]

    def labelled_function(self, scope: Scope) -> tuple[list[Part], list[Variable]]:
        name, type_ = self.name(), self.function_type(3)
        optional, required, last = parameters = [(self.name(), own) for own in type_.arguments[:-1]]
        self.labelled.add(name)
        return [f"let {name} ?maybe:({optional[0]} : {optional[1]} = ",
                self.expression(optional[1], replace(scope, depth=1, may_assign=False)),
                ") ~given:({} : {}) ({} : {}) = ".format(*required, *last),
                self.expression(type_.arguments[-1], scope.bind(*parameters))], [(name, type_)]

    def abstract_function(self, scope: Scope) -> tuple[list[Part], list[Variable]]:
        """A polymorphic function or a functor, and two instances of it."""
        self.base_types = BASE_TYPES + [ABSTRACT] * 14
        name, type_ = self.name(), self.function_type(1, 2, 3)
        body = self.lambda_(type_, scope)
        self.base_types = BASE_TYPES
        is_functor = self.chance(0.4)
        if is_functor:
            parts = [f"module F{name} (A : sig type a val any : a end) = struct open A let f = ", *body, " end"]
        else:
            attribute = self.random.choice(["", "", "[@inline never]", "[@inline never]", "[@pure]"])
            parts = [f"let{attribute} {name} (type a) (any : a) = ", *body]
        instances: list[Variable] = []
        for instance in (self.name(), self.name()):
            actual = self.type(1, arrows=False)
            value = literal(self.random, actual)
            parts.append(f"\nmodule M{instance} = F{name} (struct type a = {actual} let any = {value} end)"
                         if is_functor else f"\nlet {instance} = {name} {value}")
            instances.append((f"M{instance}.f" if is_functor else instance, type_.at(actual)))
        return parts, instances

    # Expressions

    def expression(self, type_: Type, scope: Scope) -> Code:
        self.work += scope.repeats
        if scope.depth <= 0 or self.work > MOST_WORK or self.chance(0.1):
            return Code(type_, [self.leaf(type_, scope)])
        return Code(type_, ["(", *self.random.choice(self.forms())(type_, replace(scope, depth=scope.depth - 1)), ")"])

    def forms(self) -> list[Form]:
        return [*[self.construction] * 5, self.let, self.let, self.control, self.control, self.match, self.match,
                self.application, self.application, self.projection, self.recursion, self.loop]

    def leaf(self, type_: Type, scope: Scope) -> str:
        names = [name for name, own in scope.values
                 if own == type_ and name not in self.labelled and self.work_of.get(name, 0) < 100]
        names += [f"(!{name})" for name, own in scope.refs if own == type_]
        if names and self.chance(0.85):
            return self.random.choice(names[-self.random.choice([2, 4, 20]):])
        text = literal(self.random, type_)
        return f"(Sys.opaque_identity {text})" if self.chance(0.35) else text

    def fill(self, template: str, scope: Scope, *types: Type) -> list[Part]:
        """Puts an operand at each `$` of the template."""
        pieces = template.split("$")
        parts: list[Part] = [pieces[0]]
        for type_, piece in zip(types, pieces[1:], strict=True):
            parts += [self.expression(type_, replace(scope, may_assign=False)), piece]
        return parts

    def then(self, value: list[Part], own: Type, type_: Type, scope: Scope) -> list[Part]:
        """Makes an expression of `type_` from one of its own type."""
        name = self.name()
        return value if own == type_ else [
            f"let {name} : {own} = (", *value, ") in ", self.expression(type_, scope.bind((name, own)))]

    def fill_one_of(self, scope: Scope, templates: list[Template]) -> list[Part]:
        text, *types = self.random.choice(templates)
        return self.fill(text, scope, *types)

    def construction(self, type_: Type, scope: Scope) -> list[Part]:
        if type_.name == "->":
            return self.lambda_(type_, scope)
        if type_ != UNIT:
            return self.fill_one_of(scope, operations(self.random, type_, self.data_type(scope)))
        if scope.refs and scope.may_assign and self.chance(0.6):
            name, own = self.random.choice(scope.refs[-3:])
            return self.fill(f"{name} := $", scope, own)
        return self.fill_one_of(scope, effects(self.data_type(scope)))

    def projection(self, type_: Type, scope: Scope) -> list[Part]:
        return self.fill_one_of(scope, projections(type_, self.type(1)))

    def lambda_(self, type_: Type, scope: Scope) -> list[Part]:
        parameters = [(self.name(), own) for own in type_.arguments[:-1]]
        joint = " -> let _ = Sys.opaque_identity 0 in fun " if self.chance(0.15) else " "
        inner = replace(scope.bind(*parameters), may_assign=True).looped(2)
        heading = joint.join(f"({name} : {own})" for name, own in parameters)
        return [f"fun {heading} -> ", self.expression(type_.arguments[-1], inner)]

    def let(self, type_: Type, scope: Scope) -> list[Part]:
        name, own = self.name(), type_ if type_ != UNIT and self.chance(0.4) else self.type()
        value = self.expression(own, scope)
        if self.chance(0.4) and not own.mentions("->"):
            inner = replace(scope, refs=scope.refs + ((name, own),), may_assign=True)
            inner = inner if scope.may_assign else replace(inner, refs=inner.refs[-1:])
            # ocamlopt 4.13 can crash on a local `ref` that is never assigned.
            return [f"let {name} = ref ", value, f" in {name} := !{name}; ",
                    self.expression(UNIT, replace(inner, depth=scope.depth + 1)), "; ", self.expression(type_, inner)]
        if own.name == "*":
            parts = [(self.name(), part) for part in own.arguments]
            return [f"let {', '.join(name for name, _ in parts)} = Fun.id ", value, " in ",
                    self.expression(type_, scope.bind(*parts))]
        return [f"let {name} = ", value, " in ", self.expression(type_, scope.bind((name, own)))]

    def control(self, type_: Type, scope: Scope) -> list[Part]:
        def body(*bound: Variable) -> Code:
            return self.expression(type_, scope.bind(*bound))

        def sometimes(*raised: Part) -> list[Part]:
            return ["(if ", self.expression(BOOL, scope), " then ", *raised, " else ", body(), ")"]

        def failing() -> list[Part]:
            return sometimes(*self.fill_one_of(scope, [
                ("raise Stop",), ("raise_notrace Stop",), ("raise (Found $)", INT), ("raise (Found $)", INT),
                ("raise (Pair ($, $))", FLOAT, STRING), ("failwith $", STRING)]))

        name, kind = self.name(), self.random.randrange(11)
        other = self.random.choice(["Stop", "_", "Division_by_zero | Invalid_argument _", "Pair _ | Failure _"])
        if kind < 3:
            return ["if ", self.expression(BOOL, scope), " then ", body(), " else ", body()]
        if kind < 6:
            return [self.expression(UNIT, scope), "; ", body()]
        if kind == 6:
            return failing()
        if kind < 9:
            return ["try ", *(failing() if self.chance(0.5) else [body()]), f" with Found {name} -> ",
                    body((name, INT)), f" | {other} -> ", body()]
        if kind == 9 or type_.mentions("a"):
            return ["match ", self.expression(INT, scope), f" with {name} -> ", body((name, INT)),
                    f" | exception ({other}) -> ", body()]
        return [f"let exception E{name} of {type_} in try ", *sometimes(*self.fill(f"raise (E{name} $)", scope, type_)),
                f" with E{name} {name} -> {name}"]

    def match(self, type_: Type, scope: Scope) -> list[Part]:
        def bind(own: Type) -> str:
            bound.append((self.name(), own))
            return bound[-1][0]

        own = self.type_at_hand(scope)
        parts: list[Part] = ["match Fun.id ", self.expression(own, scope), " with"]
        for _ in range(self.random.randint(1, 3)):
            bound: list[Variable] = []
            text = pattern(self.random, own, bind)
            parts.append(f" | {text}")
            if self.chance(0.2) or text.isalnum():
                parts += [" when ", self.expression(BOOL, scope.bind(*bound))]
            parts += [" -> ", self.expression(type_, scope.bind(*bound))]
        return parts if self.chance(0.03) else [*parts, " | _ -> ", self.expression(type_, scope)]

    def call(self, name: str, type_: Type, scope: Scope) -> list[Part]:
        self.work += self.work_of.get(name, 20) * scope.repeats
        parameters = type_.arguments[:-1]
        if name in self.labelled:
            optional, required, last = parameters
            arguments = [("~given:$", required), ("$", last)]
            arguments += self.random.choice([[], [("~maybe:$", optional)], [("?maybe:$", of("option", optional))]])
            self.random.shuffle(arguments)
            return self.fill(" ".join([name, *(text for text, _ in arguments)]), scope, *(own for _, own in arguments))
        early = self.random.randrange(len(parameters)) if self.chance(0.3) else 0
        if early == 0:
            return self.fill(name + " $" * len(parameters), scope, *parameters)
        partial = self.name()
        return self.fill(f"let {partial} = {name}{' $' * early} in {partial}{' $' * (len(parameters) - early)}",
                         scope, *parameters)

    def application(self, type_: Type, scope: Scope) -> list[Part]:
        callees = [(name, own) for name, own in scope.values
                   if own.name == "->" and self.work_of.get(name, 20) * scope.repeats < MOST_WORK]
        if callees and self.chance(0.6):
            fitting = [(name, own) for name, own in callees if own.arguments[-1] == type_]
            name, own = self.random.choice(fitting or callees)
            call = self.call(name, own, scope)
            if own.arguments[-1] == type_:
                return call
            result = (self.name(), own.arguments[-1])
            return [f"let {result[0]} = (", *call, ") in ", self.expression(type_, scope.bind(result))]
        if type_.mentions("->"):
            return self.let(type_, scope)
        other, name = self.data_type(scope), self.name()
        if self.chance(0.4):
            local = of("->", other, self.type(1, arrows=False), type_)
            return [f"let {name} = ", self.expression(local, scope), " in ", *self.call(name, local, scope)]
        return self.fill_one_of(scope.looped(3), higher_order(type_, other))

    def recursion(self, type_: Type, scope: Scope) -> list[Part]:
        if type_ == UNIT or type_.mentions("->"):
            return self.loop(type_, scope)
        count, state, first, second = self.name(), self.name(), self.name(), self.name()
        inner = replace(scope.bind((count, INT), (state, type_)).looped(), may_assign=False)

        def function(name: str, callee: str) -> list[Part]:
            step = self.expression(type_, inner)
            again: list[Part] = [f"{callee} ({count} - 1) ", step] if self.chance(0.7) else [
                f"let {state} = {callee} ({count} - 1) {state} in ", step]
            return [f"{name} {count} ({state} : {type_}) = if {count} <= 0 then {state} else ", *again]

        group = function(first, first) if self.chance(0.7) else [
            *function(first, second), " and ", *function(second, first)]
        return ["let rec ", *group, *self.fill(f" in {first} ($ land 3) $", scope, INT, type_)]

    def loop(self, type_: Type, scope: Scope) -> list[Part]:
        index, items, cursor = self.name(), self.name(), self.name()
        shift = self.random.choice(["", "", "", "", " + 1", " - 1"])
        array, element = of("array", INT), f"note {items}.({index}{shift}); "
        loops: list[Template] = [
            (f"for {index} = $ land 1 to $ land 3 do ", " done", INT, INT),
            (f"for {index} = 3 downto $ land 3 do ", " done", INT),
            (f"for {index} = max_int - 1 to max_int do ", " done"),
            (f"let {items} = $ in for {index} = 0 to Array.length {items} - 1 do {element}", " done", array),
            (f"let {items} = $ in for {index} = Array.length {items} - 1 downto $ mod 2 do {element}", " done",
             array, INT),
            (f"let {items} = $ and {cursor} = ref ($ mod 3) in while !{cursor} < Array.length {items} do "
             f"let {index} = !{cursor} in incr {cursor}; {element}", " done", array, INT),
            (f"let {items} = $ in List.iter (fun {index} -> ", f") {items}", of("list", INT)),
            (f"let {items} = $ in walk (fun {index} -> ", f") {items}", TREE)]
        heading, ending, *types = self.random.choice(loops)
        loop = self.fill(heading, scope, *types)
        inner = scope.bind((index, INT)).looped()
        if type_ == UNIT or type_.mentions("->"):
            return ["(", *loop, self.expression(UNIT, inner), ending, "); ", self.leaf(type_, scope)]
        total = self.name()  # A variable that the loop carries.
        inner = replace(inner, refs=inner.refs + ((total, type_),), may_assign=False)
        return [f"let {total} = ref {self.leaf(type_, scope)} in (", *loop, f"{total} := ",
                self.expression(type_, inner), ending, f"); !{total}"]
