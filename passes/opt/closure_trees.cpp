#include "passes/opt/closure_trees.h"

#include <algorithm>

namespace miser::opt {

using namespace mir;

ClosureTrees::ClosureTrees() : depths_(2, 0) {
  trees_.intern({{Maker(), {}}});  // No block has this maker.
  trees_.intern({});
}

TreeId ClosureTrees::intern(const Tree& tree) {
  int depth = 0;
  for (const auto& [maker, fields] : tree) {
    for (TreeId field : fields) depth = std::max(depth, depths_[field]);
  }
  if (depth == deepest || tree.size() > most_alternatives) return anything;
  TreeId id = trees_.intern(tree);
  depths_.resize(trees_.size(), depth + 1);
  return id;
}

TreeId ClosureTrees::make(Maker maker, TreeIds fields) {
  if (std::ranges::count(fields, TreeId()) > 0) return {};
  std::ranges::replace(fields, number, anything);
  bool matters = maker.code || std::ranges::any_of(fields, [&](TreeId id) { return holds_closure(id); });
  return matters ? intern({{maker, std::move(fields)}}) : anything;
}

TreeId ClosureTrees::of(ConstantId constant, const Program& program, int depth) {
  if (program.constants[constant].kind == Constant::Kind::integer) return number;
  Instr literal{Literal{constant}};
  std::optional<Maker> maker = maker_of(&literal, program);
  if (!maker || depth == 0) return anything;
  if (auto found = constants_.find(constant); found != constants_.end()) return found->second;
  TreeIds fields;
  for (ConstantId item : program.constants[constant].items) fields.push_back(of(item, program, depth - 1));
  return constants_[constant] = make(*maker, fields);
}

TreeId ClosureTrees::field(TreeId block, Read read) const {
  if (!block || block == anything) return block;
  auto found = trees_[block].find(read.maker);
  return found != trees_[block].end() && read.field < found->second.size() ? found->second[read.field]
                                                                           : TreeId();
}

TreeId ClosureTrees::join(TreeId left, TreeId right) {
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

}  // namespace miser::opt
