#include "frontend/syntax/print.h"

#include <fmt/core.h>

#include <cctype>
#include <cmath>

#include "support/cases.h"
#include "support/quote.h"
#include "support/text.h"

namespace miser::syntax {
namespace {

std::string float_text(double value) {
  if (std::isinf(value)) return value < 0 ? "-1e999" : "1e999";
  std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == text.npos ? text + "." : text;
}

bool is_operator(std::string_view name) {
  for (std::string_view word : {"mod", "land", "lor", "lxor", "lsl", "lsr", "asr", "or"}) {
    if (name == word) return true;
  }
  auto last = static_cast<unsigned char>(name.back());
  return name[0] == '.' || (!std::isalnum(last) && std::string_view("_')]").find(name.back()) == name.npos);
}

// ---- The leaves of the tree ----

std::string spell(const Name& name) { return print_name(name.text); }

std::string spell(const Path& path) {
  std::string text = to_string(path);
  std::string_view last = path.name.text;  // Empty if it ends in an application, as `F(A)` does.
  return last.empty() ? text : text.substr(0, text.size() - last.size()) + spell(path.name);
}

std::string spell(const Constant& constant) {
  std::string text = print(constant);
  return text[0] == '-' ? "(" + text + ")" : text;
}

std::string spell(const Label& label) {
  return label.is_none() ? "" : fmt::format("{}{}:", label.is_optional() ? "?" : "~", label.name);
}

// Without the space, `'a'b` would start with a character.
std::string type_variable(std::string_view name) {
  return (name.find('\'') == 1 ? "' " : "'") + std::string(name);
}

std::string spell(const TypeParameter& parameter) {
  using enum TypeParameter::Variance;
  std::string marks = parameter.variance == unmarked ? "" : parameter.variance == covariant ? "+" : "-";
  if (parameter.is_injective) marks += "!";
  return marks + (parameter.name.text == "_" ? "_" : type_variable(parameter.name.text));
}

template <class Tag>
struct Optional {  // Nothing, or a keyword and what follows it.
  std::string_view before;
  Id<Tag> id;
};
template <class Tag>
Optional<Tag> optional(std::string_view before, Id<Tag> id) {
  return {before, id};
}

// put() is overloaded for each part of the tree, and write() puts several in a row. An absent id puts
// nothing.
class Printer {
 public:
  explicit Printer(const Tree& tree) : tree_(tree) {}

  std::string run() && {
    for (ItemId id : tree_.top_level) write(id, "\n");
    return std::move(text_);
  }

 private:
  template <class... Parts>
  void write(const Parts&... parts) {
    (put(parts), ...);
  }
  template <class List>
  void join(const List& parts, std::string_view separator, std::string_view before = "",
            std::string_view after = "") {
    put(before);
    for (const auto& part : parts) write(&part == parts.data() ? "" : separator, part);
    put(after);
  }
  template <class Part>
  void put(const std::vector<Part>& parts) {
    for (const Part& part : parts) write(" ", part);
  }
  template <class... Kinds>
  void put(const std::variant<Kinds...>& node) {
    std::visit([this](const auto& kind) { this->put(kind); }, node);
  }
  template <class Tag>
  void put(Id<Tag> id) {
    if (!id) return;
    const auto& node = tree_[id];
    if (node.attributes.empty()) return put(node.node);
    put("(");
    put(node.node);
    attributes(node.attributes, "@");
    put(")");
  }
  template <class Tag>
  void put(Optional<Tag> part) {
    if (part.id) write(part.before, part.id);
  }

  void put(std::string_view text) { text_ += text; }
  template <class Leaf>
  requires requires(Leaf leaf) { spell(leaf); }
  void put(const Leaf& leaf) { put(spell(leaf)); }
  void attributes(const Attributes& ids, std::string_view marks) {
    for (AttributeId id : ids) {
      write(" [", marks, tree_[id].name.text);
      uint32_t previous_end = 0;
      for (const Name& token : tree_[id].payload) {
        write(token.span.begin == previous_end ? "" : " ", token.text);
        previous_end = token.span.end;
      }
      put(text_.ends_with('|') ? " ]" : "]");
    }
  }

