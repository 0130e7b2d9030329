#include "ir/cmm/print.h"

#include "ir/cmm/text/describe.h"
#include "ir/text/layout.h"

namespace miser::cmm {
namespace {

std::string program_text(const Program& program, const Sources* sources) {
  text::Describer describer(program, sources);
  return text::declarations_text("cmm", describer.declarations()) + text::functions_text(program, describer);
}

}  // namespace

std::string print(const Program& program) { return program_text(program, nullptr); }

std::string print(const Program& program, FunctionId function) {
  if (program.functions[function].is_removed()) return "";
  return to_string(text::function_lines(text::Describer(program, nullptr).function(function)));
}

std::string print_with_spans(const Program& program, const Sources& sources) {
  return program_text(program, &sources);
}

Table<FunctionId, Listing> print_lines(const Program& program, const std::vector<FunctionId>& ids) {
  return text::all_lines(program, ids, text::Describer(program, nullptr));
}

}  // namespace miser::cmm
