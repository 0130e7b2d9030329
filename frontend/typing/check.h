// The type checker's entry point: syntax trees in, typed units out.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/syntax/tree.h"
#include "frontend/typing/typed_tree.h"
#include "support/diagnostics.h"

namespace miser::typing {

// The text of a file of the library, such as "list.ml", "list.mli" or "absent.txt", if there is one.
using LibraryReader = std::function<std::optional<std::string_view>(std::string_view file_name)>;

class World;

// The units checked so far. It owns their trees and types, and must not outlive `sources`.
class Program {
 public:
  Program(Sources& sources, Diagnostics& diagnostics, LibraryReader read_library);
  ~Program();

  // Checks a unit, which later ones know as `name`. It reports every error that does not follow from
  // another. Then it returns null, though the unit is still the last of units(), and later ones may use it.
  const Unit* check_unit(std::string name, syntax::Tree implementation,
                         std::optional<syntax::Tree> interface = std::nullopt);
  // For a unit that cannot be read. Whatever later ones say of it passes.
  void add_unknown_unit(const std::string& name);

  // From now on, `listener` hears of each module's name in a user's unit that nothing in that unit binds. It
  // may throw, which abandons the unit.
  void on_unit_name(std::function<void(const syntax::Name&)> listener);

  // A value of the library, such as ("Miser_format", "pad"), whatever the user's units hide. This loads the
  // module if need be, and so may add to units(). It is an internal error if there is no such value.
  const Value* library_value(std::string_view module, std::string_view name);
  const Module* library_module(std::string_view name);  // Null if there is none.

  // The library's units and the user's, each after those that it uses.
  const std::vector<const Unit*>& units() const;
  TypeStore& store();

 private:
  std::unique_ptr<World> world_;
};

// What the unit exports, in the syntax of an .mli file.
std::string print_signature(const Unit& unit);

}  // namespace miser::typing
