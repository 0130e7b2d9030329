"""Wrong passes, one for each trap of the course corpus that no lab covers. The argument chooses one."""

import sys

import miser
from miser import Function, Graph, Instr, Program


def constants(function: Function) -> dict[str, int | None]:
    return {instr.result.name: miser.integer(instr.get("value")) for instr in function.instrs() if instr.op == "const"}


def aliasing_store(function: Function, program: Program) -> None:
    stored, replacements = {}, {}
    for block in function.blocks:
        for instr in block.instrs:
            if instr.op == "store":
                stored[block, instr.args[0], instr.get("offset")] = instr.args[1]
            elif instr.op == "load" and (value := stored.get((block, instr.args[0], instr.get("offset")))):
                replacements[instr.result.name] = value
    function.replace_uses(replacements)


def lost_copy(function: Function, program: Program) -> None:
    """A loop's parameter shares a variable with its next value, so that is what the code after the loop reads."""
    graph = Graph(function)
    for loop in miser.loops(graph):
        (edge,) = (edge for edge in loop.latches[0].terminator.edges if graph.target(edge) is loop.header)
        in_header = {value.name for value in loop.header.values()}
        after = Function("after", blocks=[block for block in function.blocks if block not in loop.blocks])
        after.replace_uses({old.name: new for old, new in zip(loop.header.parameters, edge.args) if new in in_header})


def swap(function: Function, program: Program) -> None:
    """An edge's copies are made one after another."""
    graph = Graph(function)
    for edge in (edge for instr in function.instrs() for edge in instr.edges):
        copied: dict[str, str] = {}
        for place, parameter in enumerate(graph.target(edge).parameters):
            copied[parameter.name] = edge.args[place] = copied.get(edge.args[place], edge.args[place])


def negative_division(function: Function, program: Program) -> None:
    numbers = constants(function)
    for instr in function.instrs():
        if instr.op == "div" and (divisor := numbers.get(instr.args[1])) and divisor.bit_count() == 1:
            instr.become("sar", instr.args[0], str(divisor.bit_length() - 1))


def wide_constants(function: Function, program: Program) -> None:
    for instr in function.instrs():
        if instr.op == "const" and (number := miser.integer(instr.get("value"))) is not None and number < 2**32:
            instr.become("const", value=(number + 2**31) % 2**32 - 2**31)


def float_identities(function: Function, program: Program) -> None:
    for instr in function.instrs():
        if instr.op == "feq" and instr.args[0] == instr.args[1]:
            instr.become("const", value=1)


def unused_division(function: Function, program: Program) -> None:
    """On Mir, where a division is a check and an operator."""
    uses = function.use_counts()
    unused = [instr for instr in function.instrs() if instr.op == "int_quotient" and not uses[instr.result.name]]
    for block in function.blocks:
        block.instrs = [instr for instr in block.instrs if instr not in unused]
        if block.terminator.op == "check_divisor" and any(block.terminator.args == each.args[1:] for each in unused):
            block.terminator.args = ["1"]


def captured_variable(function: Function, program: Program) -> None:
    """Each `fun` has one environment, in static data."""
    for block in function.blocks:
        for instr in [instr for instr in block.instrs if instr.op == "alloc" and "closure" in instr.get("what", "")]:
            name = f"environment{len(program.attributes['data'])}"
            program.attributes["data"].append({"name": name, "kind": "variable", "items": [0] * len(instr.args)})
            place = block.instrs.index(instr)
            block.instrs[place:place] = [Instr("store", [f"@{name}", arg], attributes={"offset": 8 * index})
                                         for index, arg in enumerate(instr.args)]
            instr.become("const", value=f"@{name}")


if __name__ == "__main__":
    whole = miser.read()
    for each in whole.functions:
        globals()[sys.argv[1]](each, whole)
    miser.write(whole)
