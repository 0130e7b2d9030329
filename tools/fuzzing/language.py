"""The types of generated programs, and their code as a tree."""
from dataclasses import dataclass, field
from typing import Iterator, Union


@dataclass(frozen=True)
class Type:
    name: str
    arguments: tuple["Type", ...] = ()

    def __str__(self) -> str:
        if self.name in ("*", "->"):
            return "(" + f" {self.name} ".join(map(str, self.arguments)) + ")"
        return " ".join([*map(str, self.arguments), self.name])

    def mentions(self, *names: str) -> bool:
        return self.name in names or any(argument.mentions(*names) for argument in self.arguments)

    def at(self, actual: "Type") -> "Type":
        """This type, with another in place of the abstract one."""
        return actual if self == ABSTRACT else Type(self.name, tuple(part.at(actual) for part in self.arguments))


INT, FLOAT, BOOL, STRING, UNIT, CHAR, INT64 = map(Type, ["int", "float", "bool", "string", "unit", "char", "int64"])
POINT, CELL, VECTOR, TREE, WIDE, DYN = map(Type, ["point", "cell", "vector", "tree", "wide", "dyn"])
ABSTRACT = Type("a")  # The parameter of a polymorphic function or a functor, where `any` is a value of it.


def of(name: str, *arguments: Type) -> Type:
    return Type(name, arguments)


def simplest(type_: Type) -> str:
    """A literal of the type."""
    items = [simplest(argument) for argument in type_.arguments]
    if type_.name == "*":
        return "(" + ", ".join(items) + ")"
    if type_.name == "->":
        return f"(fun {'_ ' * (len(items) - 1)}-> {items[-1]})"
    if type_.name in ("ref", "wrap"):
        return f"({dict(ref='fresh', wrap='Wrap')[type_.name]} {items[0]})"
    if type_.arguments:
        return f"({dict(list='[]', option='None', array='[||]', box='Empty')[type_.name]} : {type_})"
    return {"int": "1", "float": "0.5", "bool": "true", "string": '"s"', "unit": "()", "char": "'c'", "int64": "1L",
            "point": '{ x = 0; y = 0.; tag = "" }', "cell": "{ id = 0; count = 0; weight = 0. }", "tree": "Leaf",
            "vector": "{ dx = 1.; dy = 2. }", "wide": "W", "a": "any", "dyn": "(dyn 1)"}[type_.name]


def printer(type_: Type) -> str:
    """A function from the type to a string."""
    shows = [printer(argument) for argument in type_.arguments]
    if type_.name == "*":
        names = [f"p{index}" for index in range(len(shows))]
        return f"(fun ({', '.join(names)}) -> " + ' ^ "," ^ '.join(map("{} {}".format, shows, names)) + ")"
    if type_.name == "->":
        return f"(fun f -> {shows[-1]} (f {' '.join(map(simplest, type_.arguments[:-1]))}))"
    if type_.name == "box":
        return f"(show_box {shows[0]})"
    if type_.name == "wrap":
        return f"(fun (Wrap v) -> {shows[0]} v)"
    if type_.arguments:
        items = {"list": "v", "option": "Option.to_list v", "array": "Array.to_list v", "ref": "[ !v ]"}[type_.name]
        return f"(fun v -> show_items {shows[0]} ({items}))"
    return {"int": "string_of_int", "bool": "string_of_bool", "string": "String.escaped", "char": "Char.escaped",
            "unit": '(fun () -> "()")', "int64": "Int64.to_string"}.get(type_.name, f"show_{type_.name}")


NEXT_UNIT = "(* next unit *)"  # An item that ends one file and starts another.

Part = Union[str, "Code"]


@dataclass
class Code:
    """An expression. The reducer may put any other of the same type in its place."""
    type: Type
    parts: list[Part] = field(default_factory=list)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))

    def children(self) -> Iterator["Code"]:
        return (part for part in self.parts if isinstance(part, Code))


@dataclass
class Program:
    items: list[Code]

    def __str__(self) -> str:
        return "".join(f"{item}\n" for item in self.items)

    def files(self, stem: str, heading: str = "") -> dict[str, str]:
        """Its units, each of which opens those before it."""
        files = {}
        for index, text in enumerate(str(self).split(NEXT_UNIT)):
            name = f"{stem}_{index}" if index else stem
            files[f"{name}.ml"] = heading + text
            heading += f"open {name.capitalize()}\n"
        return files


def definitions(text: str) -> list[Code]:
    """The top-level items of a text in which each starts a line, and continues on indented ones."""
    items: list[Code] = []
    for line in text.splitlines():
        if line.startswith((" ", "end")):
            items[-1].parts.append("\n" + line)
        elif not line.startswith("(*"):
            items.append(Code(UNIT, [line]))
    return items
