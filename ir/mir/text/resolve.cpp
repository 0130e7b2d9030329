// Turns a tree of names into a program in Mir. It checks the declarations, and verify.h checks the code.
#include "ir/text/resolve.h"

#include <set>

#include "ir/mir/closure_fields.h"
#include "ir/mir/text.h"
#include "ir/mir/text/spelling.h"
#include "ir/mir/verify.h"

namespace miser::mir {
namespace text {
namespace {

void demand(bool holds, const Node& node, const char* otherwise) {
  if (!holds) reject(node, otherwise, Code::type);
}

class Resolver : public ProgramResolver<Resolver, Program, Function, ShapeId, ExceptionId, ConstantId,
                                        GlobalId, GenericId> {
 public:
  using ProgramResolver::ProgramResolver;

  static constexpr const char* title = "Mir";
  static constexpr int version = format_version;
  static constexpr const char* named_things = "function or earlier declaration";
  const Mnemonics<Op>& mnemonics = text::mnemonics();

  // Each kind may mention those that are read before it.
  void read_declarations() {
    read_types();
    for (const Node& node : list_at(tree_, "exceptions")) {
      auto exception = read<ExceptionConstructor>(node);
      for (TypeId type : exception.arguments)
        demand(program.types.is_closed(type), node, "an exception's arguments have no type variables");
      define(node, program.exceptions.add(std::move(exception)));
    }
    for (const Node& node : list_at(tree_, "externals")) read_external(node);
    for (const Node& node : list_at(tree_, "functions")) read_signature(node);
    for (const Node& node : list_at(tree_, "shapes")) define(node, program.shapes.intern(shape(node)));
    for (const Node& node : list_at(tree_, "constants")) define(node, constant(node));
    for (const Node& node : list_at(tree_, "globals")) {
      auto global = read<Global>(node);
      global.name = name_of(node).text;
      demand(!global.value || can_hold(global.type, global.value, program), node,
             "this value is not of the global's type");
      define(node, program.globals.add(std::move(global)));
    }
    for (const Node& node : list_at(tree_, "generics"))
      define(node, program.generics.functions.add(read<GenericFunction>(node)));

    std::set<World> worlds{0};
    for (const Method& method : program.generics.methods) worlds.insert(method.world);
    demand(*worlds.rbegin() == worlds.size() - 1, tree_,
           "each world from 1 to the last needs a method that starts it");

    Reader io{*this, tree_, {"version", "form", "functions"}};
    for (Section section : sections) {
      if (section.keyword != "data") io.keys.emplace_back(section.key);
    }
    program_attributes(io, program);
    io.finish();
    if (earlier_ != nullptr) program.loops = earlier_->loops;
  }

  std::optional<Fault> find_fault() const { return mir::find_fault(program); }

  TypeId type_of(const Node& binding) {
    return binding.has("type") ? type(*binding.find("type")) : word_type;
  }

  std::optional<std::pair<Op, TypeId>> as_literal(const Node& operand) {
    if (is_word(operand) && !is_literal(operand.text)) return std::nullopt;
    ConstantId id = literal(operand);
    return std::pair(Op(Literal{id}), natural_type(program.constants[id]));
  }

  void read_attributes(AttributeReader<Resolver>& io, Op& op) const {
    auto* step = std::get_if<BorrowStep>(&op);
    if ((step != nullptr || std::holds_alternative<AddressOfSlot>(op)) && earlier_ == nullptr)
      reject_borrows(io.node);
    if (step != nullptr) io.required("step", step->step.index).keys.emplace_back("does");
    operation_attributes(io, op);
  }

  static void complete(const Node& node, const Instr& instr, const Function& function) {
    const auto* step = instr.as<BorrowStep>();
    if (step == nullptr && !instr.is<AddressOfSlot>()) return;
    demand(function.borrows && (step == nullptr || step->step.index < function.borrows->steps.size()), node,
           "this is not one of the function's borrows");
  }

  using ProgramResolver::decode;
  void decode(const Node& node, TypeId& id) { id = type(node); }
  void decode(const Node& node, ConstantId& id) { id = literal(node); }
  void decode(const Node& name, DeclarationId& id) const { id = declarations_[name]; }
  void decode(const Node& name, ShapeId& id) const { look_up(name, id, "a shape"); }
  void decode(const Node& name, GlobalId& id) const { look_up(name, id, "a global"); }
  void decode(const Node& name, ExceptionId& id) const { look_up(name, id, "an exception"); }
  void decode(const Node& name, GenericId& id) const { look_up(name, id, "a generic function"); }
  void decode(const Node& node, SplicesId& id) {
    id = program.generics.splices.add(spelt_out<std::vector<bool>>(node));
  }
  void decode(const Node& node, VariableId& id) {
    id = program.generics.variables.add(spelt_out<Variable>(node));
  }

  // A method is written inside its generic function, which is the next to be added.
  void decode(const Node& node, MethodId& id) {
    auto method = spelt_out<Method>(node);
    method.generic = GenericId(program.generics.functions.size());
    Function& code = program.functions[method.code];
    demand(code.parameters().size() == method.static_parameters.size() + method.parameters.size() &&
               code.identity.definition && !(method.has_vararg && method.parameters.empty()),
           node, "a method's code needs a definition, and takes its static parameters and then the others");
    code.identity.is_root = false;
    program.provenance.definitions[code.identity.definition].is_method = true;
    id = program.generics.methods.add(std::move(method));
  }

 private:
  using Reader = AttributeReader<Resolver>;

  [[noreturn]] static void reject_borrows(const Node& node) {
    reject(node, "borrows cannot be read back: dump the program at `erase-borrows` or later",
           Code::unsupported);
  }

  bool is_word(const Node& node) const {
    return is_json(tree_) ? node.is_atom() : node.kind == Node::Kind::word;
  }

  static Node name_of(const Node& declaration) {
    const Node& name = required(declaration, "name");
    return word(text_of(name).substr(name.text.starts_with('@') ? 1 : 0), name.origin.span);
  }
  void define(const Node& declaration, auto id) { names_.define(name_of(declaration), id); }

  template <class Thing>
  Thing spelt_out(const Node& node) {
    Thing thing;
    Reader{*this, node}.decode(node, thing);
    return thing;
  }

  template <class Thing>
  Thing read(const Node& declaration) {
    Thing thing;
    Reader io{*this, declaration, {"name"}};
    if constexpr (requires { attributes(io, thing, ""); }) {
      attributes(io, thing, name_of(declaration).text);
    } else {
      attributes(io, thing);
    }
    io.finish();
    return thing;
  }

  // ---- Types ----

  TypeId type(const Node& node) {
    if (node.kind == Node::Kind::string) {
      TypeId& known = spelt_types_[node.text];
      return known = known ? known : type(parse_type(node));
    }
    demand(node.kind == Node::Kind::type, node, "expected a type, as in `<int list>`");
    Types& types = program.types;
    std::vector<TypeId> arguments = mapped(node.items, [&](const Node& item) { return type(item); });
    if (node.text == "*") return types.tuple(std::move(arguments));
    if (node.text == "->") return types.arrow(arguments[0], arguments[1]);
    if (arguments.empty() && node.text.starts_with('\'')) return types.variable(variable_number(node));
    if (const TypeId* alias = arguments.empty() ? aliases_.find(node.text) : nullptr) return *alias;
    DeclarationId id = declarations_[word(node.text, node.origin.span)];
    size_t arity = id == declaration_of(Predefined::union_) ? std::max<size_t>(arguments.size(), 2)
                                                            : types.declarations[id].arity;
    if (arguments.size() != arity)
      reject(node, fmt::format("the number of arguments of `{}` must be {}", node.text, arity), Code::type);
    return types.named(id, std::move(arguments));
  }

  // As Types::to_string counts: 'a to 'z, then 'a1.
  static uint32_t variable_number(const Node& node) {
    const std::string& name = node.text;
    int64_t round = name.size() > 2 ? read_integer(name.substr(2)).value_or(-1) : 0;
    demand(name.size() > 1 && name[1] >= 'a' && name[1] <= 'z' && round >= 0 && round < UINT32_MAX / 26, node,
           "a type variable is a letter and perhaps a number, as in `'a` or `'b2`");
    return uint32_t(round * 26 + (name[1] - 'a'));
  }

  // They may mention each other, so each first gets its id and its arity.
  void read_types() {
    auto& all = program.types.declarations;
    for (DeclarationId id : all.ids()) declarations_.define(word(all[id].name), id);
    const std::vector<Node>& nodes = list_at(tree_, "types");
    for (const Node& node : nodes) {
      declarations_.define(required(node, "name"), all.add({}));
      Reader{*this, node}("arity", all[DeclarationId(all.size() - 1)].arity);
    }
    for (const Node& node : list_at(tree_, "aliases")) {
      allow_keys(node, {"name", "type"});
      aliases_.define(required(node, "name"), type(required(node, "type")));
    }
    for (const Node& node : nodes) {
      DeclarationId id = declarations_[required(node, "name")];
      const Declaration& one = all[id] = read<Declaration>(node);
      using Kind = Declaration::Kind;
      bool is_single = one.constructors.size() == 1 && one.constants.empty();
      demand(one.kind == Kind::variant ||
                 (one.kind == Kind::record ? is_single
                                           : (one.kind == Kind::opaque || one.kind == Kind::exception) &&
                                                 one.constructors.empty()),
             node, "a declared type is a variant, a record with one constructor, extensible or opaque");
      demand(!one.is_unboxed || (is_single && one.constructors[0].fields.size() == 1), node,
             "an unboxed type has just one field");
      demand(!one.is_borrow || one.arity == 1, node, "a borrow has one argument");
      for (DeclarationId above = one.parent; above; above = all[above].parent)
        demand(above != id, node, "this type is its own ancestor");
    }
  }

  // ---- Blocks and constants ----

  Shape shape(const Node& node) {
    Shape shape;
    FunctionId code;
    Reader io{*this, node, {"name"}};
    attributes(io, shape);
    io("closure", code).finish();
    if (shape.description == closure_words) shape.tag = code.index;
    demand(shape.size() > 0, node, "a shape needs `mutable`, with an entry for each field");
    if (!shape.declaration) return shape;
    const auto& constructors = program.types.declarations[shape.declaration].constructors;
    demand(constructors.size() == shape.tag_count && shape.tag < shape.tag_count &&
               constructors[shape.tag].fields.size() == shape.size(),
           node, "the type has no such block");
    return shape;
  }

  ConstantId literal(const Node& node) {
    Constants& constants = program.constants;
    if (node.kind == Node::Kind::record) allow_keys(node, {"string", "type"});
    if (const Node* described = node.kind == Node::Kind::type ? &node : node.find("type")) {
      demand(program.types.is_closed(type(*described)), node,
             "a constant descriptor has no type variables: use `describe`");
      return constants.descriptor(type(*described));
    }
    const std::string& written = text_of(node.has("string") ? *node.find("string") : node);
    if (!is_word(node)) return constants.string(written);
    if (written.starts_with('@')) {
      return match(
          meaning_of(node), [](ConstantId id) { return id; },
          [&](ExceptionId id) { return constants.exception(id); },
          [&](FunctionId id) {
            return constants.intern(checked({Constant::Kind::closure, id.index}, node));
          },
          [&](auto) -> ConstantId { reject(node, fmt::format("`{}` is not a value", written), Code::type); });
    }
    if (written.ends_with('L'))
      return constants.raw(
          integer_of(word(written.substr(0, written.size() - 1), node.origin.span), INT64_MIN, INT64_MAX));
    if (!is_float_literal(written)) return constants.integer(integer_of(node, INT64_MIN / 2, INT64_MAX / 2));
    return constants.floating(float_of(node));
  }

  ConstantId constant(const Node& node) {
    using Kind = Constant::Kind;
    Constant constant;
    ShapeId shape;
    FunctionId code;
    bool is_array = false, is_unique = false;
    Reader io{*this, node, {"name"}};
    io("block", shape)("closure", code)("array", is_array)("string", constant.text)("items", constant.items);
    io("unique", is_unique).finish();
    demand(int(bool(shape)) + int(bool(code)) + int(is_array) + int(node.has("string")) == 1, node,
           "a constant is just one of `block`, `closure`, `array` and `string`");
    constant.kind = shape ? Kind::block : code ? Kind::closure : is_array ? Kind::array : Kind::string;
    constant.number = shape ? shape.index : code ? code.index : 0;
    return is_unique ? program.constants.add_unique(checked(constant, node))
                     : program.constants.intern(checked(constant, node));
  }

  Constant checked(Constant constant, const Node& node) const {
    if (constant.kind == Constant::Kind::block)
      demand(constant.items.size() == program.shapes[constant.shape()].size(), node,
             "a block needs an item for each field");
    if (constant.kind != Constant::Kind::closure) return constant;
    const Function& code = program.functions[constant.function()];
    demand(constant.items.size() < code.parameters().size() && code.results.size() == 1, node,
           "a closure must lack at least one argument, and have one result");
    return constant;
  }

  // ---- Functions ----

  // Only the library's declarations are trusted to be the primitives that they name.
  void read_external(const Node& node) {
    Reader io = declare_external(node, c_type_names);
    External& callee = program.externals[ExternalId(program.externals.size() - 1)];
    bool is_users = false;
    Span span;
    io("user", is_users).at(span);
    io.finish();
    std::optional<External> primitive = runtime_external(callee.symbol);
    if (!is_users && primitive && primitive->parameters == callee.parameters) return;
    callee.declaration = span.file ? span : node.origin.span;
    callee.routine = Routine::none;
  }

  void read_signature(const Node& node) {
    Function& function = ids_.declare(node, program.functions);
    Reader io = declare_function(node, function);
    std::vector<Slot> slots;
    function_attributes(io, function, slots);
    io("runs_once", function.identity.runs_once)("describes", function.described_variables);
    std::ranges::replace(function.described_variables, word_type, TypeId());
    demand(function.described_variables.size() <= function.hidden_parameters, node,
           "it `describes` more parameters than are `hidden`");
    if (node.has("borrows")) read_borrows(io, function);
    io.finish();
    for (const Slot& slot : slots) function.slots.add(slot);
    if (function.results.empty()) function.results = {word_type};
    demand(function.hidden_parameters <= function.parameters().size(), node,
           "it has fewer parameters than are `hidden`");
  }

  void read_borrows(Reader& io, Function& function) {
    FunctionId id = ids_.declared.back();
    if (earlier_ == nullptr || id.index >= earlier_->functions.size() || !earlier_->functions[id].borrows)
      reject_borrows(io.node);
    std::vector<TypeId> written;
    io("borrows", written);
    auto borrows = std::make_shared<llbc::Function>(*earlier_->functions[id].borrows);
    std::vector<TypeId*> types = types_in(*borrows);
    demand(written.size() == types.size(), io.node, "`borrows` must come back as it was");
    for (size_t index = 0; index < types.size(); ++index) *types[index] = written[index];
    function.borrows = std::move(borrows);
  }

  std::unordered_map<std::string, TypeId> spelt_types_;
  Scope<DeclarationId> declarations_{"type"};
  Scope<TypeId> aliases_{"alias"};
};

}  // namespace
}  // namespace text

std::optional<Program> resolve(const text::Node& tree, Sources& sources, Diagnostics& diagnostics,
                               const Program* earlier) {
  return text::Resolver::resolve(tree, sources, diagnostics, earlier);
}

}  // namespace miser::mir
