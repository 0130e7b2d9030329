// The trees that AArch64 does in one instruction: shifted operands, products with a sum, bit fields and pairs
// of stores.
//
// A product of floats is never fused with a sum. That would round once where other targets round twice.
#include <bit>

#include "backend/aarch64/aarch64.h"
#include "backend/aarch64/immediates.h"
#include "backend/select/tiler.h"
#include "runtime/layout.h"

namespace miser::machine::aarch64 {
namespace {

using cmm::Operator;

class Tiles final : public Tiler {
 public:
  using Tiler::Tiler;

  void select_binary(Opcode opcode, ValueId left, ValueId right) override {
    auto folds = [&](ValueId first, ValueId second) {
      return select_shifted(opcode, first, second) || select_product(opcode, first, second);
    };
    if (opcode == Opcode::bit_and && select_field(left, right)) return;
    if (std::optional<int> count = opcode == Opcode::mul ? shift_to_multiply_by(right) : std::nullopt)
      return add_shifted(patterns_.use(left), patterns_.use(left), *count, instr_->result());
    if (!takes_immediate(opcode, function_.constants[right]) &&
        (folds(left, right) || (is_commutative(opcode) && folds(right, left))))
      return;
    compute(opcode, {patterns_.use(left), patterns_.use(right)});
  }

  // An address has an offset or an index, but not both, and the index counts in bytes or in the size of the
  // access. So most elements of arrays take a shifted sum, which accesses of the same element share.
  Address address_at(ValueId value, int32_t offset, cmm::Width width) override {
    Address plain = patterns_.base_and_offset(value, offset);
    Address split = patterns_.address_at(value, offset);
    split.may_anchor = false;
    // The page of a symbol takes an instruction to find, so a loop keeps the address in a register.
    plain.may_anchor =
        function_.constants[plain.base].kind == Constant::Kind::slot || !patterns_.is_in_a_loop();
    if (!split.index) return plain;
    bool has_scale = split.scale == 1 || (split.scale == layout::word_bytes && width == cmm::Width::word);
    if (has_scale && split.displacement == 0) return split;
    bool saves_a_sum = split.displacement != plain.displacement &&
                       is_offset(split.displacement, width == cmm::Width::word ? layout::word_bytes : 1);
    if (!saves_a_sum || patterns_.foldable(plain.base, Operator::add) == nullptr) return plain;
    ValueId element = function_.add_value(Type::word);
    ValueId base = patterns_.use(split.base);
    add_shifted(base, patterns_.use(split.index), std::countr_zero(split.scale), element);
    return {.base = element, .displacement = split.displacement};
  }

  bool can_select_on_float_equality() const override { return true; }

  bool store_both(ValueId first, ValueId second, const Memory& field) override {
    if (function_.types[first] != function_.types[second] || !is_pair_offset(field.displacement.number))
      return false;
    add(stp, {first, second, instr_->result()}).op.memory = field;
    return true;
  }

 private:
  void add_shifted(ValueId left, ValueId right, int count, ValueId result) {
    add(*opcode_of({Opcode::add, Opcode::shl}), {left, right, function_.integer(count)}, {result});
  }

  // For a factor of 2^n + 1, the n.
  std::optional<int> shift_to_multiply_by(ValueId factor) const {
    uint64_t power = uint64_t(patterns_.integer_in(factor).value_or(0)) - 1;
    return std::has_single_bit(power) ? std::optional(std::countr_zero(power)) : std::nullopt;
  }

  std::optional<int64_t> count_of(const cmm::Instr* shift) const {
    std::optional<int64_t> count = shift != nullptr ? patterns_.integer_in(shift->operands[1]) : std::nullopt;
    return count ? std::optional(*count & 63) : std::nullopt;
  }

  // The shift is free, so it is folded however many uses it has.
  bool select_shifted(Opcode opcode, ValueId left, ValueId right) {
    for (auto [op, shift] : {std::pair(Operator::shl, Opcode::shl),
                             {Operator::shr, Opcode::shr},
                             {Operator::sar, Opcode::sar}}) {
      const cmm::Instr* made = patterns_.arithmetic(right, op);
      std::optional<Opcode> shifted = opcode_of({opcode, shift});
      std::optional<int64_t> count = count_of(made);
      if (!shifted || !count) continue;
      compute(*shifted, {patterns_.use(left), patterns_.use(made->operands[0]), function_.integer(*count)});
      return true;
    }
    return false;
  }

  bool select_product(Opcode opcode, ValueId left, ValueId right) {
    const cmm::Instr* product = patterns_.foldable(right, Operator::mul);
    if ((opcode != Opcode::add && opcode != Opcode::sub) || product == nullptr ||
        shift_to_multiply_by(product->operands[1]))
      return false;
    compute(opcode == Opcode::add ? madd : msub,
            patterns_.use(Values{product->operands[0], product->operands[1], left}));
    return true;
  }

  // The low bits of a shift to the right.
  bool select_field(ValueId left, ValueId right) {
    auto mask = uint64_t(patterns_.integer_in(right).value_or(0));
    int width = std::countr_one(mask);
    if (mask == 0 || std::popcount(mask) != width) return false;
    for (Operator op : {Operator::shr, Operator::sar}) {
      const cmm::Instr* made = patterns_.foldable(left, op);
      std::optional<int64_t> lowest = count_of(made);
      if (!lowest || *lowest + width > 64) continue;
      compute(ubfx, {patterns_.use(made->operands[0]), function_.integer(*lowest), function_.integer(width)});
      return true;
    }
    return false;
  }
};

}  // namespace

std::unique_ptr<Tiler> make_tiler(Function& function, Patterns& patterns) {
  return std::make_unique<Tiles>(function, patterns);
}

}  // namespace miser::machine::aarch64
