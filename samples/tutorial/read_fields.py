import miser


def read_fields(function: miser.Function) -> None:
    types = function.types()
    fields_of: dict[str, list[str]] = {}
    replacements: dict[str, str] = {}
    for instr in (instr for block in miser.Graph(function).order for instr in block.instrs):
        args = [replacements.get(arg, arg) for arg in instr.args]
        if instr.op == "alloc":
            fields_of[instr.result.name] = args
        elif instr.op == "load" and instr.get("immutable"):
            fields = fields_of.get(args[0], [])
            index, misalignment = divmod(instr.get("offset", 0), 8)
            if misalignment == 0 and 0 <= index < len(fields) and types[fields[index]] == instr.result.type:
                replacements[instr.result.name] = fields[index]
    function.replace_uses(replacements)


miser.each_function(read_fields)
