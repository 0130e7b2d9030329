// Splits each value that holds a borrow into its words. Such a value never stands for a type variable and is
// never in the heap, so its type is known wherever it goes.
#include "ir/edit.h"
#include "ir/llbc.h"
#include "passes/borrow/erase.h"
#include "support/containers.h"

namespace miser::borrow {
namespace {

using mir::TypeId;
using TypeIds = std::vector<TypeId>;

class Splitter {
 public:
  Splitter(mir::Function& function, mir::Program& program)
      : function_(function), program_(program), types_(program.types), words_(function.types.size()) {}

  void run() {
    sort_blocks(function_);  // So that definitions come before uses.
    for (mir::Block& block : function_.blocks) {
      for (ValueId whole : std::exchange(block.parameters, {})) {
        if (is_split(function_.types[whole])) words_[whole] = new_words(function_.types[whole]);
        extend(block.parameters, words_of({whole}));
      }
    }
    if (is_returned_in_memory(function_.borrows->result))
      own_result_ = function_.add_parameter(entry_block, mir::word_type);
    if (is_split(function_.results.front())) function_.results = {mir::word_type};

    for (BlockId id : function_.blocks.ids()) {
      block_ = &function_.blocks[id];
      std::vector<mir::Instr> instrs = std::exchange(block_->instrs, std::move(first_instrs_[id]));
      for (mir::Instr& instr : instrs) rewrite(instr, &instr == &instrs.back());
      for (Edge& edge : block_->edges) edge.arguments = words_of(edge.arguments);
    }
  }

 private:
  // ---- Layout ----

  bool is_split(TypeId type) const { return llbc::is_split(type, types_); }
  TypeIds layout_of(TypeId type) const { return llbc::words_of(type, program_.types); }
  bool is_returned_in_memory(TypeId type) const { return layout_of(type).size() > 1; }
  int64_t constant_count(TypeId variant) const {
    return std::ssize(types_.declaration_of(variant)->constants);
  }

  mir::ShapeId result_shape(size_t words) {
    return program_.shapes.intern(
        {mir::Shape::Kind::other, "the results of a call", std::vector<bool>(words, true)});
  }

  // ---- Values ----

  Values words_of(const Values& values) const {
    Values words;
    for (ValueId value : values) extend(words, words_[value].empty() ? Values{value} : words_[value]);
    return words;
  }

  Values new_words(TypeId type) {
    return mapped_to<Values>(layout_of(type), [&](TypeId word) { return function_.add_value(word); });
  }

  void emit(mir::Op op, Values operands, Values results) {
    block_->instrs.push_back({op, std::move(operands), std::move(results), origin_});
  }

  ValueId integer(int64_t number) {
    ValueId value = function_.add_value(mir::word_type);
    emit(mir::Literal{program_.constants.integer(number)}, {}, {value});
    return value;
  }

  Values zeros(TypeId type) { return Values(layout_of(type).size(), integer(0)); }

  const std::vector<SlotId>& slots_for(SlotId whole) {
    std::vector<SlotId>& slots = slots_[whole];
    mir::Slot slot = function_.slots[whole];
    for (TypeId word : slots.empty() ? layout_of(slot.type) : TypeIds())
      slots.push_back(function_.slots.add({slot.name, word, slot.span}));
    return slots;
  }

  // ---- Instructions ----

  void rewrite(mir::Instr& instr, bool is_last) {
    origin_ = instr.origin;
    TypeId operand = instr.operands.empty() ? TypeId() : function_.types[instr.operands.front()];
    TypeId result = instr.results.empty() ? TypeId() : function_.types[instr.result()];
    TypeId stored = instr.is<mir::SetField>() ? function_.types[instr.operands.back()] : TypeId();
    instr.operands = words_of(instr.operands);
    const Values& words = instr.operands;

    if (instr.is<Call>() || instr.is<mir::Apply>()) return rewrite_call(instr, result, is_last);
    if (instr.is<Return>() && own_result_) return return_in_memory(words);
    if (instr.is<mir::IsConstant>() && is_split(operand)) {
      bool has_tag = llbc::has_tag(operand, types_);
      return emit(mir::Primitive{has_tag ? mir::Operator::lt : mir::Operator::eq},
                  {words.front(), integer(has_tag ? constant_count(operand) : 0)}, instr.results);
    }
    if (instr.is<mir::Tag>() && is_split(operand))
      return emit(mir::Primitive{mir::Operator::int_sub}, {words.front(), integer(constant_count(operand))},
                  instr.results);
    if (is_split(stored)) {  // Through a borrow.
      for (uint32_t index = 1; index < words.size(); ++index)
        emit(mir::SetField{target_shape(words.size() - 1, program_), index - 1},
             {words.front(), words[index]}, {});
      return;
    }
    if (const auto* write = instr.as<mir::WriteSlot>();
        write && is_split(function_.slots[write->slot].type)) {
      size_t index = 0;
      for (SlotId slot : slots_for(write->slot)) emit(mir::WriteSlot{slot}, {words[index++]}, {});
    } else if (const auto* field = instr.as<mir::Field>(); field && is_split(operand)) {
      auto first = words.begin() + first_word(operand, field->shape, field->index);
      words_[instr.result()] = {first, first + std::ssize(layout_of(result))};
    } else if (is_split(result)) {
      words_[instr.result()] = build(instr, result);
    } else {
      if (is_split(operand) &&
          (instr.is<Switch>() || instr.is<mir::Primitive>()))  // It tests which constant.
        instr.operands.erase(words.begin() + 1, words.begin() + std::ssize(layout_of(operand)));
      block_->instrs.push_back(std::move(instr));
    }
  }

