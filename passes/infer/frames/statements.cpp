// What each statement yields. One that has no result yields `any` if control gets past it.
#include "ir/mir/fold.h"
#include "passes/infer/frames/calls.h"
#include "support/cases.h"

namespace miser::infer {

using namespace mir;

Element Frame::evaluate(const Instr& instr) {
  if (Element folded = fold_constants(instr)) return folded;
  auto nothing_known = [&] {
    instance_.has_effect |= effect_of(instr, program_) == Effect::acts;
    return Lattice::any;
  };
  return match(
      instr.op, [&](Literal literal) { return lattice_.constant(literal.value); },
      [&](Primitive op) {
        if (op.op == Operator::bool_not) return negation(operands_.front());
        if (op.op == Operator::eq) return equality(instr);
        return op.op == Operator::ne ? negation(equality(instr)) : nothing_known();
      },
      [](Check) { return Lattice::any; },
      [&](Make make) { return lattice_.partial(make.shape, stored_operands()); },
      [&](Field field) { return lattice_.field(operands_.front(), field.shape, field.index); },
      [&](IsConstant) {
        if (lattice_.kind(operands_[0]) == ElementKind::partial) return lattice_.integer(0);
        return lattice_.as_integer(operands_[0]) ? lattice_.integer(1) : Lattice::any;
      },
      [&](Tag) {
        if (lattice_.kind(operands_[0]) != ElementKind::partial) return Lattice::any;
        return lattice_.integer(program_.shapes[lattice_[operands_[0]].shape()].tag);
      },
      [&](ReadGlobal read) { return inference_.globals[read.global]; },
      [&](WriteGlobal write) {
        inference_.globals[write.global] = lattice_.without_conditionals(stored_operands().front());
        return nothing_known();
      },
      [&](MakeClosure make) { return lattice_.closure(make.function, stored_operands()); },
      [&](Call) { return call(instr); }, [&](Apply) { return call(instr); },
      [&](CallGeneric) { return call(instr); }, [&](Splat) { return call(instr); },
      [&](Describe describe) { return lattice_.descriptor(with_descriptors(describe.type, 0)); },
      [&](Compare compare) { return comparison(compare.kind, instr); },
      [&](Inject inject) {
        TypeId exact = lattice_.described_type(record_site().operands.front());
        return lattice_.inject(exact ? exact : inject.type, operands_[1]);
      },
      [&](TypeTest test) {
        TypeId type = with_descriptors(test.type, 1);
        return type_test(instr.operands[0], record_site().operands.front(), sets_.of(type),
                         types_.is_closed(type));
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

Element Frame::call(const Instr& instr) {
  auto subjects = mapped_to<Values>(instr.operands, [&](ValueId operand) { return subject_of(operand); });
  std::optional<Site> found = CallInference(inference_, *this).run(operands_, subjects);
  is_waiting_ = !found;
  if (!found) return Lattice::bottom;
  Site& site = *found;
  // Each phrase is a root, even if the one before it never ends.
  if (instance_.function == program_.main) site.result = Lattice::any;
  // Phrases share the frames that `main` calls, but each is a caller of its own.
  if (inference_.is_running_phrases_ && standing.position <= 1) {
    inference_.forget(std::exchange(standing.private_instances, {}));
  }
  site.has_effect |= site.result == Lattice::bottom;
  instance_.has_effect |= site.has_effect;
  return (instance_.sites[place_] = std::move(site)).result;
}

Site& Frame::record_site() { return instance_.sites[place_] = {operands_}; }

// A vararg has to be built before it goes into the heap.
Elements Frame::stored_operands() {
  return mapped_to<Elements>(operands_, [&](Element operand) { return lattice_.built(operand); });
}

// Injecting a `dyn` is the identity, so a test of the result is a test of the operand.
ValueId Frame::subject_of(ValueId value) const {
  const Instr* source = outline_.definition(value);
  bool is_copy = source != nullptr && source->is<Inject>() &&
                 lattice_.described_type(instance_.elements[source->operands[0]]) == dyn_type;
  return is_copy ? source->operands[1] : value;
}

TypeId Frame::with_descriptors(TypeId type, size_t first_operand) {
  return instantiate(types_, type,
                     [&](size_t at) { return lattice_.described_type(operands_[first_operand + at]); });
}

// ---- Primitives ----

// None unless the operands are constants, and decide the result.
Element Frame::fold_constants(const Instr& instr) {
  auto is_constant = [&](Element operand) { return lattice_.kind(operand) == ElementKind::constant; };
  if (operands_.empty() || !std::ranges::all_of(operands_, is_constant)) return {};
  std::vector<ConstantId> constants;
  for (Element operand : operands_) constants.push_back(lattice_[operand].constant());
  std::optional<ConstantId> folded = fold(instr.op, constants, program_);
  if (!folded) return {};
  may_raise_ = instr.is<Check>() && program_.constants[*folded].number == 0;
  if (instr.is<Check>()) return may_raise_ ? Lattice::bottom : Lattice::any;
  return lattice_.constant(*folded);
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

// ---- Tests and casts ----

Element Frame::comparison(Compare::Kind kind, const Instr& instr) {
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
      !types_.is_closed(type) || !sets_.is_subtype(lattice_.run_time_type(operands_.front()), target);
  record_site().has_effect = may_raise_;
  instance_.has_effect |= may_raise_;
  if (may_raise_ && passed != Lattice::bottom) {
    narrow(narrowings_, subject_of(instr.operands[0]), lattice_.injected(lattice_.run_time_type(passed)));
  }
  return lattice_.project(erasure(types_, type), passed);
}

}  // namespace miser::infer
