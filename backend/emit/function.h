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
  FunctionEmitter(Writer& out, FrameTable& frames, FunctionId id, int64_t entry_depth)
      : out_(out), frames_(frames), id_(id), depth_(entry_depth) {}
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

  // Offsets in the Heap: of a field of the instruction's magazine, and of an allocation's cell, less a word
  // for each that is left in the magazine.
  static int64_t in_magazine(const Instr& instr, size_t field);
  static int64_t offset_of_cell(const Instr& allocation);

  Writer& out_;
  FrameTable& frames_;
  const FunctionId id_;
  const Function& function_ = out_.program.functions[id_];
  const Frame& frame_ = function_.frame;
  BlockId block_;
  bool has_frame_ = false;

 private:
  static bool follows(BlockId block, BlockId next) { return next.index == block.index + 1; }
  Table<BlockId, uint8_t> find_jump_targets() const;
  void write_block(bool has_label);
  void write_with_edges(const Instr& instr, const std::vector<Edge>& edges);
  void write_tables();

  FrameVariables variables_{out_, id_};
  size_t prologue_length_ = variables_.prologue_length();
  size_t first_label_ = out_.reserve_labels(function_.blocks.size());
  int64_t depth_;
  std::vector<SlowPath> slow_paths_;
  std::vector<BlockId> tables_;
};

}  // namespace miser::machine
