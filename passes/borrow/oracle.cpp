#include "passes/borrow/oracle.h"

#include <map>

#include "ir/builder.h"
#include "ir/edit.h"
#include "passes/borrow/explain.h"
#include "passes/borrow/tail_calls.h"
#include "support/cases.h"

namespace miser::borrow {
namespace {

using namespace llbc;
using mir::ConstantId;
using ShadowFunctions = std::map<std::string, FunctionId, std::less<>>;

class Instrumenter {
 public:
  Instrumenter(mir::Function& code, mir::Program& program, const Sources& sources,
               const ShadowFunctions& shadow)
      : code_(code),
        function_(*code.borrows),
        program_(program),
        sources_(sources),
        shadow_(shadow),
        builder_(code) {}

  void run() {
    for (BlockId id : code_.blocks.ids()) {
      std::optional<FinalCall> final = final_call(code_.blocks[id], function_);
      mir::Block old = code_.blocks[id];
      code_.blocks[id].instrs.clear();
      builder_.block = id;
      for (size_t index = 0; index < old.instrs.size(); ++index) {
        const mir::Instr& instr = old.instrs[index];
        builder_.origin = instr.origin;
        if (id == entry_block && index == 0) enter();
        if (final && index == final->index) try_tail_call(instr);
        if (const auto* op = instr.as<mir::BorrowStep>()) {
          translate(function_.steps[op->step], instr.operands);
        } else {
          code_.blocks[builder_.block].instrs.push_back(instr);
        }
      }
      code_.blocks[builder_.block].edges = old.edges;
    }
  }

 private:
  ValueId call(std::string_view name, Values arguments) {
    return builder_.value(Call{shadow_.find(name)->second}, std::move(arguments), mir::word_type);
  }
  ValueId literal(ConstantId constant) { return builder_.value(mir::Literal{constant}, {}, mir::word_type); }
  ValueId integer(size_t number) { return literal(program_.constants.integer(int64_t(number))); }
  ValueId shadow_of(VariableId variable) { return call("variable", {frame_, integer(variable.index)}); }
  ValueId is_mutable(VariableId temporary) {
    return integer(function_.variables[temporary].borrows.front().is_mutable);
  }

  // ---- Messages, which are rendered now and put together when the program traps ----

  ConstantId text(const Diagnostic& error) { return program_.constants.string(render(error, sources_)); }

  ConstantId text(const Note& note) {
    Diagnostic carrier{Severity::error, Code::borrow_conflict, note.span, "an error"};
    size_t start = render(carrier, sources_).size();
    return program_.constants.string(render(carrier.note(note.span, note.message), sources_).substr(start));
  }

  ValueId texts(std::vector<ConstantId> items) {
    return literal(
        program_.constants.intern({.kind = mir::Constant::Kind::array, .items = std::move(items)}));
  }

  // A `site` of miser_shadow.ml.
  ValueId site(const Step& step, VariableId used) {
    std::vector<ConstantId> items;
    for (Code code : {Code::borrow_conflict, Code::use_after_move, Code::borrow_escapes}) {
      items.push_back(text(unusable(code, step, used, function_)));
    }
    if (place_of(step)) items.push_back(text(ended_by(step, function_)));
    if (step.as<step::Move>()) items.push_back(text(moved_by(step, function_)));
    if (step.as<step::Lend>()) items.push_back(text(taken_by(step, function_)));
    return texts(std::move(items));
  }

  // ---- Steps ----

  void enter() {
    std::vector<ConstantId> scope_notes, kinds;
    for (const Variable& variable : function_.variables) {
      bool is_named = variable.kind == Variable::Kind::scoped || variable.kind == Variable::Kind::free;
      scope_notes.push_back(is_named ? text(out_of_scope(variable)) : program_.constants.string(""));
      kinds.push_back(program_.constants.integer(int64_t(variable.kind)));
    }
    frame_ = call("enter", {texts(std::move(kinds)), texts(std::move(scope_notes))});
    for (const Input& input : function_.inputs) {
      if (!input.borrow.is_capture) receive(input.borrow);
    }
  }

  void receive(Passed borrow) {
    if (borrow.holding == 0) call("receive", {shadow_of(borrow.temporary)});
  }

  // A closure has no shadow. So what it captures is known by the variable's declaration and its address.
  void lend_captures(const step::Call& op, const Values& addresses) {
    auto address = addresses.begin();
    for (Passed each : op.arguments) {
      if (!each.is_capture || each.holding > 0) continue;
      call("lend_capture",
           {frame_, integer(op.is_in_tail_position), integer(lenders_.at(each.temporary).begin), *address++});
    }
  }

  void find_capture(Passed capture, ValueId address) {
    auto input = std::ranges::find(function_.inputs, capture.temporary,
                                   [](const Input& each) { return each.borrow.temporary; });
    const Variable& captured = function_.variables[input->lender];
    Diagnostic error{Severity::error, Code::borrow_escapes, builder_.origin.span,
                     "this function is called after the call that `" + captured.name + "` was lent for"};
    call("find_capture", {integer(captured.span.begin), address, is_mutable(capture.temporary),
                          shadow_of(capture.temporary), literal(text(error))});
  }

