#include "ir/cmm/json.h"

#include "ir/cmm/parse.h"
#include "ir/cmm/text/describe.h"
#include "ir/text/json.h"

namespace miser::cmm {

std::string to_json(const Program& program, const Sources& sources) {
  return text::program_json("cmm", program, text::Describer(program, &sources));
}

std::optional<Program> from_json(std::string_view json, Span place, Sources& sources,
                                 Diagnostics& diagnostics) {
  std::optional<text::Node> tree = text::parse_json(json, place, diagnostics);
  return tree ? resolve(*tree, sources, diagnostics) : std::nullopt;
}

Table<FunctionId, std::string> function_names(const Program& program) {
  return text::GlobalNames(program).functions;
}

}  // namespace miser::cmm
