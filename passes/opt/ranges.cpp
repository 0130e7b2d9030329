#include "passes/opt/ranges.h"

#include <algorithm>
#include <bit>

#include "ir/dominators.h"

namespace miser::opt {

using namespace mir;

namespace {

constexpr int64_t longest = int64_t{1} << 57;  // No array or string has this many items.
constexpr int64_t far = int64_t{1} << 60;      // Nothing near it wraps.
constexpr int64_t largest_step = int64_t{1} << 32;

std::optional<int64_t> small(std::optional<int64_t> number) {
  return number && std::abs(*number) <= largest_step ? number : std::nullopt;
}

class Ranges {
 public:
  Ranges(const KnownValues& known, const Cfg& cfg, const Dominators& dominators)
      : known_(known), cfg_(cfg), dominators_(dominators) {
    auto incoming = incoming_edges(function_);
    for (BlockId block : cfg.order) {
      if (incoming[block].size() == 1)
        note_branch(function_.blocks[incoming[block][0].from], incoming[block][0].index);
    }
    for (BlockId block : cfg.order) {
      for (size_t parameter = 0; parameter < function_.blocks[block].parameters.size(); ++parameter) {
        if (block != entry_block) note_counter(block, parameter, incoming[block]);
      }
    }
  }

  // These hold in the given block.
  bool is_at_least(ValueId value, int64_t bound, BlockId block) {
    start_search(block);
    return at_least(value, bound);
  }

  bool is_index_into(ValueId value, ValueId length, BlockId block) {
    if (!is_at_least(value, 0, block)) return false;
    start_search(block);
    std::optional<int64_t> known_length = known_.integer(length);
    return known_length ? at_most(value, {}, *known_length - 1) : at_most(value, length, -1);
  }

  // For the rest of `scope`, and the blocks that it dominates.
  void note_index(ValueId value, ValueId length, BlockId scope) {
    lower_[value].push_back({scope, {}, 0});
    note_order(value, length, /*is_strict=*/true, scope);
  }

 private:
  // value <= other + offset, or value >= other + offset. With no `other`, the offset stands alone.
  struct Bound {
    BlockId scope;
    ValueId other;
    int64_t offset;
  };
  using Bounds = Table<ValueId, std::vector<Bound>>;

  void note_branch(const Block& from, size_t edge) {
    const Instr* test = from.terminator().is<Branch>()
                            ? known_.defined_by<Primitive>(from.terminator().operands[0])
                            : nullptr;
    if (test == nullptr || test->operands.size() != 2) return;
    ValueId a = test->operands[0];
    ValueId b = test->operands[1];
    BlockId scope = from.edges[edge].target;
    Operator op = test->as<Primitive>()->op;
    bool holds = edge == 0;
    if (op == (holds ? Operator::ne : Operator::eq)) {
      unequal_[a].push_back({scope, b, 0});
      unequal_[b].push_back({scope, a, 0});
    }
    if (op != Operator::lt && op != Operator::le && op != Operator::gt && op != Operator::ge) return;
    if ((op == Operator::gt || op == Operator::ge) == holds) std::swap(a, b);
    note_order(a, b, (op == Operator::lt || op == Operator::gt) == holds, scope);
  }

  void note_order(ValueId low, ValueId high, bool is_strict, BlockId scope) {
    upper_[low].push_back({scope, high, is_strict ? -1 : 0});
    lower_[high].push_back({scope, low, is_strict ? 1 : 0});
  }

