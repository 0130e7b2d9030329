#include "driver/outside/passes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "backend/compare.h"
#include "driver/forms.h"
#include "driver/outside/promises.h"
#include "driver/runner.h"
#include "driver/toolchain.h"
#include "ir/text/json.h"
#include "support/failure.h"

namespace miser {
namespace {

// The check changes nothing, and its verdict must be about the final code. So what would follow it precedes
// it.
const Pass& pass_named_by(const OutsidePass& outside) {
  return find_pass(outside.pass == "zero-alloc" ? "filter" : outside.pass);
}

bool is_past(const Pass& entry, std::string_view name) {
  return size_t(&entry - pipeline().data()) + 1 >= place_after(name);
}

// What the passes after this entry take for granted, and the verifier does not ask of all Mir.
const char* mir_problem(const mir::Program& program, const Pass& entry, bool was_inferred) {
  if (program.is_inferred != (was_inferred || is_past(entry, "infer")))
    return program.is_inferred ? "it must not be marked `inferred` yet" : "it must be marked `inferred`";
  for (const mir::Function& function : program.functions) {
    if (function.borrows && is_past(entry, "erase-borrows")) return "it must have no `borrows` by now";
    for (const mir::Block& block : function.blocks) {
      auto uses_slot = [](const mir::Instr& instr) {
        return instr.is<mir::ReadSlot>() || instr.is<mir::WriteSlot>();
      };
      if (is_past(entry, "promote-slots") && std::ranges::any_of(block.instrs, uses_slot))
        return "it must have no `read_slot` or `write_slot` by now";
    }
  }
  return nullptr;
}

// While one lives, the module's folder ends $PYTHONPATH. The compiled program must see the user's own value.
struct PythonPath {
  static constexpr char name[] = "PYTHONPATH";
  std::optional<std::string> users;

  PythonPath() {
    if (const char* value = std::getenv(name)) users = value;
    std::string before = users && !users->empty() ? *users + ":" : "";
    setenv(name, (before + runtime_folder() + "/miser/python").c_str(), /*replace=*/1);
  }
  ~PythonPath() { users ? setenv(name, users->c_str(), /*replace=*/1) : unsetenv(name); }
};

std::string_view prose_name_of(Form form) { return form == Form::machine ? "machine code" : name_of(form); }

// One run of one command.
class Exchange {
 public:
  // Sends the program as it is now.
  Exchange(Compilation& compilation, const Pass& entry, const std::string& command, std::string title)
      : compilation_(compilation),
        entry_(entry),
        title_(std::move(title)),
        sent_(compilation.form == Form::assembly ? compilation.assembly : program_json(compilation)) {
    Outcome outcome;
    try {
      outcome = run_outside_command(command, sent_);
    } catch (const Failure& failure) {
      blame(fmt::format("did not start: {}", failure.what()));
    }
    if (outcome.status != 0) blame(fmt::format("failed with status {}", outcome.status));
    answer_ = std::move(outcome.output);
    compilation.commands_run.insert(command);
  }

  bool has_changed_nothing() const { return answer_ == sent_; }

  // The answer takes the place of the program, which must by now have the form that the entry gives.
  void receive() {
    compilation_.last_outside_pass = title_;
    if (compilation_.form == Form::assembly) {
      if (std::exchange(compilation_.assembly, answer_) != answer_)
        recheck_after_assembly_changed(compilation_, title_);
    } else if (compilation_.form == Form::machine) {
      receive_machine_code();
    } else {
      bool was_inferred = compilation_.mir.is_inferred;
      keep_promises(compilation_, [this] { read_answer(); });
      if (compilation_.form == Form::cmm) return recheck_promises(compilation_, title_);
      if (const char* problem = mir_problem(compilation_.mir, entry_, was_inferred)) refuse({problem});
    }
  }

 private:
  [[noreturn]] void blame(const std::string& fault) const {
    throw Failure(fmt::format("{} {}", title_, fault));
  }

  [[noreturn]] void refuse(const Fault& fault) const {
    blame(fmt::format(
        "gave bad {}: {}{}", prose_name_of(compilation_.form), fault.message,
        fault.span.file ? "\nThat code comes from " + place_text(fault.span, compilation_.sources) : ""));
  }

  void read_answer() {
    Diagnostics faults;
    if (std::optional<text::Node> tree = text::parse_json(answer_, {}, faults)) {
      if (Form given = form_of(*tree).value_or(compilation_.form); given != compilation_.form)
        refuse({fmt::format("its `form` is that of {}", prose_name_of(given))});
      read_program(compilation_, *tree, faults, /*comes_back=*/true);
    }
    if (faults.has_errors()) refuse({faults.all().front().message, faults.all().front().span});
  }

  void receive_machine_code() {
    machine::Program before = compilation_.machine;
    read_answer();
    const machine::Program& after = compilation_.machine;
    bool allocates = entry_.name == "registers" && before.stage == machine::Stage::selected;
    if (after.stage != (allocates ? machine::Stage::allocated : before.stage)) {
      refuse({allocates ? "its functions need `homes`, or else locations and the `stage` `allocated`"
                        : fmt::format("its `stage` is not the one that `{}` gives", entry_.name)});
    }
    if (!allocates) return recheck_after_code_changed(compilation_, before, title_);
    if (std::optional<Fault> fault = machine::find_change_beyond_allocation(before, after)) refuse(*fault);
    count_moves(compilation_);
  }