  // ---- Types ----
  void put(const Type::Node& any) {
    match(
        any, [&](const type::Any&) { put("_"); },
        [&](const type::Variable& node) { put(type_variable(node.name)); },
        [&](const type::Arrow& node) {
          put("(");
          node.label.kind == Label::Kind::labelled ? write(node.label.name, ":") : put(node.label);
          write(node.parameter, " -> ", node.result, ")");
        },
        [&](const type::Tuple& node) { join(node.items, " * ", "(", ")"); },
        [&](const type::Apply& node) {
          if (node.arguments.empty()) return put(node.path);
          node.arguments.size() == 1 ? write("(", node.arguments[0]) : join(node.arguments, ", ", "((", ")");
          write(" ", node.path, ")");
        },
        [&](const type::Alias& node) {
          write("(", node.type, " as ", type_variable(node.variable.text), ")");
        },
        [&](const type::Poly& node) {
          auto show = [&](const Name& name) {
            return node.locally_abstract ? spell(name) : type_variable(name.text);
          };
          write(node.locally_abstract ? "type " : "", separated(node.variables, " ", show), ". ", node.body);
        },
        [&](const type::Borrow& node) {
          if (node.is_function) return write("(&fun (", node.target, "))");
          put("(&");
          if (node.region) write(type_variable(node.region->text), node.is_mutable ? " " : "");
          write(node.is_mutable ? "mut " : " ", node.target, ")");
        },
        [&](const type::Variant& node) {
          using enum type::Variant::Bound;
          put(node.bound == exact ? "[ " : node.bound == lower ? "[> " : "[< ");
          for (const auto& [tag, type, conjuncts] : node.fields) {
            write("| ", tag.text, type && !tag.text.empty() ? " of " : "", type, " ");
            for (TypeId conjunct : conjuncts) write("& ", conjunct, " ");
          }
          write(node.required.empty() ? "" : ">", node.required, "]");
        },
        [&](const type::Package& node) { write("(module ", node.type, ")"); },
        [&](const type::Open& node) { write(node.module, ".(", node.type, ")"); },
        [&](const type::Union& node) { join(node.members, " or ", "(", ")"); });
  }

  // ---- What patterns and expressions share ----
  template <class Construct>
  void construct(const Construct& node) {
    node.argument ? write("(", node.constructor, " ", node.argument, ")") : put(node.constructor);
  }
  template <class List>
  void list(const List& node) {
    if (!node.tail) return join(node.items, "; ", "[", "]");
    join(node.items, " :: ", "(", " :: ");
    write(node.tail, ")");
  }

  // ---- Patterns ----
  void put(const pattern::Field& field) { write(field.label, " = ", field.pattern); }
  void put(const Pattern::Node& any) {
    match(
        any, [&](const pattern::Any&) { put("_"); }, [&](const pattern::Variable& node) { put(node.name); },
        [&](const pattern::Literal& node) { put(node.value); },
        [&](const pattern::Range& node) {
          write(Constant{Constant::Kind::character, node.low}, "..",
                Constant{Constant::Kind::character, node.high});
        },
        [&](const pattern::Tuple& node) { join(node.items, ", ", "(", ")"); },
        [&](const pattern::Construct& node) {
          if (node.existentials.empty()) return construct(node);
          write("(", node.constructor, " (type", node.existentials, ") ", node.argument, ")");
        },
        [&](const pattern::Unpack& node) { write("(module ", node.name, ")"); },
        [&](const pattern::List& node) { list(node); },
        [&](const pattern::Array& node) { join(node.items, "; ", "[|", "|]"); },
        [&](const pattern::Record& node) { join(node.fields, "; ", "{", node.is_open ? "; _}" : "}"); },
        [&](const pattern::Or& node) { join(node.alternatives, " | ", "(", ")"); },
        [&](const pattern::Alias& node) { write("(", node.pattern, " as ", node.name, ")"); },
        [&](const pattern::Annotated& node) { write("(", node.pattern, " : ", node.type, ")"); },
        [&](const pattern::Lazy& node) { write("(lazy ", node.pattern, ")"); },
        [&](const pattern::Exception& node) { write("(exception ", node.pattern, ")"); },
        [&](const pattern::Tags& node) { write("(#", node.type, ")"); },
        [&](const pattern::Open& node) { write(node.module, ".(", node.pattern, ")"); });
  }

