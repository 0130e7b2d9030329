// Writes one function: its symbol, labels, line numbers and tables, and the order of its parts. A target
// fills in the instructions.
#pragma once

#include <string>
#include <vector>

#include "backend/emit/frame_table.h"
#include "backend/emit/variables.h"
#include "backend/emit/writer.h"

namespace miser::machine {

class FunctionEmitter {
 public:
  // A call of the function has pushed `entry_depth` bytes.
  FunctionEmitter(Writer& out, FrameTable& frames, const Program& program, FunctionId id,
                  int64_t entry_depth);
  virtual ~FunctionEmitter() = default;

  void run();

 protected:
  // Of an allocation or a barrier, say. It goes after the function's own code, and ends with a jump back.
  struct SlowPath {
    std::string label;
    std::string back;
    const Instr* instr;
    bool has_frame;
  };

  virtual void write_filler() = 0;  // An instruction that does nothing.
  virtual void align_loop(BlockId top) = 0;
  virtual void describe_frame() = 0;  // Tells the unwinder of has_frame_, where code does not follow on.
  virtual void write_landing() = 0;   // Raising has popped the handler record, and all below it.
  virtual void write(const Instr& instr) = 0;  // One that has no edges.
  virtual void write_jump(std::string_view label) = 0;
  virtual void write_branch(const Instr& instr, bool is_negated, BlockId target) = 0;
  virtual void write_table_jump(const Instr& instr, const std::string& table) = 0;
  // The handler is linked only for the call, so entering and leaving a `try` are free.
  virtual void write_invoke(const Instr& instr, BlockId landing) = 0;
  virtual void write_slow_path(const SlowPath& path) = 0;

  std::string label_of(BlockId block) const { return Writer::local_label(first_label_ + block.index); }
  const SlowPath& add_slow_path(const Instr& instr);

  // How far the stack pointer is below where it was before the function was called.
  int64_t depth() const { return depth_; }
  int64_t depth_of_frame() const;
  void note_depth(int64_t bytes);  // Tells the unwinder.

  // Neighbouring allocations from one magazine share one test and one change of its count, which each would
  // otherwise wait for. The first takes the cells of all, and each has its own place among them.
  struct Cells {
    int64_t taken;
    int64_t offset;  // In the Heap, less a word for each that is left in the magazine.
  };
  Cells cells_of(const Instr& allocation);

  // The offset in the Heap of a field of the instruction's magazine.
  static int64_t in_magazine(const Instr& instr, size_t field);

  Writer& out_;
  FrameTable& frames_;
  const Program& program_;
  const Function& function_;
  const Frame& frame_;
  BlockId block_;
  bool has_frame_ = false;

 private:
  bool follows(BlockId next) const { return next.index == block_.index + 1; }
  Table<BlockId, uint8_t> find_jump_targets() const;
  void write_block(bool has_label);
  void write_with_edges(const Instr& instr, const std::vector<Edge>& edges);
  void write_tables();

  FunctionId id_;
  FrameVariables variables_;
  size_t prologue_length_;
  size_t first_label_;
  int64_t depth_;
  int64_t spare_cells_ = 0;  // Taken for the allocations to come.
  std::vector<SlowPath> slow_paths_;
  std::vector<BlockId> tables_;
};

}  // namespace miser::machine
