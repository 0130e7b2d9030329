#include "ir/text/layout.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/quote.h"
#include "support/text.h"

namespace miser::text {
namespace {

const std::string& field(const Node& node, std::string_view key) { return node.find(key)->text; }

std::string joined(const Node& list, std::string (*show)(const Node&)) {
  return separated(list.items, ", ", show);
}

std::string attribute(const Node& node);

std::string value(const Node& node) {
  switch (node.kind) {
    case Node::Kind::string: return quoted(node.text, Escape::hex);
    case Node::Kind::type: return "<" + node.text + ">";
    case Node::Kind::list: return "(" + joined(node, value) + ")";
    case Node::Kind::record: return "[" + joined(node, attribute) + "]";
    default: return node.text;
  }
}

std::string attribute(const Node& node) {
  return node.kind == Node::Kind::flag ? node.key : node.key + "=" + value(node);
}

std::string brackets(const Node& node, const std::vector<std::string_view>& shown_already) {
  std::string out;
  for (const Node& item : node.items) {
    if (std::find(shown_already.begin(), shown_already.end(), item.key) != shown_already.end()) continue;
    out += (out.empty() ? " [" : ", ") + attribute(item);
  }
  return out.empty() ? out : out + "]";
}

std::string binding(const Node& node) {
  const std::string& type = field(node, "type");
  return field(node, "name") + (type == "word" ? "" : ": " + type);
}

std::string edge(const Node& node) {
  const Node& arguments = *node.find("args");
  return field(node, "label") + (arguments.items.empty() ? "" : value(arguments));
}

std::string operands(const Node& instr) {
  const Node& arguments = *instr.find("args");
  if (const Node* callee = instr.find("callee"))
    return (callee->text.starts_with('@') ? " " : " @") + callee->text + value(arguments);
  if (const Node* constant = instr.find("value")) return " " + value(*constant);
  std::string out;
  for (const Node& argument : arguments.items) {
    const Node* offset = out.empty() ? instr.find("offset") : nullptr;
    out += (out.empty() ? " " : ", ") + value(argument);
    if (offset != nullptr) out += (offset->text.starts_with('-') ? "" : "+") + offset->text;
  }
  return out;
}

std::string instruction(const Node& node) {
  const Node& results = *node.find("results");
  const std::string& op = field(node, "op");
  std::string out = (results.items.empty() ? "" : joined(results, binding) + " = ") + op + operands(node);
  if (const Node* edges = node.find("edges")) out += (op == "jump" ? " " : " -> ") + joined(*edges, edge);
  return "  " + out + brackets(node, {"op", "results", "args", "callee", "value", "offset", "edges"});
}

std::string label(const Node& block) {
  const Node& parameters = *block.find("parameters");
  return field(block, "label") + (parameters.items.empty() ? "" : "(" + joined(parameters, binding) + ")") +
         ":" + brackets(block, {"label", "parameters", "instrs"});
}

std::string signature(const Node& node, std::string (*parameter)(const Node&)) {
  const Node& results = *node.find("results");
  return fmt::format("@{}({}){}{}{}", field(node, "name"), joined(*node.find("parameters"), parameter),
                     results.items.empty() ? "" : " -> ",
                     joined(results, [](const Node& type) { return type.text; }),
                     brackets(node, {"name", "parameters", "results", "blocks"}));
}

std::string data(const Node& node) {
  auto item = [](const Node& item) { return value(item.is_atom() ? item : item.items[0]); };
  const Node& items = *node.find("items");
  return fmt::format("{} @{}{}{}", field(node, "kind"), field(node, "name"), items.items.empty() ? "" : " = ",
                     joined(items, item));
}

std::string named(const Node& node) { return value(*node.find("name")) + brackets(node, {"name"}); }

}  // namespace

std::string declarations_text(std::string_view language, const Node& tree) {
  std::vector<std::string_view> shown{"version"};
  std::string out;
  for (auto [keyword, key] : sections) {
    const Node* section = tree.find(shown.emplace_back(key));
    if (section == nullptr || section->items.empty()) continue;
    out += "\n";
    for (const Node& item : section->items) {
      out += fmt::format("{} {}\n", keyword,
                         keyword == "external" ? signature(item, value)
                         : keyword == "data"   ? data(item)
                                               : named(item));
    }
  }
  return fmt::format("{} {}{}\n{}", language, field(tree, "version"), brackets(tree, shown), out);
}

std::string instruction_text(const Node& instr) { return instruction(instr).substr(2); }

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

}  // namespace miser::text
