#include "frontend/typing/modules/postponed.h"

#include "support/internal_error.h"

namespace miser::typing {
namespace {

struct PostponedLet {
  Program& program;
  Unit& unit;
  const syntax::Item& item;
  ModulePlace place;
  std::shared_ptr<const Environment::Log> names;
  std::string scope = unit.scopes.current;
  std::vector<Value*> values = {};  // One for each binding, once it is checked.

  const Value* force(size_t index) try {
    if (values.empty()) {
      // This may be asked for after the program has spent its budget, as when an editor shows a module.
      Override own(program.store().budget, Budget());
      Context cx{program, unit, names.get()};
      cx.place = place;
      Override within(unit.scopes.current, scope);
      values = check_code(cx, item);
    }
    return values[index];
  } catch (const Rejection& rejection) {
    internal_error("the library does not type-check: " + render(rejection.diagnostic, program.sources));
  }
};

}  // namespace

bool postpone(Context& cx, const syntax::Item& item, ModuleBuilder& builder) {
  const auto* let = std::get_if<syntax::item::Let>(&item.node);
  auto is_named_function = [&](const syntax::Binding& each) {
    return cx.as<syntax::pattern::Variable>(each.pattern) && written_function(*cx.tree, each.value);
  };
  if (!cx.unit.is_library || cx.items != &cx.unit.items || !let ||
      !std::ranges::all_of(let->group.bindings, is_named_function))
    return false;
  auto shared =
      std::make_shared<PostponedLet>(PostponedLet{cx.program, cx.unit, item, cx.place, cx.environment.log()});
  for (size_t index = 0; index < let->group.bindings.size(); ++index) {
    const syntax::Name& name = cx.as<syntax::pattern::Variable>(let->group.bindings[index].pattern)->name;
    Value* holder = declare<Value>(cx, name);
    holder->postponed = [shared, index] { return shared->force(index); };
    add_component(cx, builder, name, holder);
  }
  return true;
}

}  // namespace miser::typing
