// What the units of a program share: the store, each other, and the library, which is read on demand.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/typing/check.h"
#include "frontend/typing/modules/substitution.h"

namespace miser::typing {

class World {
 public:
  World(Sources& sources, Diagnostics& diagnostics, LibraryReader read_library)
      : sources(sources), diagnostics(diagnostics), read_library_(std::move(read_library)) {
    unknown_module.is_broken = unknown_module.has_unknown_names = true;
  }

  const Unit* check_unit(std::string name, syntax::Tree implementation, std::optional<syntax::Tree> interface,
                         bool is_library);
  const Module* library_module(std::string_view name);  // Null if there is none.

  const Module* user_module(std::string_view name) const;  // Null if there is none.
  std::vector<std::string_view> module_names() const;      // The user's units, and the library's best known.

  // Whether this is a part of OCaml's library that Miser's lacks: `Obj`, `List.foo`, `Stdlib.bar`.
  bool is_absent(std::string_view name) const;

  // Only once, though a unit may be abandoned and started again.
  void report(const Diagnostic& error);

  Sources& sources;
  Diagnostics& diagnostics;
  TypeStore store;
  ModuleCopier copier{store};
  std::vector<const Unit*> units;
  std::map<std::string, const Module*, std::less<>> user_modules;
  Module unknown_module;                                           // Stands in for any that has an error.
  std::unordered_map<const TypeConstructor*, Components> indexes;  // Of constructors and fields, by name.
  std::function<void(const syntax::Name&)> on_unit_name = [](const syntax::Name&) {};
  Level top_level = 1;  // Above that of every type that the user's units have declared.

 private:
  LibraryReader read_library_;
  std::deque<Unit> all_units_;
  std::map<std::string, const Unit*, std::less<>> library_units_;
  std::set<Span> reported_;
  bool is_past_limit_ = false;  // Then no further unit is checked.
};

}  // namespace miser::typing
