// Turns a program into a tree of names: what Mir and Cmm have in common.
#pragma once

#include <unordered_map>

#include "ir/text/attributes.h"

namespace miser::text {

// Hands out `f`, then `f.2`, `f.3`.
class UniqueNames {
 public:
  std::string take(const std::string& wanted);

 private:
  std::unordered_map<std::string, size_t> uses_;
};

std::string identifier(std::string name);  // With `_` for each character that a name cannot have.
inline Node numbered(char prefix, uint32_t index) { return word(prefix + std::to_string(index)); }

// With `sources`, the tree holds everything. Without, it is the short form that is meant for reading.
class ProgramDescriber {
 public:
  ProgramDescriber(const Provenance& provenance, const Sources* sources);

  bool in_full() const { return sources_ != nullptr; }
  void add_provenance(Node& tree) const;
  Node external(const External& external, const std::string& name, Spellings crossings) const;
  void add_identity(Node& node, const Identity& identity, bool is_main) const;
  void add_origin(Node& node, Origin origin) const;

  Node encode(AssumptionId id) const { return assumption(provenance_.assumptions[id]); }
  static Node encode(SlotId id) { return number(id.index); }

 private:
  void add_annotations(Node& node, const Annotations& annotations) const;
  Node assumption(const Assumption& assumption) const;
  std::string location(Span span) const;

  const Provenance& provenance_;
  const Sources* sources_;
  Table<FileId, std::string> file_names_;
};

// `Language` is a ProgramDescriber that also spells its own types and operations.
template <class Language, class Function>
class FunctionDescriber {
 public:
  FunctionDescriber(Language& language, const Function& function)
      : language_(language), function_(function), operands_(function.types.size()) {}

  Node run(std::string name, bool is_main) {
    name_values();
    Node results = list_of(function_.results, [&](auto type) { return language_.encode(type); });
    Node node =
        record().set("name", word(std::move(name))).set("parameters", bindings(function_.parameters()));
    node.set("results", std::move(results));
    language_.add_identity(node, function_.identity, is_main);
    return std::move(node).set("blocks",
                               list_of(function_.blocks.ids(), [&](BlockId id) { return block(id); }));
  }

 private:
  using Instr = typename Function::Instr;

  // The short form writes a constant in each place where it is used.
  std::optional<Node> in_place(const Instr& instr) {
    return language_.in_full() || instr.results.empty() ? std::nullopt
                                                        : language_.as_operand(instr, function_);
  }

  // The full form numbers the values afresh, so that equal programs look equal.
  void name_values() {
    uint32_t count = 0;
    auto name = [&](ValueId value) {
      operands_[value] = numbered('v', language_.in_full() ? count++ : value.index);
    };
    for (const auto& block : function_.blocks) {
      for (ValueId parameter : block.parameters) name(parameter);
      for (const Instr& instr : block.instrs) {
        for (ValueId result : instr.results) name(result);
        if (std::optional<Node> literal = in_place(instr)) operands_[instr.result()] = *literal;
      }
    }
  }

  Node block(BlockId id) {
    const auto& block = function_.blocks[id];
    Node instrs = list();
    for (const Instr& instr : block.instrs) {
      if (in_place(instr)) continue;
      Node item = record().set("op", word(std::string(language_.mnemonic(instr.op))));
      item.set("results", bindings(instr.results)).set("args", uses(instr.operands));
      language_.add_attributes(item, instr, function_);
      language_.add_origin(item, instr.origin);
      instrs.add(std::move(item));
    }
    auto edge = [&](const Edge& each) {
      return record().set("label", numbered('b', each.target.index)).set("args", uses(each.arguments));
    };
    if (!block.edges.empty() && !instrs.items.empty())
      instrs.items.back().set("edges", list_of(block.edges, edge));
    Node node = record().set("label", numbered('b', id.index));
    node.set("parameters", id == entry_block ? list() : bindings(block.parameters));
    node.set_flag("finishes", block.loop.finishes).set_flag("in_pairs", block.loop.runs_in_pairs);
    language_.add_origin(node, block.loop.origin);
    return std::move(node).set("instrs", std::move(instrs));
  }

  Node bindings(const Values& values) {
    return list_of(values, [&](ValueId value) {
      return record().set("name", operands_[value]).set("type", language_.encode(function_.types[value]));
    });
  }

  Node uses(const Values& values) const {
    return list_of(values, [&](ValueId value) {
      // Dumps are most needed when the program is wrong.
      bool is_defined = value.index < operands_.size() && operands_[value].is_atom();
      return is_defined ? operands_[value] : word("undefined" + std::to_string(value.index));
    });
  }

  Language& language_;
  const Function& function_;
  Table<ValueId, Node> operands_;
};

}  // namespace miser::text
