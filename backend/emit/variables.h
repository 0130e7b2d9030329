// What the debug information says of one function's variables: where they are, and which code sees them.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "backend/emit/writer.h"
#include "ir/mir/observed.h"

namespace miser::machine {

class FrameVariables {
 public:
  FrameVariables(const Writer& out, FunctionId id);

  const std::vector<mir::Variable>& by_word() const { return variables_; }
  // From the stack pointer as it was before the call: DWARF's CFA.
  int64_t offset_from_caller(size_t word) const;

  // How many of the first instructions run before every parameter is in its word.
  size_t prologue_length() const;
  // Whether this code takes a value apart for a case. A breakpoint on the line should come after it.
  bool is_in_pattern(Span span) const;

  // Each local variable has a block, which lies within those of the variables that it can see.
  struct Scope {
    size_t word;
    Span span;
    std::optional<size_t> parent;
    std::vector<Writer::Range> ranges;
  };
  // In preorder. The last stretch is the one that follows the function.
  std::vector<Scope> scopes(std::span<const Writer::Stretch> stretches) const;

 private:
  std::vector<Scope> nested_scopes() const;

  const Function& function_;
  std::vector<mir::Variable> variables_;
  std::map<std::pair<FileId, uint32_t>, uint32_t> patterns_;  // By its end, where its first variable begins.
};

}  // namespace miser::machine