  // ---- Expressions ----
  void put(const Parameter& parameter) {
    if (!parameter.pattern) return write("(type ", parameter.abstract_type, ")");
    if (parameter.default_value)
      return write(parameter.label, "(", parameter.pattern, " = ", parameter.default_value, ")");
    write(parameter.label, parameter.pattern);
    bool is_literal = tree_.as<pattern::Literal>(parameter.pattern);
    if (parameter.ellipsis) put(is_literal ? " ..." : "...");  // `1...` would start with a float.
  }
  void put(const Argument& argument) {
    write(argument.label, argument.value, argument.ellipsis ? " ..." : "");
  }
  void put(const Case& arm) { write("| ", arm.pattern, optional(" when ", arm.guard), " -> ", arm.body); }
  void put(const Binding& binding) {
    write(binding.pattern, optional(" : ", binding.annotation), " = ", binding.value);
    attributes(binding.attributes, "@@");
  }
  void put(const BindingGroup& group) {
    join(group.bindings, " and ",
         group.is_recursive ? "let rec "
         : group.is_mutable ? "let mutable "
                            : "let ");
  }
  void put(const expr::LetOperator::Step& step) { write(step.op.text, " ", step.binding); }
  void put(const expr::Field& field) { write(field.label, " = ", field.value); }
  // A dot would turn `3` into a float, and `A` into a module's name.
  struct BeforeDot {
    ExprId id;
  };
  void put(BeforeDot operand) {
    bool would_change = holds<expr::Literal, expr::Construct>(tree_[operand.id].node);
    would_change ? write("(", operand.id, ")") : put(operand.id);
  }
  void put(const Expr::Node& any) {
    match(
        any, [&](const expr::Variable& node) { put(node.path); },
        [&](const expr::Literal& node) { put(node.value); },
        [&](const expr::Let& node) {
          join(node.groups, " in ", "(", " in ");
          write(node.body, ")");
        },
        [&](const expr::LetOperator& node) {
          join(node.steps, " ", "(", " in ");
          write(node.body, ")");
        },
        [&](const expr::LetItem& node) { write("(let ", tree_[node.item].node, " in ", node.body, ")"); },
        [&](const expr::Function& node) {
          write("(fun", node.parameters, optional(" : ", node.result), " -> ", node.body, ")");
        },
        [&](const expr::FunctionCases& node) { write("(function", node.cases, ")"); },
        [&](const expr::Apply& node) { write("(", node.function, node.arguments, ")"); },
        [&](const expr::Match& node) { write("(match ", node.scrutinee, " with", node.cases, ")"); },
        [&](const expr::Try& node) { write("(try ", node.body, " with", node.cases, ")"); },
        [&](const expr::Tuple& node) { join(node.items, ", ", "(", ")"); },
        [&](const expr::Construct& node) { construct(node); }, [&](const expr::List& node) { list(node); },
        [&](const expr::Array& node) { join(node.items, "; ", "[|", "|]"); },
        [&](const expr::Record& node) {
          node.base ? write("{", node.base, " with ") : put("{");
          join(node.fields, "; ", "", "}");
        },
        [&](const expr::GetField& node) { write("(", BeforeDot{node.record}, ".", node.label, ")"); },
        [&](const expr::SetField& node) {
          write("(", BeforeDot{node.record}, ".", node.label, " <- ", node.value, ")");
        },
        [&](const expr::Index& node) {
          bool is_array = node.kind == expr::Index::Kind::array;
          write("(", BeforeDot{node.container}, is_array ? ".(" : ".[", node.index, is_array ? ")" : "]");
          write(optional(" <- ", node.value), ")");
        },
        [&](const expr::If& node) {
          write("(if ", node.condition, " then ", node.then_branch, optional(" else ", node.else_branch),
                ")");
        },
        [&](const expr::Sequence& node) { join(node.items, "; ", "(", ")"); },
        [&](const expr::While& node) { write("(while ", node.condition, " do ", node.body, " done)"); },
        [&](const expr::For& node) {
          write("(for ", node.variable, " = ", node.first, node.is_downward ? " downto " : " to ", node.last,
                " do ", node.body, " done)");
        },
        [&](const expr::Annotated& node) { write("(", node.value, " : ", node.type, ")"); },
        [&](const expr::Coerce& node) {
          write("(", node.value, optional(" : ", node.from), " :> ", node.to, ")");
        },
        [&](const expr::Pack& node) { write("(module ", node.module, ")"); },
        [&](const expr::Assert& node) { write("(assert ", node.condition, ")"); },
        [&](const expr::Lazy& node) { write("(lazy ", node.value, ")"); },
        [&](const expr::Assign& node) { write("(", node.variable, " <- ", node.value, ")"); },
        [&](const expr::Borrow& node) { write(node.is_mutable ? "(&mut " : "(& ", node.place, ")"); },
        [&](const expr::Refutation&) { put("."); }, [&](const expr::Break&) { put("[%break]"); },
        [&](const expr::Continue&) { put("[%continue]"); },
        [&](const expr::Return& node) { write("[%return ", node.value, "]"); },
        [&](const expr::TypeTest& node) {
          write("(", node.value, node.is_cast ? " :?> " : " :? ", node.type, ")");
        });
  }

