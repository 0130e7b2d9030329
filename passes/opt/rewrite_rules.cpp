#include "passes/opt/rewrite_rules.h"

#include <algorithm>
#include <utility>

#include "ir/mir/closure_fields.h"
#include "ir/mir/fold.h"
#include "ir/mir/verify.h"
#include "runtime/layout.h"

namespace miser::opt {

using namespace mir;

namespace {

// The operator that gives the same result with its operands exchanged.
std::optional<Operator> mirrored(Operator op) {
  using enum Operator;
  constexpr std::pair<Operator, Operator> pairs[] = {
      {int_add, int_add}, {int_mul, int_mul}, {int_and, int_and}, {eq, eq}, {ne, ne},
      {lt, gt},           {gt, lt},           {le, ge},           {ge, le}};
  for (auto [from, to] : pairs) {
    if (op == from) return to;
  }
  return std::nullopt;
}

bool is_ordering(Operator op) {
  return op == Operator::lt || op == Operator::le || op == Operator::gt || op == Operator::ge ||
         op == Operator::eq || op == Operator::ne;
}

class RewriteRules {
 public:
  using Outcome = RewriteOutcome;

  RewriteRules(Function& function, Program& program, KnownValues& known)
      : function_(function), program_(program), known_(known) {}

  Outcome rewrite(Instr& instr, BlockId block) {
    bool may_fold = !instr.operands.empty() && known_.constant(instr.operands[0]);
    if (auto operands = may_fold ? constant_operands(instr) : std::nullopt) {
      if (std::optional<ConstantId> folded = fold(instr.op, *operands, program_))
        return instr.is<Check>() ? Outcome{.is_needless = program_.constants[*folded].number != 0}
                                 : become(instr, *folded);
    }
    if (instr.is<Primitive>()) return primitive(instr, block);
    if (instr.is<Field>()) return field(instr);
    if (instr.is<Coerce>()) return coercion(instr);
    if (instr.is<Apply>()) return application(instr, block);
    if (instr.is<Make>() || instr.is<MakeClosure>() || instr.is<Describe>()) make_static(instr);
    if (instr.is<CallExternal>()) write_out_array(instr);
    if (instr.is<IsConstant>() || instr.is<Tag>()) test_constructor(instr);
    if (instr.is<ReadGlobal>() && constant_of(instr, program_)) become(instr, constant_of(instr, program_));
    return {};
  }

 private:
  Outcome primitive(Instr& instr, BlockId block) {
    Operator& op = instr.as<Primitive>()->op;
    if (op == Operator::length) return length(instr);
    if (instr.operands.size() != 2) return {};

    if (known_.constant(instr.operands[0]) && mirrored(op)) {
      op = *mirrored(op);
      std::swap(instr.operands[0], instr.operands[1]);
    }
    // `compare a b < 0` is `a < b`.
    const Instr* comparison = known_.defined_by(Operator::word_compare, instr.operands[0]);
    if (comparison != nullptr && is_ordering(op) && known_.integer(instr.operands[1]) == 0) {
      instr.operands = comparison->operands;
    }
    if (op == Operator::eq || op == Operator::ne) return equality(instr);
    if (op == Operator::int_add || op == Operator::int_sub) return addition(instr, block);
    if (op == Operator::int_mul && known_.integer(instr.operands[1]) == 1) return {instr.operands[0]};
    return {};
  }

  // Keeps `x + 1 - 2` in the form `x + constant`.
  Outcome addition(Instr& instr, BlockId block) {
    std::optional<int64_t> addend = known_.integer(instr.operands[1]);
    if (!addend) return {};
    int64_t total =
        std::exchange(instr.as<Primitive>()->op, Operator::int_add) == Operator::int_sub ? -*addend : *addend;
    // Within a block only: across one, it would keep a loop's old counter alive beside the new.
    const Instr* inner = known_.defined_by(Operator::int_add, instr.operands[0]);
    if (inner != nullptr && known_.block_of(instr.operands[0]) == block &&
        known_.integer(inner->operands[1])) {
      total += *known_.integer(inner->operands[1]);
      instr.operands[0] = inner->operands[0];
    }
    if (total == 0) return {instr.operands[0]};
    if (total != *addend)
      instr.operands[1] =
          append_literal(program_.constants.integer(total), block, instr.origin, function_, known_);
    return {};
  }

