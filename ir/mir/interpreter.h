// Runs Mir on real words, laid out in memory as compiled code lays them out.
//
// It knows control flow, operators, blocks, slots and closures. All else is left to a Host: memory,
// externals, globals, descriptors and generic functions. A host may stop the run whenever it likes, which is
// how [@pure] evaluation gives up on anything impure.
#pragma once

#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ir/mir/fold.h"
#include "runtime/layout.h"

namespace miser::mir {

using layout::Word;
using Words = std::vector<Word>;

// Thrown by a host, or by the interpreter when it runs out of steps or meets undefined behaviour.
struct Stop {};

// How an instruction ends.
struct Reply {
  enum class Kind : uint8_t { value, raise, call };
  Kind kind = Kind::value;
  Word word = 0;      // The result or the exception.
  FunctionId callee;  // It ends as this call does.
  Words arguments;
};

class Host {
 public:
  virtual ~Host() = default;

  virtual Word allocate(size_t words) = 0;  // Zeroed, and aligned as layout.h says.
  // The place of an access. It throws Stop if the program may not make it.
  virtual void* address(Word where, size_t bytes, bool is_write) = 0;
  // The word for a descriptor, an exception constructor, or a constant with an identity of its own.
  virtual Word special_constant(ConstantId constant) = 0;
  // Any instruction that the interpreter does not know, and a Check that has failed.
  virtual Reply execute(const Instr& instr, const Words& operands) = 0;
};

class Interpreter {
 public:
  Interpreter(const Program& program, Host& host, uint64_t steps)
      : program_(program), host_(host), steps_(steps) {}

  // Gives a value or an exception, or throws Stop.
  Reply call(FunctionId function, Words arguments);
  TypeId last_returned_type() const { return last_returned_type_; }  // May be none.
  void spend(uint64_t steps);

  // ---- Values ----
  Word constant(ConstantId id);
  bool is_constant(Word object) const { return constant_objects_.contains(object); }
  Word load(Word object, size_t index);
  void store(Word object, size_t index, Word value);
  Word make(const Words& words);
  Word make_block(const Shape& shape, Words fields);
  Word make_array(Words items);
  Word make_string(std::string_view text);
  Word make_closure(FunctionId function, Words arguments);  // Its first word names the function.
  Word fields_of(Word block, uint32_t tag_count);           // The address of field 0.
  uint32_t tag_of(Word block, uint32_t tag_count);
  std::string_view text_of(Word string);

 private:
  struct Activation {
    const Function* function;
    BlockId block = entry_block;
    uint32_t index = 0;
    Table<ValueId, Word> values;
    Table<SlotId, Word> slots;
    Words further_arguments;  // Of an over-application: the result is applied to them.
  };

  std::optional<Reply> step();
  Reply execute(const Instr& instr, const Words& operands);
  Reply primitive(Operator op, const Words& operands);
  Reply apply(Word closure, Words arguments);
  void enter(FunctionId function, const Words& arguments);
  void follow(const Edge& edge);
  std::optional<Reply> deliver(Reply reply);
  Reply leave(Reply reply);

  const Program& program_;
  Host& host_;
  uint64_t steps_;
  std::vector<Activation> stack_;
  Words further_arguments_;  // For the next activation.
  Word caught_ = 0;
  TypeId last_returned_type_;
  std::unordered_map<ConstantId, Word> constants_;
  std::unordered_set<Word> constant_objects_;
};

}  // namespace miser::mir
