// Gives each definition its chosen type, drops every cast, and puts one back wherever a use needs it.
#include "passes/to_cmm/float_registers.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "ir/cmm/builder.h"
#include "ir/cmm/signature.h"
#include "ir/edit.h"
#include "passes/to_cmm/float_webs.h"

namespace miser {
namespace {

using namespace cmm;
using lower_to_cmm::FloatChoice;

bool is_cast(const Instr& instr) {
  const auto* arithmetic = instr.as<Arithmetic>();
  return arithmetic != nullptr &&
         (arithmetic->op == Operator::float_of_bits || arithmetic->op == Operator::bits_of_float);
}

// Keeps the old signature, for indirect calls.
Function wrapper_of(FunctionId id, const Function& function) {
  Function wrapper = new_function(function.identity.name + ".words", function.types_of(function.parameters()),
                                  function.results);
  CodeBuilder(wrapper).finish(Call{id, true}, wrapper.parameters());
  return wrapper;
}

bool changes_signature(const Function& function, const FloatChoice& choice) {
  auto changes = [&](ValueId parameter) { return choice.values[parameter] != function.types[parameter]; };
  return choice.results != function.results || std::ranges::any_of(function.parameters(), changes);
}

void redirect_addresses(Program& program, Table<FunctionId, FloatChoice>& choices) {
  Table<FunctionId, FunctionId> targets(program.functions.size());
  auto redirect = [&](CodeAddress* address) {
    if (address == nullptr) return;
    FunctionId id = address->function;
    if (!targets[id] && changes_signature(program.functions[id], choices[id])) {
      targets[id] = program.functions.add(wrapper_of(id, program.functions[id]));
      choices.add({program.functions[targets[id]].types, program.functions[targets[id]].results});
    }
    address->function = targets[id] = targets[id] ? targets[id] : id;
  };
  for (Symbol& symbol : program.symbols) {
    for (DataItem& item : symbol.data) redirect(std::get_if<CodeAddress>(&item));
  }
  for (FunctionId id : program.functions.ids()) {
    for (Block& block : program.functions[id].blocks) {
      for (Instr& instr : block.instrs) redirect(instr.as<CodeAddress>());
    }
  }
}

void retype_definitions(Function& function, const FloatChoice& choice,
                        const Table<FunctionId, FloatChoice>& all) {
  function.results = choice.results;
  for (const Block& block : function.blocks) {
    for (ValueId parameter : block.parameters) function.types[parameter] = choice.values[parameter];
    for (const Instr& instr : block.instrs) {
      if (const auto* load = instr.as<Load>(); load != nullptr && load->width == Width::word) {
        function.types[instr.result()] = choice.values[instr.result()];
      }
      const auto* call = instr.as<Call>();
      for (size_t i = 0; call != nullptr && i < instr.results.size(); ++i) {
        function.types[instr.results[i]] = all[call->callee].results[i];
      }
    }
  }
}

class CastPlacer {
 public:
  CastPlacer(Function& function, const Program& program)
      : function_(function), program_(program), code_(function), constants_(function.types.size()) {}

  void run() {
    drop_casts();
    // A block that is added to hold casts is visited too.
    for (code_.block = entry_block; code_.block.index < function_.blocks.size(); ++code_.block.index) {
      std::vector<Instr> instrs = std::exchange(block().instrs, {});
      for (Instr& instr : instrs) {
        code_.origin = instr.origin;
        convert(instr.operands, instr.is<Opaque>() ? std::vector{function_.types[instr.result()]}
                                                   : signature_of(instr, function_, program_).operands);
        if (&instr == &instrs.back()) {
          place_terminator(std::move(instr));
        } else {
          block().instrs.push_back(std::move(instr));
        }
      }
    }
  }

 private:
  Block& block() { return function_.blocks[code_.block]; }

  void drop_casts() {
    Replacements uncast;
    for (Block& each : function_.blocks) {
      for (const Instr& instr : each.instrs) {
        if (is_cast(instr)) uncast.replace(instr.result(), instr.operands[0]);
        if (const auto* integer = instr.as<Integer>()) constants_[instr.result()] = integer->value;
        if (const auto* real = instr.as<Float>())
          constants_[instr.result()] = std::bit_cast<int64_t>(real->value);
      }
      std::erase_if(each.instrs, is_cast);
    }
    uncast.apply(function_);
  }

  ValueId converted(ValueId value, Type type) {
    if (function_.types[value] == type) return value;
    bool to_float = type == Type::floating;
    if (value.index < constants_.size() && constants_[value]) {
      int64_t bits = *constants_[value];
      return to_float ? code_.floating(Float{std::bit_cast<double>(bits)}) : code_.integer(bits);
    }
    return to_float ? code_.float_of_bits(value) : code_.bits_of_float(value);
  }

  void convert(Values& values, const std::vector<Type>& types) {
    for (size_t i = 0; i < values.size(); ++i) values[i] = converted(values[i], types[i]);
  }

  void place_terminator(Instr last) {
    if (auto* call = last.as<Call>(); call != nullptr && call->is_tail) {
      const std::vector<Type>& returned = program_.functions[call->callee].results;
      if (returned != function_.results) {
        call->is_tail = false;
        Values results = code_.raising(*call, last.operands, returned);
        convert(results, function_.results);
        return code_.finish(Return{}, results);
      }
    }
    for (size_t index = 0; index < block().edges.size(); ++index) convert_edge(last, index);
    block().instrs.push_back(std::move(last));
  }

  // A cast goes on the edge itself if it can, so that the other edges do not pay for it.
  void convert_edge(const Instr& last, size_t index) {
    Edge edge = block().edges[index];
    std::vector<Type> wanted = function_.types_of(function_.blocks[edge.target].parameters);
    if (wanted == function_.types_of(edge.arguments)) return;
    bool raises = index + 1 == block().edges.size() && may_raise(last, program_);
    if (last.is<Jump>() || raises) return convert(block().edges[index].arguments, wanted);
    BlockId middle = function_.blocks.add({.instrs = {{Jump{}, {}, {}, last.origin}}, .edges = {edge}});
    block().edges[index] = {middle};
  }

  Function& function_;
  const Program& program_;
  CodeBuilder code_;
  Table<ValueId, std::optional<int64_t>> constants_;
};

bool calls_with_floats(const Function& function, const Program& program) {
  auto has_floats = [](const Function& callee) {
    auto is_float = [&](ValueId value) { return callee.types[value] == Type::floating; };
    return std::ranges::count(callee.results, Type::floating) > 0 ||
           std::ranges::any_of(callee.parameters(), is_float);
  };
  for (const Block& block : function.blocks) {
    for (const Instr& instr : block.instrs) {
      if (instr.is<Call>() && has_floats(program.functions[instr.as<Call>()->callee])) return true;
    }
  }
  return has_floats(function);
}

}  // namespace

void use_float_registers(Program& program) {
  Table<FunctionId, FloatChoice> choices = lower_to_cmm::choose_floats(program);
  redirect_addresses(program, choices);
  for (FunctionId id : program.functions.ids())
    retype_definitions(program.functions[id], choices[id], choices);
  for (Function& function : program.functions) {
    if (function.is_removed()) continue;
    if (std::ranges::count(function.types, Type::floating) > 0 || calls_with_floats(function, program))
      CastPlacer(function, program).run();
  }
}

}  // namespace miser
