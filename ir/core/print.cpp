#include "ir/core/print.h"

#include <fmt/core.h>

#include <unordered_map>

#include "ir/core/builder.h"
#include "ir/mir/text/spelling.h"
#include "support/cases.h"
#include "support/quote.h"
#include "support/text.h"

namespace miser::core {
namespace {

std::string name_of(const mir::Program& program, FunctionId function) {
  return program.functions[function].identity.name;
}

// Large and deep constants are cut short.
std::string show_constant(const mir::Program& program, ConstantId id, int depth = 4) {
  constexpr size_t most_items = 8;
  const mir::Constant& constant = program.constants[id];
  std::string items = depth == 0 || constant.items.size() > most_items
                          ? "..."
                          : separated(constant.items, ", ", [&](ConstantId item) {
                              return show_constant(program, item, depth - 1);
                            });
  switch (constant.kind) {
    case mir::Constant::Kind::integer: return std::to_string(constant.number);
    case mir::Constant::Kind::raw: return fmt::format("{}L", constant.number);
    case mir::Constant::Kind::floating: return fmt::format("{:#}", constant.as_float());
    case mir::Constant::Kind::string: return quoted(constant.text, Escape::decimal);
    case mir::Constant::Kind::block: return fmt::format("{{{}}}", items);
    case mir::Constant::Kind::array: return fmt::format("[|{}|]", items);
    case mir::Constant::Kind::closure:
      return fmt::format("{{{}{}{}}}", name_of(program, constant.function()), items.empty() ? "" : ": ",
                         items);
    case mir::Constant::Kind::descriptor:
      return fmt::format("{{<{}>}}", program.types.to_string(constant.type()));
    case mir::Constant::Kind::exception: break;
  }
  return program.exceptions[constant.exception()].name;
}

std::string show_op(const mir::Program& program, const mir::Op& op) {
  std::string name(mir::text::mnemonics()[op]);
  // clang-format off
  return match(op,
      [&](mir::Make make) { return fmt::format("make[{}]", program.shapes[make.shape].description); },
      [](mir::Field field) { return fmt::format("field{}", field.index); },
      [](mir::SetField field) { return fmt::format("set_field{}", field.index); },
      [&](mir::MakeClosure closure) { return "closure " + name_of(program, closure.function); },
      [&](Call call) { return "call " + name_of(program, call.callee); },
      [&](CallExternal call) { return "external " + program.externals[call.callee].symbol; },
      [&](mir::CallGeneric call) { return "generic " + program.generics.functions[call.callee].name; },
      [](mir::EnterWorld enter) { return fmt::format("enter_world{}", enter.world); },
      [&](auto other) {
        if constexpr (requires { other.type; }) return fmt::format("{}<{}>", name, program.types.to_string(other.type));
        return name;
      });
  // clang-format on
}

std::string show_keys(const std::vector<Key>& keys, Test test) {
  return separated(keys, " | ", [&](const Key& key) {
    if (test.kind == Test::Kind::string) return quoted(key.text, Escape::decimal);
    if (test.kind == Test::Kind::floating) return fmt::format("{:#}", key.floating);
    const char* sort = test.kind == Test::Kind::length ? "length " : key.has_arguments ? "tag " : "";
    return sort + std::to_string(key.number);
  });
}

// Operands stay on one line. A form that has blocks inside it goes over several, and indents them.
struct Printer {
  const Program& program;
  Listing lines;
  size_t depth = 0;
  std::unordered_map<VariableId, std::string> names;
  std::unordered_map<std::string, size_t> counts;
  std::unordered_map<LabelId, size_t> labels;

  Listing run(FunctionId id) {
    line(program[id].span, "function " + name_of(program.mir, id));
    function(program[id]);
    return std::move(lines);
  }

  void put(std::string_view text) { lines.back().text += text; }

  void line(Span span, std::string_view text = {}) {
    constexpr size_t deepest = 40;  // So that the text stays linear in the program.
    lines.push_back({std::string(2 * std::min(depth, deepest), ' '), {}, {span}});
    put(text);
  }

