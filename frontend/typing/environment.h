// The names in scope.
//
// A log says which stacks of the symbol table to pop when a scope ends. An `open` usually copies nothing: a
// look-up also asks the modules that were opened after the name was last bound. So that look-ups stay quick,
// only the first few modules are asked, and opening a further one binds all its names.
#pragma once

#include "frontend/typing/types/types.h"

namespace miser::typing {

// What `name` can mean in a module, latest first. Stops after `limit` meanings.
std::vector<Meaning> meanings_in(const Module& module, size_t sort, std::string_view name, size_t limit);
std::vector<std::string_view> names_in(const Module& module, size_t sort);

class Environment {
 public:
  // Forgets, when it ends, whatever was bound or opened during its life.
  class Block {
   public:
    explicit Block(Environment& environment) : environment_(environment), start_(environment.log_.size()) {}
    Block(const Block&) = delete;
    ~Block() { environment_.undo_to(start_); }

   private:
    Environment& environment_;
    size_t start_;
  };

  explicit Environment(Budget& budget) : budget_(budget) {}

  void bind(std::string_view name, Meaning meaning);
  void bind_component(const Components::Entry& entry) {
    entry.for_each_name([&](std::string_view name, Meaning meaning) { bind(name, meaning); });
  }
  void open(const Module* module);

  std::vector<Meaning> meanings(size_t sort, std::string_view name, size_t limit) const;  // Latest first.

  template <class T>
  const T* find(std::string_view name) const {
    std::vector<Meaning> found = meanings(sort_of<T>, name, 1);
    return found.empty() ? nullptr : std::get<const T*>(found[0]);
  }

  // For messages.
  std::vector<std::string_view> names(size_t sort) const;  // Sorted.
  std::vector<const Module*> opened_modules() const { return mapped(opened_, &Opened::module); }

 private:
  struct Opened {
    const Module* module;
    size_t time;  // Its place in the log.
  };

  void undo_to(size_t time);

  Budget& budget_;
  SymbolTable table_;
  std::vector<Opened> opened_;
  std::vector<SymbolTable::Stack*> log_;  // The stack that grew, or null for an `open`.
};

}  // namespace miser::typing