  Compilation& compilation_;
  const Pass& entry_;
  std::string title_;
  std::string sent_;
  std::string answer_;
};

void pipe_through(Compilation& compilation, const Pass& entry, const std::string& command,
                  std::string title) {
  Exchange exchange(compilation, entry, command, std::move(title));
  if (!exchange.has_changed_nothing()) exchange.receive();  // Reading would only number the values afresh.
}

std::string title_of(const OutsidePass& outside) {
  return fmt::format("the command `{}`, {} `{}`,", outside.command,
                     outside.replaces ? "in place of" : "after", outside.pass);
}

}  // namespace

Outcome run_outside_command(const std::string& command, const std::string& input) {
  PythonPath python;
  return run_command({.words = words_of_command(command), .input = input, .captures_errors = false});
}

void check_outside_passes(const Options& options) {
  for (const OutsidePass& outside : options.outside_passes) {
    const Pass& pass = find_pass(outside.pass);
    auto refuse = [&](std::string_view reason) {
      throw Failure(fmt::format("--{}={}: {}", outside.replaces ? "replace" : "after", outside.pass, reason));
    };
    if ((outside.replaces ? pass.takes : pass.gives) < Form::mir)
      refuse("the program can be read back only as Mir, Cmm or machine code, so from `--after=lower` on");
    if (!outside.replaces) continue;
    if (pass.name == "registers" && options.names_allocator) refuse("--regalloc chooses an allocator too");
    if (pass.name == "zero-alloc" || pass.name == "borrows")
      refuse("a check cannot be replaced; `--summaries` takes an analysis of allocation");
    if (pass.from_level == 0 && pipeline()[place_after(pass.name) - 1].name != pass.name)
      refuse("the other members of its group depend on it, so replace the whole entry");
    auto is_rival = [&](const OutsidePass& other) { return other.replaces && other.pass == outside.pass; };
    if (std::ranges::count_if(options.outside_passes, is_rival) > 1) refuse("it is replaced twice");
  }
}

bool belongs_at(const OutsidePass& outside, const Pass& entry) {
  const Pass& pass = pass_named_by(outside);
  const Pass& host = pipeline()[place_after(pass.name) - 1];
  return host.name == pass.name ? entry.name == pass.name && entry.takes == pass.takes : &entry == &host;
}

bool is_replaced(const Pass& pass, const Options& options) {
  return std::ranges::any_of(options.outside_passes, [&](const OutsidePass& outside) {
    return outside.replaces && outside.pass == pass.name && find_pass(pass.name).takes == pass.takes;
  });
}

// Where the form changes, or the blocks do, Miser's own pass runs too. Its result lends its ids to the
// answer, and is what the zero-alloc verdict is about.
void run_instead(Compilation& compilation, const Pass& entry, const OutsidePass& outside) {
  Exchange exchange(compilation, entry, outside.command, title_of(outside));
  bool lays_out = entry.name == "lay-out";
  if (const auto* own = std::get_if<OnProgram>(&entry.run);
      own != nullptr && (entry.takes != entry.gives || lays_out))
    (*own)(compilation);
  compilation.form = entry.gives;
  if (entry.from_level == 0 || !exchange.has_changed_nothing()) exchange.receive();
}

void run_after(Compilation& compilation, const Pass& entry, const OutsidePass& outside) {
  pipe_through(compilation, entry, outside.command, title_of(outside));
}

bool is_foreign(const Pass& entry) {
  return std::ranges::none_of(own_pipeline(), [&](const Pass& own) {
    return own.name == entry.name && own.run == entry.run && own.members.data() == entry.members.data();
  });
}

void run_watched(Compilation& compilation, const Pass& entry, const std::function<void()>& run) {
  machine::Program expected = compilation.machine;
  std::string expected_assembly = compilation.assembly;
  for (const Pass& own : own_pipeline()) {
    const auto* run_own = std::get_if<OnProgram>(&own.run);
    if (own.name == entry.name && own.takes == entry.takes && own.gives >= Form::machine &&
        run_own != nullptr)
      (*run_own)(compilation);
  }
  std::swap(expected, compilation.machine);
  std::swap(expected_assembly, compilation.assembly);

  run();
  if (compilation.diagnostics.has_errors()) return;
  const std::string& title = compilation.last_outside_pass = fmt::format("the pass `{}`", entry.name);
  verify(compilation);
  if (entry.gives == Form::cmm) recheck_promises(compilation, title);
  if (entry.gives == Form::machine) recheck_after_code_changed(compilation, expected, title);
  if (compilation.assembly != expected_assembly) recheck_after_assembly_changed(compilation, title);
}

void run_filters(Compilation& compilation) {
  for (const std::string& command : compilation.options.filters)
    pipe_through(compilation, find_pass("filter"), command, fmt::format("the filter `{}`", command));
}

}  // namespace miser
