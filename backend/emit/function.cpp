#include "backend/emit/function.h"

#include <fmt/core.h>

#include <algorithm>

#include "backend/emit/instructions.h"
#include "backend/emit/variables.h"
#include "runtime/layout.h"

namespace miser::machine {
namespace {

constexpr int64_t word = layout::word_bytes;
constexpr size_t cache_line_bytes = 64;
constexpr size_t typical_instruction_bytes = 5;
constexpr std::string_view handler_register = "%r15";

class FunctionEmitter {
 public:
  FunctionEmitter(Writer& out, FrameTable& frames, const Program& program, FunctionId id)
      : out_(out),
        frames_(frames),
        program_(program),
        id_(id),
        function_(program.functions[id]),
        frame_(function_.frame),
        instructions_(out, function_),
        variables_(program, id, out.options()),
        prologue_length_(variables_.prologue_length()),
        first_label_(out.reserve_labels(function_.blocks.size())) {}

  void run() {
    std::string name = out_.name_of(id_);
    out_.set_function(id_, !variables_.by_word().empty());
    frames_.start_function(function_);
    out_.put(".p2align", "5");
    if (id_ == program_.main) out_.put(".globl", name);
    out_.put(".type", name, "@function");
    Origin start = function_.blocks[entry_block].instrs.front().origin;
    if (prologue_length_ > 0) {  // gdb's `step` runs on to the next line if a function starts inside one.
      out_.set_origin(start, Writer::Stop::in_prologue);
      out_.put("nop");
    }
    out_.label(name);
    if (prologue_length_ == 0) out_.set_origin(start);
    out_.put(".cfi_startproc");
    Table<BlockId, uint8_t> has_label = find_jump_targets();
    for (BlockId block : function_.blocks.ids()) write_block(block, has_label[block] != 0);
    write_slow_paths();
    out_.put(".cfi_endproc");
    out_.put(".size", name, ".-" + name);
    write_tables();
    out_.set_function({});
  }

 private:
  // Of an allocation or a barrier. It goes after the function's own code.
  struct SlowPath {
    std::string label;
    std::string back;
    const Instr* instr;
    int64_t stack_bytes;
  };

  std::string label_of(BlockId block) const { return Writer::local_label(first_label_ + block.index); }
  static bool follows(BlockId block, BlockId next) { return next.index == block.index + 1; }

  Table<BlockId, uint8_t> find_jump_targets() const {
    Table<BlockId, uint8_t> is_target(function_.blocks.size(), 0);
    for (BlockId id : function_.blocks.ids()) {
      const Block& block = function_.blocks[id];
      bool may_fall_through = block.terminator().op.opcode != Opcode::jump_table;
      for (const Edge& edge : block.edges) {
        if (!may_fall_through || !follows(id, edge.target) || function_.notes[edge.target].is_landing)
          is_target[edge.target] = 1;
      }
    }
    return is_target;
  }

  // Tells the unwinder how far rsp is below the return address.
  void note_stack(int64_t bytes) {
    if (std::exchange(stack_bytes_, bytes) != bytes)
      out_.put(".cfi_def_cfa_offset", std::to_string(bytes + word));
  }

  // About how long the loop is, unless it makes a call or its last block starts beyond a cache line.
  std::optional<size_t> bytes_of_short_loop(BlockId top) const {
    size_t bytes = 0;
    for (BlockId id = top; id.index < function_.blocks.size() && bytes < cache_line_bytes; ++id.index) {
      const Block& block = function_.blocks[id];
      if (std::any_of(block.instrs.begin(), block.instrs.end(), is_call)) break;
      bytes += block.instrs.size() * typical_instruction_bytes;
      auto closes_loop = [&](const Edge& edge) { return edge.target == top; };
      if (std::any_of(block.edges.begin(), block.edges.end(), closes_loop)) return bytes;
    }
    return std::nullopt;
  }

  // A short loop runs fastest from one cache line, so it skips to the next if it might not fit in this one.
  // Any other gains less than it costs to run the padding at each entry.
  void align_loop(BlockId top) {
    if (std::optional<size_t> bytes = bytes_of_short_loop(top)) {
      out_.put(".p2align", fmt::format("6,,{}", std::min(*bytes, cache_line_bytes - 1)));
    }
    out_.put(".p2align", "4");
  }

  void write_block(BlockId id, bool has_label) {
    const BlockNotes& notes = function_.notes[id];
    if (notes.is_aligned) align_loop(id);
    if (has_label) out_.label(label_of(id));
    if (notes.is_landing) {  // Raising popped the handler record.
      note_stack(frame_.size - frame_.spills);
      out_.put("subq", immediate(frame_.spills), "%rsp");
    }
    note_stack(notes.has_frame ? frame_.size : 0);
    const std::vector<Instr>& instrs = function_.blocks[id].instrs;
    size_t prologue = id == entry_block ? prologue_length_ : 0;
    for (size_t index = 0; index < instrs.size(); ++index) {
      if (index >= prologue) set_origin(instrs[index].origin, index == prologue && prologue > 0);
      write(id, instrs[index]);
    }
  }

