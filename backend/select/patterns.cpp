#include "backend/select/patterns.h"

#include "backend/architecture.h"
#include "ir/edit.h"

namespace miser::machine {
namespace {

using cmm::Operator;

bool may_write_memory(const cmm::Instr& instr) {
  return instr.is<cmm::Store>() || instr.is<Call>() || instr.is<cmm::CallIndirect>() ||
         instr.is<CallExternal>() || instr.is<Opaque>();
}

bool is_float_equality(cmm::Condition condition) {
  return condition == cmm::Condition::feq || condition == cmm::Condition::fne;
}

// Of floats, only "above" and "above or equal" are false for a NaN, so "less" swaps its operands.
Test test_for(cmm::Condition condition) {
  using enum Condition;
  // clang-format off
  constexpr Condition in_the_order_of_cmm[] = {
      equal, unequal, less, less_equal, greater, greater_equal, below, below_equal, above, above_equal,
      ordered_equal, unordered_or_unequal, above, above_equal, above, above_equal};
  // clang-format on
  static_assert(std::size(in_the_order_of_cmm) == size_t(cmm::Condition::fge) + 1);
  return {condition < cmm::Condition::feq ? Test::Kind::words : Test::Kind::floats,
          in_the_order_of_cmm[size_t(condition)]};
}

}  // namespace

Patterns::Patterns(const Architecture& architecture, const cmm::Function& source, const Cfg& cfg,
                   Function& target)
    : has_memory_operands_(architecture.has_memory_operands),
      target_(target),
      loops_(cfg),
      facts_(source.types.size()),
      epochs_(source.blocks.size()) {
  target.types = source.types;
  target.constants.resize(source.types.size());
  uint32_t epoch = 0;
  for (BlockId block : cfg.order) {
    ++epoch;
    for (const cmm::Instr& instr : source.blocks[block].instrs) {
      record(block, instr, epoch);
      if (may_write_memory(instr)) ++epoch;
    }
    for_each_use(source.blocks[block], [&](ValueId value) { ++facts_[value].uses; });
  }
}

void Patterns::record(BlockId block, const cmm::Instr& instr, uint32_t epoch) {
  epochs_[block].push_back(epoch);
  if (instr.is<cmm::Load>() || instr.is<cmm::Store>()) ++facts_[instr.operands[0]].uses_as_address;
  if (instr.results.size() != 1) return;
  Facts& facts = facts_[instr.result()];
  facts.definition = &instr;
  facts.block = block;
  facts.epoch = epoch;
  if (Constant made = std::visit([](const auto& op) { return constant_of(op); }, instr.op)) {
    target_.constants[instr.result()] = made;
    facts.canonical = target_.pool.try_emplace(made, instr.result()).first->second;
  }
}

void Patterns::stand_at(BlockId block, size_t index) {
  block_ = block;
  epoch_ = epochs_[block][index];
}

std::optional<int64_t> Patterns::integer_in(ValueId value) const {
  const Constant& known = target_.constants[value];
  return known.kind == Constant::Kind::integer ? std::optional(known.number) : std::nullopt;
}

ValueId Patterns::use(ValueId value) {
  if (value.index >= facts_.size()) return value;  // Selection has made it.
  if (facts_[value].canonical) return facts_[value].canonical;
  facts_[value].is_needed = true;
  return value;
}

Values Patterns::use(const Values& values) {
  Values used;
  for (ValueId value : values) used.push_back(use(value));
  return used;
}

const cmm::Instr* Patterns::foldable_load(ValueId value) const {
  if (target_.is_constant(value)) return nullptr;  // One that selection has made has no facts.
  const Facts& facts = facts_[value];
  if (facts.definition == nullptr || facts.uses != 1 || facts.epoch != epoch_) return nullptr;
  const auto* load = facts.definition->as<cmm::Load>();
  return load != nullptr && load->width == cmm::Width::word ? facts.definition : nullptr;
}

const cmm::Instr* Patterns::made_by(ValueId value, Operator op) const {
  const cmm::Instr* definition = facts_[value].definition;
  const auto* found = definition != nullptr ? definition->as<cmm::Arithmetic>() : nullptr;
  return found != nullptr && found->op == op ? definition : nullptr;
}

// Folding what was hoisted out of a loop would put it back.
const cmm::Instr* Patterns::arithmetic(ValueId value, Operator op) const {
  const cmm::Instr* instr = made_by(value, op);
  return instr != nullptr && loops_.innermost(facts_[value].block) == loops_.innermost(block_) ? instr
                                                                                               : nullptr;
}

const cmm::Instr* Patterns::foldable(ValueId value, Operator op) const {
  return facts_[value].uses == 1 ? arithmetic(value, op) : nullptr;
}

// ---- Addresses ----

ValueId Patterns::without_offset(ValueId value, int scale, int64_t& displacement) const {
  if (facts_[value].uses != 1 && !is_only_an_address(value)) return value;
  const cmm::Instr* sum = arithmetic(value, Operator::add);
  const cmm::Instr* instr = sum != nullptr ? sum : arithmetic(value, Operator::sub);
  if (instr == nullptr) return value;
  std::optional<int64_t> offset = integer_in(instr->operands[1]);
  if (!offset || !is_small(*offset)) return value;
  int64_t total = displacement + (sum != nullptr ? *offset : -*offset) * scale;
  if (!is_small(total)) return value;
  displacement = total;
  return instr->operands[0];
}

std::optional<uint8_t> Patterns::scale_of(ValueId value) const {
  const cmm::Instr* shift = made_by(value, Operator::shl);  // Scaling is free, even inside a loop.
  std::optional<int64_t> count = shift != nullptr ? integer_in(shift->operands[1]) : std::nullopt;
  if (!count || *count < 1 || *count > 3) return std::nullopt;
  return uint8_t(1 << *count);
}

void Patterns::split_sum(Address& address, const cmm::Instr& sum) const {
  ValueId base = without_offset(sum.operands[0], 1, address.displacement);
  ValueId index = without_offset(sum.operands[1], 1, address.displacement);
  if (!scale_of(index) && scale_of(base)) std::swap(base, index);
  address.base = base;
  address.index = index;
  address.scale = 1;
  if (std::optional<uint8_t> scale = scale_of(index)) {
    address.scale = *scale;
    address.index = without_offset(facts_[index].definition->operands[0], *scale, address.displacement);
  }
}

void Patterns::append(Instr& instr, const Address& address) {
  Memory memory{.scale = address.scale};
  const Constant known = target_.constants[address.base];
  bool is_anchor =
      known.kind == Constant::Kind::slot || (known.kind == Constant::Kind::symbol && !address.index);
  if (is_anchor && address.may_anchor && is_small(known.number) && is_small(address.displacement)) {
    memory.displacement = known;
  } else {
    memory.has_base = true;
    instr.operands.push_back(use(address.base));
  }
  memory.displacement.number += address.displacement;
  if (address.index) instr.operands.push_back(use(address.index));
  instr.op.memory = memory;
}

Address Patterns::base_and_offset(ValueId value, int32_t offset) const {
  Address address{.displacement = offset};
  address.base = without_offset(value, 1, address.displacement);
  return address;
}

Address Patterns::address_at(ValueId value, int32_t offset) const {
  Address address = base_and_offset(value, offset);
  const cmm::Instr* sum = arithmetic(address.base, Operator::add);
  bool is_needed_anyway = facts_[address.base].uses != 1 && !is_only_an_address(address.base);
  if (sum != nullptr && !is_needed_anyway) split_sum(address, *sum);
  return address;
}

void Patterns::append_value_or_load(Instr& instr, ValueId value) {
  if (!is_memory_operand(value)) return instr.operands.push_back(use(value));
  const cmm::Instr& load = *definition(value);
  append(instr, address_at(load.operands[0], load.as<cmm::Load>()->offset));
}

// ---- Tests ----

void Patterns::append_operands(Instr& instr, Test test, ValueId left, ValueId right) {
  bool is_equality = test.condition == Condition::equal || test.condition == Condition::unequal;
  if (const cmm::Instr* masked = foldable(left, Operator::bit_and);
      masked != nullptr && is_equality && integer_in(right) == 0) {
    test.kind = Test::Kind::mask;
    left = masked->operands[0];
    right = masked->operands[1];
  }
  bool may_swap = test.kind != Test::Kind::floats && !is_memory_operand(right);
  if (may_swap && (is_memory_operand(left) || target_.is_constant(left))) {
    std::swap(left, right);
    test.condition = mirrored(test.condition);
  }
  instr.op.test = test;
  instr.operands.push_back(use(left));
  append_value_or_load(instr, right);
}

void Patterns::append_comparison(Instr& instr, const cmm::Instr& compare) {
  cmm::Condition condition = compare.as<cmm::Compare>()->condition;
  size_t first = condition == cmm::Condition::flt || condition == cmm::Condition::fle ? 1 : 0;
  append_operands(instr, test_for(condition), compare.operands[first], compare.operands[1 - first]);
}

// Comparing again costs no more than testing a saved answer, wherever the comparison stands.
void Patterns::append_test(Instr& instr, ValueId condition, bool allows_float_equality) {
  const cmm::Instr* definition = facts_[condition].definition;
  const auto* compare = definition != nullptr ? definition->as<cmm::Compare>() : nullptr;
  if (compare != nullptr && (allows_float_equality || !is_float_equality(compare->condition)))
    return append_comparison(instr, *definition);
  append_operands(instr, {Test::Kind::words, Condition::unequal}, condition, target_.zero);
}

}  // namespace miser::machine
