#include "ir/mir/verify.h"

#include "ir/mir/text.h"
#include "ir/verify_graph.h"
#include "support/cases.h"
#include "support/mapped.h"

namespace miser::mir {
namespace {

constexpr TypeId exn_type = Types::of(Predefined::exn);
constexpr TypeId dyn_type = Types::of(Predefined::dyn);
using TypeIds = std::vector<TypeId>;

bool can_be(TypeId type, Declaration::Kind kind, const Types& types) {
  return types.is_unknown(type) || (types.declaration_of(type) && types.declaration_of(type)->kind == kind);
}

bool can_be_closure(TypeId type, const Types& types) {
  return types.is_unknown(type) || types[type].kind == Type::Kind::arrow;
}

// Checks one function. The first fault unwinds as a Fault.
class TypeChecker {
 public:
  TypeChecker(const Program& program, const Function& function)
      : program_(program), types_(program.types), function_(function) {}

  void run() {
    for (BlockId id : cfg_of(function_).order) {
      const Block& block = function_.blocks[id];
      block_ = id;
      instr_ = &block.instrs.front();
      types_of(block.parameters);
      for (const Instr& instr : block.instrs) {
        instr_ = &instr;
        check(instr.op);
        check_stage();
      }
      for (const Edge& edge : block.edges)
        expect("edge argument", types_of(edge.arguments), types_of(function_.blocks[edge.target].parameters));
    }
  }

 private:
  void demand(bool holds, std::string_view otherwise) const {
    if (holds) return;
    size_t step = instr_ - function_.blocks[block_].instrs.data() + 1;
    throw Fault{fmt::format("block {}, instruction {}: {}", block_.index, step, otherwise),
                instr_->origin.span};
  }

  TypeIds types_of(const Values& values, const Function* owner = nullptr) const {
    TypeIds found = (owner != nullptr ? *owner : function_).types_of(values);
    for (TypeId type : found) demand(bool(type), "a value has no type");
    return found;
  }

  // The type of the first operand, or of the first result. `gives` reports one that is missing.
  TypeId subject() const { return instr_->operands.empty() ? word_type : types_of(instr_->operands).front(); }
  TypeId product() const { return instr_->results.empty() ? word_type : types_of(instr_->results).front(); }

  void expect(std::string_view what, const TypeIds& found, const TypeIds& wanted) const {
    if (found.size() != wanted.size())
      demand(false,
             fmt::format("the number of {}s is {}, but must be {}", what, found.size(), wanted.size()));
    for (size_t index = 0; index < found.size(); ++index) {
      demand(found[index] && wanted[index], "a slot, a global or a result has no type");
      if (types_.agree(found[index], wanted[index]) || program_.has_equations) continue;
      demand(false, fmt::format("{} {} has the type `{}`, where `{}` is wanted", what, index + 1,
                                types_.to_string(found[index]), types_.to_string(wanted[index])));
    }
  }

  void expect_kind(bool holds, TypeId type, std::string_view wanted) const {
    if (!holds && !program_.has_equations)
      demand(false, fmt::format("a value of the type `{}` is not {}", types_.to_string(type), wanted));
  }

  void gives(const TypeIds& operands, const TypeIds& results) const {
    expect("operand", types_of(instr_->operands), operands);
    if (!is_tail_call(*instr_)) return expect("result", types_of(instr_->results), results);
    demand(instr_->results.empty(), "a tail call has no results");
    expect("result", results, function_.results);
  }

  // As many as there are operands, and at least `least`.
  TypeIds all(TypeId type, size_t least = 0) const {
    return TypeIds(std::max(least, instr_->operands.size()), type);
  }

  TypeId element_of(TypeId array) const {
    expect_kind(can_be(array, Declaration::Kind::array, types_), array, "an array");
    return types_[array].arguments.size() != 1 || types_.is_unknown(array) ? word_type
                                                                           : types_[array].arguments.front();
  }