  void set_origin(Origin origin, bool ends_prologue = false) {
    using enum Writer::Stop;
    out_.set_origin(origin, ends_prologue ? first : variables_.is_in_pattern(origin.span) ? not_here : may);
  }

  void write(BlockId block, const Instr& instr) {
    const std::vector<Edge>& edges = function_.blocks[block].edges;
    switch (instr.op.opcode) {
      case Opcode::enter: return write_enter();
      case Opcode::leave: out_.put("addq", immediate(frame_.size), "%rsp"); return note_stack(0);
      case Opcode::allocate: return write_allocation(instr);
      case Opcode::store_pointer: write_barrier(instr); return instructions_.write(instr);
      case Opcode::trace: return call_at_site(layout::trace_symbol, instr);
      case Opcode::call: return write_call(instr);
      case Opcode::tail_call: return out_.put("jmp", callee_of(instr));
      case Opcode::invoke: write_invoke(instr, edges[1].target); return write_jump(block, edges[0].target);
      case Opcode::jump: return write_jump(block, edges[0].target);
      case Opcode::branch: return write_branch(block, instr, edges[0].target, edges[1].target);
      case Opcode::jump_table: return write_table_jump(block, instr);
      case Opcode::ret: return out_.put("ret");
      case Opcode::raise: return write_raise(instr);
      case Opcode::trap: return out_.put("ud2");
      default: return instructions_.write(instr);
    }
  }

  // A large frame is touched as it grows, so that it cannot step over the guard.
  void write_enter() {
    while (frame_.size - stack_bytes_ > layout::stack_probe_bytes) {
      out_.put("subq", immediate(layout::stack_probe_bytes), "%rsp");
      note_stack(stack_bytes_ + layout::stack_probe_bytes);
      out_.put("cmpb", "$0", on_stack(0));
    }
    out_.put("subq", immediate(frame_.size - stack_bytes_), "%rsp");
    note_stack(frame_.size);
  }

  // ---- Branches ----

  void write_jump(BlockId block, BlockId target) {
    if (!follows(block, target)) out_.put("jmp", label_of(target));
  }

  void write_branch(BlockId block, const Instr& instr, BlockId taken, BlockId other) {
    if (taken == other) return write_jump(block, taken);
    Condition condition = instructions_.write_test(instr);
    if (follows(block, taken)) {
      std::swap(taken, other);
      condition = negated(condition);
    }
    if (condition == Condition::ordered_e) {
      std::string unordered = out_.new_label();
      out_.put("jp", unordered);
      out_.put("je", label_of(taken));
      out_.label(unordered);
    } else if (condition == Condition::unordered_or_ne) {
      out_.put("jp", label_of(taken));
      out_.put("jne", label_of(taken));
    } else {
      out_.put(std::string("j").append(name_of(condition)), label_of(taken));
    }
    write_jump(block, other);
  }

  void write_table_jump(BlockId block, const Instr& instr) {
    tables_.push_back(block);
    out_.put("leaq", label_of(block) + "table(%rip)", name_of(scratch));
    out_.put("jmp", fmt::format("*({},{},8)", name_of(scratch), instructions_.operand(instr, 0)));
  }

  void write_tables() {
    if (tables_.empty()) return;
    out_.put(".section", ".data.rel.ro");
    out_.put(".p2align", "3");
    for (BlockId block : tables_) {
      out_.label(label_of(block) + "table");
      for (const Edge& edge : function_.blocks[block].edges) out_.put(".quad", label_of(edge.target));
    }
    out_.put(".text");
  }

  // ---- Calls and exceptions ----

  std::string callee_of(const Instr& instr) {
    if (FunctionId callee = direct_callee(instr)) return out_.name_of(callee);
    return '*' + instructions_.operand(instr, instr.operands.size() - 1);
  }

  void write_call(const Instr& instr) {
    if (instr.op.callee.kind != Callee::Kind::external) return call_at_site(callee_of(instr), instr);
    ExternalId external(instr.op.callee.id);
    std::string callee = out_.name_of(external) + "@PLT";
    out_.put("cmpb", "$0", on_stack(-layout::stack_probe_bytes));
    if (!frames_.may_raise(external)) return out_.put("call", callee);
    out_.put("movq", "%rsp", fmt::format("{}(%rip)", layout::c_caller_symbol));
    call_at_site(callee, instr);
  }

  // A backtrace can start at this call, or pass through it.
  void call_at_site(std::string_view callee, const Instr& instr) {
    out_.put("call", callee);
    frames_.add_site(instr, stack_bytes_);
  }