  ptrdiff_t first_word(TypeId whole, mir::ShapeId shape, uint32_t index) const {
    return ptrdiff_t(llbc::first_word_of(whole, program_.shapes[shape].tag, index, program_.types));
  }

  Values build(mir::Instr& instr, TypeId type) {
    if (instr.is<mir::Coerce>() && instr.operands.size() == layout_of(type).size()) return instr.operands;
    if (const auto* make = instr.as<mir::Make>()) {
      if (!llbc::has_tag(type, types_)) return instr.operands;
      Values words = zeros(type);
      words.front() = integer(constant_count(type) + program_.shapes[make->shape].tag);
      std::ranges::copy(instr.operands, words.begin() + first_word(type, make->shape, 0));
      return words;
    }
    if (instr.is<mir::Field>()) {  // Through a borrow.
      Values words = new_words(type);
      for (uint32_t index = 0; index < words.size(); ++index)
        emit(mir::Field{target_shape(words.size(), program_), index}, instr.operands, {words[index]});
      return words;
    }
    if (const auto* read = instr.as<mir::ReadSlot>()) {
      Values words = new_words(type);
      size_t index = 0;
      for (SlotId slot : slots_for(read->slot)) emit(mir::ReadSlot{slot}, {}, {words[index++]});
      return words;
    }
    // A constant constructor, or an external that does not return.
    Values words = zeros(type);
    if (const auto* constant = instr.as<mir::Literal>()) {
      words.front() = integer(program_.constants[constant->value].number);
    } else {
      block_->instrs.push_back(instr);
    }
    return words;
  }

  void rewrite_call(mir::Instr& call, TypeId result, bool is_last) {
    if (is_tail_call(call)) result = function_.borrows->result;
    // A function whose result is any type was compiled for one word, and does not return.
    const mir::Function* callee = call.is<Call>() ? &program_.functions[call.as<Call>()->callee] : nullptr;
    bool is_polymorphic = callee && !(callee->borrows && is_returned_in_memory(callee->borrows->result));

    if (is_returned_in_memory(result) && is_tail_call(call)) {
      if (!is_polymorphic) call.operands.push_back(own_result_);
    } else if (is_returned_in_memory(result) && is_polymorphic) {
      words_[call.result()] = zeros(result);
    } else if (is_returned_in_memory(result)) {
      return call_with_result_in_memory(call, result, is_last);
    } else if (is_split(result) && !is_tail_call(call)) {
      call.results = words_[call.result()] = new_words(result);
    }
    block_->instrs.push_back(std::move(call));
  }

  void call_with_result_in_memory(mir::Instr& call, TypeId type, bool is_last) {
    Values words = words_[call.result()] = new_words(type);
    mir::ShapeId shape = result_shape(words.size());
    ValueId area = function_.add_value(mir::word_type);
    emit(mir::MakeInSlot{shape, function_.slots.add({.span = origin_.span})}, zeros(type), {area});
    call.operands.push_back(area);
    emit(call.op, call.operands, {function_.add_value(mir::Types::of(mir::Predefined::unit))});
    std::vector<mir::Instr>& after = is_last ? first_instrs_[block_->edges.front().target] : block_->instrs;
    for (uint32_t index = 0; index < words.size(); ++index)
      after.push_back({mir::Field{shape, index}, {area}, {words[index]}, origin_});
  }

  void return_in_memory(const Values& words) {
    for (uint32_t index = 0; index < words.size(); ++index)
      emit(mir::SetField{result_shape(words.size()), index}, {own_result_, words[index]}, {});
    emit(Return{}, {integer(0)}, {});
  }

  mir::Function& function_;
  mir::Program& program_;
  const mir::Types& types_;
  Table<ValueId, Values> words_;  // Empty for a value that stays as it is.
  std::map<SlotId, std::vector<SlotId>> slots_;
  // For a block that follows a call under a handler, the instructions that fetch the call's results.
  std::map<BlockId, std::vector<mir::Instr>> first_instrs_;
  ValueId own_result_;
  mir::Block* block_ = nullptr;
  Origin origin_;
};

}  // namespace

void split_values(mir::Function& function, mir::Program& program) { Splitter(function, program).run(); }

}  // namespace miser::borrow