  void translate(const Step& step, const Values& indexes) {
    match(
        step.op, [&](const step::Reach&) { go_to(step, "to_find", indexes); },
        [&](const step::Read&) { call("read", {go_to(step, "to_read", indexes)}); },
        [&](const step::Move&) { call("move", {go_to(step, "to_write", indexes)}); },
        [&](const step::Lend& op) {
          lenders_[op.temporary] = function_.variables[op.place.root].span;
          bool writes = function_.variables[op.temporary].borrows.front().is_mutable;
          call("lend", {go_to(step, writes ? "to_write" : "to_read", indexes), shadow_of(op.temporary)});
        },
        [&](const step::Invent& op) {
          call("invent", {is_mutable(op.temporary), shadow_of(op.temporary)});
        },
        [&](const step::Assign& op) { assign(step, op, indexes); },
        [&](const step::EndScopes& op) {
          call("end_scopes", {frame_, integer(op.first.index), integer(op.limit.index)});
        },
        [&](const step::Call& op) {
          size_t own = send(step, op.arguments, false);
          size_t captures = send(step, op.arguments, true);
          if (op.is_in_tail_position) is_lent_the_frame_ = call("is_lent", {frame_, integer(own + captures)});
          lend_captures(op, indexes);
        },
        [&](const step::Receive& op) {
          auto address = indexes.begin();
          for (Passed each : op.results) each.is_capture ? find_capture(each, *address++) : receive(each);
        },
        [&](const step::Return& op) {
          call("leave", {frame_});
          send(step, op.results, false);
        },
        [](step::Diverge) {}, [](step::LoopHead) {}, [](step::Repeat) {});
  }

  // Gives the walk, at the step's place.
  ValueId go_to(const Step& step, std::string_view purpose, const Values& indexes) {
    const Place& place = *place_of(step);
    ValueId walk = call(purpose, {frame_, integer(place.root.index), site(step, place.root)});
    auto index = indexes.begin();
    for (const Projection& next : place.path) {
      if (next.kind == Projection::Kind::target) {
        call("to_target", {walk});
      } else {
        call("to_part", {walk, next.kind == Projection::Kind::element ? *index++ : key_of(next.name)});
      }
    }
    return walk;
  }

  // Shadows cross calls, so a name has one key in the whole program.
  ValueId key_of(const std::string& name) { return integer(program_.constants.string(name).index); }

  void assign(const Step& step, const step::Assign& op, const Values& indexes) {
    ValueId whole = call("overwrite", {go_to(step, "to_write", indexes)});
    std::vector<Path> paths = borrows_at(op.place, function_);
    for (size_t index = 0; index < op.temporaries.size(); ++index) {
      ValueId part = whole;
      for (const Projection& next : paths[index]) part = call("part", {part, key_of(next.name)});
      call("transfer", {shadow_of(op.temporaries[index]), part});
    }
  }

  // They go on a stack, so the last is first. A nested one goes with the borrow around it. Gives their
  // number.
  size_t send(const Step& step, const std::vector<Passed>& borrows, bool are_captures) {
    size_t count = 0;
    for (auto each = borrows.rbegin(); each != borrows.rend(); ++each) {
      if (each->holding > 0 || each->is_capture != are_captures) continue;
      call("send", {shadow_of(each->temporary), site(step, each->temporary)});
      ++count;
    }
    return count;
  }

  void try_tail_call(const mir::Instr& real_call) {
    BlockId ordinary = code_.add_block();
    BlockId tail = code_.add_block();
    builder_.branch(is_lent_the_frame_, ordinary, tail);
    builder_.block = tail;
    call("leave", {frame_});
    code_.blocks[tail].instrs.push_back(real_call);
    make_tail_call(code_.blocks[tail], code_.blocks[tail].instrs.size() - 1);
    builder_.block = ordinary;
  }

  mir::Function& code_;
  const Function& function_;
  mir::Program& program_;
  const Sources& sources_;
  const ShadowFunctions& shadow_;
  Builder<mir::Function> builder_;
  std::map<VariableId, Span> lenders_;  // For a temporary, the declaration of the variable that lent it.
  ValueId frame_;
  ValueId is_lent_the_frame_;  // Of the latest call in tail position.
};

}  // namespace

void add_oracle(mir::Program& program, const Sources& sources) {
  constexpr std::string_view prefix = "Miser_shadow.";
  ShadowFunctions shadow;
  for (FunctionId id : program.functions.ids()) {
    const Identity& identity = program.functions[id].identity;
    if (identity.name.starts_with(prefix) && identity.definition &&
        !sources.is_users(program.provenance.definitions[identity.definition].span)) {
      shadow.emplace(identity.name.substr(prefix.size()), id);
    }
  }
  for (mir::Function& function : program.functions) {
    if (function.borrows) Instrumenter(function, program, sources, shadow).run();
  }
}

}  // namespace miser::borrow