  Outcome equality(Instr& instr) {
    bool is_eq = instr.as<Primitive>()->op == Operator::eq;
    if (instr.operands[0] == instr.operands[1]) return become(instr, int64_t{is_eq});
    // Closures of one function with equally many captures share their code.
    std::optional<KnownClosure> left = closure_whose_code_is(instr.operands[0]);
    if (std::optional<KnownClosure> right = left ? closure_whose_code_is(instr.operands[1]) : std::nullopt) {
      bool is_same = left->function == right->function && left->capture_count() == right->capture_count();
      return become(instr, int64_t{is_same == is_eq});
    }
    // A new block is no constant.
    if (known_.defined_by<Make>(instr.operands[0]) != nullptr && known_.constant(instr.operands[1])) {
      return become(instr, int64_t{!is_eq});
    }
    return {};
  }

  Outcome length(Instr& instr) {
    if (const Instr* literal = known_.defined_by<MakeArray>(instr.operands[0])) {
      return become(instr, static_cast<int64_t>(literal->operands.size()));
    }
    if (const Instr* call = known_.defined_by<CallExternal>(instr.operands[0])) {
      using enum Routine;
      Routine called = routine_of(*call, program_);
      if (called == array_make || called == array_make_scalars || called == bytes_create)
        return {call->operands[0]};
    }
    return {};
  }

  // A cast goes once its operand is seen to be what it says.
  Outcome coercion(const Instr& instr) {
    ValueId value = instr.operands[0];
    const Types& types = program_.types;
    TypeId from = function_.types[value];
    TypeId to = function_.types[instr.result()];
    if (!types.needs_coercion(from, to)) return {value};
    const Instr* inner = known_.defined_by<Coerce>(value);
    if (inner != nullptr && function_.types[inner->operands[0]] == to) return {inner->operands[0]};
    if (types.is_unknown(to) || !types.agree(from, to)) return {};
    const Instr* make = known_.defined_by<Make>(value);
    bool is_seen = known_.constant(value) ? can_hold(to, known_.constant(value), program_)
                   : make != nullptr      ? can_hold(to, make->as<Make>()->shape, program_)
                                          : known_.closure(value) && types[to].kind == Type::Kind::arrow;
    return {is_seen ? value : ValueId()};
  }

  // It is the shape that the block was made with that says whether a field can change.
  Outcome field(Instr& instr) {
    ValueId block = instr.operands[0];
    ConstantId constant = known_.constant(block);
    uint32_t index = instr.as<Field>()->index;
    if (index == 0 && known_.constant(block, Constant::Kind::exception) != nullptr)
      return become(instr, constant);
    if (std::optional<KnownClosure> closure =
            reads_closure(instr, program_) ? known_.closure(block) : std::nullopt) {
      size_t capture = size_t{index} - layout::closure_first_capture_word;
      if (capture < closure->values.size()) return {closure->values[capture]};
      return capture < closure->constants.size() ? become(instr, closure->constants[capture]) : Outcome{};
    }
    const Shape* shape = known_.shape(block);
    if (shape == nullptr || index >= shape->size() || shape->is_mutable[index]) return {};
    // A read of another constructor's field is dead code that has not been removed yet, and may be ill-typed.
    if (shape->tag != program_.shapes[instr.as<Field>()->shape].tag) return {};
    TypeId type = function_.types[instr.result()];
    if (constant) {
      ConstantId item = program_.constants[constant].items[index];
      return can_hold(type, item, program_) ? become(instr, item) : Outcome{};
    }
    ValueId item = known_.definition(block)->operands[index];
    return {program_.types.agree(function_.types[item], type) ? item : ValueId()};
  }