  // The handler is linked only for the call, so entering and leaving a `try` are free.
  void write_invoke(const Instr& instr, BlockId landing) {
    out_.put("leaq", label_of(landing) + "(%rip)", name_of(scratch));
    out_.put("movq", handler_register, on_stack(frame_.handler));
    out_.put("movq", name_of(scratch), on_stack(frame_.handler + word));
    if (frame_.handler == 0) {
      out_.put("movq", "%rsp", handler_register);
    } else {
      out_.put("leaq", on_stack(frame_.handler), handler_register);
    }
    write_call(instr);
    out_.put("movq", on_stack(frame_.handler), handler_register);
  }

  void write_raise(const Instr& instr) {
    if (instr.op.tracing) return call_at_site(layout::throw_symbol, instr);
    out_.put("movq", handler_register, "%rsp");
    out_.put("popq", handler_register);
    out_.put("popq", "%rcx");
    out_.put("jmp", "*%rcx");
  }

  // ---- The heap: see runtime/layout.h ----

  const SlowPath& add_slow_path(const Instr& instr) {
    return slow_paths_.emplace_back(SlowPath{out_.new_label(), out_.new_label(), &instr, stack_bytes_});
  }

  static std::string in_magazine(const Instr& instr, size_t field, std::string_view index = "") {
    size_t offset = offsetof(layout::Heap, magazines) + instr.op.number * sizeof(layout::Magazine) + field;
    return index.empty() ? fmt::format("{}(%r14)", offset) : fmt::format("{}(%r14,{},8)", offset, index);
  }

  void write_allocation(const Instr& instr) {
    const SlowPath& refill = add_slow_path(instr);
    std::string count = in_magazine(instr, offsetof(layout::Magazine, count));
    std::string_view cell = name_of(result_location(instr).reg());
    out_.label(refill.back);
    out_.put("movq", count, cell);
    out_.put("subq", "$1", cell);
    out_.put("jb", refill.label);
    out_.put("movq", cell, count);
    out_.put("movq", in_magazine(instr, offsetof(layout::Magazine, cells), cell), cell);
    if (!program_.counts_allocations) return;
    out_.put("incq", fmt::format("{}(%rip)", layout::allocations_symbol));
    out_.put("addq", immediate(layout::cell_bytes_in(instr.op.number)),
             fmt::format("{}(%rip)", layout::allocated_bytes_symbol));
  }

  // Sets the zero flag if the value cannot be young.
  void write_page_test(const Instr& store) {
    out_.put("movq", instructions_.operand(store, 0), name_of(scratch));
    out_.put("shrq", immediate(layout::page_shift), name_of(scratch));
    out_.put("andl", immediate(UINT16_MAX), name_of(scratch, 4));
    out_.put("cmpw", "$0",
             fmt::format("{}(%r14,{},2)", offsetof(layout::Heap, young_pages), name_of(scratch)));
  }

  // A new cell is young, so the quick test is then of the slot: when a list is built from its front, that
  // came from the same magazine.
  void write_barrier(const Instr& store) {
    const SlowPath& remember = add_slow_path(store);
    if (store.op.number >= 0) {
      out_.put("leaq", instructions_.operand(store, 1), name_of(scratch));
      out_.put("subq", in_magazine(store, offsetof(layout::Magazine, young_start)), name_of(scratch));
      out_.put("cmpq", in_magazine(store, offsetof(layout::Magazine, young_bytes)), name_of(scratch));
      out_.put("jae", remember.label);
    } else {
      write_page_test(store);
      out_.put("jne", remember.label);
    }
    out_.label(remember.back);
  }

  void write_slow_paths() {
    for (const auto& [label, back, instr, stack_bytes] : slow_paths_) {
      out_.label(label);
      out_.set_origin(instr->origin, Writer::Stop::not_here);
      note_stack(stack_bytes);
      if (instr->op.opcode == Opcode::allocate) {
        out_.put("call", fmt::format("{}{}", layout::refill_symbol_prefix, instr->op.number));
      } else {
        if (instr->op.number >= 0) {
          write_page_test(*instr);
          out_.put("je", back);
        }
        out_.put("leaq", instructions_.operand(*instr, 1), name_of(scratch));
        out_.put("call", layout::remember_symbol);
      }
      out_.put("jmp", back);
    }
  }

  Writer& out_;
  FrameTable& frames_;
  const Program& program_;
  FunctionId id_;
  const Function& function_;
  const Frame& frame_;
  InstructionWriter instructions_;
  FrameVariables variables_;
  size_t prologue_length_;
  size_t first_label_;
  int64_t stack_bytes_ = 0;
  std::vector<SlowPath> slow_paths_;
  std::vector<BlockId> tables_;
};

}  // namespace

void emit_function(Writer& out, FrameTable& frames, const Program& program, FunctionId id) {
  FunctionEmitter(out, frames, program, id).run();
}

}  // namespace miser::machine