  std::string type(TypeId id) const { return program.mir.types.to_string(id); }

  // A name that is taken gets a number, as does a variable that has none.
  std::string name(VariableId id) {
    const Variable& variable = program[id];
    auto [place, is_new] = names.try_emplace(id);
    if (!is_new) return place->second;
    std::string made_up = variable.describes ? "d" : "t";
    std::string base = (variable.is_global ? "@" : "") + (variable.name.empty() ? made_up : variable.name);
    size_t count = ++counts[base];
    return place->second = count == 1 && !variable.name.empty() ? base : fmt::format("{}/{}", base, count);
  }

  std::string binder(VariableId id) {
    const Variable& variable = program[id];
    return fmt::format("{}{} : {}{}", variable.is_mutable ? "mutable " : "", name(id),
                       variable.quantified.empty() ? "" : "forall. ", type(variable.type));
  }

  std::string binders(const Variables& variables) {
    return "(" + separated(variables, ", ", [&](VariableId variable) { return binder(variable); }) + ")";
  }

  std::string label(LabelId id) {
    return fmt::format("j{}", labels.try_emplace(id, labels.size() + 1).first->second);
  }

  std::string place(const Place& place) {
    std::string text = name(program.variable_of(place.root));
    for (const llbc::Projection& step : place.path)
      text += "." + (step.kind == llbc::Projection::Kind::target ? "*" : step.name);
    return text;
  }

  std::string pattern(PatternId id) {
    auto inner = [&](PatternId each) { return pattern(each); };
    return match(
        program[id].node, [](const pattern::Any&) { return std::string("_"); },
        [&](const pattern::Bind& bind) {
          std::string rest = pattern(bind.pattern);
          return rest == "_" ? name(bind.variable) : fmt::format("({} as {})", rest, name(bind.variable));
        },
        [&](const pattern::Or& either) { return "(" + separated(either.alternatives, " | ", inner) + ")"; },
        [&](const pattern::Parts& parts) {
          std::string head = parts.name.empty() ? show_keys(parts.keys, parts.test) : parts.name;
          if (parts.parts.empty()) return head;
          return head + "(" +
                 separated(parts.parts, ", ", [&](const auto& part) { return pattern(part.second); }) + ")";
        });
  }

  void function(const Function& function) {
    put(fmt::format("{} : {} =", binders(function.parameters), type(function.result)));
    block(function.body);
  }

  void block(ExprId id) {
    Setting inside(depth, depth + 1);
    statements(id);
  }

  void statements(ExprId id) {
    for (; program[id].as<Let>(); id = program[id].as<Let>()->body) bindings(program[id].as<Let>()->bindings);
    line(program[id].span);
    expr(id);
  }

  void bindings(const Bindings& all) {
    constexpr const char* keywords[] = {"let ", "let rec ", "and "};
    for (const Binding& binding : all) {
      line(binding.value ? program[binding.value].span : program[binding.variable].span);
      if (binding.variable)
        put(keywords[size_t(binding.kind)] + binder(binding.variable) + (binding.value ? " = " : ""));
      if (binding.value) operand(binding.value, /*is_last=*/true);
    }
  }

  void operand(ExprId id, bool is_last = false) {
    const Expr& node = program[id];
    if (!node.as<Let>() && !node.as<If>() && !node.as<Switch>() && !node.as<Join>() && !node.as<Try>() &&
        !node.as<Match>())
      return expr(id);
    if (is_last && lines.back().text.find_first_not_of(' ') == std::string::npos && !node.as<Let>())
      return expr(id);
    put("begin");
    block(id);
    line(node.span, "end");
  }

  void call(std::string_view head, const Exprs& operands) {
    put(head);
    put("(");
    for (const ExprId& each : operands) {
      if (&each != &operands.front()) put(", ");
      operand(each);
    }
    put(")");
  }

  void arm(Span span, std::string_view head, ExprId body) {
    line(span, head);
    block(body);
  }

