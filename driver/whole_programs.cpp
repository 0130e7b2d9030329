#include "driver/whole_programs.h"

#include <fmt/core.h>

#include <filesystem>
#include <iostream>
#include <sstream>

#include "driver/forms.h"
#include "driver/outside/passes.h"
#include "driver/runner.h"
#include "ir/text/json.h"
#include "ir/text/reading.h"
#include "support/failure.h"
#include "support/files.h"

namespace miser {
namespace {

// The extension that a file with this text would have.
std::string language_of(const std::string& text) {
  std::istringstream lines(text);
  for (std::string word; lines >> word; std::getline(lines, word)) {
    if (word.starts_with('{')) return "json";
    if (form_named(word)) return word;
    if (!word.starts_with('#')) break;
  }
  throw Failure("standard input must be JSON, or text that starts with `mir`, `cmm` or `machine`");
}

// The place of the first entry that is still to come.
size_t place_of_input(const Compilation& compilation) {
  constexpr const char* last_passes[] = {"select", "registers", "lay-out"};
  if (compilation.form == Form::machine) return place_after(last_passes[size_t(compilation.machine.stage)]);
  if (compilation.form == Form::cmm) return place_after("to-cmm");
  return place_after(compilation.mir.is_inferred ? "infer" : "lower");
}

// An option that would do nothing is a mistake.
void refuse_what_is_past(const Compilation& compilation, const std::string& path) {
  const Options& options = compilation.options;
  auto refuse = [&](std::string_view pass, std::string_view option) {
    throw Failure(fmt::format("{} is already past `{}`, so {} cannot apply", path, pass, option));
  };
  for (const OutsidePass& outside : options.outside_passes) {
    auto is_its_place = [&](const Pass& entry) { return belongs_at(outside, entry); };
    if (std::ranges::none_of(pipeline().subspan(compilation.next_pass), is_its_place))
      refuse(outside.pass, outside.replaces ? "--replace" : "--after");
  }
  if (compilation.form != Form::machine) return;
  if (!options.filters.empty()) refuse("filter", "--filter");
  if (options.names_target && options.back_end.target != compilation.machine.target.name())
    refuse("select", "--target=" + options.back_end.target);
  if (compilation.machine.stage == machine::Stage::selected) return;
  if (options.back_end.registers != 0) refuse("registers", "--registers");
  if (options.names_allocator) refuse("registers", "--regalloc");
}

}  // namespace

bool is_whole_program(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  return path == "-" || extension == ".json" || (!extension.empty() && form_named(extension.substr(1)));
}

void load_whole_program(Compilation& compilation, const std::string& path) {
  if (compilation.options.files.size() > 1)
    throw Failure(fmt::format("{} is a whole program, so it must be the only file", path));
  Sources& sources = compilation.sources;
  FileId file = path == "-" ? sources.add("<stdin>", {std::istreambuf_iterator<char>(std::cin), {}})
                            : sources.add(path, read_file(path));
  std::string language = path == "-" ? language_of(sources[file].text) : path.substr(path.rfind('.') + 1);
  std::optional<text::Node> tree = language == "json"
                                       ? text::parse_json(sources[file].text, {file}, compilation.diagnostics)
                                       : text::parse_tree(language, sources, file, compilation.diagnostics);
  compilation.form = form_named(language).value_or(tree ? form_of(*tree).value_or(Form::cmm) : Form::cmm);
  if (tree) read_program(compilation, *tree, compilation.diagnostics);
  if (compilation.diagnostics.has_errors()) return;

  int registers = compilation.options.back_end.registers;
  if (compilation.form == Form::machine && compilation.machine.stage == machine::Stage::selected &&
      registers != 0)
    compilation.machine.target = machine::Target({std::string(compilation.machine.target.name()), registers});
  compilation.next_pass = place_of_input(compilation);
  refuse_what_is_past(compilation, sources[file].path);
}

}  // namespace miser
