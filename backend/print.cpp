// Machine code as text. After allocation each value is followed by its location:
//
//     v5:rax = add v3:rax, [v1:rdi + 8]
#include <fmt/core.h>

#include <bit>

#include "backend/backend.h"

namespace miser::machine {
namespace {

class Printer {
 public:
  Printer(const Program& program, const Function& function) : program_(program), function_(function) {}

  Listing list() const {
    std::string title = "function " + function_.identity.name;
    if (program_.stage == Stage::laid_out)
      title += fmt::format("  ; frame of {} bytes", function_.frame.size);
    Listing listing{{title}};
    for (BlockId id : function_.blocks.ids()) {
      const Block& block = function_.blocks[id];
      listing.push_back({heading(id), id});
      for (const Instr& instr : block.instrs)
        listing.push_back({"  " + instruction(instr), id, instr.origin});
      for (const Edge& edge : block.edges) {
        listing.back().text +=
            fmt::format("{} b{}", &edge == block.edges.data() ? " ->" : ",", edge.target.index);
        if (!edge.arguments.empty())
          listing.back().text += '(' + values(edge.arguments, {}, 0, edge.arguments.size()) + ')';
      }
    }
    return listing;
  }

 private:
  std::string heading(BlockId id) const {
    const Values& parameters = function_.blocks[id].parameters;
    std::string text = fmt::format("b{}", id.index);
    if (!parameters.empty()) {
      bool has_locations = program_.stage == Stage::allocated;
      text += '(' +
              values(parameters, has_locations ? function_.parameter_locations[id] : std::vector<Location>(),
                     0, parameters.size()) +
              ')';
    }
    const BlockNotes& notes = function_.notes[id];
    return fmt::format("{}:  ; frequency {:.3g}{}", text, notes.frequency,
                       notes.is_landing ? ", landing"
                       : notes.is_cold  ? ", cold"
                                        : "");
  }

  std::string constant(const Constant& known) const {
    std::string offset = known.number == 0 ? "" : fmt::format("{:+}", known.number);
    switch (known.kind) {
      case Constant::Kind::floating: return fmt::format("{:#}", std::bit_cast<double>(known.number));
      case Constant::Kind::symbol: return '&' + program_.symbols[cmm::SymbolId(known.id)].name + offset;
      case Constant::Kind::code: return '&' + program_.functions[FunctionId(known.id)].identity.name;
      case Constant::Kind::slot: return fmt::format("&slot{}{}", known.id, offset);
      default: return std::to_string(known.number);
    }
  }

  static std::string place(Location location) {
    switch (location.kind) {
      case Location::Kind::reg: return std::string(name_of(location.reg()).substr(1));
      case Location::Kind::spill: return fmt::format("spill{}", location.index);
      case Location::Kind::overflow: return fmt::format("overflow{}", location.index);
      case Location::Kind::outgoing: return fmt::format("outgoing{}", location.index);
      default: return "";
    }
  }

  std::string value(ValueId id, const std::vector<Location>& locations, size_t index) const {
    std::string name =
        function_.is_constant(id) ? constant(function_.constants[id]) : fmt::format("v{}", id.index);
    std::string where = index < locations.size() ? place(locations[index]) : "";
    return where.empty() ? name : name + ':' + where;
  }

  // The first `count` values, whose locations start at `first`.
  std::string values(const Values& ids, const std::vector<Location>& locations, size_t first,
                     size_t count) const {
    std::string text;
    for (size_t index = 0; index < count; ++index) {
      text.append(index == 0 ? "" : ", ").append(value(ids[index], locations, first + index));
    }
    return text;
  }

  std::string memory(const Instr& instr) const {
    const Memory& memory = *instr.op.memory;
    size_t index = plain_operand_count(instr);
    std::string text = memory.has_base ? value(instr.operands[index], instr.op.locations, index)
                                       : constant(memory.displacement);
    if (memory.scale != 0) {
      text += fmt::format(" + {} * {}",
                          value(instr.operands.back(), instr.op.locations, instr.operands.size() - 1),
                          memory.scale);
    }
    if (memory.has_base && memory.displacement.number != 0)
      text += fmt::format(" + {}", memory.displacement.number);
    return '[' + text + ']';
  }

  std::string operation(const Instr& instr) const {
    const Op& op = instr.op;
    std::string name(name_of(op.opcode));
    if (has_test(instr)) {
      static constexpr std::string_view kinds[] = {"cmp", "test", "ucomisd"};
      return fmt::format("{}.{}.{}", name, kinds[size_t(op.test.kind)], name_of(op.test.condition));
    }
    if (op.opcode == Opcode::allocate) return fmt::format("{} magazine{}", name, op.number);
    if (op.opcode == Opcode::raise && !op.tracing) return name + "_notrace";
    if (FunctionId callee = direct_callee(instr))
      return name + ' ' + program_.functions[callee].identity.name;
    if (!has_callee(instr)) return name;
    return name + (op.callee.kind == Callee::Kind::indirect
                       ? ".indirect"
                       : ".c " + program_.externals[ExternalId(op.callee.id)]);
  }

  std::string instruction(const Instr& instr) const {
    const std::vector<Location>& locations = instr.op.locations;
    std::string text = values(instr.results, locations, instr.operands.size(), instr.results.size());
    text += (text.empty() ? "" : " = ") + operation(instr);
    size_t plain = plain_operand_count(instr);
    if (plain > 0) text += ' ' + values(instr.operands, locations, 0, plain);
    if (instr.op.memory) text += (plain > 0 ? ", " : " ") + memory(instr);
    if (instr.op.opcode == Opcode::move) text += " to " + place(locations[1]);
    return text;
  }

  const Program& program_;
  const Function& function_;
};

}  // namespace

Listing list(const Program& program, const Function& function) { return Printer(program, function).list(); }

std::string print(const Program& program, const Function& function) {
  return to_string(list(program, function));
}

std::string print(const Program& program) {
  std::string text;
  for (const Function& function : program.functions) {
    if (!function.is_removed()) text.append(text.empty() ? "" : "\n").append(print(program, function));
  }
  return text;
}

}  // namespace miser::machine
