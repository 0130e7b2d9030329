#include "commands/explorer/history.h"

#include <algorithm>
#include <set>

#include "driver/runner.h"
#include "driver/source_stages.h"

namespace miser::explorer {
namespace {

void record_frontend(History& history, const Options& options) {
  auto record = [&](std::string_view name, std::string_view summary, FrontendStage stage) {
    Compilation own(options);  // So that no diagnostic is reported twice.
    std::string text = print_source_stage(own, stage);
    if (!text.empty()) history.stages.push_back({name, summary, Form::source, std::move(text)});
  };
  record("parse", "the syntax tree of the whole program", FrontendStage::parse);
  record("types", "the signatures of the whole program", FrontendStage::types);
}

// With each `vN` replaced by the order of its first appearance in the function.
std::string renumbered(std::string_view text, std::map<std::string_view, size_t>& numbers) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    size_t end =
        text[at] == 'v' ? std::min(text.find_first_not_of("0123456789", at + 1), text.size()) : at + 1;
    std::string_view piece = text.substr(at, end - at);
    if (piece.size() > 1)
      result += 'v' + std::to_string(numbers.emplace(piece, numbers.size()).first->second);
    if (piece.size() == 1) result += piece;
    at = end;
  }
  return result;
}

// Some passes rebuild a function, and so give its values new numbers even when they change nothing.
bool is_same_code(const Version& before, const Version& after, const Table<LineTextId, std::string>& texts) {
  if (before.lines == after.lines) return true;
  std::map<std::string_view, size_t> old_numbers;
  std::map<std::string_view, size_t> new_numbers;
  auto is_same_line = [&](VersionLine old_line, VersionLine new_line) {
    return old_line.origin == new_line.origin &&
           renumbered(texts[old_line.text], old_numbers) == renumbered(texts[new_line.text], new_numbers);
  };
  return std::equal(before.lines.begin(), before.lines.end(), after.lines.begin(), after.lines.end(),
                    is_same_line);
}

// The back end leaves out what no run can reach, such as a function that is inlined at every call.
void keep_every_function(cmm::Program& program) {
  cmm::Symbol table{"miser_explored_functions", cmm::Symbol::Kind::exported};
  for (FunctionId id : program.functions.ids()) {
    if (!program.functions[id].is_removed()) table.data.emplace_back(cmm::CodeAddress{id});
  }
  program.symbols.add(std::move(table));
}

// The other targets start from the same Cmm, and have the back end's own passes.
void record_targets(History& history, const Compilation& compilation, bool has_cmm) {
  machine::Settings settings = compilation.options.back_end;
  for (const std::string& target : machine::target_names()) {
    if (target == compilation.machine.target.name()) {
      history.record_assembly(compilation.machine);
    } else if (has_cmm) {
      settings.target = target;
      machine::Program program = machine::select_instructions(compilation.cmm, machine::Target(settings));
      machine::allocate_registers(program, settings.allocator);
      machine::lay_out(program);
      history.record_assembly(program);
    }
  }
}

}  // namespace

LineTextId History::intern(const std::string& text) {
  auto [known, is_new] = text_ids_.try_emplace(text);
  if (is_new) known->second = texts.add(text);
  return known->second;
}

SourceFrameId History::intern(Origin origin, const Provenance& provenance) {
  SourceFrame frame{origin.span};
  if (origin.inlined) {
    const InlinedCall& inlined = provenance.inlined_calls[origin.inlined];
    frame.call = intern(inlined.call, provenance);
    frame.callee = inlined.callee;
  }
  if (!frame.span.file) return frame.call;
  auto [known, is_new] = frame_ids_.try_emplace(frame);
  if (is_new) known->second = frames.add(frame);
  return known->second;
}

std::vector<VersionLine> History::intern(const Listing& listing, const Provenance& provenance) {
  std::vector<VersionLine> lines;
  for (const ListedLine& line : listing)
    lines.push_back({intern(line.text), line.block, intern(line.origin, provenance)});
  return lines;
}

// For the next stage to be added. Gives whether the function has changed.
bool History::add_version(FunctionSnapshot function, const Compilation& compilation) {
  if (function.id.index >= functions.size()) functions.resize(function.id.index + 1);
  FunctionHistory& history = functions[function.id];
  history.identity = *function.identity;
  if (!history.place.file) history.place = place_of(function, compilation);
  Version now{stages.size(), compilation.form, intern(function.lines, provenance_of(compilation)),
              std::move(function.edges), std::move(function.ranges)};
  if (!history.versions.empty() && is_same_code(history.versions.back(), now, texts)) return false;
  history.versions.push_back(std::move(now));
  return true;
}

void History::record(std::string_view name, std::string_view summary, const Compilation& compilation) {
  std::set<FunctionId> present;
  for (FunctionSnapshot& function : take_snapshot(compilation)) {
    present.insert(function.id);
    add_version(std::move(function), compilation);
  }
  for (FunctionId id : functions.ids()) {
    std::vector<Version>& versions = functions[id].versions;
    if (!present.contains(id) && !versions.empty() && !versions.back().lines.empty())
      versions.push_back({stages.size(), compilation.form});
  }
  stages.push_back({name, summary, compilation.form});
}

void History::record_step(const Pass& pass, FunctionId id, const Compilation& compilation) {
  if (add_version(std::move(take_snapshot(compilation, id).front()), compilation))
    stages.push_back({pass.name, pass.summary, compilation.form, "", /*is_step=*/true});
}

void History::record_assembly(const machine::Program& program) {
  for (const FunctionSnapshot& function : snapshot_assembly(program)) {
    if (function.id.index >= functions.size()) continue;  // An outside pass has renumbered them.
    functions[function.id].assembly.push_back(
        {std::string(program.target.name()), intern(function.lines, program.provenance)});
  }
}

History compile_with_history(Compilation& compilation) {
  History history;
  const Pass& first = pipeline().front();
  bool is_source = compilation.form == Form::source;
  bool has_cmm = compilation.form <= Form::cmm;
  if (is_source) record_frontend(history, compilation.options);
  if (!compile_through(compilation, first.name)) return history;
  history.record(is_source ? first.name : "input", is_source ? first.summary : "the program as it was read",
                 compilation);

  compilation.on_step = [&](const Pass& pass, FunctionId id) { history.record_step(pass, id, compilation); };
  while (compilation.next_pass < pipeline().size()) {
    const Pass& pass = pipeline()[compilation.next_pass++];
    if (pass.takes != compilation.form || !is_due(pass, compilation.options)) continue;
    if (pass.takes == Form::cmm && pass.gives == Form::machine) keep_every_function(compilation.cmm);
    run_pass(compilation, pass);
    if (pass.name == "zero-alloc") history.checked = compilation.cmm;
    bool is_checked = compilation.summaries.has_value();  // Then any error is a broken promise.
    if (compilation.diagnostics.has_errors() && !is_checked) break;
    history.record(pass.name, pass.summary, compilation);
  }
  compilation.on_step = {};
  if (compilation.form == Form::assembly) record_targets(history, compilation, has_cmm);
  return history;
}

}  // namespace miser::explorer
