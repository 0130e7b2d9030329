#include "ir/cmm/parse.h"

#include "cmm_parser.h"
#include "ir/cmm/text/resolve.h"

namespace miser::cmm {

std::optional<Program> parse(Sources& sources, FileId file, Diagnostics& diagnostics) {
  text::Scanner scanner{.text = sources[file].text, .file = file, .diagnostics = diagnostics};
  if (text::Parser(scanner).parse() != 0) return std::nullopt;
  return text::resolve(scanner.program, sources, diagnostics);
}

}  // namespace miser::cmm
