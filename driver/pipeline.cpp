#include "driver/pipeline.h"

#include <filesystem>

#include "driver/inference_stage.h"
#include "driver/outside/filter.h"
#include "driver/runner.h"
#include "driver/source_stages.h"
#include "passes/audit/marks.h"
#include "passes/borrow/check.h"
#include "passes/borrow/erase.h"
#include "passes/borrow/oracle.h"
#include "passes/cmm_opt/combine_tests.h"
#include "passes/cmm_opt/fold.h"
#include "passes/cmm_opt/forward_loads.h"
#include "passes/cmm_opt/hoist.h"
#include "passes/cmm_opt/make_selects.h"
#include "passes/cmm_opt/number_values.h"
#include "passes/cmm_opt/peel.h"
#include "passes/cmm_opt/reduce_strength.h"
#include "passes/cmm_opt/remove_unused.h"
#include "passes/cmm_opt/sink.h"
#include "passes/opt/dead_code.h"
#include "passes/opt/globals.h"
#include "passes/opt/optimise_calls.h"
#include "passes/opt/promote_slots.h"
#include "passes/opt/references.h"
#include "passes/opt/remove_checks.h"
#include "passes/opt/replace_scalars.h"
#include "passes/opt/simplify.h"
#include "passes/opt/stack_blocks.h"
#include "passes/opt/tail_mod_cons.h"
#include "passes/opt/tidy_graph.h"
#include "passes/opt/unbox_results.h"
#include "passes/opt/unroll_recursion.h"
#include "passes/to_cmm/float_registers.h"
#include "passes/to_cmm/to_cmm.h"

