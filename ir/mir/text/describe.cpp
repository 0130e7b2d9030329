// Turns a program in Mir into a tree of names. Only what its functions mention is declared.
#include "ir/text/describe.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/llbc.h"
#include "ir/mir/closure_fields.h"
#include "ir/mir/text.h"
#include "ir/mir/text/spelling.h"
#include "ir/text/json.h"
#include "ir/text/layout.h"

namespace miser::mir {
namespace text {
namespace {

// Spells types as OCaml does. They share their parts, so a large one gets an alias, lest the text explode.
class TypeSpeller {
 public:
  explicit TypeSpeller(const Types& types) : types_(types) {
    unique_.take("jump");  // A keyword.
    for (DeclarationId id : IdRange<DeclarationId>{predefined_count}) name_of(id);
    mentioned.clear();
  }

  std::vector<DeclarationId> mentioned;  // But for the predefined ones.
  Node aliases = list();                 // Each comes after those that it mentions.

  Node operator()(TypeId id) { return {Node::Kind::type, "", id ? spell(id).text : "untyped"}; }

  const std::string& name_of(DeclarationId id) {
    auto [place, is_new] = names_.try_emplace(id);
    if (is_new)
      place->second = unique_.take(identifier(types_.declarations[mentioned.emplace_back(id)].name));
    return place->second;
  }

 private:
  static constexpr size_t most_parts = 16;

  struct Spelling : TypeText {
    size_t parts = 1;
  };

  const Spelling& spell(TypeId id) {
    if (auto found = known_.find(id); found != known_.end()) return found->second;
    const Type& type = types_[id];
    auto arguments = mapped(type.arguments, [&](TypeId argument) -> TypeText { return spell(argument); });
    Spelling whole{
        spell_type(type, arguments, type.kind == Type::Kind::named ? name_of(type.declaration()) : "")};
    for (TypeId argument : type.arguments) whole.parts += spell(argument).parts;
    if (type.kind == Type::Kind::tuple && arguments.size() == 1)
      whole = {{"(" + whole.text + " *)"}, whole.parts};
    if (whole.parts > most_parts) {
      std::string name = unique_.take("alias");
      aliases.add(record().set("name", word(name)).set("type", {Node::Kind::type, "", whole.text}));
      whole = {{name}};
    }
    return known_[id] = whole;
  }

  const Types& types_;
  UniqueNames unique_;
  std::map<DeclarationId, std::string> names_;
  std::unordered_map<TypeId, Spelling> known_;
};

// `tuple2`, or the last word of its description: `Some`.
std::string name_for(const Shape& shape) {
  if (shape.kind == Shape::Kind::tuple) return fmt::format("tuple{}", shape.size());
  std::string name = shape.description.substr(shape.description.rfind(' ') + 1);
  std::erase(name, '`');
  return name == "::" ? "cons" : name;
}

class Describer : public ProgramDescriber {
 public:
  // Unless it `names_all` at once, in order, a function is named when it is first mentioned.
  Describer(const Program& program, const Sources* sources, bool names_all = true, bool is_for_json = false)
      : ProgramDescriber(program.provenance, sources),
        program_(program),
        is_for_json_(is_for_json),
        types_(program.types) {
    for (FunctionId id : IdRange<FunctionId>{names_all ? program.functions.size() : 0}) name_of(id);
  }

  Node function(FunctionId id) {
    const Function& function = program_.functions[id];
    Node node = FunctionDescriber(*this, function).run(name_of(id), id == program_.main);
    Writer io{*this, node};
    std::vector slots(function.slots.begin(), function.slots.end());
    function_attributes(io, function, slots);
    if (in_full()) io("runs_once", function.identity.runs_once);
    if (!is_for_json_) return node;
    std::vector<TypeId> described = function.described_variables;
    std::ranges::replace(described, TypeId(), word_type);
    if (!program_.is_inferred) io("describes", described);
    if (function.borrows) {
      llbc::Function borrows = *function.borrows;
      io.required("borrows", mapped(types_in(borrows), [](const TypeId* type) { return *type; }));
    }
    return node;
  }

