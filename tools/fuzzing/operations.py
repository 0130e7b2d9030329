"""The operators, constructors and library calls that make a value of each type, as templates."""
import random
from typing import Any

from language import BOOL, CELL, CHAR, FLOAT, INT, INT64, POINT, STRING, TREE, VECTOR, WIDE, Type, of, simplest

Template = tuple[Any, ...]  # Text with a `$` for each operand, then the operands' types.

SMALL_INTS = ["0", "1", "2", "3", "(-1)", "7", "8", "16", "(-5)"]
EDGE_INTS = ["63", "255", "1000003", "max_int", "min_int", "(max_int - 1)", "0x7fffffff", "0x80000000", "(-4294967296)"]
DIVISORS = ["2", "3", "4", "7", "16", "(-1)", "(-8)", "10", "1000003", "max_int", "min_int"]
LITERALS = {
    INT: SMALL_INTS * 2 + EDGE_INTS,
    FLOAT: ["0.", "(-0.)", "1.", "2.5", "(-3.25)", "0.1", "1e300", "1e-300", "nan", "infinity"],
    BOOL: ["true", "false"], CHAR: ["'a'", "'z'", "'\\200'"], STRING: ['""', '"a"', '"ab"', '"12345678"'],
    INT64: ["0L", "(-1L)", "12345678901L", "Int64.min_int"],
    TREE: ["Leaf", "Nil", "(One 1)", "(Two (One 1, One 2))"], WIDE: ["W", "(W0 1)", "(W16 2)"],
}


def literal(chooser: random.Random, type_: Type) -> str:
    if not type_.arguments or type_.name == "->" or chooser.random() < 0.15:
        return chooser.choice(LITERALS.get(type_, [simplest(type_)]))
    if type_.name == "*":
        return "(" + ", ".join(literal(chooser, part) for part in type_.arguments) + ")"
    count = chooser.randint(1, 3) if type_.name in ("list", "array") else 1
    items = "; ".join(literal(chooser, type_.arguments[0]) for _ in range(count))
    return dict(list="[ {} ]", array="[| {} |]", option="(Some {})", box="(Full {})", ref="(fresh {})",
                wrap="(Wrap {})")[type_.name].format(items)


