#include "driver/forms.h"

#include <fmt/core.h>

#include "backend/costs.h"
#include "ir/cmm/parse.h"
#include "ir/cmm/print.h"
#include "ir/cmm/verify.h"
#include "ir/core/print.h"
#include "ir/core/verify.h"
#include "ir/edit.h"
#include "ir/mir/text.h"
#include "ir/mir/verify.h"
#include "support/failure.h"
#include "support/internal_error.h"
#include "support/text.h"

namespace miser {
namespace {

// Calls `visit` with the program in its present form. Before Mir its functions have no graphs.
template <class Visit>
auto with_program(const Compilation& compilation, Visit visit) {
  if (compilation.form == Form::core) return visit(compilation.core.mir);
  if (compilation.form <= Form::mir) return visit(compilation.mir);
  return compilation.form == Form::cmm ? visit(compilation.cmm) : visit(compilation.machine);
}

}  // namespace

std::string_view name_of(Form form) {
  constexpr std::string_view names[] = {"source", "Core", "Mir", "Cmm", "machine", "assembly"};
  return names[size_t(form)];
}

std::string print_program(const Compilation& compilation, FunctionId function) {
  const Sources* sources = compilation.options.debug_information ? &compilation.sources : nullptr;
  switch (compilation.form) {
    case Form::core: return core::print(compilation.core);
    case Form::mir:
      return function ? mir::print(compilation.mir, function) : mir::print(compilation.mir, sources);
    case Form::cmm:
      return function ? cmm::print(compilation.cmm, function) : cmm::print(compilation.cmm, sources);
    case Form::machine:
      if (function) return to_string(machine::list(compilation.machine, function));
      return machine::print(compilation.machine, sources);
    case Form::source:
    case Form::assembly: break;
  }
  return compilation.assembly;
}

std::string program_json(const Compilation& compilation) {
  if (compilation.form < Form::mir || compilation.form > Form::machine)
    throw Failure(fmt::format("{} has no JSON; Mir, Cmm and machine code have", name_of(compilation.form)));
  return with_program(compilation,
                      [&](const auto& program) { return to_json(program, compilation.sources); });
}

std::optional<Form> form_named(std::string_view word) {
  if (word == "mir") return Form::mir;
  if (word == "cmm") return Form::cmm;
  return word == "machine" ? std::optional(Form::machine) : std::nullopt;
}

std::optional<Form> form_of(const text::Node& tree) {
  const text::Node* form = tree.find("form");
  return form != nullptr ? form_named(form->text) : std::nullopt;
}

void read_program(Compilation& compilation, const text::Node& tree, Diagnostics& diagnostics,
                  bool comes_back) {
  if (tree.has("form") && !form_of(tree)) {
    diagnostics.error(Code::syntax, tree.origin.span, "`form` must be one of `mir`, `cmm`, `machine`");
    return;
  }
  auto read = [&](auto& program) {
    if (auto result = resolve(tree, compilation.sources, diagnostics, comes_back ? &program : nullptr))
      program = std::move(*result);
  };
  if (compilation.form == Form::mir) read(compilation.mir);
  if (compilation.form == Form::cmm) read(compilation.cmm);
  if (compilation.form == Form::machine) read(compilation.machine);
}

void count_moves(Compilation& compilation) {
  if (compilation.remarks.counters == nullptr) return;
  machine::Tally tally = machine::static_cost_of(compilation.machine);
  for (machine::Work work : {machine::Work::spills, machine::Work::reloads, machine::Work::moves})
    (*compilation.remarks.counters)[machine::work_names[size_t(work)]] = tally[work];
}

void verify(const Compilation& compilation, FunctionId function) {
  std::string fault;
  if (compilation.form == Form::core) fault = core::verify(compilation.core);
  if (compilation.form == Form::mir) fault = mir::verify(compilation.mir, function);
  if (compilation.form == Form::cmm) fault = cmm::verify(compilation.cmm).value_or(Fault{}).message;
  if (compilation.form == Form::machine) machine::verify(compilation.machine);
  if (!fault.empty()) internal_error(fault);
}

size_t count_instructions(const Compilation& compilation, FunctionId function) {
  if (compilation.form == Form::core) return core::count_expressions(compilation.core);
  return with_program(compilation, [&](const auto& program) {
    if (function) return instruction_count(program.functions[function]);
    size_t count = 0;
    for (const auto& each : program.functions) count += instruction_count(each);
    return count;
  });
}

std::vector<FunctionId> live_functions(const Compilation& compilation) {
  return with_program(compilation, [](const auto& program) {
    std::vector<FunctionId> live;
    for (FunctionId id : program.functions.ids()) {
      if (!program.functions[id].is_removed()) live.push_back(id);
    }
    return live;
  });
}

std::string title_of(const Identity& identity) {
  return identity.instance.empty() ? identity.name
                                   : identity.name + "(" + separated(identity.instance, ", ") + ")";
}

std::string title_of(const Compilation& compilation, FunctionId function) {
  return with_program(compilation,
                      [&](const auto& program) { return title_of(program.functions[function].identity); });
}

const Provenance& provenance_of(const Compilation& compilation) {
  return *with_program(compilation, [](const auto& program) { return &program.provenance; });
}

}  // namespace miser
