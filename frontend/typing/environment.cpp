#include "frontend/typing/environment.h"

#include <algorithm>

namespace miser::typing {
namespace {

constexpr size_t max_asked_modules = 16;

}  // namespace

Meanings meanings_in(const Module& module, size_t sort, std::string_view name, size_t limit) {
  const SymbolTable::Stack& stack = module.components.names().find(sort, name);
  Meanings found;
  for (auto each = stack.rbegin(); each != stack.rend() && found.size() < limit; ++each)
    found.push_back(each->meaning);
  return found;
}

std::vector<std::string_view> names_in(const Module& module, size_t sort) {
  std::vector<std::string_view> names;
  for (const Components::Entry& entry : module.components.listed()) {
    entry.for_each_name([&](std::string_view name, Meaning meaning) {
      if (meaning.index() == sort) names.push_back(name);
    });
  }
  return names;
}

void Environment::bind(std::string_view name, Meaning meaning) {
  budget_.spend(Budget::table_entry);
  SymbolTable::Stack& stack = table_.stacks[meaning.index()][name];
  stack.push_back({meaning, time_});
  record(&stack, name, meaning);
}

void Environment::open(const Module* module) {
  opened_.push_back({module, time_});
  record(nullptr, {}, module);
  if (opened_.size() <= max_asked_modules) return;
  for (const auto& of_one_sort : module->components.names().stacks) {
    for (const auto& [name, stack] : of_one_sort) {
      for (const SymbolTable::Bound& each : stack) bind(name, each.meaning);
    }
  }
}

void Environment::undo_to(size_t time) {
  for (; time_ > time; --time_, log_ = log_->before) {
    if (log_->stack) {
      log_->stack->pop_back();
    } else {
      opened_.pop_back();
    }
  }
}

Meanings Environment::meanings(size_t sort, std::string_view name, size_t limit) const {
  const SymbolTable::Stack& stack = table_.find(sort, name);
  size_t bound = stack.size(), opened = std::min(opened_.size(), max_asked_modules);
  Meanings found;
  auto ask = [&](const Module* module) {
    for (Meaning each : meanings_in(*module, sort, name, limit - found.size())) found.push_back(each);
  };
  while (found.size() < limit && bound + opened > 0) {
    if (bound > 0 && (opened == 0 || stack[bound - 1].time > opened_[opened - 1].time)) {
      found.push_back(stack[--bound].meaning);
    } else {
      ask(opened_[--opened].module);
    }
  }
  for (const Log* step = inherited_; step && found.size() < limit; step = step->before.get()) {
    if (!step->stack) ask(as<Module>(step->meaning));
    if (step->name == name && step->meaning.index() == sort) found.push_back(step->meaning);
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