  TypeId field_of(TypeId owner, ShapeId id, size_t index) const {
    const Shape& shape = program_.shapes[id];
    demand(index < shape.size(), "the block has no such field");
    expect_kind(can_hold(owner, id, program_), owner, shape.description);
    if (types_.is_unknown(owner) || shape.kind >= Shape::Kind::exception || !can_hold(owner, id, program_))
      return word_type;
    const TypeIds& arguments = types_[owner].arguments;
    if (shape.kind == Shape::Kind::tuple) return arguments[index];
    TypeId declared = types_.declaration_of(owner)->constructors[shape.tag].fields[index].type;
    bool is_parameter =
        types_[declared].kind == Type::Kind::variable && types_[declared].index < arguments.size();
    return is_parameter ? arguments[types_[declared].index] : declared;
  }

  // The collector does not scan such a block.
  void expect_no_pointers() const {
    for (TypeId type : types_of(instr_->operands))
      expect_kind(types_.is_unknown(type) || types_.is_pointer_free(type), type, "free of pointers");
  }

  void make(ShapeId shape) const {
    TypeIds fields;
    while (fields.size() < program_.shapes[shape].size())
      fields.push_back(field_of(product(), shape, fields.size()));
    gives(fields, {word_type});
    const Shape& made = program_.shapes[shape];
    if (!made.pointer_free) return;
    demand(made.kind != Shape::Kind::other || !made.has_mutable_field(),
           "a mutable field that has no type may come to hold a pointer");
    expect_no_pointers();
  }

  void follow_row(const PrimitiveInfo& row) const {
    gives(mapped(row.parameters, type_of_letter), {type_of_letter(row.result)});
  }

  TypeIds parameters_of(FunctionId id) const {
    const Function& callee = program_.functions[id];
    demand(!callee.is_removed(), "it names a function that was removed");
    return types_of(callee.parameters(), &callee);
  }

  TypeId slot_type(SlotId slot) const {
    demand(slot.index < function_.slots.size(), "there is no such slot");
    return function_.slots[slot].type;
  }

  // A test or a cast of a `dyn`.
  TypeIds dyn_and_descriptors(TypeId type) const {
    TypeIds operands(1 + types_.variables_of(type).size(), descriptor_type);
    operands.front() = dyn_type;
    return operands;
  }

  // An int, or a variant that is known to be a constant constructor.
  void choose() const {
    bool is_number = types_.is_immediate(subject()) || can_be(subject(), Declaration::Kind::variant, types_);
    expect_kind(is_number, subject(), "an int or a constructor");
    gives({word_type}, {});
  }

  // Inference follows the promotion of slots, removes the operations of generics.h, and knows only functions
  // with one result.
  void check_stage() const {
    const Generics& generics = program_.generics;
    bool is_generic = instr_->is<Inject>() || instr_->is<TypeTest>() || instr_->is<Cast>() ||
                      instr_->is<Splat>() || instr_->is<CallGeneric>() || instr_->is<EnterWorld>();
    demand(!is_generic || !program_.is_inferred,
           "no operation on `dyn` is left in a program that is `inferred`");
    demand(!(instr_->is<ReadSlot>() || instr_->is<WriteSlot>()) || !program_.is_inferred,
           "no slot is read or written in a program that is `inferred`");
    demand(function_.results.size() == 1 || program_.is_inferred,
           "only a program that is `inferred` has functions with several results");
    demand(!instr_->is<Cast>() || generics.bad_cast, "the program names no `bad_cast`");
    demand(!instr_->is<Splat>() || (generics.splat && generics.iterate),
           "the program names no `splat` or no `iterate`");
    if (const auto* enter = instr_->as<EnterWorld>())
      demand(std::ranges::count(generics.methods, enter->world, &Method::world) > 0,
             "no method starts this world");
    const auto* call = instr_->as<CallGeneric>();
    if (call == nullptr) return;
    demand(generics.no_method && generics.ambiguous_method,
           "the program names no `no_method` or no `ambiguous_method`");
    demand(!call->splices || generics.splices[call->splices].size() == instr_->operands.size(),
           "`splices` needs an entry for each operand");
  }

