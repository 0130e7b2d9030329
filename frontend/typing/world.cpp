#include "frontend/typing/world.h"

#include <cctype>

#include "frontend/syntax/parse.h"
#include "frontend/typing/extensions/borrows.h"
#include "frontend/typing/modules/signature_matching.h"
#include "frontend/typing/modules/structures.h"
#include "frontend/typing/recovery.h"
#include "support/internal_error.h"

namespace miser::typing {
namespace {

void require_only_types(const Module* interface) {
  for (const auto& [name, item] : interface->components.visible()) {
    const Declaration* declared = std::visit([](const Declaration* each) { return each; }, item);
    if (declared->owner != interface || std::holds_alternative<const ModuleType*>(item)) continue;
    auto* inner = std::get_if<const Module*>(&item);
    if (inner ? (*inner)->is_functor() : !std::holds_alternative<const TypeConstructor*>(item)) {
      throw type_error(declared->span, "`{}` needs a definition, but this interface has no .ml file", name)
          .hint("name the .ml file too: only an interface of types and module types can stand alone");
    }
    if (inner) require_only_types(*inner);
  }
}

// An interface that declares only types is its own implementation.
void implement_types(const Module* interface) {
  require_only_types(interface);
  make_definition(interface);
}

// Other units could use a weak variable at different types. The error is at `outermost`, if that is not null.
void reject_weak_variables(Context& cx, const Module& module, const Module* outermost,
                           std::set<const Module*>& seen) {
  if (!seen.insert(&module).second) return;
  if (module.is_functor()) return reject_weak_variables(cx, *module.result, outermost, seen);
  for (const Components::Entry& entry : module.components.visible()) {
    if (auto* inner = std::get_if<const Module*>(&entry.item);
        inner && (*inner)->span.file == cx.tree->file) {
      reject_weak_variables(cx, **inner, outermost ? outermost : *inner, seen);
    }
    auto* value = std::get_if<const Value*>(&entry.item);
    if (!value || !has_weak_variable(cx.store, (*value)->type)) continue;
    bool is_function = cx.store.expand((*value)->type)->kind == Type::Kind::arrow;
    throw type_error(outermost ? outermost->span : (*value)->span, "the type of `{}` is not fully known",
                     entry.name)
        .detail(printer(cx).value(**value))
        .detail(
            "the result of a call cannot be polymorphic, and nothing in this file says which type is meant")
        .hint(is_function
                  ? fmt::format("give it a parameter, as in `let {} x = ... x`, or an annotation", entry.name)
                  : fmt::format("add an annotation: `let {} : ... = ...`", entry.name));
  }
}

void open_initial_modules(Context& cx) {
  cx.place = {cx.unit_path, cx.unit.is_library ? "Stdlib." + cx.unit_path : cx.unit_path};
  cx.environment.open(cx.types.module);
  if (cx.unit.is_library && cx.unit.name == "Stdlib") {
    cx.place = {cx.unit_path = "", "Stdlib."};
  } else if (const Module* stdlib = cx.world.library_module("Stdlib")) {
    cx.environment.open(stdlib);
  }
}

// The rules about a unit as a whole. Gives what it exports.
const Module* finish_unit(Context& cx, const Module* defined, Module* interface) {
  if (cx.tree->is_interface && !defined->is_broken) implement_types(defined);
  if (cx.store.has_borrows && !cx.unit.is_library && !cx.unit.is_broken)
    check_borrow_rules(cx.unit, cx.borrow_notes, cx.store, cx.world.sources);
  if (interface)
    return seal(cx, defined, interface, {cx.tree->file}, "this file does not match its interface");
  std::set<const Module*> seen;
  if (!cx.unit.is_broken) reject_weak_variables(cx, *defined, nullptr, seen);
  return defined;
}

// If those rules fail, later units still see the interface.
void check_files(Context& cx) {
  open_initial_modules(cx);
  notice_borrows(cx, cx.unit.implementation);
  Module* interface = nullptr;
  if (cx.unit.interface) {
    notice_borrows(cx, *cx.unit.interface);
    Override reading(cx.tree, cx.unit.interface.get());
    cx.unit.module = interface = check_signature(cx, cx.tree->top_level, {cx.tree->file});
  }
  Span start{cx.tree->file};
  const Module* defined = cx.tree->is_interface ? check_signature(cx, cx.tree->top_level, start)
                                                : check_structure(cx, cx.tree->top_level, start);
  failure_of(cx, [&] { cx.unit.module = finish_unit(cx, defined, interface); });
  if (!cx.unit.is_library) cx.world.top_level = cx.level;
}

}  // namespace

const Unit* World::check_unit(std::string name, syntax::Tree implementation,
                              std::optional<syntax::Tree> interface, bool is_library) {
  Unit& unit = all_units_.emplace_back();
  unit.name = std::move(name);
  unit.is_library = is_library;
  unit.implementation = std::move(implementation);
  if (interface) unit.interface = std::make_unique<syntax::Tree>(std::move(*interface));
  store.budget.allow_for_source(sources[unit.implementation.file].text.size());
  if (unit.interface) store.budget.allow_for_source(sources[unit.interface->file].text.size());
  Context cx{*this, unit};
  if (!store.are_equivalent) store.are_equivalent = ModuleTypeEquivalence{copier};
  unit.module = &unknown_module;
  try {
    if (!is_past_limit_) check_files(cx);
  } catch (const TooLarge&) {
    if (is_library) throw;  // The blame goes to the user's code that named this module.
    diagnostics.add(TooLarge::at(cx.trail.span));
    is_past_limit_ = true;
  }
  unit.is_broken |= is_past_limit_;
  if (is_library) {
    library_units_[unit.name] = &unit;
  } else {
    user_modules[unit.name] = unit.module;
  }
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
  auto found = user_modules.find(name);
  return found == user_modules.end() ? nullptr : found->second;
}

void World::report(const Diagnostic& error) {
  if (reported_.insert(error.span).second) diagnostics.add(error);
}

std::vector<std::string_view> World::module_names() const {
  std::vector<std::string_view> names = {
      "Array", "Bool",    "Borrow",  "Buffer", "Bytes",  "Char",     "Either", "Float",
      "Fun",   "Generic", "Hashtbl", "Int",    "Int32",  "Int64",    "Lazy",   "List",
      "Map",   "Option",  "Owned",   "Printf", "Queue",  "Printexc", "Random", "Result",
      "Scanf", "Seq",     "Set",     "Stack",  "Stdlib", "String",   "Sys"};
  for (const auto& [name, module] : user_modules) names.push_back(name);
  return names;
}

bool World::is_absent(std::string_view name) const {
  std::string lines = fmt::format("\n{}\n", read_library_("absent.txt").value_or(""));
  return lines.find(fmt::format("\n{}\n", name)) != std::string::npos;
}

}  // namespace miser::typing
