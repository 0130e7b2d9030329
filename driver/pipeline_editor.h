// A copy of the pipeline table that a compiler of your own can change: see docs/cpp-library.md.
#pragma once

#include <deque>
#include <vector>

#include "driver/pipeline.h"

namespace miser {

// An edit applies wherever a pass has the name and the form fits, inside groups too. If there is no such
// place, it throws a Failure. A Pass only views its strings and members, so they must outlive the editor.
class PipelineEditor {
 public:
  void add_before(std::string_view name, const Pass& pass) { apply({Edit::before, name, pass}); }
  void add_after(std::string_view name, const Pass& pass) { apply({Edit::after, name, pass}); }
  // In place of its namesakes, and at their levels.
  void replace(const Pass& pass) { apply({Edit::instead, pass.name, pass}); }
  // With its members. It must be optional.
  void remove(std::string_view name) { apply({Edit::removal, name}); }

  std::span<const Pass> table() const { return table_; }

 private:
  struct Edit {
    enum { before, after, instead, removal } kind;
    std::string_view name;
    Pass added;

    // Appends what is to stand for a pass. Gives false, and appends nothing, to leave it alone.
    bool operator()(const Pass& old, bool is_member, std::vector<Pass>& into) const;
  };

  void apply(const Edit& edit);
  std::span<const Pass> rewrite(std::span<const Pass> passes, const Edit& edit, bool are_members);

  std::span<const Pass> table_ = pipeline();
  std::deque<std::vector<Pass>> lists_;
};

}  // namespace miser
