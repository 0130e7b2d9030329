// Lays out the tree that describe.h makes. A key with no syntax of its own becomes an attribute in brackets.
#include "ir/cmm/print.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/cmm/text/describe.h"
#include "support/quote.h"

namespace miser::cmm {
namespace {

using text::Node;

const std::string& text_of(const Node& node, std::string_view key) { return node.find(key)->text; }

std::string joined(const Node& list, std::string (*show)(const Node&)) {
  std::string out;
  for (const Node& item : list.items) out += (&item == list.items.data() ? "" : ", ") + show(item);
  return out;
}

std::string attribute(const Node& node);

std::string value(const Node& node) {
  switch (node.kind) {
    case Node::Kind::string: return quoted(node.text, Escape::hex);
    case Node::Kind::list: return "(" + joined(node, value) + ")";
    case Node::Kind::record: return "[" + joined(node, attribute) + "]";
    default: return node.text;
  }
}

std::string attribute(const Node& node) {
  return node.kind == Node::Kind::flag ? node.key : node.key + "=" + value(node);
}

std::string attributes(const Node& node, std::initializer_list<std::string_view> shown_already) {
  std::string out;
  for (const Node& item : node.items) {
    if (std::find(shown_already.begin(), shown_already.end(), item.key) != shown_already.end()) continue;
    out += (out.empty() ? " [" : ", ") + attribute(item);
  }
  return out.empty() ? out : out + "]";
}

std::string binding(const Node& node) {
  const std::string& type = text_of(node, "type");
  return text_of(node, "name") + (type == "word" ? "" : ": " + type);
}

std::string edge(const Node& node) {
  const Node& arguments = *node.find("args");
  return text_of(node, "label") + (arguments.items.empty() ? "" : value(arguments));
}

std::string operands(const Node& instr) {
  const Node& arguments = *instr.find("args");
  if (const Node* callee = instr.find("callee")) return " @" + callee->text + value(arguments);
  if (const Node* constant = instr.find("value")) return " " + constant->text;
  std::string out;
  for (const Node& argument : arguments.items) {
    const Node* offset = out.empty() ? instr.find("offset") : nullptr;
    out += (out.empty() ? " " : ", ") + argument.text;
    if (offset != nullptr) out += (offset->text.starts_with('-') ? "" : "+") + offset->text;
  }
  return out;
}

std::string instruction(const Node& node) {
  const Node& results = *node.find("results");
  const std::string& op = text_of(node, "op");
  std::string out = (results.items.empty() ? "" : joined(results, binding) + " = ") + op + operands(node);
  if (const Node* edges = node.find("edges")) out += (op == "jump" ? " " : " -> ") + joined(*edges, edge);
  return "  " + out + attributes(node, {"op", "results", "args", "callee", "value", "offset", "edges"});
}

std::string label(const Node& block) {
  const Node& parameters = *block.find("parameters");
  return text_of(block, "label") + (parameters.items.empty() ? "" : "(" + joined(parameters, binding) + ")") +
         ":" + attributes(block, {"label", "parameters", "instrs"});
}

std::string signature(const Node& node, std::string (*parameter)(const Node&)) {
  const Node& results = *node.find("results");
  return fmt::format("@{}({}){}{}{}", text_of(node, "name"), joined(*node.find("parameters"), parameter),
                     results.items.empty() ? "" : " -> ", joined(results, value),
                     attributes(node, {"name", "parameters", "results", "blocks"}));
}

Listing function_lines(const Node& function) {
  Listing lines{{"function " + signature(function, binding) + " {", {}, function.origin}};
  BlockId id = entry_block;
  for (const Node& block : function.find("blocks")->items) {
    if (id != entry_block) lines.push_back({label(block), id, block.origin});
    for (const Node& instr : block.find("instrs")->items) {
      lines.push_back({instruction(instr), id, instr.origin});
    }
    ++id.index;
  }
  lines.push_back({"}"});
  return lines;
}

std::string function_text(const Node& function) { return to_string(function_lines(function)); }

std::string data(const Node& node) {
  auto item = [](const Node& item) { return value(item.is_atom() ? item : item.items[0]); };
  const Node& items = *node.find("items");
  return fmt::format("{} @{}{}{}", text_of(node, "kind"), text_of(node, "name"),
                     items.items.empty() ? "" : " = ", joined(items, item));
}

std::string named(const Node& node) { return value(*node.find("name")) + attributes(node, {"name"}); }

std::string program_text(const Program& program, const Sources* sources) {
  text::Describer describer(program, sources);
  Node declarations = describer.declarations();
  std::string out =
      "cmm " + text_of(declarations, "version") +
      attributes(declarations, {"version", "sources", "definitions", "inlined", "externals", "data"}) + "\n";
  auto section = [&](std::string_view key, const char* keyword, std::string (*show)(const Node&)) {
    const Node* list = declarations.find(key);
    if (list == nullptr || list->items.empty()) return;
    out += "\n";
    for (const Node& item : list->items) out += keyword + show(item) + "\n";
  };
  section("sources", "source ", named);
  section("definitions", "definition ", named);
  section("inlined", "inlined ", named);
  section("externals", "external ", [](const Node& node) { return signature(node, value); });
  section("data", "data ", data);
  for (FunctionId id : program.functions.ids()) {
    if (!program.functions[id].is_removed()) out += "\n" + function_text(describer.function(id));
  }
  return out;
}

}  // namespace

std::string print(const Program& program) { return program_text(program, nullptr); }

std::string print(const Program& program, FunctionId function) {
  if (program.functions[function].is_removed()) return "";
  return function_text(text::Describer(program, nullptr).function(function));
}

std::string print_with_spans(const Program& program, const Sources& sources) {
  return program_text(program, &sources);
}

Table<FunctionId, Listing> print_lines(const Program& program) {
  text::Describer describer(program, nullptr);
  Table<FunctionId, Listing> lines(program.functions.size());
  for (FunctionId id : program.functions.ids()) {
    if (!program.functions[id].is_removed()) lines[id] = function_lines(describer.function(id));
  }
  return lines;
}

}  // namespace miser::cmm
