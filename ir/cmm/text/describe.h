// Turns a program in Cmm into a tree of names.
#pragma once

#include "ir/cmm/text/spelling.h"
#include "ir/text/describe.h"

namespace miser::cmm::text {

// Data, functions and externals share one name space. Data keeps its names, and the others give way.
struct GlobalNames {
  explicit GlobalNames(const Program& program);
  Table<FunctionId, std::string> functions;
  Table<ExternalId, std::string> externals;
};

class Describer : public ProgramDescriber {
 public:
  Describer(const Program& program, const Sources* sources)
      : ProgramDescriber(program.provenance, sources), program_(program), names_(program) {}

  Node declarations() const;  // All but the functions.
  Node function(FunctionId id) const;

  // ---- What FunctionDescriber and AttributeWriter ask ----
  static std::string_view mnemonic(const Op& op) { return mnemonics()[op]; }
  std::optional<Node> as_operand(const Instr& instr, const Function&) const { return literal(instr.op); }
  void add_attributes(Node& node, const Instr& instr, const Function& function) const;
  using ProgramDescriber::encode;
  static Node encode(Type type) { return spelled(type_names, type); }
  Node encode(TextId id) const { return string(program_.texts[id]); }
  Node encode(FunctionId id) const { return word(names_.functions[id]); }
  Node encode(ExternalId id) const { return word(names_.externals[id]); }

 private:
  Node symbol(const Symbol& symbol) const;
  std::optional<Node> literal(const Op& op) const;

  const Program& program_;
  GlobalNames names_;
};

}  // namespace miser::cmm::text
