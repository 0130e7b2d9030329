// Turns a program into a tree of names.
#pragma once

#include "ir/cmm/cmm.h"
#include "ir/cmm/text/node.h"

namespace miser::cmm::text {

// Data, functions and externals share one name space. Data keeps its names, and the others give way.
struct GlobalNames {
  explicit GlobalNames(const Program& program);
  Table<FunctionId, std::string> functions;
  Table<ExternalId, std::string> externals;
};

// With `sources`, the tree holds everything. Without, it is the short form that is meant for reading.
class Describer {
 public:
  Describer(const Program& program, const Sources* sources);

  Node declarations();  // All but the functions.
  Node function(FunctionId id);

 private:
  Node source_files();
  Node definition(DefinitionId id);
  Node external(ExternalId id);
  Node symbol(const Symbol& symbol);
  void add_annotations(Node& node, const Annotations& annotations);
  Node assumption(const Assumption& assumption);
  void add_origin(Node& node, Origin origin);
  std::string location(Span span);

  void add_identity(Node& node, FunctionId id);
  void name_values(const Function& function);
  Node block(const Function& function, BlockId id);
  Node instruction(const Function& function, const Instr& instr);
  void add_fields(Node& node, const Op& op);
  Node bindings(const Function& function, const Values& values);
  Node uses(const Values& values);
  std::string address(Address address);
  std::string literal(const Op& op);  // Empty unless the operation is a constant.

  const Program& program_;
  const Sources* sources_;
  GlobalNames names_;
  Table<FileId, std::string> file_names_;
  Table<ValueId, std::string> value_names_;
};

}  // namespace miser::cmm::text
