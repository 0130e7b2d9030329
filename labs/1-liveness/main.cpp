// usage: lab-1-liveness FILE.cmm
//
// Holds live_at_start() against the definition, with no dataflow: from each use of a value, walk back along
// every path until its definition. Prints the first function on which the two differ.
#include <fmt/core.h>

#include "1-liveness/liveness.h"
#include "ir/cmm/parse.h"
#include "ir/cmm/print.h"
#include "ir/edit.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

namespace miser::lab {
namespace {

Table<ValueId, BlockId> defining_blocks(const cmm::Function& function) {
  Table<ValueId, BlockId> home(function.types.size());
  for (BlockId block : function.blocks.ids()) {
    for (ValueId parameter : function.blocks[block].parameters) home[parameter] = block;
    for (const cmm::Instr& instr : function.blocks[block].instrs) {
      for (ValueId result : instr.results) home[result] = block;
    }
  }
  return home;
}

Table<BlockId, LiveSet> live_by_walking(const cmm::Function& function, const Cfg& cfg) {
  Table<ValueId, BlockId> home = defining_blocks(function);
  Table<BlockId, LiveSet> live(cfg.size());
  for (BlockId user : cfg.order) {
    for_each_use(function.blocks[user], [&](ValueId value) {
      for (std::vector<BlockId> pending{user}; !pending.empty();) {
        BlockId block = pending.back();
        pending.pop_back();
        if (block == home[value] || !live[block].insert(value).second) continue;
        pending.insert(pending.end(), cfg.predecessors[block].begin(), cfg.predecessors[block].end());
      }
    });
  }
  return live;
}

std::string text_of(const LiveSet& values) {
  return "{" + separated(values, ", ", [](ValueId value) { return fmt::format("v{}", value.index); }) + "}";
}

// Empty if there is none.
std::string first_difference(const cmm::Function& function) {
  Cfg cfg = cfg_of(function);
  Table<BlockId, LiveSet> expected = live_by_walking(function, cfg);
  Table<BlockId, LiveSet> found = live_at_start(function);
  if (found.size() != expected.size()) return "there must be one set for each block";
  for (BlockId block : cfg.order) {
    if (found[block] == expected[block]) continue;
    return fmt::format("at the start of b{}, expected {} but found {}", block.index, text_of(expected[block]),
                       text_of(found[block]));
  }
  return {};
}

int check(const std::string& path) {
  Sources sources;
  Diagnostics diagnostics;
  std::optional<cmm::Program> program = cmm::parse(sources, sources.add(path, read_file(path)), diagnostics);
  if (!program) throw Failure(render(diagnostics.all().front(), sources));
  for (FunctionId id : program->functions.ids()) {
    std::string difference = first_difference(program->functions[id]);
    if (difference.empty()) continue;
    fmt::print("{}\n\n{}", difference, cmm::print(*program, id));
    return 1;
  }
  return 0;
}

}  // namespace
}  // namespace miser::lab

int main(int count, char** words) {
  try {
    if (count != 2) throw miser::Failure("usage: lab-1-liveness FILE.cmm");
    return miser::lab::check(words[1]);
  } catch (const miser::Failure& failure) {
    fmt::print(stderr, "{}\n", failure.what());
    return 2;
  }
}
