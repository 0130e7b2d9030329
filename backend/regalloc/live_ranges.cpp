// A liveness analysis of locations, which remembers the value that each is wanted for.
#include "backend/regalloc/live_ranges.h"

#include <algorithm>
#include <map>

#include "backend/architecture.h"

namespace miser::machine {
namespace {

class RangeFinder {
 public:
  RangeFinder(const Architecture& architecture, const Function& function)
      : architecture_(architecture), function_(function), at_start_(function.blocks.size()) {}

  std::vector<LiveRange> run() {
    size_t line = 0;  // The title stands for the entry's label.
    for (const Block& block : function_.blocks)
      label_lines_.add(std::exchange(line, line + block.instrs.size() + 1));
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      ranges_.clear();
      for (size_t place = function_.blocks.size(); place-- > 0;) has_grown |= walk(BlockId(place));
    }
    std::vector<LiveRange> all;
    for (auto& [value, range] : ranges_) all.push_back(finished(value, std::move(range)));
    return all;
  }

 private:
  struct Wanted {
    ValueId value;
    Location location;
    size_t until;
  };
  using Live = std::map<uint64_t, Wanted>;  // By location.

  void want(ValueId value, Location location, size_t line) {
    if (!function_.is_constant(value)) live_.try_emplace(location.key(), Wanted{value, location, line});
  }

  void write(ValueId value, Location location, size_t line) {
    auto wanted = live_.extract(location.key());
    if (!function_.is_constant(value))
      ranges_[value].pieces.push_back(
          {architecture_.name_of(location), line, wanted ? wanted.mapped().until : line});
  }

  // Gives whether more is live at its start than before.
  bool walk(BlockId id) {
    const Block& block = function_.blocks[id];
    size_t line = label_lines_[id] + block.instrs.size();
    live_.clear();
    for (const Edge& edge : block.edges) {
      const Values& parameters = function_.blocks[edge.target].parameters;
      for (const auto& [key, wanted] : at_start_[edge.target]) {
        size_t place = std::ranges::find(parameters, wanted.value) - parameters.begin();
        want(place < parameters.size() ? edge.arguments[place] : wanted.value, wanted.location, line);
      }
    }
    for (auto instr = block.instrs.rbegin(); instr != block.instrs.rend(); ++instr) step_back(*instr, line--);
    for (const auto& [key, wanted] : live_)
      ranges_[wanted.value].pieces.push_back({architecture_.name_of(wanted.location), line, wanted.until});
    return std::exchange(at_start_[id], live_).size() != live_.size();
  }

  void step_back(const Instr& instr, size_t line) {
    const Locations& locations = instr.op.locations;
    for (size_t place = 0; place < instr.results.size(); ++place)
      write(instr.results[place], result_location(instr, place), line);
    if (instr.op.opcode == Opcode::move) write(instr.operands[0], locations[1], line);
    for (size_t place = 0; place < instr.operands.size(); ++place) {
      ValueId operand = instr.operands[place];
      if (function_.is_constant(operand)) continue;
      want(operand, locations[place], line);
      if (locations[place].is_spill()) ranges_[operand].reloads.push_back(line);
      if (instr.op.opcode == Opcode::move && locations[1].is_spill()) ranges_[operand].spills.push_back(line);
    }
  }

  // Joins the pieces that go on from one block into the next.
  static LiveRange finished(ValueId value, LiveRange range) {
    std::ranges::stable_sort(range.pieces, {}, &LiveRange::Piece::first);
    std::vector<LiveRange::Piece> joined;
    std::map<std::string, size_t> latest;
    for (const LiveRange::Piece& piece : range.pieces) {
      auto [entry, is_new] = latest.try_emplace(piece.location, joined.size());
      if (!is_new && joined[entry->second].last + 1 >= piece.first) {
        joined[entry->second].last = std::max(joined[entry->second].last, piece.last);
      } else {
        entry->second = joined.size();
        joined.push_back(piece);
      }
    }
    std::ranges::sort(range.spills);
    std::ranges::sort(range.reloads);
    return {value, std::move(joined), std::move(range.spills), std::move(range.reloads)};
  }

  const Architecture& architecture_;
  const Function& function_;
  Table<BlockId, size_t> label_lines_;
  Table<BlockId, Live> at_start_;
  Live live_;
  std::map<ValueId, LiveRange> ranges_;
};

}  // namespace

std::vector<LiveRange> live_ranges(const Program& program, const Function& function) {
  return RangeFinder(architecture_of(program), function).run();
}

}  // namespace miser::machine
