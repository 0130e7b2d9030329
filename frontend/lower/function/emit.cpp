// Starts and finishes a function, and emits its simplest instructions. Data whose parts are all constant
// becomes a constant here, so it is never allocated, at any level of optimisation.
#include <algorithm>

#include "frontend/lower/borrows/borrow_lowering.h"
#include "frontend/lower/function/function_lowering.h"
#include "ir/edit.h"
#include "ir/mir/verify.h"

namespace miser::lower {

FunctionLowering::FunctionLowering(ProgramLowering& whole, FunctionId id, std::string name,
                                   const Frame* frame)
    : whole_(whole),
      program_(whole.program),
      types_(whole.types),
      function_(whole.program.functions[id]),
      builder_(function_),
      frame_(frame),
      surroundings_(std::make_shared<Surroundings>()) {
  function_.identity.name = std::move(name);
  if (whole.typed.store().has_borrows) borrows_ = std::make_shared<BorrowLowering>(*this);
}

void FunctionLowering::lower(const KnownFunction& known) {
  At at(*this, known.span);
  function_.is_tail_mod_cons = known.turn == Turn::later;
  surroundings_ = known.surroundings;
  descriptors_ = surroundings_->descriptors;
  for (LocalId capture : surroundings_->captures) {
    values_[capture] = function_.add_parameter(entry_block, whole_.local_types[capture]);
    auto described = std::find_if(descriptors_.begin(), descriptors_.end(),
                                  [&](const auto& entry) { return entry.second == capture; });
    function_.described_variables.push_back(described == descriptors_.end() ? no_type : described->first);
  }
  for (TypeId variable : known.described) {
    descriptors_[variable] = add_local(function_.add_parameter(entry_block, mir::descriptor_type));
    function_.described_variables.push_back(variable);
  }
  function_.hidden_parameters = uint32_t(function_.parameters().size());
  Values parameters;
  for (TypeId type : types_.parameters_of(known.type, known.arity)) {
    parameters.push_back(function_.add_parameter(entry_block, type));
  }

  for (const Packed& packed : surroundings_->packed) {
    values_[packed.local] = field(pack_shape(packed.size), packed.index, values_.at(packed.pack),
                                  whole_.local_types[packed.local]);
  }
  TypeId result = types_.result_of(known.type, known.arity);
  if (result) function_.results = {result};
  if (borrows_) borrows_->set_result(result);
  known.lower_body(*this, parameters);
  finish();
}

void FunctionLowering::run_top_level_code(FunctionId code) { emit(Call{code}, {}, unit_type); }

bool FunctionLowering::finish_top_level_code() {
  deliver(unit(), Exit{});
  finish();
  constexpr size_t just_returns = 2;
  return instruction_count(function_) > just_returns ||
         !function_.blocks[entry_block].terminator().is<Return>();
}

// Drops the blocks that nothing leads to, the packed captures that were only handed on, and the literals that
// went into larger constants.
void FunctionLowering::finish() {
  if (borrows_) borrows_->finish();
  sort_blocks(function_);
  observe_slots();
  std::ranges::replace(function_.types, no_type, mir::word_type);
  for (mir::Slot& slot : function_.slots) slot.type = slot.type ? slot.type : mir::word_type;
  Table<ValueId, uint32_t> uses = count_uses(function_);
  Table<ValueId, uint8_t> is_unpacked(uses.size(), 0);
  for (auto packed = surroundings_->packed.rbegin(); packed != surroundings_->packed.rend(); ++packed) {
    ValueId loaded = values_.at(packed->local);
    is_unpacked[loaded] = 1;
    if (uses[loaded] == 0) --uses[values_.at(packed->pack)];
  }
  for (mir::Block& block : function_.blocks) {
    std::erase_if(block.instrs, [&](const mir::Instr& instr) {
      if (instr.results.size() != 1 || uses[instr.result()] > 0) return false;
      return instr.is<mir::Literal>() || is_unpacked[instr.result()];
    });
  }
}

// ---- Constants ----

ValueId FunctionLowering::literal(ConstantId constant, TypeId type) {
  ValueId value = builder_.value(mir::Literal{constant}, {}, type);
  constants_.resize(function_.types.size());
  constants_[value] = constant;
  return value;
}

ValueId FunctionLowering::integer(int64_t number, TypeId type) {
  return literal(program_.constants.integer(number), type);
}

ValueId FunctionLowering::string(std::string text) {
  return literal(program_.constants.string(std::move(text)), string_type);
}

ValueId FunctionLowering::placeholder(TypeId type) {
  return type == float_type ? literal(program_.constants.floating(0), type) : integer(0, type);
}

ConstantId FunctionLowering::constant_of(ValueId value) const {
  return value.index < constants_.size() ? constants_[value] : ConstantId();
}

std::optional<std::vector<ConstantId>> FunctionLowering::constants_of(const Values& values) const {
  std::vector<ConstantId> constants;
  for (ValueId value : values) {
    if (!constants.emplace_back(constant_of(value))) return std::nullopt;
  }
  return constants;
}

// ---- Instructions ----

ValueId FunctionLowering::primitive(mir::Operator op, Values operands, TypeId type) {
  return builder_.value(mir::Primitive{op}, std::move(operands), type);
}

ValueId FunctionLowering::call_runtime(std::string_view symbol, std::string_view name, Values arguments,
                                       TypeId type) {
  return emit(CallExternal{whole_.externals.primitive(symbol, name)}, std::move(arguments), type);
}

ValueId FunctionLowering::emit(mir::Op op, Values operands, TypeId type) {
  if (mir::may_raise({op}, program_)) return builder_.raising(op, std::move(operands), {type}).front();
  return builder_.value(op, std::move(operands), type);
}

ValueId FunctionLowering::make(ShapeId shape, Values fields, TypeId type) {
  if (types_.is_unboxed(shape)) return retype(fields.front(), type);
  // Any part of an owned block can be written through a borrow, so it is never static or shared.
  if (borrows_ && borrows_->is_restricted(type)) shape = types_.made_mutable(shape);
  if (!program_.shapes[shape].has_mutable_field()) {
    if (auto constants = constants_of(fields)) {
      return literal(program_.constants.block(shape, std::move(*constants)), type);
    }
  }
  bool is_scalar = std::all_of(fields.begin(), fields.end(),
                               [&](ValueId item) { return types_.is_scalar(type_of(item)); });
  return builder_.value(mir::Make{is_scalar ? types_.made_pointer_free(shape) : shape}, std::move(fields),
                        type);
}

ValueId FunctionLowering::make_array(Values items, TypeId type) {
  if (items.empty()) return literal(program_.constants.intern({.kind = mir::Constant::Kind::array}), type);
  TypeId item = type ? program_.types[type].arguments.front() : no_type;
  return builder_.value(mir::MakeArray{types_.is_scalar(item)}, std::move(items), type);
}

ValueId FunctionLowering::field(ShapeId shape, uint32_t index, ValueId block, TypeId type) {
  if (types_.is_unboxed(shape)) return retype(block, type);
  if (borrows_ && borrows_->is_restricted(type_of(block))) shape = types_.made_mutable(shape);
  return builder_.value(mir::Field{shape, index}, {block}, type);
}

// The same word, under another static type.
ValueId FunctionLowering::retype(ValueId value, TypeId type) {
  if (type_of(value) == type) return value;
  ConstantId constant = constant_of(value);
  if (constant && (!type || mir::can_hold(type, constant, program_))) return literal(constant, type);
  if (!type || !type_of(value) || program_.types.needs_coercion(type_of(value), type))
    return builder_.value(mir::Coerce{}, {value}, type);
  BlockId join = add_join(type);
  builder_.jump(join, {value});
  return enter_join(join);
}

ValueId FunctionLowering::select(ValueId condition, ValueId if_true, ValueId if_false) {
  BlockId join = add_join(type_of(if_true));
  BlockId yes = function_.add_block();
  BlockId no = function_.add_block();
  builder_.branch(condition, yes, no);
  builder_.block = yes;
  builder_.jump(join, {if_true});
  builder_.block = no;
  builder_.jump(join, {if_false});
  return enter_join(join);
}

// ---- Descriptors ----

// A variable that has no descriptor in scope has no values here either, so any type will do for it.
// Only injection can tell which, and the language says `dyn`.
ValueId FunctionLowering::descriptor(TypeId type, Purpose purpose) {
  mir::Types& types = program_.types;
  TypeIds unknown = types.variables_of(type);
  std::erase_if(unknown, [&](TypeId variable) { return descriptors_.contains(variable); });
  if (purpose == Purpose::inspection) whole_.casts.add_inspection(type, unknown, builder_.origin.span);
  if (!unknown.empty()) type = types.substitute(type, unknown, TypeIds(unknown.size(), dyn_type));
  if (types.is_closed(type)) return literal(program_.constants.descriptor(type), mir::descriptor_type);

  Values parts;
  for (TypeId variable : types.variables_of(type)) parts.push_back(values_.at(descriptors_.at(variable)));
  if (types[type].kind == mir::Type::Kind::variable) return parts.front();
  return builder_.value(mir::Describe{type}, std::move(parts), mir::descriptor_type);
}

Values FunctionLowering::descriptors(const TypeIds& types, Purpose purpose) {
  Values values;
  for (TypeId type : types) values.push_back(descriptor(type, purpose));
  return values;
}

// ---- Blocks ----

BlockId FunctionLowering::add_join(TypeId type) {
  BlockId join = function_.add_block();
  function_.add_parameter(join, type);
  return join;
}

ValueId FunctionLowering::enter_join(BlockId join) {
  builder_.block = join;
  return function_.blocks[join].parameters.front();
}

ValueId FunctionLowering::unreachable_value(TypeId type) { return enter_join(add_join(type)); }

}  // namespace miser::lower
