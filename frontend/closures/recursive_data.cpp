#include "frontend/closures/recursive_data.h"

#include <algorithm>
#include <unordered_map>

#include "ir/core/builder.h"

namespace miser::core {
namespace {

bool is_constant(const Program& program, ExprId id, mir::Constant::Kind kind) {
  const auto* constant = program[id].as<Constant>();
  return constant && program.mir.constants[constant->value].kind == kind;
}

bool is_empty_array(const Program& program, ExprId id) {
  return is_constant(program, id, mir::Constant::Kind::array);
}

// Whether it is a constant to `ocamlopt`, which makes an empty array, an exception or a packed module when
// the program runs.
bool is_static_data(const Program& program, ExprId id) {
  if (is_empty_array(program, id) || is_constant(program, id, mir::Constant::Kind::exception)) return false;
  const auto* make = program[id].op<mir::Make>();
  if (make && program.mir.shapes[make->shape].description == package_block) return false;
  if (!make && !program[id].op<mir::Coerce>()) return program[id].as<Constant>() != nullptr;
  return (!make || !program.mir.shapes[make->shape].has_mutable_field()) &&
         std::ranges::all_of(program[id].operands(),
                             [&](ExprId part) { return is_static_data(program, part); });
}

// Such values are made last, in the order of the source. No other can hold a name of the group.
bool builds_block(const Program& program, ExprId id) {
  const Expr& expr = program[id];
  return expr.as<Lambda>() || expr.op<mir::MakeArray>() || is_empty_array(program, id) ||
         (expr.op<mir::Make>() && !is_static_data(program, id));
}

// To `ocamlopt`, `lazy x` is just `x`, unless that could be taken for a float or another lazy value.
ExprId content_if_forced(const Program& program, const Expr& expr) {
  const auto* make = expr.op<mir::Make>();
  if (!make || program.mir.shapes[make->shape].description != lazy_block) return {};
  const Exprs& cell = expr.operands();
  TypeId type = program[cell.back()].type;
  bool is_forced = program.mir.constants[program.constant_of(cell.front())].number == lazy_forced;
  return is_forced && type != float_type && !program.mir.types.is_unknown(type) ? cell.back() : ExprId();
}

// It gives back its operand, which is the block of a local exception.
bool defines_exception(const Program& program, const Expr& expr) {
  const auto* call = expr.op<CallExternal>();
  return call && program.mir.externals[call->callee].symbol == "miser_define_exception";
}

// The expression that builds the value, under any Let, cast and passing of descriptors.
ExprId final_expression(Program& program, ExprId id) {
  std::unordered_map<VariableId, ExprId> locals;
  ExprId suspension;
  for (ExprId inner = id; inner;) {
    const Expr& expr = program[id = std::exchange(inner, {})];
    if (const Let* let = expr.as<Let>()) {
      for (const Binding& binding : let->bindings) {
        if (binding.variable && !program[binding.variable].is_mutable)
          locals[binding.variable] = binding.value;
      }
      inner = let->body;
    } else if (const Use* use = expr.as<Use>()) {
      inner = std::exchange(locals[use->variable], {});
      const Lambda* lambda = inner && !use->is_general ? program[inner].as<Lambda>() : nullptr;
      if (lambda && program[lambda->function].is_builder()) inner = program[lambda->function].body;
    } else if (expr.op<mir::Coerce>() || defines_exception(program, expr)) {
      inner = expr.operands().front();
    } else if (const auto* call = expr.as<Apply>();
               call && program[call->arguments.back()].type == descriptor_type) {
      inner = call->function;
    } else if (ExprId content = content_if_forced(program, expr)) {
      suspension = id;
      inner = content;
    }
  }
  return suspension && builds_block(program, id) ? suspension : id;
}

// Rewrites one group: the stand-ins, the values that need none, the functions, and then the real values.
struct GroupWriter {
  Program& program;
  Builder build{program};
  Bindings fills;
  std::set<VariableId> unbound;