namespace miser {
namespace {

constexpr Form source = Form::source, in_mir = Form::mir, in_cmm = Form::cmm, in_machine = Form::machine;

// Makes a pass from one that works on a function of Mir.
template <auto transform>
void each_mir_function(Compilation& c) {
  for (mir::Function& function : c.mir.functions) {
    if (!function.is_removed()) transform(function, c.mir);
  }
}

template <auto transform>
void each_cmm_function(Compilation& c) {
  for (cmm::Function& function : c.cmm.functions) {
    if (!function.is_removed()) transform(function, c.cmm);
  }
}

void clean_up(cmm::Function& function, const cmm::Program& program) {
  remove_dead_code(function, program);
  tidy_graph(function);
}

OptimiserSettings optimiser_settings(const Compilation& c) {
  OptimiserSettings settings = c.options.optimiser;
  settings.inlines = is_enabled(find_pass("inline"), c.options);
  settings.specialises = is_enabled(find_pass("specialise"), c.options);
  settings.replaces_scalars = is_enabled(find_pass("scalars"), c.options);
  return settings;
}

void optimise_calls(Compilation& c) { opt::optimise_calls(c.mir, c.sources, optimiser_settings(c)); }

// Specialising and inlining each uncover work for the other, so one loop does both. This entry gives
// specialising a name of its own, and runs that loop if `inline` will not.
void specialise_unless_inlining(Compilation& c) {
  if (!is_enabled(find_pass("inline"), c.options)) optimise_calls(c);
}

void replace_scalars(mir::Function& function, mir::Program& program) {
  if (opt::replace_scalars(function, program)) opt::simplify(function, program);
}

void check_borrows(Compilation& c) {
  if (c.options.borrows.checks_at_run_time) return borrow::add_oracle(c.mir, c.sources);
  borrow::check(c.mir, c.options.borrows, c.diagnostics);
}

void lower_to_words(Compilation& c) {
  if (c.options.optimiser.measuring == Measuring::nothing) audit::drop_marks(c.mir);
  c.cmm = to_cmm(c.mir);
}

void check_zero_alloc(Compilation& c) {
  if (!c.reports_summaries && !zero_alloc::has_promises(c.cmm, c.options.checking)) return;
  c.summaries = zero_alloc::summarise(c.cmm, c.options.checking);
  Diagnostics found;
  zero_alloc::check_promises(c.cmm, *c.summaries, c.sources, found);
  report_with_origins(c, found);
}

void allocate_registers(Compilation& c) {
  machine::allocate_registers(c.machine);
  if (c.options.verifies) machine::check_allocation(c.machine);
}

// A debugger has no source for the library, so inlined library code stays on the line that called it.
void hide_library_lines(Compilation& c) {
  for (machine::Function& function : c.machine.functions) {
    for (machine::Block& block : function.blocks) {
      for (machine::Instr& instr : block.instrs) {
        Origin& origin = instr.origin;
        while (origin.inlined &&
               (!origin.span.file || c.sources[origin.span.file].role == FileRole::library)) {
          origin = c.cmm.provenance.inlined_calls[origin.inlined].call;
        }
      }
    }
  }
}

void emit(Compilation& c) {
  machine::EmitOptions options;
  if (c.options.debug_information) {
    hide_library_lines(c);
    std::error_code ignored;  // The folder may have been deleted.
    options = {.debug_sources = &c.sources, .directory = std::filesystem::current_path(ignored)};
  }
  c.assembly = machine::emit(c.machine, options).text;
}

constexpr bool keeps_allocation = false;

// clang-format off
constexpr Pass table[] = {
    {"lower", "parse, type and lower the source", source, in_mir, lower_sources},
    {"borrows", "check borrows and moves, or add the oracle that checks them on a run", in_mir, in_mir, check_borrows},
    {"erase-borrows", "turn borrows into plain addresses", in_mir, in_mir, [](Compilation& c) { borrow::erase(c.mir); }},
    {"promote-slots", "turn local variables into SSA values", in_mir, in_mir, each_mir_function<promote_slots>},
    {"tail-mod-cons", "give `[@tail_mod_cons]` functions a destination, so that their calls are tail calls", in_mir, in_mir, [](Compilation& c) { opt::pass_destinations(c.mir); }},
    {"infer", "infer types, make instances, and resolve generic calls", in_mir, in_mir, infer_types},
    {"globals", "turn top-level values into constants and static data", in_mir, in_mir, [](Compilation& c) { opt::optimise_globals(c.mir); }, 2},
    {"specialise", "copy functions for known closures and types: here only if `inline` is disabled, else in its rounds", in_mir, in_mir, specialise_unless_inlining, 2},
    {"inline", "inline and specialise calls, simplify, and replace scalars, in rounds", in_mir, in_mir, optimise_calls, 2},
    {"globals", "again, for the values that inlining has shown", in_mir, in_mir, [](Compilation& c) { opt::optimise_globals(c.mir); }, 2},
    {"simplify", "fold constants and compute each expression once", in_mir, in_mir, each_mir_function<opt::simplify>, 2},
    {"scalars", "replace blocks that do not escape by their fields", in_mir, in_mir, each_mir_function<replace_scalars>, 2},
    {"unbox-results", "return tuples in registers", in_mir, in_mir, [](Compilation& c) { opt::unbox_results(c.mir, optimiser_settings(c)); }, 2},
    {"unroll", "inline small recursive functions into themselves", in_mir, in_mir, [](Compilation& c) { opt::unroll_recursion(c.mir, optimiser_settings(c)); }, 2},
    {"checks", "drop the bounds checks that ranges prove", in_mir, in_mir, each_mir_function<opt::remove_checks>, 2},
    {"stack-blocks", "move blocks that are only lent to the stack", in_mir, in_mir, [](Compilation& c) { opt::move_blocks_to_stack(c.mir); }, 2},
    {"dead-functions", "drop the functions that nothing names", in_mir, in_mir, [](Compilation& c) { opt::remove_dead_functions(c.mir); }},
    {"to-cmm", "lay out values, closures and static data", in_mir, in_cmm, lower_to_words},

    {"floats", "move floats into float registers", in_cmm, in_cmm, [](Compilation& c) { use_float_registers(c.cmm); }},
    {"fold", "fold constants, and cancel tagging", in_cmm, in_cmm, each_cmm_function<fold_constants>, 2},
    {"dead-code", "remove what has no effect and no use", in_cmm, in_cmm, each_cmm_function<clean_up>, 2},
    {"tests", "test a range, or a loop's count, with one branch", in_cmm, in_cmm, each_cmm_function<combine_tests>, 2},
    {"peel", "copy a first iteration, to take fixed checks out of the loop", in_cmm, in_cmm, each_cmm_function<peel_loops>, 2},
    {"share", "share equal computations, and decide repeated tests", in_cmm, in_cmm, each_cmm_function<number_values>, 2},
    {"loads", "reuse what was loaded or stored", in_cmm, in_cmm, each_cmm_function<forward_loads>, 2},
    {"strength", "divide by constants without dividing", in_cmm, in_cmm, each_cmm_function<reduce_strength>, 2},
    {"share", "again, on the values that were loaded", in_cmm, in_cmm, each_cmm_function<number_values>, 2},
    {"fold", "again, on what sharing has shown", in_cmm, in_cmm, each_cmm_function<fold_constants>, 2},
    {"dead-code", "again", in_cmm, in_cmm, each_cmm_function<clean_up>, 2},
    {"selects", "replace short branches with `select`", in_cmm, in_cmm, each_cmm_function<make_selects>, 2},
    {"sink", "move loads down to the branch that uses them", in_cmm, in_cmm, each_cmm_function<sink_loads>, 2},
    {"hoist", "move invariant code out of loops", in_cmm, in_cmm, each_cmm_function<hoist_invariants>, 2},
    {"unused", "drop the functions and data that nothing names", in_cmm, in_cmm, [](Compilation& c) { remove_unused(c.cmm); }, 2},
    {"filter", "run the commands given with --filter", in_cmm, in_cmm, run_filters},
    {"zero-alloc", "find each function's summary, and check the promises", in_cmm, in_cmm, check_zero_alloc, 0, keeps_allocation},
    {"select", "choose x86-64 instructions", in_cmm, in_machine, [](Compilation& c) { c.machine = machine::select_instructions(c.cmm); }, 0, keeps_allocation},
    {"registers", "allocate registers", in_machine, in_machine, allocate_registers, 0, keeps_allocation},
    {"lay-out", "set up frames and order the blocks", in_machine, in_machine, [](Compilation& c) { machine::lay_out(c.machine); }, 0, keeps_allocation},
    {"emit", "write assembly", in_machine, Form::assembly, emit, 0, keeps_allocation},
};
// clang-format on

}  // namespace

std::span<const Pass> pipeline() { return table; }

}  // namespace miser