  // After the functions. Each kind may mention more of those that are described after it.
  Node declarations() {
    Node tree = record();
    Writer io{*this, tree};
    program_attributes(io.required("version", format_version), program_);
    add_provenance(tree);
    for (GenericId id : IdRange<GenericId>{program_.is_inferred ? 0 : program_.generics.functions.size()})
      encode(id);
    tree.set("generics", section(generics_, program_.generics.functions));
    tree.set("globals", section(globals_, program_.globals));
    Node constants = list();
    // A constant is younger than its items, so this walk meets each one that it adds.
    for (auto each = constants_.end(); each != constants_.begin();) {
      --each;
      constants.add(constant(program_.constants[each->first], each->second));
    }
    std::ranges::reverse(constants.items);
    tree.set("constants", std::move(constants));
    tree.set("exceptions", section(exceptions_, program_.exceptions));
    tree.set("shapes", list_of(shapes_, [&](const auto& each) { return shape(each.first, each.second); }));
    Node types = list();
    while (types.items.size() < types_.mentioned.size()) {
      DeclarationId id = types_.mentioned[types.items.size()];
      types.add(declaration(program_.types.declarations[id], types_.name_of(id), ""));
    }
    tree.set("types", std::move(types)).set("aliases", types_.aliases);
    Node externals = list();
    for (const auto& [id, name] : externals_) {
      const External& callee = program_.externals[id];
      Node node = external(callee, name, c_type_names);
      add_origin(node.set_flag("user", bool(callee.declaration.file)), {callee.declaration});
      externals.add(std::move(node));
    }
    return std::move(tree.set("externals", std::move(externals)));
  }

  // ---- What FunctionDescriber and AttributeWriter ask ----

  static std::string_view mnemonic(const Op& op) { return mnemonics()[op]; }

  std::optional<Node> as_operand(const Instr& instr, const Function& function) {
    const auto* literal = instr.as<Literal>();
    if (literal == nullptr ||
        function.types[instr.result()] != natural_type(program_.constants[literal->value]))
      return std::nullopt;
    return encode(literal->value);
  }

  void add_attributes(Node& node, const Instr& instr, const Function& function) {
    Writer io{*this, node};
    Op op = instr.op;
    operation_attributes(io, op);
    const auto* step = instr.as<BorrowStep>();
    if (step == nullptr) return;
    io("does", to_string(function.borrows->steps[step->step], *function.borrows));
    if (is_for_json_) io.required("step", step->step.index);
  }

  using ProgramDescriber::encode;
  Node encode(TypeId id) { return types_(id); }
  Node encode(DeclarationId id) { return word(types_.name_of(id)); }
  Node encode(FunctionId id) { return word("@" + name_of(id)); }
  Node encode(ExternalId id) { return mention(externals_, id, program_.externals[id].symbol); }
  Node encode(ShapeId id) { return mention(shapes_, id, name_for(program_.shapes[id])); }
  Node encode(GlobalId id) { return mention(globals_, id, program_.globals[id].name); }
  Node encode(ExceptionId id) { return mention(exceptions_, id, program_.exceptions[id].name); }
  Node encode(GenericId id) { return mention(generics_, id, program_.generics.functions[id].name); }
  Node encode(MethodId id) { return spelt_out(program_.generics.methods[id]); }
  Node encode(SplicesId id) { return spelt_out(program_.generics.splices[id]); }
  Node encode(VariableId id) { return spelt_out(program_.generics.variables[id]); }

  Node encode(ConstantId id) {
    const Constant& constant = program_.constants[id];
    using Kind = Constant::Kind;
    if (constant.kind == Kind::integer) return number(constant.number);
    if (constant.kind == Kind::raw) return word(fmt::format("{}L", constant.number));
    if (constant.kind == Kind::floating) return word(float_literal(constant.as_float()));
    if (constant.kind == Kind::descriptor) return unlike_a_name("type", encode(constant.type()));
    if (constant.kind == Kind::exception) return encode(constant.exception());
    if (constant.identity == 0 && constant.kind == Kind::string)
      return unlike_a_name("string", string(constant.text));
    if (constant.identity == 0 && constant.kind == Kind::closure && constant.items.empty())
      return encode(constant.function());
    return mention(constants_, id, "constant");
  }

