// Writes the table for backtraces, which runtime/frame_table.h describes.
//
// Every executable has one, so it must cost the assembler little: all but the addresses are encoded here,
// and go out as one string.
#pragma once

#include <initializer_list>
#include <string>
#include <unordered_map>

#include "backend/emit/writer.h"

namespace miser::machine {

class FrameTable {
 public:
  explicit FrameTable(Writer& out);

  bool may_raise(ExternalId external) const { return may_raise_[external] != 0; }  // Else a call is no site.
  void start_function() { callers_ = {}; }
  // For the call that has just been written, with the stack pointer this far below the function's return
  // address.
  void add_site(const Instr& instr, int64_t stack_bytes);
  void write_sites();  // Those of a part of the text. The linker joins them.
  void write();        // The rest.

 private:
  struct Site {
    size_t label;
    uint32_t record;
  };

  // Each gives the offset of a record.
  uint32_t add_record(std::initializer_list<uint32_t> numbers);
  uint32_t text(std::string words);
  uint32_t place(Origin origin);
  uint32_t caller(InlinedCallId call);

  bool is_place(Origin origin) const { return sources_ != nullptr && origin.span.file; }
  uint32_t places_to_handler(const Instr& instr) const;
  std::string function_name(Origin origin) const;

  Writer& out_;
  const Provenance& provenance_ = out_.program.provenance;
  const Sources* sources_ = out_.options.sources;
  Table<ExternalId, uint8_t> may_raise_;
  std::vector<Site> sites_;
  size_t written_sites_ = 0;
  std::string records_{'\0'};
  std::unordered_map<std::string, uint32_t> texts_;
  std::unordered_map<InlinedCallId, uint32_t> callers_;  // In the present function.
};

}  // namespace miser::machine
