#include "driver/report/report.h"

#include <unistd.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "driver/exit_status.h"
#include "driver/report/functions.h"
#include "driver/report/passes.h"
#include "support/files.h"

namespace miser {
namespace {

constexpr int report_version = 1;

Json to_json(const Diagnostic& diagnostic, const Sources& sources) {
  Json json = {{"severity", diagnostic.severity == Severity::error ? "error" : "warning"},
               {"code", name_of(diagnostic.code)}};
  json.update(place_to_json(diagnostic.span, sources));
  json["message"] = diagnostic.message;
  json["notes"] = notes_to_json(diagnostic.notes, sources);
  json["hints"] = diagnostic.hints;
  return json;
}

}  // namespace

bool wants_colour() {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (refusal == nullptr || *refusal == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

int status_of(const Compilation& compilation) {
  return compilation.diagnostics.has_errors() ? exit_status::program_errors : exit_status::fine;
}

int report_diagnostics(const Compilation& compilation) {
  std::fputs(pass_log_to_text(compilation).c_str(), stderr);
  for (const Diagnostic& diagnostic : compilation.diagnostics.all()) {
    std::fputs(render(diagnostic, compilation.sources, wants_colour()).c_str(), stderr);
  }
  return status_of(compilation);
}

Json place_to_json(Span span, const Sources& sources) {
  if (!span.file) return {{"file", ""}, {"line", 0}, {"column", 0}};
  auto [path, line, column] = sources.location(span);
  return {{"file", path}, {"line", line}, {"column", column}};
}

Json notes_to_json(const std::vector<Note>& notes, const Sources& sources) {
  Json list = Json::array();
  for (const Note& note : notes) {
    list.push_back(place_to_json(note.span, sources));
    list.back()["message"] = note.message;
  }
  return list;
}

Json json_report(const Compilation& compilation) {
  Json report = {{"version", report_version},
                 {"diagnostics", Json::array()},
                 {"functions", functions_to_json(compilation)}};
  for (const Diagnostic& diagnostic : compilation.diagnostics.all()) {
    report["diagnostics"].push_back(to_json(diagnostic, compilation.sources));
  }
  report.update(pass_log_to_json(compilation));
  return report;
}

std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

int report_as_json(const Compilation& compilation) {
  write_output(to_text(json_report(compilation)));
  return status_of(compilation);
}

}  // namespace miser
