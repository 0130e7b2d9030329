// `miser explore`: gathers the page's data, and writes the page.
#include <nlohmann/json.hpp>

#include "commands/audit/report.h"
#include "commands/commands.h"
#include "commands/explorer/page.h"
#include "driver/exit_status.h"
#include "driver/toolchain.h"
#include "ir/text/json.h"

namespace miser::explorer {

Json span_json(Span span) { return span.file ? Json{span.file.index, span.begin, span.end} : Json(); }

Json notes_json(const std::vector<Note>& notes) {
  return mapped(notes, [](const Note& note) -> Json {
    return {{"span", span_json(note.span)}, {"message", note.message}};
  });
}

// Compiles, and gives all that the page shows but an audit.
static Json page_data(Compilation& compilation) {
  Json data = compile_with_history(compilation);
  // A character for each byte, so that spans fit the text whether or not it is UTF-8.
  data["files"] = mapped(compilation.sources.ids(), [&](FileId id) -> Json {
    const SourceFile& file = compilation.sources[id];
    return {{"path", file.path},
            {"isGiven", file.role == FileRole::given},
            {"bytes", text::characters_of(file.text)}};
  });
  data["problems"] = mapped(compilation.diagnostics.all(), [](const Diagnostic& problem) -> Json {
    return {{"severity", name_of(problem.severity)}, {"code", name_of(problem.code)},
            {"span", span_json(problem.span)},       {"message", problem.message},
            {"notes", notes_json(problem.notes)},    {"hints", problem.hints}};
  });
  data["remarks"] = mapped(final_remarks(compilation), [](const LoggedRemark& remark) -> Json {
    return {{"span", span_json(remark.span)},
            {"pass", remark.pass},
            {"isDone", remark.is_done},
            {"function", remark.function},
            {"message", remark.message}};
  });
  data["borrows"] = borrows_replay(compilation.options);
  data["inference"] = inference_replay(compilation.options);
  return data;
}

}  // namespace miser::explorer

int miser::commands::explore(const Options& options, bool audits) {
  Compilation compilation(options);
  compilation.reports_summaries = true;
  compilation.options.optimiser.measuring = Measuring::nothing;  // The stages are those of the real program.
  std::string output =
      options.output.empty() ? default_program_name(compilation.options) + ".html" : options.output;
  refuse_to_overwrite_input(output, compilation);

  if (options.remarked_passes.empty()) compilation.options.remarked_passes = {every_pass};
  Json data = explorer::page_data(compilation);
  if (options.remarked_passes.empty()) {  // They are for the page alone.
    compilation.log.done.clear();
    compilation.log.declined.clear();
  }
  int status = report_diagnostics(compilation);
  data["audit"] = audits && status == exit_status::fine ? audit::audit_quietly(options) : Json();
  write_file(output, explorer::make_page(data.dump(-1, ' ', false, Json::error_handler_t::replace)));
  bool is_contradicted = !data["audit"].is_null() && !data["audit"]["contradictions"].empty();
  return is_contradicted ? exit_status::contradiction : status;
}
