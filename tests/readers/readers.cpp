#include "tests/readers/readers.h"

#include <nlohmann/json.hpp>

#include "driver/report/report.h"
#include "driver/runner.h"
#include "driver/units/unit_file.h"
#include "frontend/syntax/parse.h"
#include "frontend/syntax/print.h"
#include "ir/cmm/parse.h"
#include "ir/cmm/print.h"
#include "ir/mir/text.h"
#include "ir/text/json.h"
#include "ir/text/reading.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/internal_error.h"

namespace miser {
namespace {

void check_that_cmm_reads_back(const Compilation& compilation) {
  Sources sources = compilation.sources;
  Diagnostics diagnostics;
  FileId text = sources.add("printed.cmm", cmm::print(compilation.cmm));
  require(cmm::parse(sources, text, diagnostics).has_value(), "printed Cmm does not parse");
  std::string json = cmm::to_json(compilation.cmm, compilation.sources);
  std::optional<text::Node> tree = text::parse_json(json, {text}, diagnostics);
  require(tree && cmm::resolve(*tree, sources, diagnostics), "Cmm's JSON does not read back");
}

void check_that_mir_reads_back(const Compilation& compilation) {
  Sources sources = compilation.sources;
  Diagnostics diagnostics;
  FileId text = sources.add("printed.mir", mir::print(compilation.mir, &compilation.sources));
  std::optional<text::Node> tree = text::parse_tree("mir", sources, text, diagnostics);
  require(tree && mir::resolve(*tree, sources, diagnostics), "printed Mir does not parse");
}

void check_rendering(const Diagnostics& diagnostics, const Sources& sources) {
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    require(!render(diagnostic, sources, false).empty(), "a diagnostic says nothing");
  }
}

bool parses(std::string_view bytes) {
  Sources sources;
  FileId file = sources.add("input", std::string(bytes));
  bool is_accepted = false;
  for (auto parse : {syntax::parse_implementation, syntax::parse_interface}) {
    Diagnostics diagnostics;
    std::optional<syntax::Tree> tree = parse(sources, file, diagnostics);
    require(tree || diagnostics.has_errors(), "the parser failed, and did not say why");
    check_rendering(diagnostics, sources);
    if (!tree) continue;
    is_accepted = true;
    std::string printed = syntax::print(*tree);
    std::optional<syntax::Tree> again = parse(sources, sources.add("printed", printed), diagnostics);
    if (!again || syntax::print(*again) != printed) internal_error("this does not parse back:\n" + printed);
  }
  return is_accepted;
}

bool compiles(const std::string& path) {
  try {
    Compilation compilation(Options{.files = {path}, .verifies = true});
    compilation.reports_summaries = true;
    if (!compilation.diagnostics.has_errors()) {
      if (compilation.form == Form::mir) check_that_mir_reads_back(compilation);
      if (compilation.form == Form::cmm) check_that_cmm_reads_back(compilation);
    }
    // A unit file holds source, which has a fuzzer of its own.
    bool is_accepted =
        path.ends_with(".miser") ? !compilation.diagnostics.has_errors() : compile(compilation);
    check_rendering(compilation.diagnostics, compilation.sources);
    require(Json::accept(to_text(json_report(compilation))), "the JSON report is not JSON");
    return is_accepted;
  } catch (const Failure&) {
    return false;
  }
}

}  // namespace

bool feed_reader(std::string_view extension, std::string_view bytes) {
  if (extension == ".mli") return parses(bytes);
  TemporaryDirectory folder;
  std::string path = folder / ("input" + std::string(extension));
  // The checksum would stop nearly every mutation, so what looks like the body of a unit file gets a right
  // one.
  bool is_unit_body = extension == ".miser" && bytes.starts_with('{');
  write_file(path, is_unit_body ? units::seal(bytes) : std::string(bytes));
  return compiles(path);
}

}  // namespace miser
