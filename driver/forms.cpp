#include "driver/forms.h"

#include <fmt/core.h>

#include "backend/costs.h"
#include "ir/cmm/json.h"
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

namespace miser {
namespace {

// Calls `visit` with the functions of the present form. Before Mir they have no graphs.
template <class Visit>
auto with_functions(const Compilation& compilation, Visit visit) {
  if (compilation.form == Form::core) return visit(compilation.core.mir.functions);
  if (compilation.form <= Form::mir) return visit(compilation.mir.functions);
  return compilation.form == Form::cmm ? visit(compilation.cmm.functions)
                                       : visit(compilation.machine.functions);
}

}  // namespace

std::string_view name_of(Form form) {
  switch (form) {
    case Form::source: return "source";
    case Form::core: return "Core";
    case Form::mir: return "Mir";
    case Form::cmm: return "Cmm";
    case Form::machine: return "machine";
    case Form::assembly: break;
  }
  return "assembly";
}

std::string print_program(const Compilation& compilation, FunctionId function) {
  switch (compilation.form) {
    case Form::core: return core::print(compilation.core);
    case Form::mir:
      if (function) return mir::print(compilation.mir, function);
      return mir::print(compilation.mir,
                        compilation.options.debug_information ? &compilation.sources : nullptr);
    case Form::cmm:
      if (function) return cmm::print(compilation.cmm, function);
      return compilation.options.debug_information
                 ? cmm::print_with_spans(compilation.cmm, compilation.sources)
                 : cmm::print(compilation.cmm);
    case Form::machine:
      if (function) return to_string(machine::list(compilation.machine, function));
      return machine::print(compilation.machine,
                            compilation.options.debug_information ? &compilation.sources : nullptr);
    case Form::source:
    case Form::assembly: break;
  }
  return compilation.assembly;
}

std::string program_json(const Compilation& compilation) {
  switch (compilation.form) {
    case Form::mir: return mir::to_json(compilation.mir, compilation.sources);
    case Form::cmm: return cmm::to_json(compilation.cmm, compilation.sources);
    case Form::machine: return machine::to_json(compilation.machine, compilation.sources);
    default:
      throw Failure(fmt::format("{} has no JSON; Mir, Cmm and machine code have", name_of(compilation.form)));
  }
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
  switch (compilation.form) {
    case Form::core: fault = core::verify(compilation.core); break;
    case Form::mir:
      fault = function ? mir::verify(compilation.mir, function) : mir::verify(compilation.mir);
      break;
    case Form::cmm: fault = cmm::verify(compilation.cmm).value_or(cmm::Fault{}).message; break;
    case Form::machine: machine::verify(compilation.machine); break;
    case Form::source:
    case Form::assembly: break;
  }
  if (!fault.empty()) internal_error(fault);
}

size_t count_instructions(const Compilation& compilation, FunctionId function) {
  if (compilation.form == Form::core) return core::count_expressions(compilation.core);
  return with_functions(compilation, [&](const auto& functions) {
    if (function) return instruction_count(functions[function]);
    size_t count = 0;
    for (const auto& each : functions) count += instruction_count(each);
    return count;
  });
}

std::vector<FunctionId> live_functions(const Compilation& compilation) {
  return with_functions(compilation, [](const auto& functions) {
    std::vector<FunctionId> live;
    for (FunctionId id : functions.ids()) {
      if (!functions[id].is_removed()) live.push_back(id);
    }
    return live;
  });
}

std::string title_of(const Identity& identity) {
  std::string title = identity.name;
  for (size_t i = 0; i < identity.instance.size(); ++i) title += (i == 0 ? "(" : ", ") + identity.instance[i];
  return identity.instance.empty() ? title : title + ")";
}

std::string title_of(const Compilation& compilation, FunctionId function) {
  return with_functions(compilation,
                        [&](const auto& functions) { return title_of(functions[function].identity); });
}

const Provenance& provenance_of(const Compilation& compilation) {
  if (compilation.form == Form::core) return compilation.core.mir.provenance;
  if (compilation.form >= Form::machine) return compilation.machine.provenance;
  return compilation.form <= Form::mir ? compilation.mir.provenance : compilation.cmm.provenance;
}

}  // namespace miser
