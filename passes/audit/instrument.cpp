#include "passes/audit/instrument.h"

#include "ir/edit.h"
#include "passes/audit/probes.h"
#include "passes/zero_alloc/effects.h"
#include "passes/zero_alloc/frames.h"
#include "runtime/layout.h"
#include "support/containers.h"

namespace miser::audit {
namespace {

using SymbolKind = cmm::Symbol::Kind;

Trust trust_in(const Subject& subject) {
  if (!subject.assumption) return Trust::proved;
  return subject.assumption->at_most == Summary{} ? Trust::excused : Trust::assumed;
}

void set_verdicts(uint64_t (&words)[end_count], Summary summary) {
  words[nor] = uint64_t(summary.nor);
  words[exn] = uint64_t(summary.exn);
  words[div] = uint64_t(summary.div);
  words[ctl] = uint64_t(summary.ctl);
}

template <class Struct>
std::string bytes_of(const Struct& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

class Instrumenter {
 public:
  Instrumenter(cmm::Program& program, const zero_alloc::Summaries& summaries, const Sources& sources)
      : program_(program),
        summaries_(summaries),
        sources_(sources),
        imports_{program.symbols.add({"miser_audit_table", SymbolKind::variable}),
                 imported(layout::allocations_symbol),
                 imported(layout::allocated_bytes_symbol),
                 declare("miser_audit_start", 1),
                 declare("miser_audit_leave", 4),
                 declare("miser_audit_begin_inlined", 3),
                 declare("miser_audit_end_inlined", 3),
                 declare("miser_audit_control_flow", 0),
                 declare("miser_audit_reenter", 1),
                 declare("miser_audit_excuse", 0)} {}

  Plan run(const Settings& settings) {
    choose_functions();
    for (FunctionId function : program_.functions.ids()) outline_assumed_calls(function);
    for (cmm::Function& function : program_.functions) count_marked_calls(function);
    watch_control_flow(program_, imports_);
    if (settings.counts_lines) plan_.lines = count_lines(program_, sources_, imports_, lines_offset());
    for (const Wrapping& wrapping : wrappings_) wrap(program_, wrapping, imports_);
    define_table(settings.table_path);
    start_before_main();
    program_.counts_allocations = true;
    return std::move(plan_);
  }

 private:
  cmm::SymbolId imported(const char* name) {
    for (cmm::SymbolId symbol : program_.symbols.ids()) {
      if (program_.symbols[symbol].name == name) return symbol;
    }
    return program_.symbols.add({name, SymbolKind::imported});
  }

  ExternalId declare(const char* symbol, size_t parameter_count) {
    return program_.externals.add(
        {symbol, symbol, std::vector(parameter_count, CType::word), CType::unit, zero_alloc::returns});
  }

  size_t lines_offset() const { return probe_offset(plan_.probes.size()); }

  // All the bodies of a function, and its inlined calls, use the gate of its first probe.
  ProbeId add_probe(Subject subject) {
    size_t probe = plan_.probes.size();
    size_t gate = subject.function ? gates_.try_emplace(subject.owner, probe).first->second : probe;
    plan_.probes.push_back(std::move(subject));
    return {probe, gate};
  }

  void add_wrapping(FunctionId wrapped, const Subject& subject) {
    wrappings_.push_back(
        {add_probe(subject), wrapped, trust_in(subject), subject.summary.nor != Verdict::bot});
  }

  void choose_functions() {
    for (FunctionId function : program_.functions.ids()) {
      DefinitionId id = program_.functions[function].identity.definition;
      if (!id) continue;
      const Definition& definition = program_.provenance.definitions[id];
      if (program_.functions[function].identity.is_root) roots_[definition.span] = function;
      if (program_.functions[function].is_removed()) continue;
      const Assumption* assumption = zero_alloc::assumption_on(function, program_, summaries_.checking);
      bool is_listed = sources_.is_given(definition.span) && !definition.name.empty();
      if (!is_listed && assumption == nullptr && definition.annotations.promises.empty()) continue;

      Subject subject{.function = function, .owner = id, .summary = summaries_.of[function]};
      if (assumption != nullptr) subject.assumption = *assumption;
      add_wrapping(function, subject);
    }
  }

  void count_marked_calls(cmm::Function& function) {
    std::map<InlinedCallId, ProbeId> counted;
    for (const cmm::Instr& instr : instructions_of(function)) {
      if (!instr.is<Mark>() || instr.as<Mark>()->kind != Mark::Kind::call || !instr.origin.inlined) continue;
      const InlinedCall& call = program_.provenance.inlined_calls[instr.origin.inlined];
      if (FunctionId body = body_of(call)) counted[instr.origin.inlined] = inlined_probe(body, call.callee);
    }
    if (!counted.empty()) count_inlined_calls(function, counted, program_, imports_);
  }

  // A specialised copy that was inlined everywhere has no summary, so the generic body stands for it.
  FunctionId body_of(const InlinedCall& call) {
    if (call.counted && !program_.functions[call.counted].is_removed()) return call.counted;
    return call.callee ? roots_[program_.provenance.definitions[call.callee].span] : FunctionId();
  }

  ProbeId inlined_probe(FunctionId body, DefinitionId owner) {
    // In a copy, an unknown call that hid a `ctl` may have become known, and a tail call that never returns
    // may have become the caller's loop, which looks like a return.
    Summary summary = summaries_.of[body];
    summary.ctl = Verdict::top;
    if (summary.nor == Verdict::bot) summary.nor = Verdict::top;
    Subject subject{.function = body, .owner = owner, .summary = summary, .is_inlined = true};
    return remembered(inlined_probes_, {body, owner}, [&] { return add_probe(subject); });
  }

  // A call can have two: its own, and its external's [@@noalloc]. Each is judged, the outer one last.
  void outline_assumed_calls(FunctionId function) {
    for (cmm::Instr& instr : instructions_of(program_.functions[function])) {
      const Assumption* assumption = zero_alloc::assumption_on(instr, program_, summaries_.checking);
      if (const auto* call = instr.as<CallExternal>()) {
        const External& external = program_.externals[call->callee];
        if (external.noalloc.file) outline(function, instr, {external.noalloc, zero_alloc::returns});
      }
      if (assumption != nullptr) outline(function, instr, *assumption);
    }
  }

  // Replaces the call by one of a new function, which makes the call and nothing else.
  void outline(FunctionId caller_id, cmm::Instr& instr, const Assumption& assumption) {
    const cmm::Function& caller = program_.functions[caller_id];
    bool was_tail = cmm::is_tail_call(instr);
    cmm::Function stub = cmm::new_function(caller.identity.name + ".assumed", caller.types_of(instr.operands),
                                           was_tail ? caller.results : caller.types_of(instr.results));
    Builder<cmm::Function> code(stub);
    code.origin = instr.origin;
    if (instr.is<CallExternal>()) {
      code.finish(Return{}, code.raising(instr.op, stub.parameters(), stub.results));
    } else {
      set_tail(instr, true);
      code.finish(instr.op, stub.parameters());
    }

    Subject subject{.summary = assumption.at_most, .assumption = assumption};
    for (const zero_alloc::Frame& frame : zero_alloc::frames_of(instr.origin, caller_id, program_)) {
      if (!sources_.is_users(frame.span)) continue;
      subject.owner = frame.owner;
      subject.call = frame.span;
    }
    FunctionId stub_id = program_.functions.add(std::move(stub));
    add_wrapping(stub_id, subject);
    instr.op = Call{stub_id, was_tail};
  }

  void define_table(const std::string& path) {
    cmm::SymbolId path_symbol =
        program_.symbols.add({"miser_audit_path", SymbolKind::constant, {path + '\0'}});
    std::vector<cmm::DataItem>& data = program_.symbols[imports_.table].data;
    data = {cmm::Address{path_symbol},
            cmm::Integer{int64_t(plan_.probes.size())},
            cmm::Integer{int64_t(plan_.lines.size())},
            cmm::Integer{1},
            cmm::Address{imports_.table, int32_t(lines_offset())},
            std::string(sizeof(Header) - offsetof(Header, scratch), '\0')};
    static_assert(offsetof(Header, scratch) == 5 * layout::word_bytes);
    for (size_t index = 0; index < plan_.probes.size(); ++index) {
      const Subject& subject = plan_.probes[index];
      Probe probe{.trust = trust_in(subject)};
      set_verdicts(probe.summary, subject.summary);
      if (subject.assumption) set_verdicts(probe.assumption, subject.assumption->at_most);
      data.emplace_back(bytes_of(probe));
    }
    if (!plan_.lines.empty()) data.emplace_back(std::string(plan_.lines.size() * sizeof(Line), '\0'));
  }

  void start_before_main() {
    cmm::Function start = cmm::new_function("audit.start", {}, program_.functions[program_.main].results);
    TableBuilder code(start, imports_);
    code.call(imports_.start, {code.address(0)});
    code.finish(Call{program_.main, /*is_tail=*/true}, {});
    program_.main = program_.functions.add(std::move(start));
  }

  cmm::Program& program_;
  const zero_alloc::Summaries& summaries_;
  const Sources& sources_;
  Imports imports_;
  Plan plan_;
  std::vector<Wrapping> wrappings_;
  std::map<DefinitionId, size_t> gates_;
  std::map<Span, FunctionId> roots_;  // By where their functions are defined.
  std::map<std::pair<FunctionId, DefinitionId>, ProbeId> inlined_probes_;
};

}  // namespace

Plan instrument(cmm::Program& program, const zero_alloc::Summaries& summaries, const Sources& sources,
                const Settings& settings) {
  return Instrumenter(program, summaries, sources).run(settings);
}

}  // namespace miser::audit
