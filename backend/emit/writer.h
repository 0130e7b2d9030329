// The assembly text as it grows, with its labels, line numbers and constants.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "backend/backend.h"

namespace miser::machine {

// symbols.cpp. Each is the source name, `Main.Inner.f`, as a debugger or a profiler shows it. The second
// function of one name is `Main.Inner.f.2`, and so on. A global one always has a dot, so that it cannot be
// taken for a name of C.
Table<FunctionId, std::string> function_symbols(const Program& program, bool are_global);
std::string module_name(const SourceFile& file);  // `Main`, for main.ml.

class Writer {
 public:
  Writer(const Program& program, const EmitOptions& options, bool has_parts)
      : program(program), options(options), has_parts_(has_parts) {}

  const Program& program;
  const EmitOptions& options;
  const Function& function() const { return program.functions[current_.function]; }

  // An instruction or a directive.
  void put(std::string_view name, std::string_view first = {}, std::string_view second = {},
           std::string_view third = {});
  void label(std::string_view name);
  void define(std::string_view name, int alignment, bool is_exported = false);  // Data, which all parts see.
  bool has_parts() const { return has_parts_; }
  void end_part();

  size_t instruction_count() const { return instruction_count_; }
  // Whether the instruction that brought the count to this is the last, and nothing can jump or stop after
  // it.
  bool can_replace(size_t count) const { return count == instruction_count_ && last_instruction_; }
  void replace_last(std::string_view name, std::string_view operands);
  void record_length(BlockId block, size_t length);  // Of the block's next instruction of machine code.

  // The lines that follow belong to this function, and come from this source.
  void set_function(FunctionId function, bool has_variables = false);
  enum class Stop : uint8_t {  // What a debugger should make of the place.
    may,
    not_here,
    in_prologue,  // Nor is any variable in its place yet.
    first,        // A breakpoint on the function goes here.
  };
  void set_origin(Origin origin, Stop stop = Stop::may);

  // Code that runs from a label to the next stretch's. It is from one inlined call or from none, and in a
  // function with variables, from one place. A stretch with no function follows each function. They are
  // recorded only for debug information.
  struct Stretch {
    FunctionId function;
    Origin origin;
    size_t label;
  };
  struct Range {
    size_t begin_label;
    size_t end_label;
  };
  const std::vector<Stretch>& stretches() const { return stretches_; }
  size_t file_number(FileId file);  // In the line table.

  std::string new_label() { return local_label(reserve_labels(1)); }
  size_t reserve_labels(size_t count) { return std::exchange(label_count_, label_count_ + count); }
  static std::string local_label(size_t number) { return ".L" + std::to_string(number); }

  const std::string& name_of(FunctionId function) const { return function_symbols_[function]; }
  std::string name_of(ExternalId external) const;
  std::string name_of(const Constant& address) const;  // Of code or of data.

  // Addresses of data that `finish` will define.
  std::string float_constant(int64_t bits);  // It is there twice, so it can be a mask for a whole register.
  std::string overflow_word(uint32_t index);

  Assembly finish();

 private:
  void end_line();
  void start_stretch(Origin origin);
  Origin users_origin(Origin origin) const;

  bool has_parts_;
  Table<FunctionId, std::string> function_symbols_ = function_symbols(program, has_parts_);
  Assembly assembly_;
  Assembly::Line current_;
  std::string last_position_;
  bool has_variables_ = false;
  bool is_statement_ = true;  // The assembler's flag, which lasts from one `.loc` to the next.
  size_t declared_files_ = 0;
  std::vector<Stretch> stretches_;
  size_t label_count_ = 0;
  size_t instruction_count_ = 0;
  std::optional<size_t> last_instruction_;  // Where it starts in the text, while it can be replaced.
  std::set<int64_t> floats_;
  uint32_t overflow_words_ = 0;
};

// Of an operand that is a constant.
inline int64_t number_at(const Writer& out, const Instr& instr, size_t place) {
  return out.function().constants[instr.operands[place]].number;
}

}  // namespace miser::machine
