#include "passes/opt/unbox_results.h"

#include <algorithm>
#include <map>

#include "ir/edit.h"
#include "passes/opt/heuristics.h"
#include "passes/opt/known_values.h"

namespace miser::opt {
namespace {

using namespace mir;

constexpr size_t most_tail_callees = 16;
constexpr size_t largest_copy = 600;

class ResultUnboxer {
 public:
  ResultUnboxer(Program& program, Remarks& remarks, const FollowUp& clean_up)
      : program_(program), remarks_(remarks), clean_up_(clean_up) {}

  void run() {
    // The copies join the end of the list.
    for (FunctionId id{0}; id.index < program_.functions.size(); ++id.index) {
      Function& function = program_.functions[id];
      remarks_.function = id;
      if (!function.is_removed() && redirect_calls(function)) clean_up_(id);
    }
  }

 private:
  // For each value that is only taken apart, as a tuple or a record, its shape.
  Table<ValueId, ShapeId> find_taken_apart(const Function& function) const {
    Table<ValueId, uint32_t> other_uses = count_uses(function);
    Table<ValueId, ShapeId> shapes(function.types.size());
    for (const Block& block : function.blocks) {
      for (const Instr& instr : block.instrs) {
        const auto* field = instr.as<Field>();
        if (field != nullptr && --other_uses[instr.operands[0]] == 0 &&
            is_plain_tuple(program_.shapes[field->shape])) {
          shapes[instr.operands[0]] = field->shape;
        }
      }
    }
    return shapes;
  }

  bool redirect_calls(Function& function) {
    Table<ValueId, ShapeId> shapes = find_taken_apart(function);
    // The copies come first, while the function is whole: it may be among those that are copied.
    std::vector<std::pair<Instr*, FunctionId>> calls;
    for (Block& block : function.blocks) {
      for (Instr& instr : block.instrs) {
        const auto* call = instr.as<Call>();
        if (call == nullptr || call->assumption || instr.results.size() != 1 || !shapes[instr.result()])
          continue;
        auto [entry, is_new] = obstacles_.try_emplace(call->callee);
        if (is_new) entry->second = obstacle_to(call->callee);
        std::string_view name = program_.functions[call->callee].identity.name;
        if (entry->second != nullptr) {
          remarks_.declined(instr.origin, "`{}` returns its result as a block: {}", name, entry->second);
          continue;
        }
        remarks_.done("calls", instr.origin, "`{}` returns its result in registers", name);
        calls.emplace_back(&instr, copy_of(call->callee, shapes[instr.result()]));
      }
    }
    std::map<ValueId, Values> parts;
    for (auto [call, copy] : calls) {
      Values& fields = parts[call->result()];
      while (fields.size() < program_.functions[copy].results.size())
        fields.push_back(function.add_value(word_type));
      call->as<Call>()->callee = copy;
      call->results = fields;
    }
    Replacements replacements;
    for (Block& block : function.blocks) {
      std::erase_if(block.instrs, [&](const Instr& instr) {
        auto found = instr.is<Field>() ? parts.find(instr.operands[0]) : parts.end();
        if (found != parts.end())
          replacements.replace(instr.result(), found->second[instr.as<Field>()->index]);
        return found != parts.end();
      });
    }
    replacements.apply(function);
    return !calls.empty();
  }

  // Null if all its tail callees can be copied, and one of them makes the result.
  const char* obstacle_to(FunctionId first) const {
    bool makes_result = false;
    std::vector<FunctionId> reached{first};
    for (size_t next = 0; next < reached.size(); ++next) {
      const Function& function = program_.functions[reached[next]];
      if (hides_its_body(reached[next], program_)) return "an attribute hides its body";
      if (next == most_tail_callees || instruction_count(function) > largest_copy)
        return "it is too large to copy";
      KnownValues known(function, program_);
      for (const Block& block : function.blocks) {
        const Instr& last = block.terminator();
        if (last.is<Return>()) makes_result |= known.defined_by<Make>(last.operands[0]) != nullptr;
        if (!is_tail_call(last)) continue;
        const auto* call = last.as<Call>();
        if (call == nullptr || call->assumption) return "it may end in a call of unknown code";
        if (std::find(reached.begin(), reached.end(), call->callee) == reached.end())
          reached.push_back(call->callee);
      }
    }
    return makes_result ? nullptr : "it does not build that block itself";
  }

  FunctionId copy_of(FunctionId original, ShapeId shape) {
    auto [entry, is_new] = copies_.try_emplace({original, shape}, program_.functions.size());
    if (!is_new) return entry->second;
    Function& copy = program_.functions[program_.functions.add(Function(program_.functions[original]))];
    copy.identity.is_root = false;
    copy.identity.instance.emplace_back("result in registers");
    copy.results.assign(program_.shapes[shape].size(), word_type);
    for (Block& block : copy.blocks) {
      if (is_tail_call(block.terminator())) {
        block.terminator().as<Call>()->callee = copy_of(block.terminator().as<Call>()->callee, shape);
      } else if (block.terminator().is<Return>()) {
        Values tuple = std::exchange(block.terminator().operands, {});
        for (uint32_t index = 0; index < copy.results.size(); ++index) {
          ValueId field = block.terminator().operands.emplace_back(copy.add_value(word_type));
          block.instrs.insert(block.instrs.end() - 1,
                              {Field{shape, index}, tuple, {field}, block.terminator().origin});
        }
      }
    }
    clean_up_(entry->second);
    return entry->second;
  }

  Program& program_;
  Remarks& remarks_;
  const FollowUp& clean_up_;
  std::map<FunctionId, const char*> obstacles_;
  std::map<std::pair<FunctionId, ShapeId>, FunctionId> copies_;
};

}  // namespace

void unbox_results(Program& program, Remarks& remarks, const FollowUp& clean_up) {
  ResultUnboxer(program, remarks, clean_up).run();
}

}  // namespace miser::opt
