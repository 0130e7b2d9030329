// The names in scope.
//
// A log says which stacks of the symbol table to pop when a scope ends. An `open` usually copies nothing: a
// look-up also asks the modules that were opened after the name was last bound. So that look-ups stay quick,
// only the first few modules are asked, and opening a further one binds all its names.
#pragma once

#include "frontend/typing/types/types.h"

namespace miser::typing {

using Meanings = absl::InlinedVector<Meaning, 1>;

// What `name` can mean in a module, latest first. Stops after `limit` meanings.
Meanings meanings_in(const Module& module, size_t sort, std::string_view name, size_t limit);
std::vector<std::string_view> names_in(const Module& module, size_t sort);

class Environment {
 public:
  struct Log {  // Its last step, which is a binding or an `open`.
    std::shared_ptr<const Log> before;
    SymbolTable::Stack* stack;  // The one that grew, or null for an `open`.
    std::string_view name;
    Meaning meaning;
  };

  // Forgets, when it ends, whatever was bound or opened during its life.
  class Block {
   public:
    explicit Block(Environment& environment) : environment_(environment), start_(environment.time_) {}
    Block(const Block&) = delete;
    ~Block() { environment_.undo_to(start_); }

   private:
    Environment& environment_;
    size_t start_;
  };

  // It starts with the names that another had in scope when that had the log `inherited`.
  explicit Environment(Budget& budget, const Log* inherited = nullptr)
      : budget_(budget), inherited_(inherited) {}

  const std::shared_ptr<const Log>& log() const { return log_; }

  void bind(std::string_view name, Meaning meaning);
  void bind_component(const Components::Entry& entry) {
    entry.for_each_name([&](std::string_view name, Meaning meaning) { bind(name, meaning); });
  }
  void open(const Module* module);

  Meanings meanings(size_t sort, std::string_view name, size_t limit) const;  // Latest first.

  template <class T>
  const T* find(std::string_view name) const {
    Meanings found = meanings(sort_of<T>, name, 1);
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

  void record(SymbolTable::Stack* stack, std::string_view name, Meaning meaning) {
    log_ = std::make_shared<Log>(Log{std::move(log_), stack, name, meaning});
    ++time_;
  }
  void undo_to(size_t time);

  Budget& budget_;
  const Log* inherited_;
  SymbolTable table_;
  std::vector<Opened> opened_;
  std::shared_ptr<const Log> log_;
  size_t time_ = 0;  // The length of the log.
};

}  // namespace miser::typing
