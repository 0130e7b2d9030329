// Miser, with the lab's `merge` and `reduce`.
#include "4-merge/merge.h"
#include "commands/compiler.h"

int main(int count, char** words) {
  using namespace miser;
  static constexpr borrow::MergeRules rules{lab::merge, lab::reduce};
  run_compiler(count, words,
               [](PipelineEditor&, Options& defaults) { defaults.borrows.merge_rules = &rules; });
}
