#include <nlohmann/json.hpp>

#include "commands/explorer/page.h"
#include "ir/text/json.h"

namespace miser::explorer {

Json span_json(Span span) { return span.file ? Json{span.file.index, span.begin, span.end} : Json(); }

Json notes_json(const std::vector<Note>& notes) {
  return mapped(notes, [](const Note& note) -> Json {
    return {{"span", span_json(note.span)}, {"message", note.message}};
  });
}

Json page_data(Compilation& compilation) {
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
