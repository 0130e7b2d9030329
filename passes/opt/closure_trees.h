// The lattice of streams.h: what a value may have been made by, and the same of its fields and captures.
#pragma once

#include <map>

#include "passes/opt/unbox/fates.h"

namespace miser::opt {

// No id is the bottom, for a value that nothing has reached.
using TreeId = Id<struct TreeTag>;
using TreeIds = std::vector<TreeId>;

class ClosureTrees {
 public:
  using Tree = std::map<Maker, TreeIds>;  // The alternatives.
  static constexpr TreeId anything{0};
  static constexpr TreeId number{1};  // Such as `Nil`. It has no alternatives.

  ClosureTrees();

  const Tree& operator[](TreeId id) const { return trees_[id]; }
  bool holds_closure(TreeId id) const { return depths_[id] > 0; }

  TreeId make(Maker maker, TreeIds fields);
  TreeId of(mir::ConstantId constant, const mir::Program& program, int depth = deepest);
  TreeId field(TreeId block, Read read) const;
  TreeId join(TreeId left, TreeId right);

 private:
  // These bound the height of the lattice. What is past them is `anything`.
  static constexpr int deepest = 16;
  static constexpr size_t most_alternatives = 8;

  TreeId intern(const Tree& tree);

  Interned<TreeId, Tree> trees_;
  Table<TreeId, int> depths_;
  std::map<std::pair<TreeId, TreeId>, TreeId> joins_;
  std::map<mir::ConstantId, TreeId> constants_;
};

}  // namespace miser::opt
