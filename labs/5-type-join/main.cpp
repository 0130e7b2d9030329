// Miser, with the lab's join of types.
#include "5-type-join/join.h"
#include "commands/compiler.h"

int main(int count, char** words) {
  using namespace miser;
  run_compiler(count, words, [](PipelineEditor&, Options& defaults) { defaults.limits.join = lab::join; });
}
