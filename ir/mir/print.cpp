#include "ir/mir/print.h"

#include <fmt/core.h>

#include "ir/llbc.h"
#include "support/cases.h"
#include "support/quote.h"

namespace miser::mir {
namespace {

template <class Items, class Show>
std::string comma_separated(const Items& items, Show show) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + show(item);
  return text;
}

std::string show(const Values& values) {
  return comma_separated(values, [](ValueId value) { return fmt::format("v{}", value.index); });
}

std::string show(const Edge& edge) {
  if (edge.arguments.empty()) return fmt::format("b{}", edge.target.index);
  return fmt::format("b{}({})", edge.target.index, show(edge.arguments));
}

std::string function_name(const Program& program, FunctionId function) {
  return fmt::format("{}/{}", program.functions[function].identity.name, function.index);
}

std::string show(const Program& program, ConstantId id, int depth) {
  constexpr size_t most_items = 8;
  const Constant& constant = program.constants[id];
  auto items = [&]() -> std::string {
    if (depth == 0 || constant.items.size() > most_items) return "...";
    return comma_separated(constant.items, [&](ConstantId item) { return show(program, item, depth - 1); });
  };
  std::string name = constant.identity == 0 ? "" : fmt::format("static{} ", constant.identity);
  switch (constant.kind) {
    case Constant::Kind::integer: return std::to_string(constant.number);
    case Constant::Kind::raw: return fmt::format("{}L", constant.number);
    case Constant::Kind::floating: return fmt::format("{:#}", constant.as_float());
    case Constant::Kind::string: return quoted(constant.text, Escape::decimal);
    case Constant::Kind::block:
      return fmt::format("{}{{{}: {}}}", name, program.shapes[constant.shape()].tag, items());
    case Constant::Kind::array: return fmt::format("{}[|{}|]", name, items());
    case Constant::Kind::closure:
      return fmt::format("closure {}({})", function_name(program, constant.function()), items());
    case Constant::Kind::descriptor: return fmt::format("<{}>", program.types.to_string(constant.type()));
    case Constant::Kind::exception: return "exception " + program.exceptions[constant.exception()].name;
  }
  return {};
}

std::string show(const Program& program, const Op& op) {
  using std::string;
  auto shape = [&](ShapeId id) { return "[" + program.shapes[id].description + "]"; };
  auto global = [&](GlobalId id) { return fmt::format("{}/{}", program.globals[id].name, id.index); };
  auto tail = [](bool is_tail) { return string(is_tail ? "tail " : ""); };
  constexpr const char* comparisons[] = {"compare", "=", "<>", "<", "<=", ">", ">="};
  return match(
      op, [&](Literal literal) { return print(program, literal.value); },
      [](Primitive primitive) { return string(info(primitive.op).name.substr(1)); },
      [](Check check) {
        return string(check.kind == Check::Kind::bounds ? "check_bounds" : "check_divisor");
      },
      [&](Make make) { return "make " + shape(make.shape); }, [](MakeArray) { return string("make_array"); },
      [&](Field field) { return fmt::format("field {} {}", field.index, shape(field.shape)); },
      [&](SetField field) { return fmt::format("set_field {} {}", field.index, shape(field.shape)); },
      [](IsConstant) { return string("is_constant"); }, [](Tag) { return string("tag"); },
      [&](MakeInSlot make) { return fmt::format("make_in s{} {}", make.slot.index, shape(make.shape)); },
      [](ReadSlot read) { return fmt::format("read s{}", read.slot.index); },
      [](WriteSlot write) { return fmt::format("write s{}", write.slot.index); },
      [&](ReadGlobal read) { return "read " + global(read.global); },
      [&](WriteGlobal write) { return "write " + global(write.global); },
      [&](MakeClosure make) { return "closure " + function_name(program, make.function); },
      [&](Apply apply) { return tail(apply.is_tail) + "apply"; },
      [&](Call call) { return tail(call.is_tail) + "call " + function_name(program, call.callee); },
      [&](CallExternal call) { return "external " + program.externals[call.callee].symbol; },
      [&](Describe describe) { return fmt::format("describe <{}>", program.types.to_string(describe.type)); },
      [&](Compare compare) {
        return fmt::format("polymorphic {}", comparisons[static_cast<int>(compare.kind)]);
      },
      [](Coerce) { return string("coerce"); }, [](Hash) { return string("hash"); },
      [](Opaque) { return string("opaque"); }, [](Mark mark) { return string(mark.name()); },
      [](Catch) { return string("catch"); }, [](Jump) { return string("jump"); },
      [](Branch) { return string("branch"); },
      [](Switch cases) {
        return fmt::format("switch from {}{}", cases.first, cases.has_default ? " or else" : "");
      },
      [](Return) { return string("return"); },
      [](Raise raise) { return string(raise.notrace ? "raise_notrace" : "raise"); },
      [](Unreachable) { return string("unreachable"); },
      [](AddressOfSlot address) { return fmt::format("address s{}", address.slot.index); },
      [](BorrowStep) { return string("step"); },
      [&](Inject inject) { return fmt::format("inject <{}>", program.types.to_string(inject.type)); },
      [&](TypeTest test) { return fmt::format("test <{}>", program.types.to_string(test.type)); },
      [&](Cast cast) { return fmt::format("cast <{}>", program.types.to_string(cast.type)); },
      [](Splat) { return string("splat"); },
      [&](CallGeneric call) {
        return tail(call.is_tail) + "generic " + program.generics.functions[call.callee].name;
      },
      [](EnterWorld enter) { return fmt::format("enter_world {}", enter.world); },
      [&](Observe observe) { return "observe " + program.generics.variables[observe.variable].name; });
}

std::string show(const Program& program, const Instr& instr) {
  std::string text = "  ";
  if (!instr.results.empty()) text += show(instr.results) + " = ";
  text += show(program, instr.op);
  if (!instr.operands.empty()) text += " " + show(instr.operands);
  return text;
}

std::string heading(const Program& program, const Function& function, BlockId id) {
  const Block& block = function.blocks[id];
  std::string text = fmt::format("b{}", id.index);
  auto typed = [&](ValueId value) {
    TypeId type = function.types[value];
    return type ? fmt::format("v{} : {}", value.index, program.types.to_string(type)) : show(Values{value});
  };
  if (!block.parameters.empty()) text += "(" + comma_separated(block.parameters, typed) + ")";
  if (block.loop.origin.span.file) text += block.loop.finishes ? " loop, finishes" : " loop";
  return text + ":";
}

}  // namespace

