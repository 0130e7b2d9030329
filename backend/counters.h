// Makes laid-out code count its own work, exactly, and at close to full speed.
//
// Each block gets a counter, and so does what follows each call, which may not return. The counters are the
// lines of an audit's table (runtime/audit.h), which the runtime writes to a file however the program ends.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backend/costs.h"

namespace miser::machine {

struct Counter {
  FunctionId function;
  Tally cost;  // Of each tick.
};

std::vector<Counter> add_counters(Program& program, const std::string& table_path);

struct Profile {
  Table<FunctionId, Tally> functions;
  Tally total;  // Its allocations include the runtime's own, such as those for an exception that C raises.
  uint64_t allocated_bytes = 0;
};

// Nothing if the table is not whole.
std::optional<Profile> read_counters(const Program& program, const std::vector<Counter>& counters,
                                     std::string_view table);

}  // namespace miser::machine
