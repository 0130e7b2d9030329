// `[@warning "-26"]`, in OCaml's syntax and with its numbers.
//
// An attribute speaks for the text of the phrase that it is on, and a floating one for the rest of its
// structure. The innermost one that mentions a warning decides.
#include <algorithm>
#include <cctype>
#include <charconv>

#include "frontend/attributes/read.h"
#include "frontend/syntax/literals.h"
#include "frontend/warnings/warnings.h"

namespace miser::warnings {
namespace {

struct InOCaml {
  Code code;
  unsigned number;
  char letter;
  std::string_view name;
};

constexpr InOCaml in_ocaml[] = {
    {Code::partial_application, 5, 'f', "ignored-partial-application"},
    {Code::non_exhaustive, 8, 'p', "partial-match"},
    {Code::non_unit_statement, 10, 's', "non-unit-statement"},
    {Code::unused_case, 11, 'u', "redundant-case"},
    {Code::unused_variable, 26, 'y', "unused-var"},
};

using Settings = std::vector<std::pair<Code, bool>>;

bool take_prefix(std::string_view& text, std::string_view prefix) {
  bool is_there = text.starts_with(prefix);
  if (is_there) text.remove_prefix(prefix.size());
  return is_there;
}

// Whether it turns warnings on. Nothing if there is no sign.
std::optional<bool> take_sign(std::string_view& text) {
  if (take_prefix(text, "-")) return false;
  if (take_prefix(text, "+") || take_prefix(text, "@")) return true;
  return std::nullopt;
}

bool take_number(std::string_view& text, unsigned& number) {
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return error == std::errc();
}

// One name, as in `-unused-var`, or a run of numbers, ranges and letters, as in `-a+5..10`.
std::optional<Settings> read_settings(std::string_view text) {
  Settings settings;
  auto set = [&](bool is_on, auto is_meant) {
    for (const InOCaml& warning : in_ocaml) {
      if (is_meant(warning)) settings.emplace_back(warning.code, is_on);
    }
  };
  std::string_view name = text;
  bool names_one_to_give = take_sign(name).value_or(true);
  if (name.size() > 3 && name[1] != '-' &&
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == name.npos) {
    set(names_one_to_give, [&](const InOCaml& warning) { return warning.name == name; });
    return settings;
  }
  while (!text.empty()) {
    std::optional<bool> sign = take_sign(text);
    unsigned char letter = text.empty() ? 0 : text.front();
    if (std::isalpha(letter) != 0) {
      text.remove_prefix(1);
      int small = std::tolower(letter);
      set(sign.value_or(letter != small),
          [&](const InOCaml& warning) { return small == 'a' || small == warning.letter; });
      continue;
    }
    unsigned first = 0;
    if (!sign || !take_number(text, first)) return std::nullopt;
    unsigned last = first;
    if (take_prefix(text, "..") && (!take_number(text, last) || last < first)) return std::nullopt;
    set(*sign, [&](const InOCaml& warning) { return first <= warning.number && warning.number <= last; });
  }
  return settings;
}

std::optional<Settings> read_settings(const syntax::Attribute& attribute) {
  std::string_view word = attribute.payload.size() == 1 ? attribute.payload[0].text : "";
  if (word.size() < 2 || (word.front() != '"' && word.front() != '{')) return std::nullopt;
  return read_settings(syntax::decode_string(word).value.string);
}

}  // namespace

std::vector<Switch> find_switches(const syntax::Tree& tree, Diagnostics& found) {
  auto is_warning = [](const syntax::Attribute& attribute) { return is_named(attribute, "warning"); };
  if (std::none_of(tree.attributes.begin(), tree.attributes.end(), is_warning)) return {};
  std::vector<Switch> switches;
  auto add = [&](const syntax::Attributes& attributes, Span scope) {
    for (auto id = attributes.rbegin(); id != attributes.rend(); ++id) {  // The first wins.
      if (!is_warning(tree[*id])) continue;
      if (std::optional<Settings> settings = read_settings(tree[*id])) {
        for (auto [code, is_on] : *settings) switches.push_back({scope, code, is_on});
      } else {
        found.warning(Code::attribute, tree[*id].span, "this is not a list of warnings, so it is ignored")
            .hint(R"(write OCaml's numbers in a string, each with its sign: `[@warning "-5-26"]`)");
      }
    }
  };
  auto add_floating = [&](const std::vector<syntax::ItemId>& items) {
    for (syntax::ItemId id : items) {
      if (tree.as<syntax::item::FloatingAttribute>(id))
        add(tree[id].attributes, cover(tree[id].span, tree[items.back()].span));
    }
  };
  auto add_group = [&](const syntax::BindingGroup& group) {
    for (const syntax::Binding& binding : group.bindings) add(binding.attributes, binding.span);
  };
  add_floating(tree.top_level);
  for (const syntax::Module& module : tree.modules) {
    add(module.attributes, module.span);
    if (const auto* body = std::get_if<syntax::module::Structure>(&module.node)) add_floating(body->items);
  }
  for (const syntax::Item& item : tree.items) {
    if (!std::holds_alternative<syntax::item::FloatingAttribute>(item.node)) add(item.attributes, item.span);
    if (const auto* let = std::get_if<syntax::item::Let>(&item.node)) add_group(let->group);
  }
  for (const syntax::Expr& expr : tree.exprs) {
    add(expr.attributes, expr.span);
    if (const auto* let = std::get_if<syntax::expr::Let>(&expr.node))
      std::ranges::for_each(let->groups, add_group);
  }
  for (const syntax::Pattern& pattern : tree.patterns) add(pattern.attributes, pattern.span);
  std::ranges::stable_sort(switches, {},
                           [](const Switch& one) { return std::pair(one.scope.begin, ~one.scope.end); });
  return switches;
}

}  // namespace miser::warnings