Listing list(const Program& program, FunctionId id) {
  const Function& function = program.functions[id];
  std::string title = "function " + function_name(program, id);
  if (!function.identity.instance.empty()) {
    title += " for (" +
             comma_separated(function.identity.instance, [](const std::string& text) { return text; }) + ")";
  }
  Listing listing{{title}};
  for (BlockId block : function.blocks.ids()) {
    listing.push_back({heading(program, function, block), block});
    for (const Instr& instr : function.blocks[block].instrs) {
      listing.push_back({show(program, instr), block, instr.origin});
      if (const auto* op = instr.as<BorrowStep>())
        listing.back().text += ": " + to_string(function.borrows->steps[op->step], *function.borrows);
    }
    const std::vector<Edge>& edges = function.blocks[block].edges;
    if (edges.empty()) continue;
    listing.back().text += " -> " + comma_separated(edges, [](const Edge& edge) { return show(edge); });
  }
  return listing;
}

std::string print(const Program& program) {
  std::string text;
  for (FunctionId id : program.functions.ids()) {
    if (!program.functions[id].is_removed())
      text += (text.empty() ? "" : "\n") + to_string(list(program, id));
  }
  return text;
}

std::string print(const Program& program, ConstantId constant) { return show(program, constant, 3); }

}  // namespace miser::mir
