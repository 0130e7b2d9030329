// Evaluates a call of a [@pure] function on constant arguments, at compile time.
//
// The attribute is a request, not a promise. The run is dropped if it raises, takes too long, touches
// mutable data that it did not make, or calls an external that is not known to be pure.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <tuple>

#include "ir/mir/interpreter.h"
#include "passes/infer/frames/inference.h"

namespace miser::infer {

struct Evaluation {
  Element result;
  std::vector<const Lookup*> lookups;  // The caller's result is only as lasting as these.
  bool is_fresh;  // The run made every block of the result, so `==` cannot tell a copy from it.
};

class Evaluator : private mir::Host {
 public:
  explicit Evaluator(Inference& inference);

  // Null if an argument is not constant, or if the run is dropped. `result_type` is optional.
  const Evaluation* evaluate(FunctionId function, const Elements& arguments, mir::TypeId result_type);

 private:
  using Word = mir::Word;
  using Words = mir::Words;
  struct Dyn {
    mir::TypeId type;
    Word content;
  };

  // ---- The host: evaluator.cpp ----
  Word allocate(size_t words) override;
  void* address(Word where, size_t bytes, bool is_write) override;
  Word special_constant(mir::ConstantId constant) override;
  mir::Reply execute(const mir::Instr& instr, const Words& operands) override;

  std::optional<Evaluation> run(FunctionId function, const Elements& arguments, mir::TypeId result_type);
  Word word_of(Element element);
  Element element_of(Word word, mir::TypeId type, uint32_t depth_left);
  Element block_element(Word word, mir::TypeId type, uint32_t depth_left);

  // A descriptor is just its type's number here, and a box is [that, content].
  static Word descriptor(mir::TypeId type) { return type.index; }
  static mir::TypeId described(Word descriptor) { return mir::TypeId(size_t(descriptor)); }
  mir::TypeId instantiated(mir::TypeId type, const Words& operands, size_t first);
  Dyn open(Word box);
  Word box(Dyn dyn);
  Dyn inject(mir::TypeId type, Word value);
  Dyn tuple_of(const std::vector<Dyn>& items);
  std::vector<Dyn> components(Dyn tuple);
  Word project(mir::TypeId erased_type, Dyn dyn);
  mir::Reply call_generic(const mir::CallGeneric& call, const Words& operands);

  // ---- What the runtime would do: externals.cpp ----
  Word call_external(const External& callee, const Words& operands);
  Word compare(mir::Compare::Kind kind, mir::TypeId type, Word left, Word right);
  std::optional<int> order_of_leaves(mir::TypeId type, Word left, Word right);
  std::vector<Dyn> parts(mir::TypeId type, Word value, int64_t& tag);

  Inference& inference_;
  mir::Program& program_;
  mir::Types& types_;
  std::map<std::tuple<FunctionId, Elements, World, mir::TypeId>, std::optional<Evaluation>> known_;

  std::optional<mir::Interpreter> interpreter_;
  Words memory_;
  std::vector<const Lookup*> lookups_;
  std::unordered_map<mir::GlobalId, Word> globals_;
  std::unordered_set<Word> given_blocks_;  // Those of the arguments and globals.
  bool is_fresh_ = true;
};

}  // namespace miser::infer
