#include "driver/report/report.h"

#include <unistd.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "driver/exit_status.h"
#include "driver/report/functions.h"
#include "support/files.h"

namespace miser {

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
  for (const Diagnostic& diagnostic : compilation.diagnostics.all())
    std::fputs(render(diagnostic, compilation.sources, wants_colour()).c_str(), stderr);
  return status_of(compilation);
}

Json place_to_json(Span span, const Sources& sources) {
  if (!span.file) return {{"file", ""}, {"line", 0}, {"column", 0}};
  auto [path, line, column] = sources.location(span);
  return {{"file", path}, {"line", line}, {"column", column}};
}

Json located(Json before, Span span, const Sources& sources, const Json& after) {
  before.update(place_to_json(span, sources));
  before.update(after);
  return before;
}

Json notes_to_json(const std::vector<Note>& notes, const Sources& sources) {
  return mapped(notes, [&](const Note& note) {
    return located({}, note.span, sources, {{"message", note.message}});
  });
}

Json json_report(const Compilation& compilation) {
  constexpr int version = 1;
  const Sources& sources = compilation.sources;
  Json diagnostics = mapped(compilation.diagnostics.all(), [&](const Diagnostic& one) {
    return located(
        {{"severity", name_of(one.severity)}, {"code", name_of(one.code)}}, one.span, sources,
        {{"message", one.message}, {"notes", notes_to_json(one.notes, sources)}, {"hints", one.hints}});
  });
  Json report = {
      {"version", version}, {"diagnostics", diagnostics}, {"functions", functions_to_json(compilation)}};
  add_pass_log(report, compilation);
  return report;
}

std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

int report_as_json(const Compilation& compilation, const Json& own) {
  Json report = json_report(compilation);
  report.update(own);
  write_output(to_text(report));
  return status_of(compilation);
}

}  // namespace miser