  // A parameter that every back edge moves one way, without wrapping, never passes its start.
  void note_counter(BlockId header, size_t parameter, const EdgePlaces& entries) {
    ValueId counter = function_.blocks[header].parameters[parameter];
    auto argument = [&](EdgePlace place) {
      return function_.blocks[place.from].edges[place.index].arguments[parameter];
    };
    auto is_forward = [&](EdgePlace place) { return !cfg_.is_back_edge(place.from, header); };
    if (entries.size() < 2 || std::ranges::count_if(entries, is_forward) != 1) return;
    EdgePlace entry = *std::ranges::find_if(entries, is_forward);
    ValueId start = argument(entry);

    int64_t direction = 0;
    std::optional<ValueId> shared_limit;
    for (EdgePlace latch : entries) {
      if (is_forward(latch) || argument(latch) == counter) continue;
      const Instr* sum = known_.defined_by(Operator::int_add, argument(latch));
      std::optional<int64_t> step = sum != nullptr ? small(known_.integer(sum->operands[1])) : std::nullopt;
      if (!step || sum->operands[0] != counter || *step * direction < 0) return;
      direction = *step > 0 ? 1 : -1;
      ValueId limit = limit_of_counter(counter, start, *step, entry.from, latch.from, header);
      shared_limit = !shared_limit || shared_limit == limit ? limit : ValueId();
      start_search(latch.from);
      if (!can_add(counter, *step) && !(limit && shared_limit == limit && entries.size() == 2)) return;
    }
    if (direction == 0) return;
    (direction > 0 ? lower_ : upper_)[counter].push_back({header, start, 0});
    if (*shared_limit) (direction > 0 ? upper_ : lower_)[counter].push_back({header, *shared_limit, 0});
  }

  // A counter that starts short of a fixed limit, and takes single steps while it differs, never passes it.
  ValueId limit_of_counter(ValueId counter, ValueId start, int64_t step, BlockId entry, BlockId latch,
                           BlockId header) {
    ValueId limit;
    if (std::abs(step) != 1) return limit;
    start_search(latch);
    any_bound(unequal_, counter, [&](const Bound& bound) {
      limit = bound.other;
      return true;
    });
    if (!limit) return {};
    if (!known_.constant(limit) && dominators_.dominates(header, known_.block_of(limit))) return {};

    auto [low, high] = step > 0 ? std::pair(start, limit) : std::pair(limit, start);
    start_search(entry);
    auto is_high = [&, high = high](const Bound& bound) { return bound.other == high && bound.offset <= 0; };
    bool starts_short = any_bound(upper_, low, is_high) ||
                        (known_.integer(low) && at_least(high, *known_.integer(low))) ||
                        (known_.integer(high) && at_most(low, {}, *known_.integer(high)));
    return starts_short ? limit : ValueId();
  }

  // value <= length + offset, for a length of an array or a string. With no length: value <= offset.
  bool at_most(ValueId value, ValueId length, int64_t offset) {
    if (--fuel_ < 0 || std::abs(offset) > far) return false;
    if (value == length) return offset >= 0;
    if (std::optional<int64_t> number = known_.integer(value)) {
      return *number <= offset || (length && at_least(length, *number - offset));
    }
    const Instr* instr = known_.defined_by<Primitive>(value);
    if (instr != nullptr && computed_at_most(*instr, length, offset)) return true;
    return any_bound(upper_, value,
                     [&](const Bound& bound) { return at_most(bound.other, length, offset - bound.offset); });
  }

  bool computed_at_most(const Instr& instr, ValueId length, int64_t offset) {
    ValueId a = instr.operands.front();
    ValueId b = instr.operands.back();
    std::optional<int64_t> number = small(known_.integer(b));
    switch (instr.as<Primitive>()->op) {
      case Operator::length: return longest <= offset;
      case Operator::string_unsafe_get: return 255 <= offset;
      case Operator::int_add:
        return number && at_most(a, length, offset - *number) && (*number > 0 || can_add(a, *number));
      case Operator::int_sub: return at_most(a, length, offset) && at_least(a, 0) && at_least(b, 0);
      case Operator::int_and: return at_least(b, 0) && at_most(b, length, offset);
      case Operator::int_remainder: return at_least(b, 0) && at_most(b, length, offset + 1);
      case Operator::int_quotient:
      case Operator::int_asr:
      case Operator::int_lsr: return number > 0 && at_least(a, 0) && at_most(a, length, offset);
      default: return false;
    }
  }

  bool at_least(ValueId value, int64_t bound) {
    if (--fuel_ < 0 || std::abs(bound) > far) return false;
    if (std::optional<int64_t> number = known_.integer(value)) return *number >= bound;
    const Instr* instr = known_.defined_by<Primitive>(value);
    if (instr != nullptr && computed_at_least(*instr, bound)) return true;
    return any_bound(lower_, value, [&](const Bound& known) {
      return known.other ? at_least(known.other, bound - known.offset) : known.offset >= bound;
    });
  }

