#include "frontend/typing/environment.h"

#include <algorithm>

namespace miser::typing {
namespace {

constexpr size_t max_asked_modules = 16;

}  // namespace

std::vector<Meaning> meanings_in(const Module& module, size_t sort, std::string_view name, size_t limit) {
  const SymbolTable::Stack& stack = module.components.names().find(sort, name);
  std::vector<Meaning> found;
  for (auto each = stack.rbegin(); each != stack.rend() && found.size() < limit; ++each)
    found.push_back(each->meaning);
  return found;
}

std::vector<std::string_view> names_in(const Module& module, size_t sort) {
  std::vector<std::string_view> names;
  for (const Components::Entry& entry : module.components.visible()) {
    entry.for_each_name([&](std::string_view name, Meaning meaning) {
      if (meaning.index() == sort) names.push_back(name);
    });
  }
  return names;
}

void Environment::bind(std::string_view name, Meaning meaning) {
  budget_.spend(Budget::table_entry);
  SymbolTable::Stack& stack = table_.stacks[meaning.index()][name];
  stack.push_back({meaning, log_.size()});
  log_.push_back(&stack);
}

void Environment::open(const Module* module) {
  opened_.push_back({module, log_.size()});
  log_.push_back(nullptr);
  if (opened_.size() <= max_asked_modules) return;
  for (const auto& of_one_sort : module->components.names().stacks) {
    for (const auto& [name, stack] : of_one_sort) {
      for (const SymbolTable::Bound& each : stack) bind(name, each.meaning);
    }
  }
}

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
  const SymbolTable::Stack& stack = table_.find(sort, name);
  size_t bound = stack.size(), opened = std::min(opened_.size(), max_asked_modules);
  std::vector<Meaning> found;
  while (found.size() < limit && bound + opened > 0) {
    if (bound > 0 && (opened == 0 || stack[bound - 1].time > opened_[opened - 1].time)) {
      found.push_back(stack[--bound].meaning);
    } else {
      for (Meaning each : meanings_in(*opened_[--opened].module, sort, name, limit - found.size()))
        found.push_back(each);
    }
  }
  budget_.spend(found.size());
  return found;
}

std::vector<std::string_view> Environment::names(size_t sort) const {
  std::vector<std::string_view> names;
  for (const auto& [name, stack] : table_.stacks[sort]) {
    if (!stack.empty()) names.push_back(name);
  }
  for (size_t index = 0; index < std::min(opened_.size(), max_asked_modules); ++index) {
    for (std::string_view name : names_in(*opened_[index].module, sort)) names.push_back(name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace miser::typing