  // ---- Declarations ----
  void put(const FieldDeclaration& field) {
    write(field.is_mutable ? "mutable " : "", field.name, " : ", field.type);
    attributes(field.attributes, "@");
  }
  void put(const ConstructorDeclaration& constructor) {
    put(constructor.name);
    bool is_constant = constructor.arguments.empty() && constructor.fields.empty();
    put(constructor.result ? " : " : is_constant ? "" : " of ");
    join(constructor.arguments, " * ");
    if (!constructor.fields.empty()) join(constructor.fields, "; ", "{", "}");
    put(optional(is_constant ? "" : " -> ", constructor.result));
    attributes(constructor.attributes, "@");
  }
  void type_parameters(const std::vector<TypeParameter>& parameters) {
    if (!parameters.empty()) join(parameters, ", ", "(", ") ");
  }
  void put(const TypeDeclaration& declaration) {
    type_parameters(declaration.parameters);
    put(declaration.name);
    using enum TypeDeclaration::Kind;
    const char* equal = declaration.is_private ? " = private " : declaration.is_substitution ? " := " : " = ";
    put(optional(declaration.kind == abstract ? equal : " = ", declaration.manifest));
    if (declaration.kind != abstract) put(equal);
    if (declaration.kind == variant) join(declaration.constructors, " | ", "| ");
    if (declaration.kind == record) join(declaration.fields, "; ", "{", "}");
    if (declaration.kind == extensible) put("..");
    for (auto [left, right] : declaration.constraints) write(" constraint ", left, " = ", right);
    attributes(declaration.attributes, "@@");
  }

  // ---- Modules ----
  void put(const FunctorParameter& parameter) {
    parameter.type ? write("(", parameter.name, " : ", parameter.type, ")") : put("()");
  }
  void put(const Module::Node& any) {
    match(
        any, [&](const module::Named& node) { put(node.path); },
        [&](const module::Structure& node) { write("struct", node.items, " end"); },
        [&](const module::Functor& node) { write("(functor ", node.parameter, " -> ", node.body, ")"); },
        [&](const module::Apply& node) { write("(", node.functor, " (", node.argument, "))"); },
        [&](const module::Unpack& node) { write("(val ", node.value, ")"); },
        [&](const module::Sealed& node) { write("(", node.module, " : ", node.type, ")"); });
  }
  void put(const module_type::TypeConstraint& node) {
    put("type ");
    type_parameters(node.parameters);
    write(node.path, node.is_destructive ? " := " : " = ", node.is_private ? "private " : "", node.type);
    for (auto [left, right] : node.constraints) write(" constraint ", left, " = ", right);
  }
  void put(const module_type::ModuleTypeConstraint& node) {
    write("module type ", node.path, node.is_destructive ? " := " : " = ", node.type);
  }
  void put(const module_type::ModuleConstraint& node) {
    write("module ", node.path, node.is_destructive ? " := " : " = ", node.module);
  }
  void put(const ModuleType::Node& any) {
    match(
        any, [&](const module_type::Named& node) { put(node.path); },
        [&](const module_type::Signature& node) { write("sig", node.items, " end"); },
        [&](const module_type::Functor& node) {
          write("(functor ", node.parameter, " -> ", node.result, ")");
        },
        [&](const module_type::Of& node) { write("(module type of ", node.module, ")"); },
        [&](const module_type::Alias& node) { put(node.module); },
        [&](const module_type::With& node) {
          write("(", node.base);
          join(node.constraints, " and ", " with ", ")");
        });
  }

