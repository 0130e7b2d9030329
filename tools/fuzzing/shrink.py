"""Shrinks a failing program: drops items, then puts literals and subexpressions in place of expressions,
then drops lines."""
from typing import Callable

from language import Code, Program, simplest


def shrink(program: Program, still_fails: Callable[[Program], bool]) -> None:
    """`still_fails` must be false of a program that no longer compiles because a name went missing."""
    def simplify(code: Code) -> None:
        parts = code.parts
        candidates = [Code(code.type, [simplest(code.type)]), *(c for c in code.children() if c.type == code.type)]
        for candidate in candidates:
            if len(str(candidate)) >= len(str(code)):
                continue
            code.parts = candidate.parts
            if still_fails(program):
                return simplify(code)
            code.parts = parts
        for child in code.children():
            simplify(child)

    def drop_items() -> None:
        for index in reversed(range(len(program.items))):
            item = program.items.pop(index)
            if not still_fails(program):
                program.items.insert(index, item)

    def drop_lines(item: Code) -> None:
        """Of a definition from the prelude, such as the cases of a handler that never match."""
        lines = str(item).split("\n")
        for index in reversed(range(1, len(lines))):
            parts, item.parts = item.parts, ["\n".join(lines[:index] + lines[index + 1:])]
            if still_fails(program):
                del lines[index]
            else:
                item.parts = parts

    drop_items()
    for item in reversed(program.items):
        for child in item.children():
            simplify(child)
    drop_items()
    for item in program.items:
        drop_lines(item)
    drop_items()
