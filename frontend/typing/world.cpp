#include "frontend/typing/world.h"

#include <cctype>

#include "frontend/syntax/parse.h"
#include "frontend/typing/checker.h"
#include "support/internal_error.h"

namespace miser::typing {

const Unit* World::check_unit(std::string name, syntax::Tree implementation,
                              std::optional<syntax::Tree> interface, bool is_library) {
  Unit& unit = all_units_.emplace_back();
  unit.name = std::move(name);
  unit.is_library = is_library;
  unit.implementation = std::move(implementation);
  if (interface) unit.interface = std::make_unique<syntax::Tree>(std::move(*interface));
  store.budget.allow_for_source(sources[unit.implementation.file].text.size());
  if (unit.interface) store.budget.allow_for_source(sources[unit.interface->file].text.size());
  Checker(*this, unit).check_unit();
  (is_library ? library_units_ : user_units_)[unit.name] = &unit;
  units.push_back(&unit);
  return &unit;
}

const Module* World::library_module(std::string_view name) {
  if (auto known = library_units_.find(name); known != library_units_.end()) {
    require(known->second != nullptr, "the library's modules depend on each other in a cycle");
    return known->second->module;
  }
  std::string file(name);
  file[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(file[0])));
  auto read = [&](const char* extension, auto parse) -> std::optional<syntax::Tree> {
    std::optional<std::string_view> text = read_library_(file + extension);
    if (!text) return std::nullopt;
    FileId id = sources.add(file + extension, std::string(*text), FileRole::library);
    std::optional<syntax::Tree> tree = parse(sources, id, diagnostics);
    if (!tree) internal_error("the library does not parse: " + render(diagnostics.all().back(), sources));
    return tree;
  };
  std::optional<syntax::Tree> implementation = read(".ml", syntax::parse_implementation);
  if (!implementation) return nullptr;
  library_units_[std::string(name)] = nullptr;
  try {
    return check_unit(std::string(name), std::move(*implementation), read(".mli", syntax::parse_interface),
                      true)
        ->module;
  } catch (const Rejection& rejection) {
    internal_error("the library does not type-check: " + render(rejection.diagnostic, sources));
  }
}

const Module* World::user_module(std::string_view name) const {
  auto found = user_units_.find(name);
  return found == user_units_.end() ? nullptr : found->second->module;
}

std::vector<std::string_view> World::module_names() const {
  std::vector<std::string_view> names = {
      "Array",    "Bool",   "Borrow", "Buffer", "Bytes", "Char", "Either", "Float",  "Fun",    "Generic",
      "Hashtbl",  "Int",    "Int32",  "Int64",  "Lazy",  "List", "Map",    "Option", "Printf", "Queue",
      "Printexc", "Random", "Result", "Scanf",  "Seq",   "Set",  "Stack",  "Stdlib", "String", "Sys"};
  for (const auto& [name, unit] : user_units_) names.push_back(name);
  return names;
}

bool World::is_absent(std::string_view name) const {
  std::string lines = fmt::format("\n{}\n", read_library_("absent.txt").value_or(""));
  return lines.find(fmt::format("\n{}\n", name)) != std::string::npos;
}

}  // namespace miser::typing