  void check(const Op& op) const;

  const Program& program_;
  const Types& types_;
  const Function& function_;
  BlockId block_;
  const Instr* instr_ = nullptr;
};

// Each arm gives the types of an operation's operands, and of its results.
void TypeChecker::check(const Op& op) const {
  const TypeId any = word_type, integer = type_of_letter('i'), boolean = type_of_letter('b');
  // clang-format off
  match(op,
      [&](Literal literal) {
        gives({}, {any});
        if (can_hold(product(), literal.value, program_) || program_.has_equations) return;
        demand(false, fmt::format("this constant is not of the type `{}`", types_.to_string(product())));
      },
      [&](Primitive primitive) {
        follow_row(info(primitive.op));
        if (primitive.op == Operator::array_unsafe_get) gives({any, any}, {element_of(subject())});
        if (primitive.op == Operator::array_unsafe_set) gives({any, any, element_of(subject())}, {any});
        if (primitive.op == Operator::length && !types_.agree(subject(), type_of_letter('s'))) element_of(subject());
      },
      [&](Check check) { gives(check.kind == Check::Kind::bounds ? TypeIds{integer, integer} : TypeIds{any}, {}); },
      [&](Coerce) { gives({any}, {any}); },
      [&](Opaque) { gives({any}, {any}); },

      [&](Make block) { make(block.shape); },
      [&](MakeInSlot block) {
        slot_type(block.slot);
        make(block.shape);
      },
      [&](MakeArray array) {
        gives(all(element_of(product()), 1), {any});
        if (array.pointer_free) expect_no_pointers();
      },
      [&](Field field) { gives({any}, {field_of(subject(), field.shape, field.index)}); },
      [&](SetField field) { gives({any, field_of(subject(), field.shape, field.index)}, {}); },
      [&](IsConstant) { gives({any}, {boolean}); },
      [&](Tag) {
        expect_kind(can_be(subject(), Declaration::Kind::variant, types_), subject(), "a variant");
        gives({any}, {integer});
      },

      [&](ReadSlot read) { gives({}, {slot_type(read.slot)}); },
      [&](WriteSlot write) { gives({slot_type(write.slot)}, {}); },
      [&](ReadGlobal read) { gives({}, {program_.globals[read.global].type}); },
      [&](WriteGlobal write) { gives({program_.globals[write.global].type}, {}); },
      [&](AddressOfSlot address) {
        slot_type(address.slot);
        gives({}, {any});
      },
      [&](BorrowStep) { gives(all(any), {}); },

      [&](MakeClosure closure) {
        TypeIds parameters = parameters_of(closure.function);
        demand(instr_->operands.size() < parameters.size(), "a closure must lack at least one argument");
        demand(program_.functions[closure.function].results.size() == 1, "a closure must have one result");
        parameters.resize(instr_->operands.size());
        gives(parameters, {any});
        expect_kind(can_be_closure(product(), types_), product(), "a function");
      },
      [&](Apply) {
        gives(all(any, 2), {any});
        expect_kind(can_be_closure(subject(), types_), subject(), "a function");
      },
      [&](Call call) { gives(parameters_of(call.callee), program_.functions[call.callee].results); },
      [&](CallExternal call) {
        const External& callee = program_.externals[call.callee];
        auto type_of = [&](CType type) { return type == CType::floating ? type_of_letter('d') : any; };
        gives(mapped(callee.parameters, type_of), {type_of(callee.result)});
        if (callee.routine != Routine::none) follow_row(info(callee.routine));
      },

      [&](Describe describe) {
        gives(TypeIds(types_.variables_of(describe.type).size(), descriptor_type), {descriptor_type});
      },
      [&](Compare) { gives({descriptor_type, any, any}, {integer}); },
      [&](Hash) { gives({descriptor_type, any}, {integer}); },
      [&](Inject inject) { gives({descriptor_type, inject.type}, {dyn_type}); },
      [&](TypeTest test) { gives(dyn_and_descriptors(test.type), {boolean}); },
      [&](Cast cast) { gives(dyn_and_descriptors(cast.type), {cast.type}); },
      [&](Splat) { gives({dyn_type}, {dyn_type}); },
      [&](CallGeneric) { gives(all(dyn_type), {dyn_type}); },
      [&](Observe) { gives({any}, {}); },

      [&](Catch) { gives({}, {exn_type}); },
      [&](Raise) { gives({exn_type}, {}); },
      [&](Branch) { choose(); },
      [&](Switch) { choose(); },
      [&](Return) { gives(function_.results, {}); },
      [&](auto) { gives({}, {}); });
  // clang-format on
}

std::optional<Fault> fault_in(const Program& program, FunctionId id) {
  const Function& function = program.functions[id];
  if (function.is_removed()) return std::nullopt;
  try {
    GraphVerifier(function, program).run();
    TypeChecker(program, function).run();
    return std::nullopt;
  } catch (const Fault& fault) {
    return Fault{fmt::format("in `{}`: {}", function.identity.name, fault.message), fault.span};
  }
}

}  // namespace

TypeId type_of_letter(char letter) {
  switch (letter) {
    case 'i': return Types::of(Predefined::int_);
    case 'b': return Types::of(Predefined::bool_);
    case 'u': return Types::of(Predefined::unit);
    case 'd': return Types::of(Predefined::float_);
    case 'l': return Types::of(Predefined::int64);
    case 's': return Types::of(Predefined::string);
    case 't': return descriptor_type;
    default: return word_type;
  }
}

bool can_hold(TypeId type, ShapeId id, const Program& program) {
  const Types& types = program.types;
  const Shape& shape = program.shapes[id];
  if (types.is_unknown(type) || shape.kind == Shape::Kind::other) return true;
  if (shape.kind == Shape::Kind::exception) return types.agree(type, exn_type);
  if (shape.kind == Shape::Kind::tuple)
    return types[type].kind == Type::Kind::tuple && types[type].arguments.size() == shape.size();
  const Declaration* declaration = types.declaration_of(type);
  return declaration != nullptr && declaration->constructors.size() == shape.tag_count &&
         shape.tag < shape.tag_count && declaration->constructors[shape.tag].fields.size() == shape.size();
}

bool can_hold(TypeId type, ConstantId id, const Program& program) {
  const Types& types = program.types;
  const Constant& constant = program.constants[id];
  switch (constant.kind) {
    case Constant::Kind::integer:
      if (constant.number == 0 || types.is_unknown(type) || types.is_immediate(type)) return true;
      return types.declaration_of(type) &&
             uint64_t(constant.number) < types.declaration_of(type)->constants.size();
    case Constant::Kind::raw: return types.agree(type, type_of_letter('l'));
    case Constant::Kind::floating: return types.agree(type, type_of_letter('d'));
    case Constant::Kind::string: return types.agree(type, type_of_letter('s'));
    case Constant::Kind::block: return can_hold(type, constant.shape(), program);
    case Constant::Kind::array: return can_be(type, Declaration::Kind::array, types);
    case Constant::Kind::closure: return can_be_closure(type, types);
    case Constant::Kind::descriptor: return types.agree(type, descriptor_type);
    case Constant::Kind::exception: break;
  }
  return types.agree(type, exn_type);
}

std::optional<Fault> find_fault(const Program& program) {
  if (!program.functions[program.main].parameters().empty()) return Fault{"the main function has parameters"};
  for (FunctionId id : program.functions.ids()) {
    if (std::optional<Fault> fault = fault_in(program, id)) return fault;
  }
  return std::nullopt;
}

std::string verify(const Program& program, FunctionId only) {
  for (FunctionId id : only ? std::vector{only} : mapped(program.functions.ids(), std::identity())) {
    if (std::optional<Fault> fault = fault_in(program, id)) return fault->message + "\n" + print(program, id);
  }
  return {};
}

}  // namespace miser::mir