  void cases(const Match& match, Span span) {
    call("match ", mapped(match.subjects, [](const Match::Subject& subject) { return subject.value; }));
    for (const Match::Case& one : match.cases) {
      line(program[one.pattern].span, "| " + pattern(one.pattern) + (one.guard ? " when " : ""));
      if (one.guard) operand(one.guard);
      put(one.body ? " ->" : " -> go on");
      if (one.body) block(one.body);
    }
    arm(span, "| else ->", match.failure);
  }

  void expr(ExprId id) {
    const Expr& whole = program[id];
    Span span = whole.span;
    constexpr const char* accesses[] = {"reach", "read", "use", "exchange", "lend", "write", "reassign"};
    // clang-format off
    match(whole.node,
        [&](const Constant& constant) { put(whole.type == unit_type ? "()" : show_constant(program.mir, constant.value)); },
        [&](const Use& use) {
          ConstantId constant = program.stage == Stage::closures ? program[use.variable].constant : ConstantId();
          put(constant ? show_constant(program.mir, constant) : name(use.variable));
        },
        [&](const Assign& assign) { put(name(assign.variable) + " <- "); operand(assign.value); },
        [&](const Lambda& lambda) { put("fun "); function(program[lambda.function]); },
        [&](const Apply& apply) { operand(apply.function); call("", apply.arguments); },
        [&](const Primitive& primitive) { call("%" + show_op(program.mir, primitive.op), primitive.operands); },
        [&](const Descriptor& descriptor) { 
          put("<" + type(descriptor.type) + ">");
          for (uint32_t index : descriptor.path) put(fmt::format(".{}", index));
        },
        [&](const Let&) { block(id); },
        [&](const If& test) {
          put("if ");
          operand(test.condition);
          put(" then");
          block(test.if_true);
          arm(span, "else", test.if_false);
        },
        [&](const Match& match) { cases(match, span); },
        [&](const Switch& choice) {
          put("switch ");
          operand(choice.value);
          for (const Switch::Case& one : choice.cases) arm(span, "| " + show_keys(one.keys, choice.test) + " ->", one.body);
          if (choice.otherwise) arm(span, "| else ->", choice.otherwise);
        },
        [&](const Join& join) {
          put("join");
          block(join.body);
          for (const Join::Point& point : join.points) arm(span, "with " + label(point.label) + binders(point.parameters) + " =", point.body);
        },
        [&](const Jump& jump) { call("jump " + label(jump.label), jump.arguments); },
        [&](const Try& attempt) {
          put("try");
          ++depth;
          bindings(attempt.bindings);
          --depth;
          arm(span, "then", attempt.body);
          arm(span, "with " + name(attempt.exception) + " ->", attempt.handler);
        },
        [&](const While& loop) { put("while "); operand(loop.condition); put(" do"); block(loop.body); },
        [&](const For& loop) {
          put("for " + name(loop.index) + " = ");
          operand(loop.first);
          put(loop.is_downward ? " downto " : " to ");
          operand(loop.last);
          put(" do");
          block(loop.body);
        },
        [&](const Leave& leave) {
          leave.value ? call("return", {leave.value}) : put(leave.kind == Leave::Kind::loop ? "break" : "continue");
        },
        [&](const Address& address) { call("address", {address.of}); },
        [&](const Access& access) { call(fmt::format("{}[{}]", accesses[size_t(access.kind)], place(access.place)), {access.code}); },
        [&](const Take& take) {
          put(fmt::format("take {} from {}", name(take.variable), separated(take.places, ", ", [&](const auto& each) { return each ? place(*each) : "_"; })));
        },
        [&](const Guard& guard) { call("guard", {guard.condition}); },
        [&](const Transfer& transfer) { call("transfer", {transfer.call}); });
    // clang-format on
  }
};

}  // namespace

Listing list(const Program& program, FunctionId function) { return Printer{program}.run(function); }

std::string print(const Program& program) {
  std::string text;
  for (FunctionId function : program.outermost_functions())
    text += (text.empty() ? "" : "\n") + to_string(list(program, function));
  return text;
}

}  // namespace miser::core
