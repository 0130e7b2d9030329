#include "backend/emit/function.h"

#include "runtime/layout.h"

namespace miser::machine {

void FunctionEmitter::run() {
  std::string name = out_.name_of(id_);
  out_.set_function(id_, !variables_.by_word().empty());
  frames_.start_function();
  out_.put(".p2align", "5");
  if (id_ == out_.program.main || out_.has_parts()) out_.put(".globl", name);
  out_.put(".type", name, "@function");
  Origin start = function_.blocks[entry_block].instrs.front().origin;
  if (prologue_length_ > 0) {  // gdb's `step` runs on to the next line if a function starts inside one.
    out_.set_origin(start, Writer::Stop::in_prologue);
    write_filler();
  }
  out_.label(name);
  if (prologue_length_ == 0) out_.set_origin(start);
  out_.put(".cfi_startproc");
  Table<BlockId, uint8_t> has_label = find_jump_targets();
  for (BlockId block : function_.blocks.ids()) {
    block_ = block;
    write_block(has_label[block] != 0);
  }
  for (const SlowPath& path : slow_paths_) {
    out_.label(path.label);
    out_.set_origin(path.instr->origin, Writer::Stop::not_here);
    has_frame_ = path.has_frame;
    describe_frame();
    write_slow_path(path);
    write_jump(path.back);
  }
  out_.put(".cfi_endproc");
  out_.put(".size", name, ".-" + name);
  write_tables();
  out_.set_function({});
}

Table<BlockId, uint8_t> FunctionEmitter::find_jump_targets() const {
  Table<BlockId, uint8_t> is_target(function_.blocks.size(), 0);
  for (BlockId id : function_.blocks.ids()) {
    const Block& block = function_.blocks[id];
    for (const Edge& edge : block.edges) {
      bool is_by_address = ends_with(block, Opcode::jump_table) || function_.notes[edge.target].is_landing;
      if (is_by_address || !follows(id, edge.target)) is_target[edge.target] = 1;
    }
  }
  return is_target;
}

void FunctionEmitter::write_block(bool has_label) {
  const Block& block = function_.blocks[block_];
  const BlockNotes& notes = function_.notes[block_];
  size_t counted = out_.instruction_count();
  if (notes.is_aligned) align_loop(block_);
  if (has_label) out_.label(label_of(block_));
  has_frame_ = notes.has_frame;
  if (notes.is_landing) write_landing();
  describe_frame();
  size_t prologue = block_ == entry_block ? prologue_length_ : 0;
  for (size_t index = 0; index < block.instrs.size(); ++index) {
    using enum Writer::Stop;
    const Instr& instr = block.instrs[index];
    if (index == prologue && prologue > 0) {
      out_.set_origin(instr.origin, first);
    } else if (index >= prologue) {
      out_.set_origin(instr.origin, variables_.is_in_pattern(instr.origin.span) ? not_here : may);
    }
    if (instr.op.opcode == Opcode::enter || instr.op.opcode == Opcode::leave)
      has_frame_ = instr.op.opcode == Opcode::enter;
    is_terminator(instr) && !block.edges.empty() ? write_with_edges(instr, block.edges) : write(instr);
    out_.record_length(block_, out_.instruction_count() - counted);
    counted = out_.instruction_count();
  }
}

void FunctionEmitter::write_with_edges(const Instr& instr, const std::vector<Edge>& edges) {
  BlockId next = edges[0].target;
  if (instr.op.opcode == Opcode::jump_table) {
    tables_.push_back(block_);
    return write_table_jump(instr, label_of(block_) + "table");
  }
  if (instr.op.opcode == Opcode::invoke) write_invoke(instr, edges[1].target);
  if (instr.op.opcode == Opcode::branch && next != edges[1].target) {
    bool is_negated = follows(block_, next);
    write_branch(instr, is_negated, edges[is_negated ? 1 : 0].target);
    next = edges[is_negated ? 0 : 1].target;
  }
  if (!follows(block_, next)) write_jump(label_of(next));
}

void FunctionEmitter::write_tables() {
  if (tables_.empty()) return;
  out_.put(".section", ".data.rel.ro");
  out_.put(".p2align", "3");
  for (BlockId block : tables_) {
    out_.label(label_of(block) + "table");
    for (const Edge& edge : function_.blocks[block].edges) out_.put(".quad", label_of(edge.target));
  }
  out_.put(".text");
}

const FunctionEmitter::SlowPath& FunctionEmitter::add_slow_path(const Instr& instr) {
  return slow_paths_.emplace_back(SlowPath{out_.new_label(), out_.new_label(), &instr, has_frame_});
}

int64_t FunctionEmitter::depth_of_frame() const { return int64_t(frame_.size) + layout::word_bytes; }

void FunctionEmitter::note_depth(int64_t bytes) {
  if (std::exchange(depth_, bytes) != bytes) out_.put(".cfi_def_cfa_offset", std::to_string(bytes));
}

int64_t FunctionEmitter::offset_of_cell(const Instr& allocation) {
  return in_magazine(allocation, offsetof(layout::Magazine, cells)) +
         allocation.op.spare_cells * layout::word_bytes;
}

int64_t FunctionEmitter::in_magazine(const Instr& instr, size_t field) {
  return int64_t(offsetof(layout::Heap, magazines) + instr.op.number * sizeof(layout::Magazine) + field);
}

}  // namespace miser::machine