  Outcome application(Instr& instr, BlockId block) {
    std::optional<KnownClosure> closure = known_.closure(instr.operands[0]);
    if (!closure) return {};
    Apply apply = *instr.as<Apply>();
    size_t wanted = program_.functions[closure->function].parameters().size();
    size_t given = closure->capture_count() + instr.operands.size() - 1;
    if (apply.assumption && given != wanted) return {};  // It must go on covering exactly this call.

    Values arguments = closure->values;
    for (ConstantId capture : closure->constants)
      arguments.push_back(append_literal(capture, block, instr.origin, function_, known_));
    arguments.insert(arguments.end(), instr.operands.begin() + 1, instr.operands.end());
    instr.operands = std::move(arguments);
    if (given < wanted) {
      instr.op = MakeClosure{closure->function};
      if (apply.is_tail) instr.results = {function_.add_value(word_type)};
      make_static(instr);
      return {};
    }
    Values further(instr.operands.begin() + static_cast<ptrdiff_t>(wanted), instr.operands.end());
    instr.operands.resize(wanted);
    instr.op = Call{closure->function, apply.is_tail, apply.assumption};
    return {.further_arguments = std::move(further)};
  }

  void make_static(Instr& instr) {
    auto operands = constant_operands(instr);
    if (!operands) return;
    if (const auto* make = instr.as<Make>()) {
      if (program_.shapes[make->shape].has_mutable_field()) return;
      become(instr, program_.constants.block(make->shape, std::move(*operands)));
    } else if (const auto* closure = instr.as<MakeClosure>()) {
      become(instr, program_.constants.closure(closure->function, std::move(*operands)));
    } else {
      std::vector<TypeId> arguments;
      for (ConstantId descriptor : *operands) {
        if (program_.constants[descriptor].kind != Constant::Kind::descriptor) return;
        arguments.push_back(program_.constants[descriptor].type());
      }
      TypeId type = instr.as<Describe>()->type;
      become(instr, program_.constants.descriptor(
                        program_.types.substitute(type, program_.types.variables_of(type), arguments)));
    }
  }

  // A small `Array.make` becomes a literal, which is allocated inline and may go in the frame.
  void write_out_array(Instr& instr) {
    constexpr int64_t longest = 16;
    CallExternal call = *instr.as<CallExternal>();
    Routine routine = program_.externals[call.callee].routine;
    if (call.assumption || (routine != Routine::array_make && routine != Routine::array_make_scalars)) return;
    int64_t length = known_.integer(instr.operands[0]).value_or(0);
    if (length < 1 || length > longest) return;
    instr.op = MakeArray{routine == Routine::array_make_scalars};
    instr.operands = Values(length, instr.operands[1]);
  }

  void test_constructor(Instr& instr) {
    if (const Shape* shape = known_.shape(instr.operands[0])) {
      become(instr, instr.is<Tag>() ? int64_t{shape->tag} : 0);
    } else if (instr.is<IsConstant>() && known_.integer(instr.operands[0])) {
      become(instr, 1);
    }
  }

  std::optional<KnownClosure> closure_whose_code_is(ValueId word) const {
    const Instr* read = known_.definition(word);
    bool is_code = read != nullptr && reads_closure(*read, program_) &&
                   read->as<Field>()->index == layout::closure_code_word;
    return is_code ? known_.closure(read->operands[0]) : std::nullopt;
  }

  // Nothing unless every operand is a constant.
  std::optional<std::vector<ConstantId>> constant_operands(const Instr& instr) const {
    auto is_constant = [&](ValueId operand) { return bool(known_.constant(operand)); };
    if (!std::ranges::all_of(instr.operands, is_constant)) return std::nullopt;
    std::vector<ConstantId> constants;
    for (ValueId operand : instr.operands) constants.push_back(known_.constant(operand));
    return constants;
  }

  Outcome become(Instr& instr, ConstantId constant) {
    instr.op = Literal{constant};
    instr.operands.clear();
    return {};
  }

  Outcome become(Instr& instr, int64_t number) { return become(instr, program_.constants.integer(number)); }

  Function& function_;
  Program& program_;
  KnownValues& known_;
};

}  // namespace

RewriteOutcome rewrite(Instr& instr, BlockId block, Function& function, Program& program,
                       KnownValues& known) {
  return RewriteRules(function, program, known).rewrite(instr, block);
}

ValueId append_literal(ConstantId constant, BlockId block, Origin origin, Function& function,
                       KnownValues& known) {
  ValueId result = function.add_value(word_type);
  function.blocks[block].instrs.push_back({Literal{constant}, {}, {result}, origin});
  known.note_last(block);
  return result;
}

}  // namespace miser::opt
