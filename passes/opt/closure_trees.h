// The lattice of streams.h: what a value may have been made by, and the same of its fields and captures.
#pragma once

#include <algorithm>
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

  ClosureTrees() : depths_(2, 0) {
    trees_.intern({{Maker(), {}}});  // No block has this maker.
    trees_.intern({});
  }

  const Tree& operator[](TreeId id) const { return trees_[id]; }
  bool holds_closure(TreeId id) const { return depths_[id] > 0; }

  TreeId make(Maker maker, TreeIds fields) {
    if (std::ranges::count(fields, TreeId()) > 0) return {};
    std::ranges::replace(fields, number, anything);
    bool matters = maker.code || std::ranges::any_of(fields, [&](TreeId id) { return holds_closure(id); });
    return matters ? intern({{maker, std::move(fields)}}) : anything;
  }

  TreeId of(mir::ConstantId constant, const mir::Program& program, int depth = deepest) {
    if (program.constants[constant].kind == mir::Constant::Kind::integer) return number;
    mir::Instr literal{mir::Literal{constant}};
    std::optional<Maker> maker = maker_of(&literal, program);
    if (!maker || depth == 0) return anything;
    if (auto found = constants_.find(constant); found != constants_.end()) return found->second;
    TreeIds fields;
    for (auto item : program.constants[constant].items) fields.push_back(of(item, program, depth - 1));
    return constants_[constant] = make(*maker, fields);
  }

  TreeId field(TreeId block, Read read) const {
    if (!block || block == anything) return block;
    auto found = trees_[block].find(read.maker);
    return found != trees_[block].end() && read.field < found->second.size() ? found->second[read.field]
                                                                             : TreeId();
  }

  TreeId join(TreeId left, TreeId right) {
    if (!left || left == right || right == anything) return right;
    if (!right || left == anything) return left;
    TreeId& joined = joins_[{left, right}];
    if (joined) return joined;
    Tree both = trees_[left];
    for (const auto& [maker, fields] : trees_[right]) {
      TreeIds& into = both[maker];
      into.resize(std::max(into.size(), fields.size()));
      for (size_t index = 0; index < fields.size(); ++index) into[index] = join(into[index], fields[index]);
    }
    return joined = intern(both);
  }

 private:
  // These bound the height of the lattice. What is past them is `anything`.
  static constexpr int deepest = 16;
  static constexpr size_t most_alternatives = 8;

  TreeId intern(const Tree& tree) {
    int depth = 0;
    for (const auto& [maker, fields] : tree) {
      for (TreeId field : fields) depth = std::max(depth, depths_[field]);
    }
    if (depth == deepest || tree.size() > most_alternatives) return anything;
    TreeId id = trees_.intern(tree);
    depths_.resize(trees_.size(), depth + 1);
    return id;
  }

  Interned<TreeId, Tree> trees_;
  Table<TreeId, int> depths_;
  std::map<std::pair<TreeId, TreeId>, TreeId> joins_;
  std::map<mir::ConstantId, TreeId> constants_;
};

}  // namespace miser::opt
