#include "passes/audit/lines.h"

#include <map>

#include "runtime/layout.h"

namespace miser::audit {
namespace {

class LineCounter {
 public:
  LineCounter(cmm::Program& program, const Sources& sources, const Imports& imports, size_t offset)
      : program_(program), sources_(sources), imports_(imports), offset_(offset) {}

  std::vector<Span> run() {
    for (cmm::Function& function : program_.functions) {
      if (function.is_removed()) continue;
      TableBuilder code(function, imports_);
      for (BlockId block : function.blocks.ids()) rewrite(code, block);
    }
    return std::move(lines_);
  }

 private:
  void rewrite(TableBuilder& code, BlockId block) {
    std::vector<cmm::Instr> instrs = std::exchange(code.function.blocks[block].instrs, {});
    code.block = block;
    if (block == entry_block) calling_line_ = code.get(offsetof(Header, calling_line));
    for (cmm::Instr& instr : instrs) {
      code.origin = instr.origin;
      const auto* external = instr.as<CallExternal>();
      if (external != nullptr && may_allocate(program_.externals[external->callee])) {
        bool ends_block = &instr == &instrs.back();
        measure_external(code, std::move(instr), ends_block);
        continue;
      }
      if (const auto* alloc = instr.as<cmm::Alloc>()) {
        size_t bytes = layout::granules_for(alloc->words) * layout::granule_bytes;
        charge(code, code.integer(1), code.integer(bytes));
      } else if (instr.is<Call>() || instr.is<cmm::CallIndirect>()) {
        code.set(offsetof(Header, calling_line), line(code));
      }
      code.function.blocks[block].instrs.push_back(std::move(instr));
    }
  }

  static bool may_allocate(const External& external) {
    return external.summary.nor == Verdict::top || external.noalloc.file;
  }

  // By the difference that it makes to the allocator's counters, if it returns.
  void measure_external(TableBuilder& code, cmm::Instr call, bool ends_block) {
    ValueId allocations = code.allocations();
    ValueId bytes = code.bytes();
    code.function.blocks[code.block].instrs.push_back(std::move(call));
    Edge onwards;
    if (ends_block) {
      BlockId after = code.function.add_block();
      onwards = std::exchange(code.function.blocks[code.block].edges.front(), Edge{after});
      code.block = after;
    }
    ValueId new_allocations = code.compute(cmm::Operator::sub, code.allocations(), allocations);
    charge(code, new_allocations, code.compute(cmm::Operator::sub, code.bytes(), bytes));
    if (ends_block) code.jump(onwards.target, std::move(onwards.arguments));
  }

  void charge(TableBuilder& code, ValueId allocations, ValueId bytes) {
    ValueId counters = line(code);
    code.add_to(counters, offsetof(Line, allocations), allocations);
    code.add_to(counters, offsetof(Line, bytes), bytes);
  }

  // The counters of the innermost line of the user's that the current instruction came from.
  ValueId line(TableBuilder& code) {
    Span span = program_.provenance.innermost_users(code.origin, sources_);
    if (!span.file) return calling_line_;
    auto [entry, is_new] = numbers_.try_emplace({span.file, sources_.position(span).line}, lines_.size());
    if (is_new) lines_.push_back(span);
    return code.address(offset_ + entry->second * sizeof(Line));
  }

  cmm::Program& program_;
  const Sources& sources_;
  const Imports& imports_;
  size_t offset_;
  ValueId calling_line_;
  std::vector<Span> lines_{Span{}};
  std::map<std::pair<FileId, uint32_t>, size_t> numbers_;
};

}  // namespace

std::vector<Span> count_lines(cmm::Program& program, const Sources& sources, const Imports& imports,
                              size_t offset) {
  return LineCounter(program, sources, imports, offset).run();
}

}  // namespace miser::audit
