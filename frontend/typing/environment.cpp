#include "frontend/typing/environment.h"

#include <algorithm>

namespace miser::typing {
namespace {

constexpr size_t max_asked_modules = 16;

void add_meanings(const Module& module, size_t sort, std::string_view name, size_t limit,
                  std::vector<Meaning>& found) {
  auto add = [&](auto* meaning) {
    if (meaning) found.push_back(meaning);
  };
  auto add_all = [&](const auto& all) {
    for (auto each = all.rbegin(); each != all.rend() && found.size() < limit; ++each) add(*each);
  };
  const Components& components = module.components;
  switch (sort) {
    case sort_of<Value>: return add(components.find<Value>(name));
    case sort_of<TypeConstructor>: return add(components.find<TypeConstructor>(name));
    case sort_of<Constructor>: return add_all(components.constructors(name));
    case sort_of<Field>: return add_all(components.fields(name));
    case sort_of<Module>: return add(components.find<Module>(name));
    default: return add(components.find<ModuleType>(name));
  }
}

template <class Action>
void for_each_name(const Components::Entry& entry, Action action) {
  std::visit([&](auto* item) { action(entry.name, Meaning(item)); }, entry.item);
  if (auto* type = std::get_if<const TypeConstructor*>(&entry.item)) {
    for (const Constructor* constructor : (*type)->constructors)
      action(constructor->name, Meaning(constructor));
    for (const Field* field : (*type)->fields) action(field->name, Meaning(field));
  }
}

}  // namespace

std::vector<Meaning> meanings_in(const Module& module, size_t sort, std::string_view name, size_t limit) {
  std::vector<Meaning> found;
  add_meanings(module, sort, name, limit, found);
  return found;
}

std::vector<std::string_view> names_in(const Module& module, size_t sort) {
  std::vector<std::string_view> names;
  for (const Components::Entry& entry : module.components.visible()) {
    for_each_name(entry, [&](std::string_view name, Meaning meaning) {
      if (meaning.index() == sort) names.push_back(name);
    });
  }
  return names;
}

void Environment::bind(std::string_view name, Meaning meaning) {
  budget_.spend(Budget::table_entry);
  std::vector<Bound>& stack = stacks_[meaning.index()][name];
  stack.push_back({meaning, log_.size()});
  log_.push_back(&stack);
}

void Environment::bind_component(const Components::Entry& entry) {
  for_each_name(entry, [&](std::string_view name, Meaning meaning) { bind(name, meaning); });
}

void Environment::open(const Module* module) {
  opened_.push_back({module, log_.size()});
  log_.push_back(nullptr);
  if (opened_.size() <= max_asked_modules) return;
  for (const Components::Entry& entry : module->components.with_hidden()) bind_component(entry);
}

size_t Environment::asked_count() const { return std::min(opened_.size(), max_asked_modules); }

void Environment::undo_to(size_t time) {
  for (; log_.size() > time; log_.pop_back()) {
    if (log_.back()) {
      log_.back()->pop_back();
    } else {
      opened_.pop_back();
    }
  }
}

std::vector<Meaning> Environment::meanings(size_t sort, std::string_view name, size_t limit) const {
  auto stack = stacks_[sort].find(name);
  size_t bound = stack == stacks_[sort].end() ? 0 : stack->second.size();
  size_t opened = asked_count();
  std::vector<Meaning> found;
  while (found.size() < limit && bound + opened > 0) {
    if (bound > 0 && (opened == 0 || stack->second[bound - 1].time > opened_[opened - 1].time)) {
      found.push_back(stack->second[--bound].meaning);
    } else {
      add_meanings(*opened_[--opened].module, sort, name, limit, found);
    }
  }
  budget_.spend(found.size());
  return found;
}

std::vector<std::string_view> Environment::names(size_t sort) const {
  std::vector<std::string_view> names;
  for (const auto& [name, stack] : stacks_[sort]) {
    if (!stack.empty()) names.push_back(name);
  }
  for (size_t index = 0; index < asked_count(); ++index) {
    for (std::string_view name : names_in(*opened_[index].module, sort)) names.push_back(name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::vector<const Module*> Environment::opened_modules() const {
  return mapped(opened_, [](auto& opened) { return opened.module; });
}

}  // namespace miser::typing
