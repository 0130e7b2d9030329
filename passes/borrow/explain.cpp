#include "passes/borrow/explain.h"

#include <fmt/core.h>

namespace miser::borrow {

using namespace llbc;

Diagnostic unusable(Code code, const Step& use, VariableId used, const Function& function) {
  const std::string& name = function.variables[used].name;
  std::string_view verb = use.as<step::Return>() ? "returned" : use.as<step::Call>() ? "passed" : "used";
  std::string_view reason = code == Code::use_after_move ? "after a move has taken its value, or a part of it"
                            : code == Code::borrow_conflict ? "after another access has ended its borrow"
                                                            : "after what it borrows has left scope";
  return {Severity::error, code, use.span, fmt::format("`{}` is {} {}", name, verb, reason)};
}

Note ended_by(const Step& access, const Function& function) {
  std::string_view action = access.as<step::Assign>() ? "write to"
                            : access.as<step::Move>() ? "move of"
                                                      : "read of";
  if (const auto* lend = access.as<step::Lend>()) {
    action =
        function.variables[lend->temporary].borrows.front().is_mutable ? "mutable borrow of" : "borrow of";
  }
  return {access.span, fmt::format("this {} `{}` ended it", action, to_string(*place_of(access), function))};
}

Note moved_by(const Step& move, const Function& function) {
  return {move.written, fmt::format("this moves a value out of `{}`", to_string(*place_of(move), function))};
}

Note taken_by(const Step& borrow, const Function& function) {
  const Place* place = place_of(borrow);
  if (!place) return {borrow.written, "the borrow comes from here"};
  return {borrow.written, fmt::format("`{}` was borrowed here", to_string(*place, function))};
}

Note out_of_scope(const Variable& variable) {
  if (variable.kind == Variable::Kind::free) {
    return {
        variable.span,
        fmt::format("it borrows `{}`, which counts as a local of each function that uses it", variable.name)};
  }
  return {variable.span, fmt::format("it borrows `{}`, whose scope has ended", variable.name)};
}

}  // namespace miser::borrow
