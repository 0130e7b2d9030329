// The type checker's entry point: syntax trees in, typed units out.
#pragma once

#include <functional>
#include <optional>
#include <set>

#include "frontend/typing/modules/substitution.h"
#include "frontend/typing/typed_tree.h"
#include "support/diagnostics.h"

namespace miser::typing {

// The text of a file of the library, such as "list.ml", "list.mli" or "absent.txt", if there is one.
using LibraryReader = std::function<std::optional<std::string_view>(std::string_view file_name)>;

// The units checked so far, and the library, which is read on demand. It owns their trees and types, and must
// not outlive `sources`.
class Program {
 public:
  Program(Sources& sources, Diagnostics& diagnostics, LibraryReader read_library);

  // Checks a unit, which later ones know as `name`. It reports every error that does not follow from
  // another. Then it returns null, though the unit is still the last of units(), and later ones may use it.
  const Unit* check_unit(std::string name, syntax::Tree implementation,
                         std::optional<syntax::Tree> interface = std::nullopt, bool is_library = false);
  // For a unit that cannot be read. Whatever later ones say of it passes.
  void add_unknown_unit(const std::string& name) { user_modules[name] = &unknown_module; }

  // From now on, `listener` hears of each module's name in a user's unit that nothing in that unit binds. It
  // may throw, which abandons the unit.
  void on_unit_name(std::function<void(const syntax::Name&)> listener) { listener_ = std::move(listener); }

  // A value of the library, such as ("Miser_format", "pad"), whatever the user's units hide. This loads the
  // module if need be, and so may add to units(). It is an internal error if there is no such value.
  const Value* library_value(std::string_view module, std::string_view name);
  const Module* library_module(std::string_view name);  // Null if there is none.

  // The library's units and the user's, each after those that its top-level code uses.
  const std::vector<const Unit*>& units() const { return units_; }
  TypeStore& store() { return store_; }

  // ---- For the checker itself ----

  const Module* user_module(const syntax::Name& name) const;  // Null if there is none.
  // Whether this is a part of OCaml's library that Miser's lacks: `Obj`, `List.foo`, `Stdlib.bar`.
  bool is_absent(std::string_view name) const;
  void report(const Diagnostic& error) {  // Only once, though a unit may be abandoned and started again.
    if (reported_.insert(error.span).second) diagnostics_.add(error);
  }

  Sources& sources;
  ModuleCopier copier{store_};
  std::map<std::string, const Module*, std::less<>> user_modules;
  Module unknown_module;                                           // Stands in for any that has an error.
  std::unordered_map<const TypeConstructor*, Components> indexes;  // Of constructors and fields, by name.
  Level top_level = 1;  // Above that of every type that the user's units have declared.

 private:
  Diagnostics& diagnostics_;
  LibraryReader read_library_;
  std::function<void(const syntax::Name&)> listener_;
  TypeStore store_;
  std::deque<Unit> all_units_;  // Those that were abandoned too.
  std::vector<const Unit*> units_;
  std::map<std::string, const Unit*, std::less<>> library_units_;
  std::set<Span> reported_;
  bool is_past_limit_ = false;  // Then no further unit of the user's is checked.
};

// What the unit exports, in the syntax of an .mli file.
std::string print_signature(const Unit& unit);

}  // namespace miser::typing
