#include "commands/compiler.h"
#include "ir/edit.h"

using namespace miser;

// The value that the load must give, or none.
ValueId field_read_by(const cmm::Load& load, const Values& fields) {
  if (!load.is_immutable || load.width != cmm::Width::word) return {};
  if (load.offset < 0 || load.offset % 8 != 0 || size_t(load.offset / 8) >= fields.size()) return {};
  return fields[load.offset / 8];
}

void read_fields(cmm::Function& function, const cmm::Program& /*program*/, Remarks& remarks) {
  Table<ValueId, Values> fields_of(function.types.size());
  Replacements replacements;
  for (BlockId block : cfg_of(function).order) {
    for (const cmm::Instr& instr : function.blocks[block].instrs) {
      if (instr.is<cmm::Alloc>()) fields_of[instr.result()] = instr.operands;
      const auto* load = instr.as<cmm::Load>();
      if (load == nullptr) continue;
      ValueId field = field_read_by(*load, fields_of[replacements(instr.operands[0])]);
      if (field && function.types[field] == function.types[instr.result()]) {
        replacements.replace(instr.result(), field);
        remarks.done("loads", instr.origin, "this field is read from its `alloc`");
      }
    }
  }
  replacements.apply(function);
}

int main(int count, char** words) {
  run_compiler(count, words, [](PipelineEditor& passes, Options& /*defaults*/) {
    passes.add_after("floats", {"read-fields", "read fields from their alloc", Form::cmm, Form::cmm,
                                each_cmm_function<read_fields>, 2});
    passes.remove("loads");
  });
}
