// The assembly text as it grows, with its labels, line numbers and constants.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "backend/backend.h"
#include "backend/emit/symbols.h"

namespace miser::machine {

class Writer {
 public:
  Writer(const Program& program, const EmitOptions& options, bool has_parts)
      : program_(program),
        options_(options),
        has_parts_(has_parts),
        function_symbols_(function_symbols(program, has_parts)) {}

  const EmitOptions& options() const { return options_; }

  // An instruction or a directive.
  void put(std::string_view name, std::string_view first = {}, std::string_view second = {},
           std::string_view third = {});
  void label(std::string_view name);
  void share(std::string_view name);  // Lets the other parts see it, if there are any.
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
  std::string name_of(cmm::SymbolId symbol, int64_t offset = 0) const;

  // Addresses of data that `finish` will define.
  std::string float_constant(int64_t bits);
  std::string float_mask(int64_t bits);  // The same bits for both floats of a pair.
  std::string overflow_word(uint32_t index);

  Assembly finish();

 private:
  void end_line();
  void start_stretch(Origin origin);
  Origin users_origin(Origin origin) const;

  const Program& program_;
  const EmitOptions& options_;
  bool has_parts_;
  Table<FunctionId, std::string> function_symbols_;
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
  std::set<int64_t> masks_;
  uint32_t overflow_words_ = 0;
};

}  // namespace miser::machine
