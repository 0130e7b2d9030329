// What each statement yields. One that has no result yields `any` if control gets past it.
#include <algorithm>

#include "ir/mir/fold.h"
#include "passes/infer/frames/frame.h"
#include "support/cases.h"

namespace miser::infer {

using namespace mir;

Element Frame::evaluate(const Instr& instr) {
  auto nothing_known = [&] {
    instance_.has_effect = instance_.has_effect || effect_of(instr, program_) == Effect::acts;
    return Lattice::any;
  };
  return match(
      instr.op, [&](Literal literal) { return lattice_.constant(literal.value); },
      [&](Primitive op) {
        return info(op.op).effect == Effect::acts ? nothing_known() : primitive(op.op, instr);
      },
      [&](Check op) { return check(op); },
      [&](Make make) { return lattice_.partial(make.shape, stored_operands()); },
      [&](Field field) { return lattice_.field(operands_.front(), field.shape, field.index); },
      [&](IsConstant) { return constructor_test(instr); }, [&](Tag) { return constructor_test(instr); },
      [&](ReadGlobal read) { return inference_.globals[read.global]; },
      [&](WriteGlobal write) {
        inference_.globals[write.global] = lattice_.without_conditionals(stored_operands().front());
        return nothing_known();
      },
      [&](MakeClosure make) { return lattice_.closure(make.function, stored_operands()); },
      [&](Call) { return call(instr); }, [&](Apply) { return call(instr); },
      [&](CallGeneric) { return call(instr); }, [&](Splat) { return call(instr); },
      [&](CallExternal callee) {
        Element folded = external(callee);
        return folded == Lattice::any ? nothing_known() : folded;
      },
      [&](Describe describe) {
        TypeId type = with_descriptors(describe.type, 0);
        return lattice_.descriptor(program_.types.is_closed(type) ? type : TypeId());
      },
      [&](Compare compare) { return comparison(compare.kind, instr); },
      [&](Inject inject) {
        TypeId exact = lattice_.described_type(record_site().operands.front());
        return lattice_.inject(exact ? exact : inject.type, operands_[1]);
      },
      [&](TypeTest test) {
        TypeId type = with_descriptors(test.type, 1);
        return type_test(instr.operands[0], record_site().operands.front(), sets_.of(type),
                         program_.types.is_closed(type));
      },
      [&](Cast op) { return cast(with_descriptors(op.type, 1), instr); },
      [&](EnterWorld enter) {
        inference_.enter_world(enter.world);
        return nothing_known();
      },
      [&](Observe) { return record_site().operands.front(); }, [](Unreachable) { return Lattice::bottom; },
      [](Jump) { return Lattice::any; }, [](Branch) { return Lattice::any; },
      [](Switch) { return Lattice::any; }, [](Return) { return Lattice::any; },
      [](Catch) { return Lattice::any; }, [&](auto) { return nothing_known(); });
}

Site& Frame::record_site() { return instance_.sites[place_] = {operands_}; }

// A vararg has to be built before it goes into the heap.
Elements Frame::stored_operands() {
  Elements stored = operands_;
  for (Element& element : stored) element = lattice_.built(element);
  return stored;
}

// Injecting a `dyn` is the identity, so a test of the result is a test of the operand.
ValueId Frame::subject_of(ValueId value) const {
  const Instr* source = outline_.definition(value);
  bool is_copy = source != nullptr && source->is<Inject>() &&
                 lattice_.described_type(instance_.elements[source->operands[0]]) == dyn_type;
  return is_copy ? source->operands[1] : value;
}

TypeId Frame::with_descriptors(TypeId type, size_t first_operand) {
  Bindings bindings;
  for (size_t index = first_operand; index < operands_.size(); ++index) {
    bindings.push_back(lattice_.described_type(operands_[index]));
  }
  return instantiate(program_.types, type, program_.types.variables_of(type), bindings);
}

// ---- Primitives ----

Element Frame::primitive(Operator op, const Instr& instr) {
  if (op == Operator::bool_not) return negation(operands_.front());
  std::vector<ConstantId> constants;
  for (Element operand : operands_) {
    if (lattice_.kind(operand) != ElementKind::constant) break;
    constants.push_back(lattice_[operand].constant());
  }
  if (constants.size() == operands_.size()) {
    if (std::optional<ConstantId> folded = fold(op, constants, program_.constants))
      return lattice_.constant(*folded);
  }
  if (op == Operator::eq) return equality(instr);
  return op == Operator::ne ? negation(equality(instr)) : Lattice::any;
}

Element Frame::equality(const Instr& instr) {
  size_t own = lattice_.as_integer(operands_[1]) ? 0 : 1;
  std::optional<int64_t> number = lattice_.as_integer(operands_[1 - own]);
  if (!number) return Lattice::any;
  switch (lattice_.kind(operands_[own])) {
    case ElementKind::any:
      return lattice_.conditional(instr.operands[own], lattice_.integer(*number), Lattice::any);
    case ElementKind::partial: return lattice_.integer(0);
    case ElementKind::conditional:
      if (*number == 0) return negation(operands_[own]);
      return *number == 1 ? operands_[own] : lattice_.integer(0);
    default: return Lattice::any;
  }
}

Element Frame::negation(Element boolean) {
  const ElementNode& node = lattice_[boolean];
  if (node.kind == ElementKind::conditional)
    return lattice_.conditional(node.subject(), node.parts[1], node.parts[0]);
  std::optional<int64_t> number = lattice_.as_integer(boolean);
  return number ? lattice_.integer(*number == 0 ? 1 : 0) : Lattice::any;
}

Element Frame::check(Check check) {
  const Constant* first = lattice_.as_constant(operands_.front());
  const Constant* last = lattice_.as_constant(operands_.back());
  if (first == nullptr || last == nullptr) return Lattice::any;
  bool holds = check.kind == Check::Kind::divisor ? first->number != 0
                                                  : first->number >= 0 && first->number < last->number;
  may_raise_ = !holds;
  return holds ? Lattice::any : Lattice::bottom;
}

Element Frame::constructor_test(const Instr& instr) {
  const ElementNode& node = lattice_[operands_.front()];
  if (instr.is<Tag>()) {
    return node.kind == ElementKind::partial ? lattice_.integer(program_.shapes[node.shape()].tag)
                                             : Lattice::any;
  }
  if (node.kind == ElementKind::partial) return lattice_.integer(0);
  return lattice_.as_integer(operands_.front()) ? lattice_.integer(1) : Lattice::any;
}

// Matching on strings calls the runtime, and should still be decided by a constant.
Element Frame::external(const CallExternal& call) {
  const External& callee = program_.externals[call.callee];
  if (operands_.size() != 2 || callee.effect == Effect::acts || call.assumption) return Lattice::any;
  const Constant* left = lattice_.as_constant(operands_[0]);
  const Constant* right = lattice_.as_constant(operands_[1]);
  if (left == nullptr || right == nullptr) return Lattice::any;
  int order = left->text.compare(right->text);
  if (callee.routine == Routine::string_equal) return lattice_.integer(order == 0 ? 1 : 0);
  return callee.routine == Routine::string_compare ? lattice_.integer(std::clamp(order, -1, 1))
                                                   : Lattice::any;
}

// ---- Tests and casts ----

Element Frame::comparison(Compare::Kind kind, const Instr& instr) {
  if (lattice_.as_constant(operands_[1]) != nullptr && lattice_.as_constant(operands_[2]) != nullptr) {
    std::optional<ConstantId> folded =
        fold(kind, lattice_[operands_[1]].constant(), lattice_[operands_[2]].constant(), program_.constants);
    may_raise_ = !folded;
    return folded ? lattice_.constant(*folded) : Lattice::any;
  }
  bool is_equality = kind == Compare::Kind::equal || kind == Compare::Kind::not_equal;
  if (!is_equality || lattice_.described_type(operands_[0]) != dyn_type) return Lattice::any;
  auto finish = [&](Element equal) { return kind == Compare::Kind::equal ? equal : negation(equal); };
  for (size_t own : {1, 2}) {
    if (lattice_.run_time_type(operands_[3 - own]) != TypeSets::unit) continue;
    return finish(type_test(instr.operands[own], operands_[own], TypeSets::unit, true));
  }
  TypeSet common =
      sets_.intersect(lattice_.run_time_type(operands_[1]), lattice_.run_time_type(operands_[2]));
  return common == TypeSets::never ? finish(lattice_.integer(0)) : Lattice::any;
}

// Unless `is_exact`, the type has a static parameter that is not known, and `type` is only a bound.
Element Frame::type_test(ValueId value, Element operand, TypeSet type, bool is_exact) {
  TypeSet own = lattice_.run_time_type(operand);
  TypeSet if_true = sets_.intersect(own, type);
  TypeSet if_false = !is_exact                     ? own
                     : sets_.is_subtype(own, type) ? TypeSets::never
                                                   : sets_.subtract(own, type);
  if (if_true == TypeSets::never) return lattice_.integer(0);
  if (if_false == TypeSets::never) return lattice_.integer(1);
  return lattice_.conditional(subject_of(value), lattice_.injected(if_true), lattice_.injected(if_false));
}

Element Frame::cast(TypeId type, const Instr& instr) {
  TypeSet target = sets_.of(type);
  Element passed = lattice_.within(operands_.front(), target);
  may_raise_ =
      !program_.types.is_closed(type) || !sets_.is_subtype(lattice_.run_time_type(operands_.front()), target);
  record_site().has_effect = may_raise_;
  instance_.has_effect = instance_.has_effect || may_raise_;
  if (may_raise_ && passed != Lattice::bottom) {
    narrow(narrowings_, subject_of(instr.operands[0]), lattice_.injected(lattice_.run_time_type(passed)));
  }
  return lattice_.project(erasure(program_.types, type), passed);
}

}  // namespace miser::infer
