#include "passes/borrow/joiner.h"

#include <fmt/core.h>

#include <map>

#include "passes/borrow/print.h"

namespace miser::borrow {
namespace {

void mark_fixed_entries(Environment& left, Environment& right,
                        const std::function<bool(const Entry&)>& may_be_fixed) {
  std::map<std::pair<bool, uint32_t>, Entry*> on_the_right;
  for (Entry& entry : right.entries) {
    entry.is_fixed = false;
    on_the_right[{entry.is_abstraction, entry.id}] = &entry;
  }
  for (Entry& entry : left.entries) {
    Entry* twin = on_the_right[{entry.is_abstraction, entry.id}];
    entry.is_fixed = twin && entry.is_same_as(*twin) && may_be_fixed(entry);
    if (entry.is_fixed) twin->is_fixed = true;
  }
}

}  // namespace

Environment Joiner::join(Environment left, Environment right,
                         const std::function<bool(const Entry&)>& may_be_fixed) {
  ++log_.joins;
  do {
    mark_fixed_entries(left, right, may_be_fixed);
    reduce(left);
    reduce(right);
  } while (end_a_loan_that_meets_bottom(left, right));

  Environment joined = pair(left, right);
  trace("join", joined);
  collapse(joined);
  trace("collapse", joined);
  reduce(joined);
  verify(joined);
  return joined;
}

void Joiner::trace(std::string_view label, const std::string& text) {
  if (settings_.traces) log_.trace.push_back(fmt::format("{:10} {}", label, text));
}

void Joiner::trace(std::string_view label, const Environment& environment) {
  if (settings_.traces) trace(label, to_string(environment, function_));
}

}  // namespace miser::borrow
