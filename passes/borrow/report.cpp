#include "passes/borrow/report.h"

#include <map>

#include "passes/borrow/print.h"

namespace miser::borrow {
namespace {

using llbc::RegionId;
using Regions = std::map<uint32_t, std::set<RegionId>>;  // By abstraction.

// The abstractions that the caller deletes by ending the region.
std::set<uint32_t> lent_by(RegionId region, Environment environment, const llbc::Function& function) {
  std::set<uint32_t> deleted;
  for (const Entry& entry : environment.entries) deleted.insert(entry.id);
  end_region(environment, region, function);
  for (const Entry& entry : environment.entries) deleted.erase(entry.id);
  return deleted;
}

Regions group_by_region(Environment& environment, const llbc::Function& function) {
  Regions regions;
  for (RegionId region : function.regions.ids()) {
    std::set<uint32_t> group = lent_by(region, environment, function);
    Entry* first = nullptr;
    for (Entry& entry : environment.entries) {
      if (!group.contains(entry.id)) continue;
      if (!first) first = &entry;
      regions[first->id].insert(region);
      if (first == &entry) continue;
      first->items = merge(std::move(first->items), std::exchange(entry.items, {}));
      regions[first->id].merge(regions[entry.id]);
    }
    tidy(environment);
  }
  return regions;
}

std::set<VariableId> assigned_in(Span loop, const llbc::Function& function) {
  std::set<VariableId> variables;
  for (const llbc::Step& step : function.steps) {
    const auto* assign = step.as<llbc::step::Assign>();
    if (assign && assign->is_reassignment && encloses(loop, step.span)) variables.insert(assign->place.root);
  }
  return variables;
}

}  // namespace

void describe_fixed_point(MergePoint& loop, Environment head, const llbc::Function& function, Names names) {
  loop.environment = to_string(head, function);
  Settings settings;
  Log unused;
  for (Entry& entry : head.entries) entry.is_fixed = false;
  Joiner(function, settings, names, {}, unused).reduce(head);
  Regions regions = group_by_region(head, function);

  std::map<Item, VariableId> holders;
  for (const auto& [variable, value] : head.variables) {
    for (Item item : items_in(value)) holders.emplace(item, variable);
  }
  std::set<VariableId> cursors = assigned_in(loop.span, function);
  for (const Entry& entry : head.entries) {
    Group group{.text = to_string(entry)};
    for (RegionId region : regions[entry.id]) group.regions.push_back(function.regions[region]);
    bool lends_to_cursor = false;
    for (Item item : entry.items) {
      VariableId holder = holders[item.counterpart()];
      (item.is_loan ? group.loans : group.borrows)
          .push_back({item.loan.index, item.is_mutable, holder ? function.variables[holder].name : ""});
      lends_to_cursor |= item.is_loan && item.is_mutable && cursors.contains(holder);
    }
    (lends_to_cursor ? loop.abstractions : loop.others).push_back(std::move(group));
  }
}

}  // namespace miser::borrow