  void write(std::span<Binding> group, Bindings& code) {
    Bindings independent, functions;
    for (Binding binding : group) {
      build.span = program[binding.value].span;
      if (program.function_bound_by(binding)) {
        binding.kind = functions.empty() ? Binding::Kind::let_rec : Binding::Kind::and_rec;
        functions.push_back(binding);
      } else if (ExprId stand_in = stand_in_for(binding, code)) {
        code.push_back({binding.variable, build.coerce(stand_in, program[binding.variable].type)});
        continue;
      } else {
        independent.push_back({binding.variable, binding.value});
      }
      unbound.insert(binding.variable);
    }
    for (Binding& binding : independent) {
      forget_unbound(binding.value);
      unbound.erase(binding.variable);
    }
    for (const Bindings* part : {&independent, &functions, &fills})
      code.insert(code.end(), part->begin(), part->end());
  }

  // None if the value builds no block.
  ExprId stand_in_for(const Binding& binding, Bindings& code) {
    ExprId final = final_expression(program, binding.value);
    if (!builds_block(program, final)) return {};
    const Expr& built = program[final];
    if (is_empty_array(program, final)) {
      build.run(fills, binding.value);
      return build.constant(program.constant_of(final), built.type);
    }
    if (const auto* lambda = built.as<Lambda>())
      return forwarding_function(
          binding, program[lambda->function].descriptor_count > 0 ? word_type : built.type, code);
    const auto* make = built.op<mir::Make>();
    const Exprs& parts = built.operands();
    ShapeId open = make ? build.made_mutable(make->shape) : ShapeId();
    TypeId item = make ? word_type : build.type_of(parts.front());
    ExprId empty = build.primitive(make ? mir::Make{open} : built.as<Primitive>()->op,
                                   Exprs(parts.size(), build.placeholder(item)), built.type);
    // Other code takes the fields for immutable, so the optimiser must not see what they start as.
    ExprId block = build.atom(code, build.primitive(Opaque{}, {empty}, built.type));
    ExprId real = build.atom(fills, build.coerce(binding.value, built.type));
    for (uint32_t index = 0; index < parts.size(); ++index) {
      ExprId position = build.integer(index);
      ExprId part = make ? build.field(make->shape, index, real, item)
                         : build.primitive(mir::Operator::array_unsafe_get, {real, position}, item);
      build.run(fills,
                make ? build.set_field(open, index, block, part)
                     : build.primitive(mir::Operator::array_unsafe_set, {block, position, part}, unit_type));
    }
    return block;
  }

  // It calls whichever function is in a cell by then.
  ExprId forwarding_function(const Binding& binding, TypeId type, Bindings& code) {
    ShapeId shape = build.internal_shape("a recursive function", 1, true);
    VariableId cell = build.temporary(word_type);
    program[cell].is_global = program[binding.variable].is_global;
    code.push_back({cell, build.make(shape, {build.placeholder(word_type)}, word_type)});
    build.run(fills, build.set_field(shape, 0, build.use(cell), binding.value));
    return build.function({"(forward)"}, type, 1, [&](const Exprs& argument, TypeId result) {
      return build.apply(build.field(shape, 0, build.use(cell), type), argument, result);
    });
  }

  // An independent value may still mention a name, and then discard it.
  void forget_unbound(ExprId& id) {
    if (unbound.contains(program.variable_of(id))) id = build.placeholder(program[id].type);
    for_each_child(program, id, [&](ExprId& child) { forget_unbound(child); });
  }
};

void compile_recursive_data_in(ExprId id, Program& program) {
  auto is_recursive_data = [&](const Binding& binding) {
    return binding.kind != Binding::Kind::let && !program.function_bound_by(binding);
  };
  // Outer groups go first, while the inner ones still show what they build.
  rewrite_groups(program[id], is_recursive_data,
                 [&](std::span<Binding> group, Bindings& code) { GroupWriter{program}.write(group, code); });
  for_each_child(program, id, [&](ExprId child) { compile_recursive_data_in(child, program); });
}

}  // namespace

void compile_recursive_data(Program& program) {
  for (FunctionId function : program.outermost_functions())
    compile_recursive_data_in(program[function].body, program);
  program.stage = Stage::recursion;
}

}  // namespace miser::core
