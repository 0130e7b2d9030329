#include "driver/pipeline_editor.h"

#include <fmt/core.h>

#include <algorithm>

#include "driver/forms.h"
#include "support/failure.h"

namespace miser {
namespace {

// The verdict on a promise must be about the code that is emitted.
void refuse_cmm_after_check(const Pass& pass, std::string_view neighbour) {
  if (pass.gives != Form::cmm) return;
  throw Failure(fmt::format(
      "`{}` cannot go {}, where it could break a promise that has been checked; add it before `zero-alloc`",
      pass.name, neighbour));
}

}  // namespace

bool PipelineEditor::Edit::operator()(const Pass& old, bool is_member, std::vector<Pass>& into) const {
  if (kind == removal) return old.from_level > 0;
  bool forms_meet = added.takes == (kind == after ? old.gives : old.takes) &&
                    added.gives == (kind == before ? old.takes : old.gives);
  if (!forms_meet || (is_member && added.is_on_program())) return false;
  if (kind == before) into.insert(into.end(), {added, old});
  if (kind == after) into.insert(into.end(), {old, added});
  if (kind == instead) into.emplace_back(added).from_level = old.from_level;
  return true;
}

void PipelineEditor::apply(const Edit& edit) {
  const auto& [kind, name, added] = edit;
  if (kind == Edit::after && name == "zero-alloc") refuse_cmm_after_check(added, "after `zero-alloc`");
  const Pass& named = find_pass(name, table_);
  size_t open = table_.size();
  if (added.gives == Form::cmm) open = size_t(&find_pass("zero-alloc", table_) - table_.data()) + 1;
  std::span<const Pass> closed = table_.subspan(open);
  size_t before = lists_.size();
  rewrite(table_.first(open), edit, /*are_members=*/false);
  if (lists_.size() > before) {
    std::vector<Pass>& entries = lists_.back();
    entries.insert(entries.end(), closed.begin(), closed.end());
    table_ = entries;
    return;
  }
  if (kind == Edit::removal) throw Failure(fmt::format("the pass `{}` cannot be removed", name));
  if (std::ranges::any_of(closed, [&](const Pass& entry) { return includes(entry, edit.name); }))
    refuse_cmm_after_check(added, fmt::format("at `{}`", name));
  throw Failure(
      fmt::format("`{}`, from {} to {}, does not fit at `{}`, from {} to {}\n"
                  "The forms must meet, and a member of a group must work on one function.",
                  added.name, name_of(added.takes), name_of(added.gives), name, name_of(named.takes),
                  name_of(named.gives)));
}

// A list that does not change stays the same span, so groups that shared it still do.
std::span<const Pass> PipelineEditor::rewrite(std::span<const Pass> passes, const Edit& edit,
                                              bool are_members) {
  size_t before = lists_.size();
  bool is_edited = false;
  std::vector<Pass> list;
  for (Pass pass : passes) {
    pass.members = rewrite(pass.members, edit, /*are_members=*/true);
    if (pass.name == edit.name && edit(pass, are_members, list)) {
      is_edited = true;
    } else {
      list.push_back(pass);
    }
  }
  if (!is_edited && lists_.size() == before) return passes;
  return lists_.emplace_back(std::move(list));
}

}  // namespace miser
