// OCaml's warning 26: a local `let` none of whose variables is used, and an unused `as`.
//
// A variable of a parameter or of a case is often named just to say what it is, so it draws no warning. Nor
// does one of a structure, which other code may use.
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "frontend/syntax/defined_names.h"
#include "frontend/warnings/warnings.h"
#include "support/cases.h"

namespace miser::warnings {
namespace {

class UnusedVariables {
 public:
  UnusedVariables(const typing::Unit& unit, Diagnostics& found) : tree_(unit.implementation), found_(found) {
    for (const typing::Reference& reference : unit.references) {
      const auto* value = std::get_if<const typing::Value*>(&reference.meaning);
      if (value && (*value)->span.file == tree_.file && (*value)->span != reference.span)
        uses_.push_back({(*value)->span.begin, reference.span.begin});
    }
    std::ranges::sort(uses_, {}, &Use::definition);
  }

  void find() {
    namespace written = syntax::expr;
    for (const syntax::Expr& expr : tree_.exprs) {
      match(
          expr.node,
          [&](const written::Let& node) {
            for (const syntax::BindingGroup& group : node.groups) check_group(group);
          },
          [&](const written::LetOperator& node) {
            for (const auto& step : node.steps) check_aliases(step.binding.pattern);
          },
          [&](const written::Function& node) {
            for (const syntax::Parameter& parameter : node.parameters) {
              if (parameter.pattern) check_aliases(parameter.pattern);
            }
          },
          [&](const auto& node) {
            if constexpr (requires { node.cases; }) {
              for (const syntax::Case& each : node.cases) check_aliases(each.pattern);
            }
          });
    }
  }

 private:
  struct Use {  // Both are offsets in the file.
    uint32_t definition;
    uint32_t place;
  };

  std::span<const Use> uses_of(const syntax::Name& name) const {
    auto [first, last] = std::equal_range(uses_.begin(), uses_.end(), Use{name.span.begin},
                                          [](Use a, Use b) { return a.definition < b.definition; });
    return {first, last};
  }

  void warn(const syntax::Name& name) {
    if (name.text.starts_with('_')) return;
    found_
        .warning(Code::unused_variable, name.span,
                 fmt::format("`{}` is {}", name.text,
                             uses_of(name).empty() ? "never used" : "used only by definitions that are not"))
        .hint("remove it, or start its name with `_`");
  }

  void check_aliases(syntax::PatternId pattern) {
    syntax::for_each_variable(tree_, pattern, [&](const syntax::Name& name, bool is_alias) {
      if (is_alias && uses_of(name).empty()) warn(name);
    });
  }

  // A use inside the group counts only if the binding that it is in is used.
  std::vector<bool> used_bindings(const std::vector<syntax::Binding>& bindings) const {
    std::vector<std::vector<size_t>> mentioned_by(bindings.size());
    std::vector<size_t> pending;
    for (size_t index = 0; index < bindings.size(); ++index) {
      syntax::for_each_variable(tree_, bindings[index].pattern, [&](const syntax::Name& name, bool) {
        for (Use use : uses_of(name)) {
          auto user = std::partition_point(bindings.begin(), bindings.end(),
                                           [&](const auto& each) { return each.span.end <= use.place; });
          (user == bindings.end() ? pending : mentioned_by[user - bindings.begin()]).push_back(index);
        }
      });
    }
    std::vector<bool> is_used(bindings.size());
    while (!pending.empty()) {
      size_t index = pending.back();
      pending.pop_back();
      if (!is_used[index])
        pending.insert(pending.end(), mentioned_by[index].begin(), mentioned_by[index].end());
      is_used[index] = true;
    }
    return is_used;
  }

  void check_group(const syntax::BindingGroup& group) {
    const syntax::Binding& first = group.bindings.front();
    if (group.bindings.size() == 1 && first.attributes.empty() && has_constructor(tree_, first.pattern))
      return check_aliases(first.pattern);
    std::vector<bool> is_used = used_bindings(group.bindings);
    for (size_t index = 0; index < is_used.size(); ++index) {
      if (is_used[index]) continue;
      syntax::for_each_variable(tree_, group.bindings[index].pattern,
                                [&](const syntax::Name& name, bool) { warn(name); });
    }
  }

  const syntax::Tree& tree_;
  Diagnostics& found_;
  std::vector<Use> uses_;  // By definition.
};

}  // namespace

void find_unused_variables(const typing::Unit& unit, Diagnostics& found) {
  UnusedVariables(unit, found).find();
}

}  // namespace miser::warnings
