// Tidies the shape of a graph, Mir's or Cmm's, after a pass has changed it: drops unreachable blocks, steps
// over empty ones, removes parameters that always get the same value, and merges straight lines of blocks.
// It leaves the blocks numbered in reverse postorder, and every loop header that is still one in place.
#pragma once

#include <algorithm>
#include <iterator>

#include "ir/edit.h"

namespace miser {
namespace tidy {

// Points each edge past blocks that only jump. A branch whose edges then agree becomes a jump.
template <class Function>
bool skip_empty_blocks(Function& function) {
  bool has_changed = false;
  Table<ValueId, uint32_t> uses_elsewhere = count_uses(function);
  Table<BlockId, uint8_t> is_skipped(function.blocks.size(), 0);
  for (size_t place = function.blocks.size(); place-- > 0;) {
    BlockId id(place);
    auto& block = function.blocks[id];
    auto& last = block.terminator();
    // Later blocks were visited first, so one step reaches the end of a chain.
    for (Edge& edge : block.edges) {
      if (is_skipped[edge.target] == 0) continue;
      const auto& empty = function.blocks[edge.target];
      Edge onward = empty.edges.front();
      for (ValueId& argument : onward.arguments) {
        auto parameter = std::ranges::find(empty.parameters, argument);
        if (parameter != empty.parameters.end())
          argument = edge.arguments[parameter - empty.parameters.begin()];
        ++uses_elsewhere[argument];
      }
      for (ValueId argument : edge.arguments) --uses_elsewhere[argument];
      edge = std::move(onward);
      has_changed = true;
    }
    auto is_first_edge = [&](const Edge& edge) {
      return edge.target == block.edges.front().target && edge.arguments == block.edges.front().arguments;
    };
    if ((last.template is<Branch>() || last.template is<Switch>()) &&
        std::ranges::all_of(block.edges, is_first_edge)) {
      last = {Jump{}, {}, {}, last.origin};
      block.edges.resize(1);
    }

    if (block.instrs.size() > 1 || !last.template is<Jump>() || block.loop.origin.span.file) continue;
    if (block.edges.front().target == id) continue;
    const Values& passed = block.edges.front().arguments;
    is_skipped[id] = std::ranges::all_of(block.parameters, [&](ValueId parameter) {
      return uses_elsewhere[parameter] == std::ranges::count(passed, parameter);
    });
  }
  return has_changed;
}

// A parameter that only ever gets one value, or itself, is that value.
template <class Function>
void remove_redundant_parameters(Function& function) {
  auto incoming = incoming_edges(function);
  Replacements replacements;
  for (bool changed = true; changed;) {
    changed = false;
    for (BlockId block : function.blocks.ids()) {
      const Values& parameters = function.blocks[block].parameters;
      for (size_t index = 0; index < parameters.size() && block != entry_block; ++index) {
        ValueId parameter = parameters[index];
        if (replacements(parameter) != parameter) continue;
        ValueId only;
        bool is_unique = std::ranges::all_of(incoming[block], [&](EdgePlace place) {
          ValueId argument = replacements(function.blocks[place.from].edges[place.index].arguments[index]);
          if (!only && argument != parameter) only = argument;
          return argument == parameter || argument == only;
        });
        if (!is_unique || !only) continue;
        replacements.replace(parameter, only);
        changed = true;
      }
    }
  }
  if (replacements.empty()) return;
  remove_parameters(function, [&](ValueId parameter) { return replacements(parameter) != parameter; });
  replacements.apply(function);
}

// Needs a block with one predecessor to have no parameters. Leaves the merged blocks unreachable.
template <class Function>
bool merge_straight_lines(Function& function) {
  bool has_changed = false;
  Table<BlockId, uint32_t> entries(function.blocks.size(), 0);
  for (const auto& block : function.blocks) {
    for (const Edge& edge : block.edges) ++entries[edge.target];
  }
  for (auto& block : function.blocks) {
    while (block.edges.size() == 1 && block.terminator().template is<Jump>() &&
           entries[block.edges.front().target] == 1) {
      auto& next = function.blocks[block.edges.front().target];
      block.instrs.pop_back();
      std::move(next.instrs.begin(), next.instrs.end(), std::back_inserter(block.instrs));
      block.edges = std::exchange(next.edges, {});
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace tidy

template <class Function>
void tidy_graph(Function& function) {
  if (function.blocks.size() <= 1) return;
  sort_blocks(function);
  if (tidy::skip_empty_blocks(function)) sort_blocks(function);
  tidy::remove_redundant_parameters(function);
  if (tidy::merge_straight_lines(function)) sort_blocks(function);
}

}  // namespace miser
