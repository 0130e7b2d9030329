// An element as a pattern of the source. The lattice keeps only layouts, so the names come from the static
// type. Where that does not say what a word means, the pattern is `_`.
#include <fmt/core.h>

#include "passes/infer/report/text.h"
#include "support/quote.h"

namespace miser::infer {
namespace {

using TypeKind = mir::Declaration::Kind;

// As the argument of a constructor.
std::string as_atom(const std::string& pattern) {
  int depth = 0;
  bool is_atom = !pattern.starts_with('-');
  for (char each : pattern) {
    depth += int(each == '(' || each == '[' || each == '{') - int(each == ')' || each == ']' || each == '}');
    is_atom = is_atom && (each != ' ' || depth > 0);
  }
  return is_atom || pattern.starts_with('"') ? pattern : "(" + pattern + ")";
}

std::string constant_pattern(const mir::Constant& constant, const mir::Declaration* type,
                             const mir::Program& program) {
  using Kind = mir::Constant::Kind;
  if (constant.kind == Kind::floating) return fmt::format("{:#}", constant.as_float());
  if (constant.kind == Kind::string) return quoted(constant.text, Escape::decimal);
  if (constant.kind == Kind::exception) return program.exceptions[constant.exception()].name;
  if (type == nullptr) return "_";
  switch (type->kind) {
    case TypeKind::integer: return std::to_string(constant.number);
    case TypeKind::int32: return fmt::format("{}l", int32_t(constant.number));
    case TypeKind::int64: return fmt::format("{}L", constant.number);
    case TypeKind::nativeint: return fmt::format("{}n", constant.number);
    case TypeKind::character: {
      bool is_plain = constant.number >= ' ' && constant.number <= '~' && constant.number != '\'' &&
                      constant.number != '\\';
      return is_plain ? fmt::format("'{}'", char(constant.number))
                      : fmt::format("'\\{:03}'", constant.number);
    }
    default:
      return size_t(constant.number) < type->constants.size() ? type->constants[size_t(constant.number)]
                                                              : "_";
  }
}

// A record, or a constructor with its arguments.
std::string applied(const mir::ConstructorDeclaration& constructor, bool is_record,
                    std::vector<std::string> parts) {
  if (constructor.name == "::" && parts.size() == 2) {
    if (!parts[1].starts_with('[') || !parts[1].ends_with(']')) return as_atom(parts[0]) + " :: " + parts[1];
    return "[" + parts[0] + (parts[1] == "[]" ? "" : "; ") + parts[1].substr(1);
  }
  std::string head = is_record ? "" : constructor.name + " ";
  if (constructor.fields.front().name.empty())
    return head + (parts.size() == 1 ? as_atom(parts[0]) : "(" + separated(parts, ", ") + ")");
  for (size_t index = 0; index < parts.size(); ++index)
    parts[index] = constructor.fields[index].name + " = " + parts[index];
  return head + "{ " + separated(parts, "; ") + " }";
}

}  // namespace

std::string Text::pattern(mir::TypeId type, Element element, uint32_t depth_left) {
  if (element == Lattice::bottom) return "";
  const ElementNode& node = lattice_[lattice_.built(element)];
  if (element == Lattice::any || depth_left == 0) return "_";
  const mir::Declaration* declaration = type ? types_.declaration_of(type) : nullptr;
  if (declaration != nullptr && declaration->is_unboxed) {
    const mir::ConstructorDeclaration& only = declaration->constructors.front();
    return applied(only, declaration->kind == TypeKind::record,
                   {pattern(types_.field_type(type, only.fields.front()), element, depth_left - 1)});
  }
  switch (node.kind) {
    case ElementKind::constant:
      return constant_pattern(program_.constants[node.constant()], declaration, program_);
    case ElementKind::partial: return block_pattern(type, node, depth_left - 1);
    case ElementKind::injected: return dyn_pattern(node, depth_left);
    case ElementKind::closure: return name(node.function());
    case ElementKind::one_of:
      return separated(node.parts, " | ", [&](Element member) { return pattern(type, member, depth_left); });
    default: return "_";
  }
}

std::string Text::block_pattern(mir::TypeId type, const ElementNode& block, uint32_t depth_left) {
  const mir::Shape shape = program_.shapes[block.shape()];
  const mir::Declaration* declaration = type ? types_.declaration_of(type) : nullptr;
  std::vector<std::string> parts;
  if (shape.kind == mir::Shape::Kind::exception) {
    const mir::Constant* constructor = lattice_.as_constant(block.parts.front());
    if (constructor == nullptr || constructor->kind != mir::Constant::Kind::exception) return "_";
    const mir::ExceptionConstructor& exception = program_.exceptions[constructor->exception()];
    for (size_t index = 0; index < exception.arguments.size() && index + 1 < block.parts.size(); ++index)
      parts.push_back(pattern(exception.arguments[index], block.parts[index + 1], depth_left));
    return parts.empty() ? exception.name : applied({exception.name, {{}}}, false, parts);
  }
  if (declaration != nullptr && shape.tag < declaration->constructors.size()) {
    const mir::ConstructorDeclaration& constructor = declaration->constructors[shape.tag];
    // A polymorphic variant's block has only the hash of its tag.
    if (constructor.fields.size() != block.parts.size() || declaration->name == mir::tagged_name) return "_";
    for (const mir::FieldDeclaration& field : constructor.fields) {
      if (field.type != mir::descriptor_type)
        parts.push_back(pattern(types_.field_type(type, field), block.parts[parts.size()], depth_left));
    }
    return applied(constructor, declaration->kind == TypeKind::record, parts);
  }
  if (shape.kind != mir::Shape::Kind::tuple || declaration != nullptr) return "_";
  bool is_typed = type && types_[type].kind == mir::Type::Kind::tuple &&
                  types_[type].arguments.size() == block.parts.size();
  for (Element part : block.parts)
    parts.push_back(
        pattern(is_typed ? types_[type].arguments[parts.size()] : mir::TypeId(), part, depth_left));
  return "(" + separated(parts, ", ") + ")";
}

std::string Text::dyn_pattern(const ElementNode& dyn, uint32_t depth_left) {
  mir::TypeId type = sets_.is_concrete(dyn.type()) ? sets_.only_member(dyn.type()) : mir::TypeId();
  std::string content = pattern(type, dyn.parts.front(), depth_left);
  bool says_its_type = type && content.find('_') == std::string::npos;
  return says_its_type ? "dyn " + as_atom(content)
                       : fmt::format("dyn ({} : {})", content, sets_.text(dyn.type()));
}

}  // namespace miser::infer
