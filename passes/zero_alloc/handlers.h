// What one function's code does with exceptions: which it raises, and how its handlers tell them apart.
//
//     e = catch;  c = load e [immutable];  t = eq c, @Not_found;  branch t -> b1, b2;   b2: raise e
//
// A forward analysis finds the values that, on every path, are the exception that this call of the function
// caught last, its constructor, or a test of that. What it does not recognise decides nothing, which is safe.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "ir/cfg.h"
#include "passes/zero_alloc/effects.h"

namespace miser::zero_alloc {

class Handlers {
 public:
  Handlers(const cmm::Function& function, const Cfg& cfg, const cmm::Program& program,
           const Summaries& summaries);

  // They partition the constructors: one for each that the function tests for, and last, one for the rest.
  const std::vector<Constructors>& cases() const { return cases_; }

  // Whether control can take this edge when what was caught last is of this case.
  bool admits(BlockId from, size_t edge, size_t caught) const;
  // Whether it raises again what was caught last.
  bool passes_on(const cmm::Instr& instr) const { return passing_.contains(&instr); }
  // The `exn` of an instruction's effect, by constructor.
  Raised raised_by(const cmm::Instr& instr, Verdict exn) const;

 private:
  struct Roles;  // The analysis.
  struct Test {
    size_t matched;  // The case that it singles out,
    size_t edge;     // and the edge which that case takes.
  };

  cmm::SymbolId address_in(ValueId value) const;
  Constructors constructor_of(ValueId exception) const;

  const cmm::Program& program_;
  const Summaries& summaries_;
  Table<ValueId, const cmm::Instr*> definitions_;
  std::vector<Constructors> cases_;
  std::unordered_map<BlockId, Test> tests_;
  std::unordered_set<const cmm::Instr*> passing_;
};

}  // namespace miser::zero_alloc
