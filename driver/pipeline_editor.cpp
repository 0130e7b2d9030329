#include "driver/pipeline_editor.h"

#include <fmt/core.h>

#include <algorithm>

#include "driver/forms.h"
#include "support/failure.h"

namespace miser {
namespace {

bool fits(const Pass& pass, Form takes, Form gives, bool is_member) {
  bool is_on_program =
      std::holds_alternative<OnProgram>(pass.run) || std::holds_alternative<OnProgramWithMembers>(pass.run);
  return pass.takes == takes && pass.gives == gives && !(is_member && is_on_program);
}

// The verdict on a promise must be about the code that is emitted.
void refuse_cmm_after_check(const Pass& pass, std::string_view neighbour) {
  if (pass.gives != Form::cmm) return;
  throw Failure(fmt::format(
      "`{}` cannot go {}, where it could break a promise that has been checked; add it before `zero-alloc`",
      pass.name, neighbour));
}

}  // namespace

void PipelineEditor::add_before(std::string_view name, const Pass& pass) {
  auto edit = [&](const Pass& old, bool is_member, std::vector<Pass>& into) {
    if (!fits(pass, old.takes, old.takes, is_member)) return false;
    into.insert(into.end(), {pass, old});
    return true;
  };
  apply(name, edit, &pass);
}

void PipelineEditor::add_after(std::string_view name, const Pass& pass) {
  if (name == "zero-alloc") refuse_cmm_after_check(pass, "after `zero-alloc`");
  auto edit = [&](const Pass& old, bool is_member, std::vector<Pass>& into) {
    if (!fits(pass, old.gives, old.gives, is_member)) return false;
    into.insert(into.end(), {old, pass});
    return true;
  };
  apply(name, edit, &pass);
}

void PipelineEditor::replace(const Pass& pass) {
  auto edit = [&](const Pass& old, bool is_member, std::vector<Pass>& into) {
    if (!fits(pass, old.takes, old.gives, is_member)) return false;
    into.emplace_back(pass).from_level = old.from_level;
    return true;
  };
  apply(pass.name, edit, &pass);
}

void PipelineEditor::remove(std::string_view name) {
  auto edit = [](const Pass& old, bool, std::vector<Pass>&) { return old.from_level > 0; };
  apply(name, edit, nullptr);
}

void PipelineEditor::apply(std::string_view name, const Edit& edit, const Pass* added) {
  const Pass& named = find_pass(name, table_);
  size_t open = table_.size();
  if (added != nullptr && added->gives == Form::cmm)
    open = size_t(&find_pass("zero-alloc", table_) - table_.data()) + 1;
  std::span<const Pass> closed = table_.subspan(open);
  size_t before = lists_.size();
  rewrite(table_.first(open), name, edit, /*are_members=*/false);
  if (lists_.size() > before) {
    std::vector<Pass>& entries = lists_.back();
    entries.insert(entries.end(), closed.begin(), closed.end());
    table_ = entries;
    return;
  }
  if (added == nullptr) throw Failure(fmt::format("the pass `{}` cannot be removed", name));
  if (std::ranges::any_of(closed, [&](const Pass& entry) { return includes(entry, name); }))
    refuse_cmm_after_check(*added, fmt::format("at `{}`", name));
  throw Failure(
      fmt::format("`{}`, from {} to {}, does not fit at `{}`, from {} to {}\n"
                  "The forms must meet, and a member of a group must work on one function.",
                  added->name, name_of(added->takes), name_of(added->gives), name, name_of(named.takes),
                  name_of(named.gives)));
}

// A list that does not change stays the same span, so groups that shared it still do.
std::span<const Pass> PipelineEditor::rewrite(std::span<const Pass> passes, std::string_view name,
                                              const Edit& edit, bool are_members) {
  size_t before = lists_.size();
  bool is_edited = false;
  std::vector<Pass> list;
  for (Pass pass : passes) {
    pass.members = rewrite(pass.members, name, edit, /*are_members=*/true);
    if (pass.name == name && edit(pass, are_members, list)) {
      is_edited = true;
    } else {
      list.push_back(pass);
    }
  }
  if (!is_edited && lists_.size() == before) return passes;
  return lists_.emplace_back(std::move(list));
}

}  // namespace miser
