#include "frontend/typing/check.h"

#include <fmt/core.h>

#include "frontend/typing/types/printer.h"
#include "frontend/typing/world.h"
#include "support/internal_error.h"

namespace miser::typing {

Program::Program(Sources& sources, Diagnostics& diagnostics, LibraryReader read_library)
    : world_(std::make_unique<World>(sources, diagnostics, std::move(read_library))) {}

Program::~Program() = default;

const Unit* Program::check_unit(std::string name, syntax::Tree implementation,
                                std::optional<syntax::Tree> interface) {
  const Unit* unit =
      world_->check_unit(std::move(name), std::move(implementation), std::move(interface), false);
  return unit->is_broken ? nullptr : unit;
}

void Program::add_unknown_unit(const std::string& name) {
  world_->user_modules[name] = &world_->unknown_module;
}

void Program::on_unit_name(std::function<void(const syntax::Name&)> listener) {
  world_->on_unit_name = std::move(listener);
}

const Value* Program::library_value(std::string_view module, std::string_view name) {
  const Module* found = library_module(module);
  const Value* value = found ? found->components.find<Value>(name) : nullptr;
  if (!value) internal_error(fmt::format("the library has no {}.{}", module, name));
  return value;
}

const Module* Program::library_module(std::string_view name) { return world_->library_module(name); }

const std::vector<const Unit*>& Program::units() const { return world_->units; }

TypeStore& Program::store() { return world_->store; }

std::string print_signature(const Unit& unit) { return Printer(unit.module->path).components(*unit.module); }

}  // namespace miser::typing
