// What a debugger is told, once all the code is written.
#pragma once

#include <map>
#include <string>

#include "backend/emit/writer.h"
#include "ir/mir/types.h"

namespace miser::machine {

void emit_debug_info(Writer& out);

// `shown` has the types of the variables, by the names that the debug information gives them.
void emit_gdb_script(Writer& out, const mir::Types& types, const std::map<std::string, mir::TypeId>& shown);

}  // namespace miser::machine
