// Charges every allocation to a line of the user's source, for `miser audit --sites`.
//
// Code from the user's files knows its line. Library code charges the line that called it: each call leaves
// that in the table, and a library function reads it on entry, before a callback can change it.
#include "passes/audit/probes.h"

#include "runtime/layout.h"

namespace miser::audit {
namespace {

// The lines that have counters so far.
struct Lines {
  size_t offset;
  std::vector<Span> spans{Span{}};
  std::map<std::pair<FileId, uint32_t>, size_t> numbers;
};

struct LineCounter : TableBuilder {
  const cmm::Program& program;
  const Sources& sources;
  Lines& lines;
  ValueId calling_line;

  void count(const cmm::Instr& instr, bool is_last) {
    if (!calling_line) calling_line = get(offsetof(Header, calling_line));
    if (const auto* external = instr.as<CallExternal>()) {
      const External& callee = program.externals[external->callee];
      if (callee.summary.nor == Verdict::top || callee.noalloc.file) return measure_external(instr, is_last);
    } else if (const auto* alloc = instr.as<cmm::Alloc>()) {
      charge({integer(1), integer(layout::granules_for(alloc->words) * layout::granule_bytes)});
    } else if (instr.is<Call>() || instr.is<cmm::CallIndirect>()) {
      set(offsetof(Header, calling_line), line());
    }
    keep(instr);
  }

  // By the difference that it makes to the allocator's counters, if it returns.
  void measure_external(const cmm::Instr& instr, bool ends_block) {
    Values before{allocations(), bytes()};
    keep(instr);
    Edge onwards;
    if (ends_block) {
      BlockId after = function.add_block();
      onwards = std::exchange(function.blocks[block].edges.front(), Edge{after});
      block = after;
    }
    charge({compute(cmm::Operator::sub, allocations(), before[0]),
            compute(cmm::Operator::sub, bytes(), before[1])});
    if (ends_block) jump(onwards.target, std::move(onwards.arguments));
  }

  void charge(const Values& allocations_and_bytes) {
    ValueId counters = line();
    add_to(counters, offsetof(Line, allocations), allocations_and_bytes[0]);
    add_to(counters, offsetof(Line, bytes), allocations_and_bytes[1]);
  }

  // The counters of the innermost line of the user's that the current instruction came from.
  ValueId line() {
    Span span = program.provenance.innermost_users(origin, sources);
    if (!span.file) return calling_line;
    auto [entry, is_new] =
        lines.numbers.try_emplace({span.file, sources.position(span).line}, lines.spans.size());
    if (is_new) lines.spans.push_back(span);
    return address(lines.offset + entry->second * sizeof(Line));
  }
};

}  // namespace

std::vector<Span> count_lines(cmm::Program& program, const Sources& sources, const Imports& imports,
                              size_t offset) {
  Lines lines{offset};
  for (cmm::Function& function : program.functions) {
    if (function.is_removed()) continue;
    LineCounter counter{{function, imports}, program, sources, lines};
    for (BlockId block : function.blocks.ids())
      counter.rewrite(block, std::bind_front(&LineCounter::count, &counter));
  }
  return std::move(lines.spans);
}

}  // namespace miser::audit
