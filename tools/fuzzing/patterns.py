"""Makes nested patterns that can fail to match."""
import random
from typing import Callable

from language import FLOAT, INT, TREE, Type
from operations import SMALL_INTS

Binder = Callable[[Type], str]  # Gives the name of a new variable of the type.


def pattern(chooser: random.Random, type_: Type, bind: Binder, depth: int = 2) -> str:
    def part(own: Type) -> str:
        if depth == 0 or chooser.random() < 0.5:
            return bind(own) if chooser.random() < 0.8 else "_"
        return pattern(chooser, own, bind, depth - 1)

    def one_of(*choices: str) -> list[Callable[[], str]]:
        return [lambda: chooser.choice(choices)]

    item = type_.arguments[0] if type_.arguments else INT
    forms: dict[str, list[Callable[[], str]]] = {
        "int": one_of(*SMALL_INTS, "0 | 2 | 3", "1 | 7 | 8 | 16 | 255"),
        "float": one_of("0.", "1. | 2.5"), "bool": one_of("true", "false"), "int64": one_of("0L", "-1L"),
        "string": one_of('"a"', '"" | "ab"', '"12345678"', '"s" | "t" | "1" | "ab" | "ac" | "bc" | "12345679"'),
        "char": one_of("'a' .. 'y'", "'z'", "'\\128' .. '\\255'"),
        "point": [lambda: f"{{ x = {chooser.choice(SMALL_INTS)}; y = {part(FLOAT)}; _ }}"],
        "tree": [*one_of("Leaf | Nil", "Nil | One 1 | Two (Leaf, _)"), lambda: f"One {part(INT)}",
                 lambda: f"Two ({part(TREE)}, {part(TREE)})", lambda: f"Named {{ below = {part(TREE)}; _ }}",
                 lambda: "One {0} | Two (One {0}, _) | Two (_, One {0})".format(bind(INT))],
        "wide": [*one_of("W"), lambda: f"W{chooser.choice([0, 1, 16])} {part(INT)}"],
        "list": [*one_of("[]"), lambda: f"{part(item)} :: {part(type_)}", lambda: f"[ {part(item)}; _ ]"],
        "option": [*one_of("None"), lambda: f"Some {part(item)}"],
        "box": [*one_of("Empty"), lambda: f"Full {part(item)}", lambda: f"Both ({part(item)}, {part(FLOAT)})"],
        "wrap": [lambda: f"Wrap {pattern(chooser, item, bind, 0)}"],
        "array": one_of("[||]", "[| _; _ |]"),
        "*": [lambda: ", ".join([pattern(chooser, item, bind, 0), *map(part, type_.arguments[1:])])]}
    if type_.name not in forms:  # A mutable field is left out: the language leaves open when a pattern reads it.
        return bind(type_)
    text = chooser.choice(forms[type_.name])()
    return f"({text} as {bind(type_)})" if chooser.random() < 0.1 else f"({text})"
