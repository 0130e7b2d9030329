// How Mir's operations and declarations are written. Each function here serves the printer and the reader.
#pragma once

#include "ir/llbc.h"
#include "ir/mir/mir.h"
#include "ir/text/attributes.h"
#include "support/cases.h"

namespace miser::mir {
namespace text {

using namespace miser::text;

inline constexpr int format_version = 1;

const Mnemonics<Op>& mnemonics();

// The type of a constant that is written as an operand.
TypeId natural_type(const Constant& constant);

// Types get new ids when they are read. The rest of a function's borrows has no written form, and stays as it
// is.
std::vector<TypeId*> types_in(llbc::Function& borrows);

inline constexpr std::string_view shape_kind_names[] = {"tuple", "record", "constructor", "exception",
                                                        "other"};
inline constexpr std::string_view type_kind_names[] = {"int",     "char",      "float", "string", "int32",
                                                       "int64",   "nativeint", "array", "exn",    "record",
                                                       "variant", "dyn",       "opaque"};
inline constexpr std::string_view variable_kind_names[] = {"reported",  "local",    "matched",
                                                           "parameter", "captured", "top_level"};

}  // namespace text

inline text::Spellings spellings(Shape::Kind /*kind*/) { return text::shape_kind_names; }
inline text::Spellings spellings(Variable::Kind /*kind*/) { return text::variable_kind_names; }
inline text::Spellings spellings(Declaration::Kind /*kind*/) { return text::type_kind_names; }

void attributes(auto& io, FieldDeclaration& field) {
  io("name", field.name).required("type", field.type)("mutable", field.is_mutable);
}

void attributes(auto& io, ConstructorDeclaration& constructor) {
  io("name", constructor.name)("fields", constructor.fields);
}

// In these three, `name` is what the text calls the thing.
void attributes(auto& io, Declaration& type, const std::string& name) {
  io("source_name", type.name, name)("kind", type.kind, Declaration::Kind::opaque)("arity", type.arity);
  io("constants", type.constants)("constructors", type.constructors);
  io("abstract", type.is_abstract)("parent", type.parent)("owned", type.is_owned)("borrow", type.is_borrow);
  io("unboxed", type.is_unboxed)("unboxed_in_ocaml", type.is_unboxed_in_ocaml)("flat_floats",
                                                                               type.has_flat_floats);
}

void attributes(auto& io, ExceptionConstructor& exception, const std::string& name) {
  io("source_name", exception.name, name)("arguments", exception.arguments)("symbol",
                                                                            exception.runtime_symbol);
}

void attributes(auto& io, GenericFunction& generic, const std::string& name) {
  io("source_name", generic.name, name)("path", generic.path)("unit", generic.unit);
  io("methods", generic.methods).at(generic.span);
}

void attributes(auto& io, Shape& shape) {
  io("kind", shape.kind)("of", shape.declaration)("tag", shape.tag)("tags", shape.tag_count, 1U);
  io("mutable", shape.is_mutable)("pointer_free", shape.pointer_free)("what", shape.description,
                                                                      std::string("a tuple"));
}

void attributes(auto& io, Global& global) { io("type", global.type, word_type)("value", global.value); }

void attributes(auto& io, Method& method) {
  io.required("code", method.code)("static", method.static_parameters)("parameters", method.parameters);
  io("vararg", method.has_vararg)("world", method.world);
}

void attributes(auto& io, Variable::Scope& scope) { io.at(scope.span); }

void attributes(auto& io, Variable& variable) {
  io("name", variable.name)("kind", variable.kind)("type", variable.type, word_type)("scope", variable.scope);
  io("address", variable.is_address)("contents", variable.is_contents).at(variable.span);
}

void attributes(auto& io, Slot& slot) { io("name", slot.name)("type", slot.type, word_type).at(slot.span); }

void function_attributes(auto& io, auto& function, auto& slots) {
  io("hidden", function.hidden_parameters)("tail_mod_cons", function.is_tail_mod_cons)("slots", slots);
}

void program_attributes(auto& io, auto& program) {
  io("casts", program.has_casts)("equations", program.has_equations)("inferred", program.is_inferred);
  if (program.is_inferred) return;
  auto& generics = program.generics;
  io("no_method", generics.no_method)("ambiguous_method", generics.ambiguous_method)("bad_cast",
                                                                                     generics.bad_cast);
  io("iterate", generics.iterate)("splat", generics.splat);
}

void operation_attributes(auto& io, Op& op) {
  // clang-format off
  match(op,
      [&](Literal& literal) { io.required("value", literal.value); },
      [&](Make& make) { io.required("callee", make.shape); },
      [&](MakeInSlot& make) { io.required("callee", make.shape).required("slot", make.slot); },
      [&](MakeArray& make) { io("pointer_free", make.pointer_free); },
      [&](Field& field) { io.required("callee", field.shape).required("index", field.index); },
      [&](SetField& field) { io.required("callee", field.shape).required("index", field.index); },
      [&](IsConstant& test) { io.required("constants", test.constant_count); },
      [&](Tag& tag) { io.required("tags", tag.tag_count); },
      [&](ReadSlot& read) { io.required("slot", read.slot); },
      [&](WriteSlot& write) { io.required("slot", write.slot); },
      [&](AddressOfSlot& address) { io.required("slot", address.slot); },
      [&](ReadGlobal& read) { io.required("callee", read.global); },
      [&](WriteGlobal& write) { io.required("callee", write.global); },
      [&](MakeClosure& make) { io.required("callee", make.function); io("in_frame", make.is_in_frame); },
      [&](Apply& apply) { io("assume", apply.assumption)("of_result", apply.applies_result); },
      [&](Describe& describe) { io.required("type", describe.type); },
      [&](Inject& inject) { io.required("type", inject.type); },
      [&](TypeTest& test) { io.required("type", test.type); },
      [&](Cast& cast) { io.required("type", cast.type); },
      [&](CallGeneric& call) { io.required("callee", call.callee)("assume", call.assumption)("splices", call.splices); },
      [&](EnterWorld& enter) { io.required("world", enter.world); },
      [&](Observe& observe) { io.required("variable", observe.variable); },
      [&](auto& other) { text::control_attributes(io, other); });
  // clang-format on
}

}  // namespace miser::mir
