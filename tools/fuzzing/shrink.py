"""Shrinks a failing program: drops items, then puts literals and subexpressions in place of expressions."""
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

    drop_items()
    for item in reversed(program.items):
        for child in item.children():
            simplify(child)
    drop_items()
