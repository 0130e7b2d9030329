#include "frontend/debug_variables.h"

#include <algorithm>

namespace miser::core {
namespace {

// The code that elaboration adds has the span of a whole construct, so where spans end says little. A scope
// is therefore bounded by where they begin: each walk gives the offset just past the last beginning in a
// tree.
class ScopeFinder {
 public:
  explicit ScopeFinder(Program& program) : program_(program) {}

  uint32_t walk_function(FunctionId id) {
    const Function& function = program_[id];
    const Let* let = program_[function.body].as<Let>();
    uint32_t end =
        let != nullptr ? walk_let(*let, function.span.file, true) : walk(function.body, function.span.file);
    for (VariableId parameter : function.parameters) show(parameter, Kind::parameter, 0, end);
    show_matched_parameter(id, let != nullptr ? let->body : function.body);
    return end;
  }

 private:
  using Kind = mir::Variable::Kind;

  struct Pending {
    VariableId variable;
    Kind kind;
    uint32_t begin;
  };

  // A value that has borrows in it is spread over several words.
  bool is_one_word(TypeId type) const {
    const mir::Types& types = program_.mir.types;
    return !program_.holds_borrow(llbc::is_borrow(type, types) ? types[type].arguments.front() : type);
  }

  void show(VariableId id, Kind kind, uint32_t begin, uint32_t end) {
    Variable& variable = program_[id];
    if (!std::exchange(variable.is_observed, false) || !is_one_word(variable.type)) return;
    begin = std::max(begin, variable.span.end);
    variable.debugged =
        program_.mir.generics.variables.add({variable.name,
                                             variable.span,
                                             variable.is_global ? Kind::top_level : kind,
                                             variable.type,
                                             {{variable.span.file, begin, std::max(begin, end)}}});
  }

  // The argument of `function` has no name in the source. OCaml's tools call it `param`.
  void show_matched_parameter(FunctionId id, ExprId body) {
    const Match* match = program_[body].as<Match>();
    const Use* subject = match != nullptr ? program_[match->subjects.front().value].as<Use>() : nullptr;
    DefinitionId definition = program_.identity(id).definition;
    if (subject == nullptr || !definition || program_.mir.provenance.definitions[definition].is_library)
      return;
    Variable& variable = program_[subject->variable];
    if (subject->variable != program_[id].parameters.back() || variable.debugged) return;
    variable.name = "param";
    variable.is_observed = true;
    show(subject->variable, Kind::parameter, 0, 0);
  }

  uint32_t walk(ExprId id, FileId file) {
    Expr& expr = program_[id];
    if (expr.span.file && expr.span.file != file) {  // Top-level code, or a functor's body.
      walk(id, expr.span.file);
      return 0;
    }
    uint32_t end = expr.span.file ? expr.span.begin + 1 : 0;
    auto take = [&](ExprId child) { end = std::max(end, child ? walk(child, file) : 0); };
    if (const auto* lambda = expr.as<Lambda>()) return std::max(end, walk_function(lambda->function));
    if (const auto* let = expr.as<Let>()) return std::max(end, walk_let(*let, file, false));
    if (const auto* loop = expr.as<For>()) {
      take(loop->first);
      take(loop->last);
      uint32_t begin = end;
      take(loop->body);
      show(loop->index, Kind::local, begin, end);
    } else if (const auto* match = expr.as<Match>()) {
      for (const Match::Case& one : match->cases) {
        if (!one.body) continue;
        uint32_t last = std::max(one.guard ? walk(one.guard, file) : 0, walk(one.body, file));
        for (VariableId variable : one.variables)
          show(variable, Kind::matched, program_[one.pattern].span.end, last);
        end = std::max(end, last);
      }
    } else if (const auto* join = expr.as<Join>()) {
      take(join->body);
      for (const Join::Point& point : join->points) {
        uint32_t last = walk(point.body, file);
        for (VariableId variable : point.parameters) show(variable, Kind::local, 0, last);
        end = std::max(end, last);
      }
    } else {
      for_each_child(program_, id, take);
    }
    return end;
  }

  // A parameter that is not a plain name is bound by the Let that starts its function. No value is written
  // after it.
  uint32_t walk_let(const Let& let, FileId file, bool starts_function) {
    std::vector<Pending> bound;
    uint32_t end = 0;
    auto bind = [&](VariableId variable, Span pattern) {
      bool is_parameter = starts_function && end <= pattern.end;
      bound.push_back({variable, is_parameter ? Kind::parameter : Kind::local, std::max(end, pattern.end)});
    };
    for (const Binding& binding : let.bindings) {
      if (binding.value) end = std::max(end, walk(binding.value, file));
      if (binding.variable) bind(binding.variable, program_[binding.variable].span);
      const Match* match = binding.value ? program_[binding.value].as<Match>() : nullptr;
      if (match == nullptr || !match->is_binding()) continue;
      for (VariableId variable : match->cases.front().variables)
        bind(variable, program_[match->cases.front().pattern].span);
    }
    end = std::max(end, walk(let.body, file));
    for (auto [variable, kind, begin] : bound) show(variable, kind, begin, end);
    return end;
  }

  Program& program_;
};

}  // namespace

void find_debug_variables(Program& program) {
  for (FunctionId function : program.outermost_functions()) ScopeFinder(program).walk_function(function);
  for (Variable& variable : program.variables) variable.is_observed = false;
}

mir::VariableId debugged_capture(Program& program, VariableId outer, bool is_address) {
  if (!program[outer].debugged || !program[outer].described.empty()) return {};
  mir::Variable capture = program.mir.generics.variables[program[outer].debugged];
  capture.kind = mir::Variable::Kind::captured;
  capture.is_address |= is_address;
  return program.mir.generics.variables.add(std::move(capture));
}

}  // namespace miser::core
