#include "passes/infer/report/tracer.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "passes/infer/frames/frame.h"
#include "passes/infer/report/static_types.h"
#include "passes/infer/report/text.h"

namespace miser::infer {
namespace {

class Tracer : public Watcher {
 public:
  Tracer(Inference& inference, const Sources& sources, Trace& trace)
      : inference_(inference),
        program_(inference.program),
        sources_(sources),
        text_(inference, sources),
        trace_(trace) {}

  void start_frame() override {
    const Instance& instance = instance_of(top());
    Shown& shown = shown_[top().id()];
    std::span callers = std::span(inference_.calling()).first(inference_.calling().size() - 1);
    const Call* call = callers.empty() ? nullptr : statement_of(*callers.back()).as<Call>();
    if (call != nullptr && call->callee == instance.function) {
      const Values& arguments = statement_of(*callers.back()).operands;
      for (size_t index = 0; index < arguments.size(); ++index) {
        match_type(program_.types, code_of(top()).types[code_of(top()).parameters()[index]],
                   type_of(*callers.back(), arguments[index]), shown.types);
      }
    }
    std::vector<mir::TypeId> types;
    for (ValueId parameter : code_of(top()).parameters()) types.push_back(type_of(top(), parameter));
    Span span = text_.span(instance.function);
    shown.frame = trace_.frames.add({text_.call(instance, types), span, top().standing.constant_depth > 0});
    if (is_function()) add(Kind::start, span);
    inference_.sets.take_limit();
  }

  void finish_statement() override {
    const mir::Instr& instr = statement_of(top());
    Limit limit = inference_.sets.take_limit();
    if (!sources_.is_given(instr.origin.span)) return;
    const Site* site = instance_of(top()).site(top().place());
    if (limit != nullptr) add_widening(limit, "a type is widened");
    if (site != nullptr && site->limit != nullptr)
      add_widening(site->limit, "a call is inferred less exactly");
    if (site != nullptr && site->dispatch == Dispatch::dynamic)
      add_widening(&Limits::methods, "a call is left dynamic");
    if (const auto* observe = instr.as<mir::Observe>())
      raise_variable(program_.generics.variables[observe->variable], instr.operands.front(),
                     site->operands.front());
    if (is_function()) raise_result();
    inference_.sets.take_limit();
  }

  void finish_frame() override {
    TracedStep* step = is_function() ? add(Kind::finish, text_.span(instance_of(top()).function)) : nullptr;
    if (step == nullptr) return;
    step->detail = shown_[top().id()].result;
    step->is_in_cycle = top().standing.lowest < top().standing.position;
  }

  void widen_arguments(FunctionId callee, const Elements& given, const Elements& wider,
                       Limit limit) override {
    add_widening(limit, fmt::format("the call `{}` is widened to `{}`", text_.call({callee, given}),
                                    text_.call({callee, wider})));
    inference_.sets.take_limit();
  }

 private:
  using Kind = TracedStep::Kind;

  // What the trace has said of a frame so far.
  struct Shown {
    TracedFrameId frame;
    Substitution types;  // As its caller instantiates it.
    std::map<Span, Element> variables;
    Element result_element = Lattice::bottom;
    std::string result;
    std::set<std::pair<Span, std::string>> widenings;
  };

  const Frame& top() const { return *inference_.calling().back(); }
  const Instance& instance_of(const Frame& frame) const { return inference_.instances[frame.id()]; }
  const mir::Function& code_of(const Frame& frame) const {
    return program_.functions[instance_of(frame).function];
  }
  const mir::Instr& statement_of(const Frame& frame) const {
    return code_of(frame).blocks[frame.place().block].instrs[frame.place().index];
  }
  mir::TypeId type_of(const Frame& frame, ValueId value) {
    return substitute(program_.types, code_of(frame).types[value], shown_[frame.id()].types);
  }
  bool is_function() const { return !code_of(top()).parameters().empty(); }  // Or else it is top-level code.

  // `main` only runs the phrases, so it is left out. The lowest frame of a cycle may be between visits.
  TracedCallId callers() {
    TracedCallId below;
    size_t depth = 0;
    for (const Frame* frame : inference_.calling()) {
      if (frame == &top() || instance_of(*frame).function == program_.main) continue;
      TracedFrameId id = shown_[frame->id()].frame;
      Span span = frame->place().block ? statement_of(*frame).origin.span : trace_.frames[id].span;
      if (depth < stack_.size() &&
          (trace_.calls[stack_[depth]].frame != id || trace_.calls[stack_[depth]].span != span))
        stack_.resize(depth);
      if (depth == stack_.size()) stack_.push_back(trace_.calls.add({id, span, below}));
      below = stack_[depth++];
    }
    return below;
  }

  TracedStep* add(Kind kind, Span span) {
    if (!sources_.is_given(span)) return nullptr;
    return &trace_.steps.emplace_back(TracedStep{kind, shown_[top().id()].frame, callers(), span});
  }

  void add_widening(Limit limit, std::string detail) {
    Span span = statement_of(top()).origin.span;
    if (!shown_[top().id()].widenings.emplace(span, detail + text_.limit(limit)).second) return;
    if (TracedStep* step = add(Kind::widen, span)) {
      step->limit = text_.limit(limit);
      step->detail = std::move(detail);
    }
  }

  // A variable has the join of all that it is given. A parameter's first value belongs to the frame's start.
  void raise_variable(const mir::Variable& variable, ValueId value, Element given) {
    Shown& shown = shown_[top().id()];
    Element& known = shown.variables.try_emplace(variable.span, Lattice::bottom).first->second;
    Element before = std::exchange(known, inference_.lattice.join(known, given));
    if (Limit limit = inference_.sets.take_limit())
      add_widening(limit, fmt::format("the type of `{}` is widened", variable.name));
    mir::TypeId type = type_of(top(), value);
    TracedChange change{variable.name, variable.span, text_.static_type(type), text_.pattern(type, before),
                        text_.pattern(type, known)};
    if (change.before == change.after) return;
    const Values& parameters = code_of(top()).parameters();
    bool is_starting = !trace_.steps.empty() && trace_.steps.back().kind == Kind::start &&
                       trace_.steps.back().frame == shown.frame;
    bool is_parameter = is_starting && std::ranges::count(parameters, value) > 0;
    TracedStep* step = is_parameter ? &trace_.steps.back() : add(Kind::rise, statement_of(top()).origin.span);
    step->changes.push_back(std::move(change));
    std::ranges::sort(step->changes, {}, &TracedChange::declaration);
  }

  void raise_result() {
    Shown& shown = shown_[top().id()];
    Element result = instance_of(top()).result;
    if (std::exchange(shown.result_element, result) == result) return;
    mir::TypeId type = substitute(program_.types, code_of(top()).results.front(), shown.types);
    std::string before = std::exchange(shown.result, text_.pattern(type, result));
    if (before != shown.result)
      add(Kind::rise, statement_of(top()).origin.span)->changes = {
          {"", {}, text_.static_type(type), before, shown.result}};
  }

  Inference& inference_;
  mir::Program& program_;
  const Sources& sources_;
  Text text_;
  Trace& trace_;
  std::unordered_map<InstanceId, Shown> shown_;
  std::vector<TracedCallId> stack_;  // The latest step's callers, outermost first.
};

}  // namespace

std::unique_ptr<Watcher> make_tracer(Inference& inference, const Sources& sources, Trace& trace) {
  return std::make_unique<Tracer>(inference, sources, trace);
}

}  // namespace miser::infer