  // ---- Items ----
  void put(const item::RecursiveModules::Member& member) {
    write(member.name, " : ", member.type, optional(" = ", member.module));
  }
  void put(ItemId id) {
    const Item& item = tree_[id];
    put(item.node);
    attributes(item.attributes, std::holds_alternative<item::FloatingAttribute>(item.node) ? "@@@" : "@@");
  }
  void put(const Item::Node& any) {
    match(
        any,
        [&](const item::External& node) {
          write("external ", node.name, " : ", node.type, " =");
          for (const std::string& symbol : node.symbols) write(" ", quoted(symbol, Escape::decimal));
        },
        [&](const item::Types& node) {
          join(node.declarations, " and ", node.is_recursive ? "type " : "type nonrec ");
        },
        [&](const item::Exception& node) {
          const std::optional<ExtendedType>& extended = node.extended;
          put(extended ? "type " : "exception ");
          if (extended) type_parameters(extended->parameters);
          if (extended) write(extended->path, extended->is_private ? " += private " : " += ");
          put(node.constructor);
          if (node.same_as) write(" = ", *node.same_as);
        },
        [&](const item::ModuleType& node) {
          write("module type ", node.name, optional(node.is_substitution ? " := " : " = ", node.type));
        },
        [&](const item::Open& node) { write("open ", node.module); },
        [&](const item::VirtualMethod& node) { write("method virtual ", node.name); },
        [&](const item::Skipped&) { write("(* a syntax error *)"); }, [&](const item::FloatingAttribute&) {},
        [&](const item::Evaluate& node) { write(";; ", node.value); },
        [&](const item::Let& node) { put(node.group); },
        [&](const item::Module& node) { write("module ", node.name, " = ", node.module); },
        [&](const item::RecursiveModules& node) { join(node.members, " and ", "module rec "); },
        [&](const item::Include& node) { write("include ", node.module); },
        [&](const item::Method& node) {
          write("method ", node.name, node.parameters, optional(" : ", node.result), " = ", node.body);
        },
        [&](const item::Value& node) { write("val ", node.name, " : ", node.type); },
        [&](const item::ModuleDeclaration& node) {
          bool is_alias = tree_.as<module_type::Alias>(node.type);
          write("module ", node.name, node.is_substitution ? " := " : is_alias ? " = " : " : ", node.type);
        },
        [&](const item::IncludeSignature& node) { write("include ", node.type); });
  }

  const Tree& tree_;
  std::string text_;
};

}  // namespace

std::string print_name(std::string_view name) {
  return is_operator(name) ? fmt::format("( {} )", name) : std::string(name);
}

std::string print(const Tree& tree) { return Printer(tree).run(); }

std::string print(const Constant& constant) {
  switch (constant.kind) {
    case Constant::Kind::integer: return std::to_string(constant.integer);
    case Constant::Kind::int32: return std::to_string(constant.integer) + "l";
    case Constant::Kind::int64: return std::to_string(constant.integer) + "L";
    case Constant::Kind::nativeint: return std::to_string(constant.integer) + "n";
    case Constant::Kind::floating: return float_text(constant.floating);
    case Constant::Kind::character:
      return quoted(std::string(1, static_cast<char>(constant.integer)), Escape::decimal, '\'');
    case Constant::Kind::string: return quoted(constant.string, Escape::decimal);
  }
  return "";
}

}  // namespace miser::syntax
