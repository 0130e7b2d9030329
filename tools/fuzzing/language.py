"""The types of generated programs, the definitions that they all start with, and code as a tree."""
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


INT, FLOAT, BOOL, STRING, UNIT, CHAR = map(Type, ["int", "float", "bool", "string", "unit", "char"])
INT64, POINT, CELL, TREE, WIDE = map(Type, ["int64", "point", "cell", "tree", "wide"])
WIDE_CONSTRUCTORS = 19  # More than fit in a pointer's low bits.

PRELUDE = f"""\
type point = {{ x : int; y : float; tag : string }}
type cell = {{ id : int; mutable count : int; mutable weight : float }}
type tree = Leaf | Nil | One of int | Two of tree * tree | Named of {{ label : string; below : tree }}
type wide = W | {" | ".join(f"W{n} of int" for n in range(WIDE_CONSTRUCTORS))}
exception Stop
exception Found of int
exception Pair of float * string
let note n = print_string (string_of_int n ^ ".")
let show_float x = if x <> x then "nan" else Printf.sprintf "%.17g" x
let show_items f l = "[" ^ String.concat ";" (List.map f l) ^ "]"
let rec show_tree = function
  | Leaf -> "L" | Nil -> "N" | One n -> string_of_int n
  | Two (a, b) -> "(" ^ show_tree a ^ "," ^ show_tree b ^ ")" | Named n -> n.label ^ show_tree n.below
let show_wide = function
  | W -> "W" | {" | ".join(f'W{n} n -> "{n}:" ^ string_of_int n' for n in range(WIDE_CONSTRUCTORS))}
let rec walk f = function
  | Leaf | Nil -> () | One n -> f n | Two (a, b) -> walk f a; walk f b | Named n -> walk f n.below
let rec first n = function x :: rest when n > 0 -> x :: first (n - 1) rest | _ -> []
let rec prune depth = function
  | Two (a, b) -> if depth = 0 then Nil else Two (prune (depth - 1) a, prune (depth - 1) b)
  | Named n -> if depth = 0 then Leaf else Named {{ n with below = prune (depth - 1) n.below }}
  | other -> other
let clip s = if String.length s > 8 then String.sub s 0 8 else s
let twice f x = f (f x)
let compose f g x = f (g x)
let[@inline never] apply f x = f x
let[@inline never] same a b = a = b
let larger a b = if compare [ a ] [ b ] > 0 then a else b
let rec deepen : 'a. int -> 'a -> 'a -> int =
  fun n a b -> if n = 0 then compare a b else deepen (n - 1) (a, n) (b, n)
let scaled ?(by = 3) ~from x = (x - from) * by
module Counter (Step : sig val step : int end) = struct
  let total = ref 0
  let next x = total := !total + Step.step; !total lxor x
end
module Ones = Counter (struct let step = 1 end)
module Tens = Counter (struct let step = 10 end)
module Ints = Map.Make (Int)
let attempt f =
  print_endline (try f () with Found n -> string_of_int n | Stop -> "stop" | Pair (x, s) -> show_float x ^ s
    | Division_by_zero -> "zero" | Not_found -> "none" | Invalid_argument s | Failure s -> s)
"""


def simplest(type_: Type) -> str:
    """A literal of the type."""
    items = [simplest(argument) for argument in type_.arguments]
    if type_.name == "*":
        return "(" + ", ".join(items) + ")"
    if type_.name == "->":
        return f"(fun {'_ ' * (len(items) - 1)}-> {items[-1]})"
    if type_.name in ("list", "option", "array"):
        return f"({dict(list='[]', option='None', array='[||]')[type_.name]} : {type_})"
    return {"int": "1", "float": "0.5", "bool": "true", "string": '"s"', "unit": "()", "char": "'c'", "int64": "1L",
            "point": '{ x = 0; y = 0.; tag = "" }', "cell": "{ id = 0; count = 0; weight = 0. }", "tree": "Leaf",
            "wide": "W"}[type_.name]


def printer(type_: Type) -> str:
    """A function from the type to a string."""
    shows = [printer(argument) for argument in type_.arguments]
    if type_.name == "*":
        names = [f"p{index}" for index in range(len(shows))]
        return f"(fun ({', '.join(names)}) -> " + ' ^ "," ^ '.join(map("{} {}".format, shows, names)) + ")"
    if type_.name == "->":
        return f"(fun f -> {shows[-1]} (f {' '.join(map(simplest, type_.arguments[:-1]))}))"
    if type_.name in ("list", "option", "array"):
        items = {"list": "v", "option": "Option.to_list v", "array": "Array.to_list v"}[type_.name]
        return f"(fun v -> show_items {shows[0]} ({items}))"
    return {"int": "string_of_int", "float": "show_float", "bool": "string_of_bool", "string": "String.escaped",
            "unit": '(fun () -> "()")', "char": "Char.escaped", "int64": "Int64.to_string",
            "point": "(fun p -> string_of_int p.x ^ show_float p.y ^ p.tag)",
            "cell": "(fun c -> string_of_int (c.id + c.count) ^ show_float c.weight)",
            "tree": "show_tree", "wide": "show_wide"}[type_.name]


@dataclass
class Code:
    """An expression. The reducer may put any other of the same type in its place."""
    type: Type
    parts: list[Union[str, "Code"]] = field(default_factory=list)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))

    def children(self) -> Iterator["Code"]:
        return (part for part in self.parts if isinstance(part, Code))


@dataclass
class Program:
    items: list[Code]

    def __str__(self) -> str:
        return PRELUDE + "".join(f"{item}\n" for item in self.items)
