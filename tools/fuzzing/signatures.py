"""Reads printed signatures, and turns a value's type into a call for library/harness.ml.

    List.nth : 'a list -> int -> 'a    =>    call "List.nth" (fun x0 x1 -> List.nth x0 x1) (list item @-> int @-> item)

A type variable is `item`. A type constructor is the function of its name: `seq_t` for `Seq.t`.
"""
import re

KEYWORDS = {"mod", "land", "lor", "lxor", "lsl", "lsr", "asr", "or"}


def signatures(interface: str, modules: list[str]) -> dict[str, str]:
    """The type of each value, by its path, where `module Probe0` includes the first of `modules`, and so on."""
    types = {}
    for i, module in enumerate(modules):
        (indent, body), = re.findall(rf"^module Probe{i} :\s+sig\n( +)(.*?)^ *end\n(?! )", interface, re.M | re.S)
        values = re.findall(rf"^{indent}(?:val|external) (\( .*? \)|\S+) :(.*)", indent + body, re.M)
        for name, text in values:
            types[f"{module}.( {name} )" if name in KEYWORDS else f"{module}.{name}"] = text.partition(' = "')[0]
    return types


class TypeReader:
    """Recursive descent, with a method for each level of precedence. Each gives OCaml text."""

    def __init__(self, text: str) -> None:
        self.tokens = re.findall(r"->|\??\w+:|[\w.']+|\S", text) + [""]

    def takes(self, token: str) -> bool:
        found = self.tokens[0] == token
        if found:
            self.tokens.pop(0)
        return found

    def arrows(self) -> list[tuple[str, str]]:
        """The label and the type of each parameter, and last those of the result."""
        label = self.tokens.pop(0) if self.tokens[0].endswith(":") else ""
        part = f"(option {self.product()})" if label.startswith("?") else self.product()
        rest = self.arrows() if self.takes("->") else []
        if part == "(unit)" and len(rest) == 1 and rest[0][1].startswith("(seq_node "):  # What `Seq.t` stands for.
            return [(label, rest[0][1].replace("seq_node", "seq_t", 1))]
        return [(label, part)] + rest

    def whole(self) -> str:
        return f"({' @-> '.join(part for _, part in self.arrows())})"

    def product(self) -> str:
        parts = [self.application()]
        while self.takes("*"):
            parts.append(self.application())
        return parts[0] if len(parts) == 1 else f"(tuple{len(parts)} {' '.join(parts)})"

    def application(self) -> str:
        arguments = []
        if self.takes("("):
            while not self.takes(")"):
                arguments.append(self.whole())
                self.takes(",")
        elif self.tokens[0].startswith("'"):
            self.tokens.pop(0)
            arguments.append("item")
        while self.tokens[0][:1].isalpha():
            constructor = self.tokens.pop(0).lower().replace(".", "_")
            arguments = [f"({' '.join([constructor, *arguments])})"]
        return arguments[0]


def derived_call(path: str, type_text: str) -> str:
    parts = TypeReader(type_text).arrows()
    labels = [label if label[:1] in ("", "?") else "~" + label for label, _ in parts[:-1]]
    function = " ".join([path] + [f"{label}x{i}" for i, label in enumerate(labels)])
    if "f:(key:" in type_text:  # MoreLabels labels the parameters of its callbacks too.
        function = re.sub(r"~f:(\w+)", r"~f:(fun ~key ~data -> \1 key data)", function)
    if labels:
        function = f"(fun {' '.join(f'x{i}' for i in range(len(labels)))} -> {function})"
    return f'call "{path}" {function} ({" @-> ".join(part for _, part in parts)})'
