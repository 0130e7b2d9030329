// Makes the tutorial's C++ pass a filter, so that it can be tried without a line in the pipeline.
#include <cstdio>

#include "ir/cmm/json.h"
#include "samples/tutorial/read_fields.h"
#include "support/files.h"

int main() {
  using namespace miser;
  std::string json;
  for (int c; (c = std::getchar()) != EOF;) json += char(c);
  Sources sources;
  Diagnostics diagnostics;
  std::optional<cmm::Program> program = cmm::from_json(json, {}, sources, diagnostics);
  if (!program) {
    std::fprintf(stderr, "read-fields: %s\n", diagnostics.all().front().message.c_str());
    return 1;
  }
  for (cmm::Function& function : program->functions) read_fields(function, *program);
  write_output(cmm::to_json(*program, sources));
}