def operations(chooser: random.Random, type_: Type, data: Type) -> list[Template]:
    """Those that give `type_`. `data` is any type that can be compared and hashed."""
    pick = chooser.choice
    item = type_.arguments[0] if type_.arguments else data
    relation = pick(["=", "<>", "<", "<=", ">", ">="])
    shift = pick(["lsl", "lsr", "asr"])
    # OCaml 4.13 evaluates the operands of `compare`, `s.[i]`, `Int64.div` and `Int64.rem` from left to right, and 5.3
    # from right to left. So a `let` fixes their order.
    compare = "(let second = $ in compare $ second)"
    if type_ == INT:
        return [
            *[(f"$ {pick(['+', '+', '-', '*', 'land', 'lor', 'lxor', '/', 'mod'])} $", INT, INT)] * 8,
            *[(f"$ {pick(['/', 'mod', '*', '+', '-'])} {pick(DIVISORS)}", INT)] * 3, ("($ land 255) / 4 mod 8", INT),
            # `ocamlopt` gets `(x asr 63) mod 8` wrong, so the result of a shift that may be by 63 is hidden.
            (f"Sys.opaque_identity ($ {shift} ($ land 63))", INT, INT),
            (f"$ {shift} {pick([0, 1, 2, 31, 61, 62])}", INT),
            ("abs $", INT), ("- $", INT), ("lnot $", INT), (pick(["min", "max"]) + " $ $", INT, INT),
            (compare, data, data), ("Hashtbl.hash $", data), ("deepen 2 $ $", data, data),
            ("tally [ $; $ ]", data, data), ("String.length $", STRING), ("Char.code $", CHAR),
            ("Array.length $", of("array", data)), ("Int64.to_int $", INT64), ("$.count", CELL), ("$.x", POINT),
            ("let it = $ in if abs_float it < 1e9 then truncate it else 0", FLOAT), ("Bool.to_int $", BOOL),
            ("scaled $ ~from:$", INT, INT), ("scaled ~by:$ ~from:1 $", INT, INT),
            ("let module C = Counter (struct let step = $ end) in C.next $ - C.next 1", INT, INT),
            ("Ints.fold (fun k v s -> k + 3 * s + v) (Ints.add $ 1 (Ints.singleton $ 2)) 0", INT, INT)]
    if type_ == FLOAT:
        return [
            *[(f"$ {pick(['+.', '-.', '*.', '/.'])} $", FLOAT, FLOAT)] * 6, ("float_of_int $", INT), ("-. $", FLOAT),
            ("sqrt (abs_float $)", FLOAT), (pick(["floor", "ceil", "Float.round", "Float.trunc"]) + " $", FLOAT),
            (pick(["min", "max", "Float.min", "Float.max", "mod_float"]) + " $ $", FLOAT, FLOAT), ("$.y", POINT),
            ("$.weight", CELL), ("$.dx", VECTOR), ("$.dy", VECTOR), ("Int64.to_float $", INT64)]
    if type_ == BOOL:
        return [
            *[(f"$ {relation} $", INT, INT)] * 3, (f"$ {relation} $", FLOAT, FLOAT), (f"$ {relation} $", data, data),
            (f"{compare} {relation} 0", data, data), ("same $ $", data, data), ("$ == $", CELL, CELL),
            (f"let it = $ in it >= {pick(SMALL_INTS)} && it {relation} {pick(LITERALS[INT])}", INT),
            ("$ && $", BOOL, BOOL), ("$ || $", BOOL, BOOL), ("not $", BOOL), ("List.mem $ $", data, of("list", data))]
    by_type: dict[str, list[Template]] = {
        "string": [("clip ($ ^ $)", STRING, STRING), ("string_of_int $", INT), ("$.tag", POINT),
                   ('clip (Printf.sprintf "%x%s" $ $)', INT, STRING), ("String.make ($ land 3) $", INT, CHAR),
                   ("let it = Bytes.of_string $ in Bytes.set it ($ land 1) 'x'; Bytes.to_string it", STRING, INT)],
        "char": [("Char.chr ($ land 255)", INT), ("let it = $ in $.[it land 1]", INT, STRING)],
        "int64": [(pick([f"Int64.{name} $ $" for name in ("add", "sub", "mul", "logxor")]
                        + [f"let it = $ in Int64.{name} $ it" for name in ("div", "rem")]), INT64, INT64),
                  (f"Int64.shift_{pick(['left', 'right', 'right_logical'])} $ ($ land 63)", INT64, INT),
                  ("Int64.of_nativeint (Nativeint.mul (Int64.to_nativeint $) (-3n))", INT64),
                  ("Int64.of_int $", INT), ("Int64.of_int32 (Int32.mul (Int64.to_int32 $) 65537l)", INT64)],
        "point": [("{ y = $; x = $; tag = $ }", FLOAT, INT, STRING), ("{ $ with x = $ }", POINT, INT)],
        "cell": [("{ id = $; count = $; weight = $ }", INT, INT, FLOAT), ("{ $ with id = 4 }", CELL)],
        "vector": [("{ dx = $; dy = $ }", FLOAT, FLOAT), ("{ $ with dy = $ }", VECTOR, FLOAT)],
        "tree": [("One $", INT), ("prune 2 (Two ($, $))", TREE, TREE),
                 ("prune 2 (Named { label = $; below = $ })", STRING, TREE)],
        "wide": [(f"W{pick([0, 1, 9, 15, 16])} $", INT)],
        "list": [("first 5 ($ :: $)", item, type_), ("[ $; $ ]", item, item), ("List.rev $", type_),
                 ("first 5 ($ @ $)", type_, type_), ("Array.to_list $", of("array", item))],
        "option": [("Some $", item), ("List.nth_opt $ 1", of("list", item)), ("let* _ = $ in $", type_, type_)],
        "array": [("[| $; $ |]", item, item), ("Array.make ($ land 3) $", INT, item), ("Array.copy $", type_)],
        "box": [("Full $", item), ("Both ($, $)", item, FLOAT)],
        "ref": [("fresh $", item)],
        "wrap": [("Wrap $", item)],
        "a": [("larger $ $", type_, type_), ("min $ $", type_, type_)],
        "*": [(", ".join("$" * len(type_.arguments)), *type_.arguments)],
    }
    return by_type[type_.name]


def higher_order(type_: Type, other: Type) -> list[Template]:
    """Those that give `type_` by calling a function that they are given."""
    calls: list[Template] = [
        ("twice $ $", of("->", type_, type_), type_), ("apply $ $", of("->", other, type_), other),
        ("compose $ $ $", of("->", other, type_), of("->", INT, other), INT), ("larger $ $", type_, type_),
        ("travel { forth = $; back = $ } 2 $", of("->", type_, other), of("->", other, type_), type_),
        ("List.fold_left $ $ $", of("->", type_, other, type_), type_, of("list", other)),
        ("Array.fold_right $ $ $", of("->", other, type_, type_), of("array", other), type_),
        ("Fun.protect ~finally:(fun () -> note 9) (fun () -> $)", type_)]
    module = dict(list="List", array="Array", option="Option").get(type_.name)
    if module:
        calls += [(f"{module}.map $ $", of("->", other, type_.arguments[0]), of(type_.name, other))] * 2
    if type_.name == "list":
        calls += [("List.filter $ $", of("->", type_.arguments[0], BOOL), type_), ("List.sort compare $", type_)]
    return calls


def projections(type_: Type, other: Type) -> list[Template]:
    """Those that take a `type_` out of something larger."""
    return [("fst $", of("*", type_, other)), ("snd $", of("*", other, type_)), ("Lazy.force (lazy $)", type_),
            ("match $ with Some it -> it | None -> $", of("option", type_), type_), ("!($)", of("ref", type_)),
            ("match $ with Full it | Both (it, _) -> it | Empty -> $", of("box", type_), type_),
            ("$.($ land 1)", of("array", type_), INT)]


def effects(item: Type) -> list[Template]:
    return [("note $", INT), ("note $", INT), ("$.($ land 1) <- $", of("array", item), INT, item),
            ("$.count <- $", CELL, INT), ("$.weight <- $", CELL, FLOAT), ("$.dx <- $", VECTOR, FLOAT),
            ("$ := $", of("ref", item), item), ("assert ($ || $)", BOOL, BOOL)]
