#include "backend/emit/variables.h"

#include <algorithm>
#include <set>

#include "runtime/layout.h"

namespace miser::machine {
namespace {

using VariableKind = mir::Variable::Kind;

constexpr SlotId variable_slot{0};

bool begins_in(Span scope, Span code) {
  return code.file == scope.file && scope.begin <= code.begin && code.begin < scope.end;
}

}  // namespace

FrameVariables::FrameVariables(const Writer& out, FunctionId id) : function_(out.program.functions[id]) {
  const mir::Program* source = out.options.debug ? out.options.debug->variables : nullptr;
  if (source == nullptr || id.index >= source->functions.size() || function_.slot_words.empty()) return;
  variables_ = mir::ObservedVariables::in_frame(*source, source->functions[id]).by_word();
  // A filter may have made it another function.
  if (source->functions[id].identity.name != function_.identity.name ||
      function_.slot_words[variable_slot] != variables_.size())
    variables_.clear();
  for (const mir::Variable& variable : variables_) {
    if (variable.kind != VariableKind::matched) continue;
    uint32_t& first =
        patterns_.try_emplace({variable.span.file, variable.scope.span.begin}, UINT32_MAX).first->second;
    first = std::min(first, variable.span.begin);
  }
}

int64_t FrameVariables::offset_from_caller(size_t word) const {
  const Frame& frame = function_.frame;
  return int64_t(frame.slots[variable_slot]) + (int64_t(word) - 1) * layout::word_bytes - frame.size;
}

size_t FrameVariables::prologue_length() const {
  const std::vector<Instr>& instrs = function_.blocks[entry_block].instrs;
  auto stores_parameter = [&](const Instr& instr) {
    if (instr.op.opcode != Opcode::store) return false;
    Constant address = instr.op.memory->displacement;
    size_t word = size_t(address.number) / layout::word_bytes;
    if (address.kind != Constant::Kind::slot || SlotId(address.id) != variable_slot ||
        word >= variables_.size())
      return false;
    return variables_[word].kind == VariableKind::parameter ||
           variables_[word].kind == VariableKind::captured;
  };
  return size_t(instrs.rend() - std::find_if(instrs.rbegin(), instrs.rend(), stores_parameter));
}

bool FrameVariables::is_in_pattern(Span span) const {
  auto pattern = patterns_.lower_bound({span.file, span.end});
  return pattern != patterns_.end() && pattern->first.first == span.file && pattern->second < span.end;
}

std::vector<FrameVariables::Scope> FrameVariables::nested_scopes() const {
  // A function may capture a variable only to pass it on, though one of its parameters has that name.
  std::set<std::string_view> parameters;
  for (const mir::Variable& variable : variables_) {
    if (variable.kind == VariableKind::parameter) parameters.insert(variable.name);
  }
  std::vector<Scope> scopes;
  for (size_t word = 0; word < variables_.size(); ++word) {
    const mir::Variable& variable = variables_[word];
    bool is_hidden = variable.kind == VariableKind::captured && parameters.contains(variable.name);
    if (variable.kind != VariableKind::parameter && !is_hidden) scopes.push_back({word, variable.scope.span});
  }
  std::ranges::stable_sort(scopes, {}, [](const Scope& scope) {
    return std::tuple(scope.span.file, scope.span.begin, -int64_t(scope.span.end));
  });
  for (size_t index = 1; index < scopes.size(); ++index) {
    Scope& scope = scopes[index];
    scope.parent = index - 1;
    while (scope.parent && !begins_in(scopes[*scope.parent].span, scope.span))
      scope.parent = scopes[*scope.parent].parent;
    if (scope.parent) scope.span.end = std::min(scope.span.end, scopes[*scope.parent].span.end);
  }
  return scopes;
}

// Follows the code with the innermost scope that is open, so each step costs only the scopes that change.
std::vector<FrameVariables::Scope> FrameVariables::scopes(std::span<const Writer::Stretch> stretches) const {
  std::vector<Scope> scopes = nested_scopes();
  std::optional<size_t> open;
  for (const Writer::Stretch& stretch : stretches) {
    Span code = stretch.origin.span;
    for (; open && !begins_in(scopes[*open].span, code); open = scopes[*open].parent)
      scopes[*open].ranges.back().end_label = stretch.label;
    auto after = std::ranges::upper_bound(
        scopes, std::pair(code.file, code.begin), {},
        [](const Scope& scope) { return std::pair(scope.span.file, scope.span.begin); });
    if (after == scopes.begin()) continue;
    std::optional<size_t> innermost = size_t(after - scopes.begin() - 1);
    while (innermost && !begins_in(scopes[*innermost].span, code)) innermost = scopes[*innermost].parent;
    for (std::optional<size_t> entered = innermost; entered != open; entered = scopes[*entered].parent)
      scopes[*entered].ranges.push_back({stretch.label, stretch.label});
    open = innermost;
  }
  return scopes;
}

}  // namespace miser::machine
