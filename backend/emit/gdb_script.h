// Puts printers.py in the executable, with the program's types, so that gdb shows values in source syntax.
// DWARF cannot say that: values have no headers, and a list is not printed as the cells that it is made of.
#pragma once

#include <map>
#include <string>

#include "backend/emit/writer.h"
#include "ir/mir/types.h"

namespace miser::machine {

// `shown` has the types of the variables, by the names that the debug information gives them.
void emit_gdb_script(Writer& out, const mir::Types& types, const std::map<std::string, mir::TypeId>& shown,
                     const Sources& sources);

}  // namespace miser::machine
