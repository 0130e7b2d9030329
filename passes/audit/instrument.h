// Makes a checked program measure itself, for `miser audit`. runtime/audit.h describes the table it fills.
//
// Each measured function becomes a wrapper around its old body:
//
//     f(x) = if f is open then tail call body(x)
//            else open f; try r = body(x) with e -> (close f as exn; raise e); close f as nor; return r
//
// Only the outermost call has a frame and a handler, so tail calls still run in constant stack. An assumed
// call, or one of a [@@noalloc] external, is first moved into a function of its own, and then wrapped too.
// Inlined calls are counted in place: see inlined_calls.h.
// The summaries are only what the counts are judged against: they never decide what is counted.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "passes/zero_alloc/check.h"

namespace miser::audit {

// What a probe measures.
struct Subject {
  FunctionId function;  // None for a call.
  DefinitionId owner;   // The function itself, or the one that makes the call. None for top-level code.
  Span call;
  Summary summary;
  std::optional<Assumption> assumption;
  bool is_inlined = false;  // It stands for the inlined calls of the function.
};

// The key to the table.
struct Plan {
  std::vector<Subject> probes;
  std::vector<Span> lines;  // A place on each. The first has none: it stands for code that no line called.
};

struct Settings {
  std::string table_path;     // Where the program will write its counts.
  bool counts_lines = false;  // --sites
};

Plan instrument(cmm::Program& program, const zero_alloc::Summaries& summaries, const Sources& sources,
                const Settings& settings);

}  // namespace miser::audit
