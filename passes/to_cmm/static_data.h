// Lays out constants, globals, descriptors and exception records as runtime/layout.h has them.
//
// Data is made only when it is asked for. A request gets its symbol at once and its contents in finish(),
// so a long list or a recursive type needs no recursion.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "ir/cmm/cmm.h"
#include "ir/mir/mir.h"
#include "passes/to_cmm/closures.h"

namespace miser::lower_to_cmm {

// Where a block's fields are.
struct BlockLayout {
  explicit BlockLayout(const mir::Shape& shape);
  int32_t offset_of(size_t field) const;  // From the value, which includes the pointer's tag.

  int32_t pointer_tag = 0;
  std::optional<int64_t> tag_word;
};

class StaticData {
 public:
  StaticData(const mir::Program& source, cmm::Program& target, Closures& closures)
      : source_(source), target_(target), closures_(closures) {}

  cmm::DataItem constant(mir::ConstantId id);  // The word that is its value.
  cmm::Address global(mir::GlobalId id);
  cmm::Address descriptor(mir::TypeId closed_type);
  cmm::Address type_info(mir::TypeId type);
  cmm::Address imported(const std::string& name);

  void finish();
  // Defines layout::static_descriptors_symbol. It comes after finish().
  void list_descriptors();

 private:
  using Data = std::vector<cmm::DataItem>;
  using Kind = cmm::Symbol::Kind;

  // Fills in `id` if it is none yet.
  cmm::Address once(cmm::SymbolId& id, std::string_view name, Kind kind, std::function<Data()> contents);
  cmm::Address string(const std::string& text);
  cmm::Address exception(mir::ExceptionId id);
  Data contents(const mir::Constant& constant);
  cmm::DataItem type_template(mir::TypeId type, uint32_t parameter_count);
  Data declaration_info(mir::DeclarationId id);

  const mir::Program& source_;
  cmm::Program& target_;
  Closures& closures_;
  std::deque<std::pair<cmm::SymbolId, std::function<Data()>>> unfilled_;

  std::map<mir::ConstantId, cmm::SymbolId> constants_;
  std::map<mir::GlobalId, cmm::SymbolId> globals_;
  std::map<mir::ExceptionId, cmm::SymbolId> exceptions_;
  std::map<std::string, cmm::SymbolId> strings_;
  std::map<std::string, cmm::SymbolId> imports_;
  std::map<mir::TypeId, cmm::SymbolId> descriptors_;
  std::map<std::pair<mir::TypeId, uint32_t>, cmm::SymbolId> templates_;
  std::map<std::pair<mir::Type::Kind, size_t>, cmm::SymbolId> infos_;
};

}  // namespace miser::lower_to_cmm