 private:
  using Writer = AttributeWriter<Describer>;
  template <class Id>
  using Names = std::map<Id, std::string>;

  template <class Id>
  Node mention(Names<Id>& names, Id id, const std::string& wanted) {
    auto [place, is_new] = names.try_emplace(id);
    if (is_new) place->second = unique_.take(identifier(wanted));
    return word("@" + place->second);
  }

  std::string name_of(FunctionId id) {
    const Function& function = program_.functions[id];
    return function.is_removed() ? "removed" : mention(functions_, id, function.identity.name).text.substr(1);
  }

  Node unlike_a_name(const char* key, Node literal) const {
    return is_for_json_ ? record().set(key, std::move(literal)) : literal;
  }

  // The tag of a closure's words is its function's id, which means nothing in a text.
  Node shape(ShapeId id, const std::string& name) {
    Shape shape = program_.shapes[id];
    FunctionId code =
        shape.description == closure_words ? FunctionId(std::exchange(shape.tag, 0)) : FunctionId();
    Node node = declaration(shape, name, "@");
    if (code && !program_.functions[code].is_removed()) node.set("closure", encode(code));
    return node;
  }

  Node spelt_out(const auto& thing) {
    Node unused;
    return Writer{*this, unused}.encode(thing);
  }

  Node declaration(auto thing, const std::string& name, const char* sigil) {
    Node node = record();
    Writer io{*this, node.set("name", word(sigil + name))};
    if constexpr (requires { attributes(io, thing, name); }) {
      attributes(io, thing, name);
    } else {
      attributes(io, thing);
    }
    return node;
  }

  Node section(const auto& names, const auto& things) {
    return list_of(names,
                   [&](const auto& each) { return declaration(things[each.first], each.second, "@"); });
  }

  Node constant(const Constant& constant, const std::string& name) {
    Node node = record();
    Writer io{*this, node.set("name", word("@" + name))};
    if (constant.kind == Constant::Kind::string) io.required("string", constant.text);
    if (constant.kind == Constant::Kind::block) io.required("block", constant.shape());
    if (constant.kind == Constant::Kind::closure) io.required("closure", constant.function());
    io("array", constant.kind == Constant::Kind::array)("items", constant.items);
    io("unique", constant.identity != 0);
    return node;
  }

  const Program& program_;
  bool is_for_json_;
  TypeSpeller types_;
  UniqueNames unique_;  // All that is written with `@` shares one name space.
  Names<FunctionId> functions_;
  Names<ExternalId> externals_;
  Names<ShapeId> shapes_;
  Names<GlobalId> globals_;
  Names<ExceptionId> exceptions_;
  Names<GenericId> generics_;
  Names<ConstantId> constants_;
};

}  // namespace
}  // namespace text

std::string print(const Program& program, const Sources* sources) {
  text::Describer describer(program, sources);
  std::string functions = text::functions_text(program, describer);
  return text::declarations_text("mir", describer.declarations()) + functions;
}

std::string print(const Program& program, FunctionId function) {
  return to_string(text::function_lines(text::Describer(program, nullptr).function(function)));
}

std::string to_json(const Program& program, const Sources& sources) {
  return text::program_json("mir", program,
                            text::Describer(program, &sources, /*names_all=*/true, /*is_for_json=*/true));
}

Table<FunctionId, std::string> function_names(const Program& program) {
  text::UniqueNames unique;
  Table<FunctionId, std::string> names;
  for (const Function& function : program.functions)
    names.add(function.is_removed() ? "" : unique.take(text::identifier(function.identity.name)));
  return names;
}

Listing print_lines(const Program& program, FunctionId function) {
  return text::function_lines(text::Describer(program, nullptr, /*names_all=*/false).function(function));
}

}  // namespace miser::mir
