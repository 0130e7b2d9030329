#include "passes/opt/globals.h"

#include <algorithm>
#include <set>

#include "ir/loops.h"
#include "ir/mir/verify.h"
#include "passes/opt/known_values.h"

namespace miser::opt {
namespace {

using namespace mir;

// This and make_blocks_static() give whether they changed anything.
bool drop_unread_globals(Program& program, const std::vector<FunctionId>& top_level) {
  Table<GlobalId, uint8_t> is_read(program.globals.size(), 0);
  for (const Function& function : program.functions) {
    for (const Instr& instr : instructions_of(function)) {
      if (const auto* read = instr.as<ReadGlobal>()) is_read[read->global] = 1;
    }
  }
  size_t dropped = 0;
  for (FunctionId function : top_level) {
    for (Block& block : program.functions[function].blocks) {
      dropped += std::erase_if(block.instrs, [&](const Instr& instr) {
        return instr.is<WriteGlobal>() && is_read[instr.as<WriteGlobal>()->global] == 0;
      });
    }
  }
  return dropped > 0;
}

// The blocks that are made once and that a global then holds, directly or inside other new blocks.
std::set<ValueId> find_lasting_blocks(const Function& function, const KnownValues& known) {
  Loops loops(cfg_of(function));
  Search<ValueId> held;
  for (const Instr& instr : instructions_of(function)) {
    if (instr.is<WriteGlobal>()) held.reach(instr.operands[0]);
  }
  std::set<ValueId> lasting;
  while (ValueId value = held.next()) {
    if (!known.is_new_block(value) || loops.innermost(known.block_of(value))) continue;
    lasting.insert(value);
    held.reach_all(known.definition(value)->operands);
  }
  return lasting;
}

// A mutable field whose first value is not a constant is written where the block used to be made.
std::optional<Constant> static_image(const Instr& make, const KnownValues& known, Program& program) {
  const Shape& shape = program.shapes[make.as<Make>()->shape];
  if (!shape.has_mutable_field()) return std::nullopt;
  Constant image{Constant::Kind::block, make.as<Make>()->shape.index};
  for (ValueId operand : make.operands) {
    ConstantId constant = known.constant(operand);
    if (!constant && !shape.is_mutable[image.items.size()]) return std::nullopt;
    image.items.push_back(constant ? constant : program.constants.integer(0));
  }
  return image;
}

bool make_blocks_static(Function& function, Program& program, Remarks& remarks) {
  bool changed = false;
  KnownValues known(function, program);
  std::set<ValueId> lasting = find_lasting_blocks(function, known);
  for (Block& block : function.blocks) {
    for (Instr& instr : std::exchange(block.instrs, {})) {
      auto image = instr.is<Make>() && lasting.contains(instr.result()) ? static_image(instr, known, program)
                                                                        : std::nullopt;
      if (!image) {
        block.instrs.push_back(std::move(instr));
        continue;
      }
      changed = true;
      remarks.done("blocks", instr.origin,
                   "this becomes static data: it is made once, and a global holds it");
      block.instrs.push_back(
          {Literal{program.constants.add_unique(*image)}, {}, instr.results, instr.origin});
      for (uint32_t field = 0; field < instr.operands.size(); ++field) {
        if (known.constant(instr.operands[field])) continue;
        block.instrs.push_back(
            {SetField{image->shape(), field}, {instr.result(), instr.operands[field]}, {}, instr.origin});
      }
    }
  }
  return changed;
}

// The static block that each value is, if any. A global that holds one is as good as its literal.
Table<ValueId, ConstantId> static_blocks_in(const Function& function, const Program& program) {
  Table<ValueId, ConstantId> blocks(function.types.size());
  for (const Instr& instr : instructions_of(function)) {
    ConstantId id = constant_of(instr, program);
    if (id && program.constants[id].identity != 0 && program.constants[id].kind == Constant::Kind::block)
      blocks[instr.result()] = id;
  }
  return blocks;
}

// A static `ref` or record that is never used but to read a field keeps the values that it starts with.
void fold_unwritten_blocks(Program& program, Remarks& remarks) {
  std::set<ConstantId> may_change;
  for (size_t index = 0; index < program.constants.size(); ++index) {
    for (ConstantId item : program.constants[ConstantId(index)].items) {
      if (program.constants[item].identity != 0) may_change.insert(item);
    }
  }
  std::vector<std::tuple<FunctionId, Instr*, ConstantId>> reads;
  for (FunctionId id : program.functions.ids()) {
    Table<ValueId, ConstantId> blocks = static_blocks_in(program.functions[id], program);
    auto lose = [&](ValueId value) {
      if (blocks[value]) may_change.insert(blocks[value]);
    };
    for (Instr& instr : instructions_of(program.functions[id])) {
      if (instr.is<Field>() && blocks[instr.operands[0]])
        reads.emplace_back(id, &instr, blocks[instr.operands[0]]);
      const auto* write = instr.as<WriteGlobal>();
      bool is_harmless = instr.is<Field>() || (write != nullptr && program.globals[write->global].value);
      if (!is_harmless) std::ranges::for_each(instr.operands, lose);
    }
    for_each_passing(program.functions[id], [&](ValueId argument, ValueId /*parameter*/) { lose(argument); });
  }
  for (auto [id, read, block] : reads) {
    const std::vector<ConstantId>& items = program.constants[block].items;
    uint32_t index = read->as<Field>()->index;
    if (may_change.contains(block) || index >= items.size() ||
        !can_hold(program.functions[id].types[read->result()], items[index], program))
      continue;
    remarks.function = id;
    remarks.done("reads", read->origin, "this is a constant: nothing writes it");
    *read = {Literal{items[index]}, {}, read->results, read->origin};
  }
}

}  // namespace

bool runs_once(FunctionId id, const Program& program) {
  const Function& function = program.functions[id];
  bool holds_phrases = !function.is_removed() && function.identity.runs_once;
  return id == program.main || holds_phrases ||
         any_instruction(function, std::mem_fn(&Instr::is<WriteGlobal>));
}

void note_constant_globals(FunctionId id, Program& program, Remarks& remarks) {
  if (!runs_once(id, program)) return;
  KnownValues known(program.functions[id], program);
  for (const Instr& instr : instructions_of(program.functions[id])) {
    if (!instr.is<WriteGlobal>()) continue;
    Global& global = program.globals[instr.as<WriteGlobal>()->global];
    if (!std::exchange(global.value, known.constant(instr.operands[0])) && global.value)
      remarks.done("constants", instr.origin, "`{}` is a constant", global.name);
  }
}

void optimise_globals(Program& program, Remarks& remarks, const FollowUp& simplify) {
  std::vector<FunctionId> top_level;
  for (FunctionId function : program.functions.ids()) {
    if (runs_once(function, program)) top_level.push_back(function);
  }
  // Simplifying also forwards a write to the reads below it, which may leave the global unread.
  auto find_constants = [&](FunctionId function) {
    simplify(function);
    note_constant_globals(function, program, remarks);
  };
  std::ranges::for_each(top_level, find_constants);
  bool changed = drop_unread_globals(program, top_level);
  for (FunctionId function : top_level) {
    changed |= make_blocks_static(program.functions[function], program, remarks);
    if (changed) find_constants(function);
  }
  fold_unwritten_blocks(program, remarks);
}

}  // namespace miser::opt
