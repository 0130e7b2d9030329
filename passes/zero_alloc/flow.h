// The analysis of one function, given its callees' summaries. It runs backwards, and gives each point the
// summary of the paths from there on. The function's own summary is the value at its entry.
//
// Inside a handler the paths depend on what was caught, so a point has a value for each of Handlers::cases().
#pragma once

#include <optional>
#include <vector>

#include "ir/cfg.h"
#include "passes/zero_alloc/handlers.h"

namespace miser::zero_alloc {

// Which loops are endless depends on `nor`, so `ctl` is complete only once `nor` is final.
enum class Phase : uint8_t { without_endless_loops, complete };

// The paths from some point on.
struct Paths {
  Summary ends;                      // All but `exn`, which is in two parts:
  Raised raised;                     // the exceptions that are yet to be raised,
  Verdict passes_on = Verdict::bot;  // and the one that was caught last, if it leaves after all.

  Summary summary() const { return join(ends, {.exn = join(raised.verdict(), passes_on)}); }
  Paths after(Verdict first) const {
    return {seq(first, ends), raised.after(first), seq(first, {passes_on}).nor};
  }
  void add(const Paths& other);
  bool operator==(const Paths&) const = default;
};

// Some of an instruction's exceptions, and the paths that they take.
struct Catching {
  Raised caught;
  Paths then;
};

// An instruction, with the terms of its equation.
struct Site {
  BlockId block;
  uint32_t index;
  const cmm::Instr* instr;
  Summary effect;
  Paths next;
  std::vector<Catching> handlers;
};

// A block's equation is a list of terms, folded from the last, starting at `bot`. An instruction's effect E
// goes before the rest, giving `seq(E.nor, rest) ⊔ (bot, E.exn, E.div, E.ctl)`. Any other term is joined.
struct Term {
  enum class Kind : uint8_t { loop, instruction, handler, successor, exit };
  Kind kind;
  Summary value;                      // What a handler catches is in its term, and not in the instruction's.
  BlockId target;                     // Of a handler or a successor.
  const cmm::Instr* instr = nullptr;  // Of an instruction.
};

// The rise that matters most at a visit, and the term that brought it.
struct Rise {
  Outcome outcome;
  size_t term;
  bool is_inherited;  // The term's block or callee has such a path already.
};

// The solver has computed the value at the start of a block.
struct Visit {
  BlockId block;
  Summary before;
  Summary value;
  std::vector<Term> terms;
  bool has_changed;  // Perhaps only in which exceptions are raised, and a summary does not tell them apart.
  std::optional<Rise> rise;
};

class Flow {
 public:
  // If `visits` is given, it receives the solver's steps.
  Flow(FunctionId function, const cmm::Program& program, const Summaries& summaries,
       Phase phase = Phase::complete, std::vector<Visit>* visits = nullptr);

  const cmm::Function& code() const { return program_.functions[function_]; }
  Paths at_start(BlockId block) const;  // Whatever was caught.
  bool is_endless(BlockId header) const { return of_loop_[header].ctl != Verdict::bot; }
  Summary effect(const cmm::Instr& instr) const { return effect_of(instr, function_, program_, summaries_); }

  // The targets of the edges by which a path that enters the block can leave it.
  BlockList live_successors(BlockId block) const;
  // The graph of those edges.
  Cfg live_graph() const;
  // The instructions that the entry reaches, but for those that simply go on.
  std::vector<Site> sites() const;

 private:
  struct Equations;                  // The analysis, as ir/dataflow.h wants it.
  struct Reach;                      // Another: the cases of what can have been caught last.
  using Value = std::vector<Paths>;  // By case.

  bool is_exception_edge(const Edge& edge) const;
  void step_back(const cmm::Instr& instr, bool has_handler, Value& value) const;
  std::vector<Catching> catchings(const Raised& raised, const Value* at_handler) const;
  size_t reached_count(BlockId block) const;

  FunctionId function_;
  const cmm::Program& program_;
  const Summaries& summaries_;
  Cfg cfg_;
  Handlers handlers_;
  Table<BlockId, Summary> of_loop_;  // What a header joins into its value.
  Table<BlockId, Value> at_start_;
};

}  // namespace miser::zero_alloc
