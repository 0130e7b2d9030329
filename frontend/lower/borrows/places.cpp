// Reads, writes and borrows places. Each access evaluates the indexes and the root, then has its step, and
// only then touches memory. So nothing can come between the step and the access, and the oracle traps first.
#include <fmt/core.h>

#include <algorithm>

#include "frontend/lower/borrows/borrow_lowering.h"
#include "runtime/layout.h"

namespace miser::lower {

using namespace typing;
using llbc::Projection;
using llbc::VariableId;
using mir::Operator;
namespace step = llbc::step;

namespace {

bool overlap(const llbc::Place& a, const llbc::Place& b) {
  size_t common = std::min(a.path.size(), b.path.size());
  return a.root == b.root && std::equal(a.path.begin(), a.path.begin() + ptrdiff_t(common), b.path.begin());
}

bool has_step(const llbc::Place& place, Projection::Kind kind) {
  return std::any_of(place.path.begin(), place.path.end(),
                     [&](const Projection& each) { return each.kind == kind; });
}

}  // namespace

BorrowLowering::Site BorrowLowering::Site::then(Projection::Kind kind, std::string name) const {
  Site inner = *this;
  inner.place.path.push_back({kind, kind == Projection::Kind::element ? "[]" : std::move(name)});
  return inner;
}

// ---- Which expressions ----

bool BorrowLowering::is_tracked_place(const Expr& place) {
  if (const auto* use = as<expr::Variable>(place)) return is_tracked(*use->value, code_.type_of(place));
  std::optional<PlaceStep> step = last_step(place);
  return step && is_tracked(*step);
}

bool BorrowLowering::is_access(const Expr& expr) {
  if (std::optional<PlaceUpdate> update = as_update(expr)) return is_tracked(update->step);
  const Exprs* measured = as_primitive(expr, "%length", 1);
  return is_tracked_place(measured ? *measured->front() : expr);
}

std::optional<ValueId> BorrowLowering::lower(const Expr& expr) {
  TypeId type = code_.type_of(expr);
  if (const auto* borrow = as<expr::Borrow>(expr)) return lower_borrow(*borrow, type);
  if (const auto* assign = as<expr::Assign>(expr)) return lower_assign(*assign);
  if ((as<expr::Tuple>(expr) || as<expr::Construct>(expr)) && holds_borrow(type)) return build(expr);
  if (as<expr::Let>(expr) || as<expr::LetItems>(expr)) {
    VariableId mark = scope_mark();
    ValueId result = code_.value(*code_.run_prefix(expr));
    end_scopes(mark);
    return result;
  }

  if (!is_access(expr)) return std::nullopt;
  if (std::optional<PlaceUpdate> update = as_update(expr)) return lower_update(*update);
  const Exprs* measured = as_primitive(expr, "%length", 1);
  if (!measured) return lower_use(expr);
  Location array = locate(*measured->front());
  emit(step::Read{array.site.place}, array.site);
  ValueId length = code_.primitive(Operator::length, {load(array, array.steps.size())}, type);
  release(array);
  return length;
}

// ---- Finding a place ----

BorrowLowering::Location BorrowLowering::locate(const Expr& place) {
  if (std::optional<PlaceStep> step = last_step(place))
    return locate(*step, code_.type_of(place), place.span);
  const auto* use = as<expr::Variable>(place);
  if (!use) {
    ValueId value = code_.value(place);
    return {.root = &place, .root_value = value, .site = hide(value, place.span)};
  }
  const SlotId* slot =
      std::get_if<SlotId>(code_.find_meaning(place_of(code_.whole_.names.resolve(use->value, code_.frame_))));
  return {.root = &place,
          .slot = slot ? *slot : SlotId(),
          .site = {{variable_at(place)}, {}, place.span, place.span}};
}

BorrowLowering::Location BorrowLowering::locate(const PlaceStep& step, TypeId type, Span span) {
  ValueId index = step.index ? code_.value(*step.index) : ValueId();
  Location location = locate(*step.base);
  bool is_ref_in_slot =
      location.slot && step.base == location.root && !as<expr::Variable>(*location.root)->value->is_mutable;
  if (!is_ref_in_slot) location.steps.push_back({step, type, index});

  Site& site = location.site;
  site = step.kind == PlaceStep::Kind::target ? site.then(Projection::Kind::target)
         : step.index
             ? site.then(Projection::Kind::element)
             : site.then(Projection::Kind::part, std::string(step.field ? step.field->name : "contents"));
  if (index) site.indexes.push_back(index);
  site.span = site.written = span;
  return location;
}

// A root that is not a variable is done with once the access is.
void BorrowLowering::release(const Location& location) {
  if (location.root_value) end_scopes(location.site.place.root);
}

// ---- Real code ----

ValueId BorrowLowering::load_through(ValueId borrow, TypeId type) {
  return builder_.value(mir::Field{code_.types_.internal_shape("a borrowed variable", 1, true), 0}, {borrow},
                        type);
}

ValueId BorrowLowering::field_address(ShapeId id, uint32_t index, ValueId block, TypeId type) {
  const mir::Shape& shape = code_.program_.shapes[id];
  layout::TagPlace tag = layout::tag_place(shape.tag_count);
  int64_t offset = int64_t(index + (tag == layout::TagPlace::first_word)) * layout::word_bytes -
                   (tag == layout::TagPlace::pointer ? shape.tag : 0);
  return code_.primitive(Operator::int64_add,
                         {block, code_.literal(code_.program_.constants.raw(offset), no_type)}, type);
}

ValueId BorrowLowering::element_address(ValueId array, ValueId index, TypeId type) {
  auto raw = [&](int64_t word) { return code_.literal(code_.program_.constants.raw(word), no_type); };
  ValueId bytes = code_.primitive(
      Operator::int64_mul,
      {code_.primitive(Operator::int64_of_int, {index}, no_type), raw(layout::word_bytes)}, no_type);
  ValueId offset = code_.primitive(Operator::int64_add, {bytes, raw(layout::data_offset)}, no_type);
  return code_.primitive(Operator::int64_add, {array, offset}, type);
}

// A borrow points to one word, and so is like a block with one mutable field.
std::pair<ShapeId, uint32_t> BorrowLowering::field_of(const PlaceStep& step) {
  TypeLowering& types = code_.types_;
  if (step.kind == PlaceStep::Kind::target) return {types.internal_shape("a borrowed variable", 1, true), 0};
  if (step.kind == PlaceStep::Kind::contents) return {types.ref_shape(code_.type_of(*step.base)), 0};
  ShapeId shape = types.record_shape(*step.field->record, code_.type_of(*step.base));
  return {shape, types.first_field(shape) + step.field->index};
}

// The value after that many of the steps.
ValueId BorrowLowering::load(const Location& location, size_t steps) {
  if (steps == 0) {
    if (location.slot)
      return builder_.value(mir::ReadSlot{location.slot}, {}, builder_.function.slots[location.slot].type);
    if (location.root_value) return location.root_value;
    const Expr& root = *location.root;
    return code_.variable(code_.whole_.names.resolve(as<expr::Variable>(root)->value, code_.frame_),
                          code_.type_of(root), root.span);
  }
  const Location::Step& last = location.steps[steps - 1];
  ValueId base = load(location, steps - 1);
  if (last.position)
    return code_.checked_access(Operator::array_unsafe_get, {base, last.position}, last.type);
  auto [shape, index] = field_of(last);
  return code_.field(shape, index, base, last.type);
}

ValueId BorrowLowering::address(const Location& location, TypeId type) {
  if (location.steps.empty()) {
    SlotId slot = location.slot;
    if (!slot) {  // The variable is immutable, so a copy of it is as good.
      slot = builder_.function.slots.add(
          {text_of(location.root->span), code_.type_of(*location.root), location.root->span});
      builder_.effect(mir::WriteSlot{slot}, {load(location, 0)});
    }
    return builder_.value(mir::AddressOfSlot{slot}, {}, type);
  }
  const Location::Step& last = location.steps.back();
  if (!last.position && code_.types_.is_unboxed(field_of(last).first)) {
    Location wrapper = location;
    wrapper.steps.pop_back();
    return address(wrapper, type);
  }
  ValueId base = load(location, location.steps.size() - 1);
  if (last.kind == PlaceStep::Kind::target) return base;
  if (!last.position) return field_address(field_of(last).first, field_of(last).second, base, type);
  builder_.raising(mir::Check{mir::Check::Kind::bounds},
                   {last.position, code_.primitive(Operator::length, {base}, int_type)}, {});
  return element_address(base, last.position, type);
}

void BorrowLowering::store(const Location& location, ValueId value) {
  if (location.steps.empty()) return builder_.effect(mir::WriteSlot{location.slot}, {value});
  const Location::Step& last = location.steps.back();
  ValueId base = load(location, location.steps.size() - 1);
  if (last.position) {
    code_.checked_access(Operator::array_unsafe_set, {base, last.position, value}, unit_type);
  } else {
    builder_.effect(mir::SetField{field_of(last).first, field_of(last).second}, {base, value});
  }
}

// ---- Steps ----

void BorrowLowering::refuse_in_guard(const Site& site, std::string_view action) {
  auto is_touched = [&](const llbc::Place& guarded) { return overlap(guarded, site.place); };
  if (std::none_of(guarded_.begin(), guarded_.end(), is_touched)) return;
  reject(site.span,
         fmt::format("a guard cannot {} `{}`, which is being matched", action,
                     llbc::to_string(site.place, function_)),
         "if the guard fails, the next case must see the same value");
}

VariableId BorrowLowering::lend(const Site& site, bool is_mutable) {
  if (is_mutable) refuse_in_guard(site, "mutably borrow");
  VariableId temporary = add_temporary(is_mutable);
  emit(step::Lend{temporary, site.place}, site);
  return temporary;
}

// Using a value copies an ordinary one, moves an owned one and reborrows a borrow, part by part. A use that
// `only_looks` moves nothing, and its borrows are shared.
BorrowLowering::Temporaries BorrowLowering::use(const Site& site, TypeId type, bool only_looks) {
  if (llbc::is_borrow(type, types_)) {
    return {lend(site.then(Projection::Kind::target),
                 !only_looks && llbc::borrows_in(type, types_).front().is_mutable)};
  }
  Temporaries borrows;
  if (holds_borrow(type)) {
    const mir::Type& whole = types_[type];
    for (size_t index = 0; index < whole.arguments.size(); ++index) {
      Site part = site.then(Projection::Kind::part,
                            whole.kind == mir::Type::Kind::tuple ? std::to_string(index) : "Some.0");
      for (VariableId temporary : use(part, whole.arguments[index], only_looks)) borrows.push_back(temporary);
    }
  } else if (only_looks || !llbc::is_owned(type, types_)) {
    emit(step::Read{site.place}, site);
  } else {
    if (has_step(site.place, Projection::Kind::target) || has_step(site.place, Projection::Kind::element)) {
      reject(site.written,
             fmt::format("this would move an owned value out of `{}`, {}",
                         llbc::to_string(site.place, function_),
                         has_step(site.place, Projection::Kind::target) ? "which is only borrowed"
                                                                        : "and leave a hole in an array"),
             "borrow it, or put another value in its place with `Borrow.replace`");
    }
    refuse_in_guard(site, "move");
    emit(step::Move{site.place}, site);
  }
  return borrows;
}

// ---- Expressions ----

ValueId BorrowLowering::lower_use(const Expr& place) {
  TypeId type = code_.type_of(place);
  Location location = locate(place);
  Temporaries borrows = use(location.site, type);
  ValueId value = load(location, location.steps.size());
  release(location);
  return holding(value, type, std::move(borrows));
}

ValueId BorrowLowering::lower_borrow(const expr::Borrow& borrow, TypeId type) {
  Location location = locate(*borrow.place);
  location.site.written = builder_.origin.span;
  VariableId temporary = lend(location.site, borrow.is_mutable);
  ValueId value = address(location, type);
  if (has_step(location.site.place, Projection::Kind::target)) release(location);  // Else it is the lender.
  return holding(value, type, {temporary});
}

ValueId BorrowLowering::lower_update(const PlaceUpdate& update) {
  ValueId value = update.value ? code_.value(*update.value) : ValueId();
  Span span = builder_.origin.span;
  Location location = locate(update.step, update.value ? code_.type_of(*update.value) : int_type, span);
  refuse_in_guard(location.site, "write to");
  emit(step::Assign{location.site.place}, location.site);
  if (!value)
    value =
        code_.primitive(Operator::int_add,
                        {load(location, location.steps.size()), code_.integer(update.increment)}, int_type);
  store(location, value);
  release(location);
  return code_.unit();
}

ValueId BorrowLowering::lower_assign(const expr::Assign& assign) {
  ValueId value = code_.value(*assign.value);
  Variable variable = code_.whole_.names.resolve(assign.variable, code_.frame_);
  if (auto tracked = variables_.find(place_of(variable)); tracked != variables_.end()) {
    refuse_in_guard({{tracked->second}, {}, builder_.origin.span}, "write to");
    emit(step::Assign{{tracked->second}, temporaries_of(value), true});
  }
  builder_.effect(mir::WriteSlot{std::get<SlotId>(code_.meaning_of(variable))}, {value});
  return code_.unit();
}

// A scrutinee that is a place is inspected where it is. In `match a, b with` each is its own.
std::optional<FunctionLowering::Subject> BorrowLowering::inspect(const Expr& scrutinee, bool left_to_right) {
  const auto* tuple = as<expr::Tuple>(scrutinee);
  Exprs items = tuple ? tuple->items : Exprs{&scrutinee};
  if (std::none_of(items.begin(), items.end(), [&](const Expr* item) { return is_tracked_base(*item); }))
    return std::nullopt;

  Values values(items.size());
  std::vector<std::pair<size_t, Location>> places;
  for (bool is_last : {false, true}) {
    for (size_t turn = 0; turn < items.size(); ++turn) {
      size_t index = left_to_right ? turn : items.size() - 1 - turn;
      const Expr& item = *items[index];
      if (is_taken_last(item) != is_last) continue;
      if (is_tracked_place(item)) {
        places.emplace_back(index, locate(item));
        continue;
      }
      values[index] = code_.value(item);
      if (is_restricted(code_.type_of(item))) inspected_[values[index]] = hide(values[index], item.span);
    }
  }
  // They are loaded last, so that no other item can change one in between.
  for (const auto& [index, location] : places) {
    if (!location.site.place.path.empty()) emit(step::Reach{location.site.place}, location.site);
    values[index] = distinct(load(location, location.steps.size()), code_.type_of(*items[index]));
    inspected_[values[index]] = location.site;
  }
  return tuple ? FunctionLowering::Subject{{}, values} : FunctionLowering::Subject{values.front()};
}

}  // namespace miser::lower