  bool computed_at_least(const Instr& instr, int64_t bound) {
    ValueId a = instr.operands.front();
    ValueId b = instr.operands.back();
    std::optional<int64_t> number = small(known_.integer(b));
    switch (instr.as<Primitive>()->op) {
      case Operator::length:
      case Operator::string_unsafe_get: return bound <= 0;
      case Operator::int_add:
        return number && at_least(a, bound - *number) && (*number < 0 || can_add(a, *number));
      case Operator::int_and: return bound <= 0 && (at_least(b, 0) || at_least(a, 0));
      case Operator::int_lsr: return bound <= 0 && number > 0 && number < 64;
      case Operator::int_remainder:
      case Operator::int_asr: return bound <= 0 && at_least(a, 0);
      case Operator::int_quotient: return bound <= 0 && number > 0 && at_least(a, 0);
      default: return false;
    }
  }

  // Without wrapping.
  bool can_add(ValueId value, int64_t step) {
    auto leaves_room = [&](const Bound& bound) {
      return bound.other && (step > 0 ? bound.offset <= -step : bound.offset >= -step);
    };
    if (any_bound(step > 0 ? upper_ : lower_, value, leaves_room)) return true;
    return step > 0 ? at_most(value, {}, far / 2) : at_least(value, -far / 2);
  }

  // Bounds go both ways, so the search has cycles. Its depth is limited, and so is its total work.
  template <class Test>
  bool any_bound(const Bounds& bounds, ValueId value, Test test) {
    constexpr int deepest = 4;
    constexpr size_t most_tried = 16;
    if (depth_ == deepest) return false;
    ++depth_;
    auto first = bounds[value].end() - static_cast<ptrdiff_t>(std::min(bounds[value].size(), most_tried));
    bool found = std::any_of(first, bounds[value].end(), [&](const Bound& bound) {
      return dominators_.dominates(bound.scope, block_) && test(bound);
    });
    --depth_;
    return found;
  }

  void start_search(BlockId block) {
    constexpr int fuel_per_search = 64;
    block_ = block;
    fuel_ = fuel_per_search;
  }

  const KnownValues& known_;
  const Function& function_ = known_.function();
  const Cfg& cfg_;
  const Dominators& dominators_;
  Bounds upper_{function_.types.size()};
  Bounds lower_{function_.types.size()};
  Bounds unequal_{function_.types.size()};
  BlockId block_;
  int fuel_ = 0;
  int depth_ = 0;
};

}  // namespace

std::unordered_set<const Instr*> find_proofs(const KnownValues& known, Remarks& remarks) {
  const Function& function = known.function();
  Cfg cfg = cfg_of(function);
  Dominators dominators(cfg);
  Ranges ranges(known, cfg, dominators);
  std::unordered_set<const Instr*> proved;
  auto prove = [&](const Instr& instr, std::string_view counter, std::string_view message) {
    proved.insert(&instr);
    remarks.done(counter, instr.origin, "{}", message);
  };
  for (BlockId id : dominators.preorder()) {
    const Block& block = function.blocks[id];
    for (const Instr& instr : block.instrs) {
      const auto* check = instr.as<Check>();
      if (check != nullptr && check->kind == Check::Kind::bounds) {
        if (ranges.is_index_into(instr.operands[0], instr.operands[1], id)) {
          prove(instr, "bounds", "this index is proved to be in bounds");
        } else if (remarks.are_wanted) {
          remarks.declined(instr.origin, "this bounds check stays: the index may be {}",
                           ranges.is_at_least(instr.operands[0], 0, id) ? "too large" : "negative");
        }
        if (&instr != &block.terminator()) ranges.note_index(instr.operands[0], instr.operands[1], id);
      } else if (check != nullptr && ranges.is_at_least(instr.operands[0], 1, id)) {
        prove(instr, "divisors", "this divisor is proved to be positive");
      } else if (check != nullptr) {
        remarks.declined(instr.origin, "this check stays: the divisor is not known to be positive");
      } else if (is_division(instr)) {
        int64_t divisor = known.integer(instr.operands[1]).value_or(0);
        bool is_power_of_two = divisor > 0 && std::has_single_bit(static_cast<uint64_t>(divisor));
        if (is_power_of_two && ranges.is_at_least(instr.operands[0], 0, id))
          prove(instr, "divisions", "this division needs only a shift or a mask: the number is not negative");
      }
    }
  }
  return proved;
}

}  // namespace miser::opt
