#include <fmt/core.h>

#include "passes/infer/frames/frame.h"
#include "passes/infer/report/report.h"

namespace miser::infer {
namespace {

class Tracer : public Watcher, InferenceClient {
 public:
  Tracer(Inference& inference, const Sources& sources, Trace& trace)
      : InferenceClient(inference), sources_(sources), trace_(trace) {}

  void start_frame() override {
    const Instance& instance = top().instance();
    Shown& shown = shown_[top().id()];
    const mir::Instr* call = top().standing.call;
    if (call != nullptr && call->is<Call>() && call->as<Call>()->callee == instance.function) {
      for (size_t index = 0; index < call->operands.size(); ++index) {
        match_type(types_, instance.code().types[instance.code().parameters()[index]],
                   type_of(*inference_.calling().end()[-2], call->operands[index]), shown.types);
      }
    }
    Span span = text_.span(instance.function);
    shown.frame = trace_.frames.add({text_.call(instance, shown.types), span, instance.is_constant});
    if (is_function()) add(Kind::start, span);
    sets_.take_limit();
  }

  void finish_statement() override {
    const mir::Instr& instr = top().statement();
    Limit limit = sets_.take_limit();
    if (!sources_.is_given(instr.origin.span)) return;
    const Site* site = top().instance().site(top().place());
    if (limit != nullptr) add_widening(limit, "a type is widened");
    if (site != nullptr && site->limit != nullptr)
      add_widening(site->limit, "a call is inferred less exactly");
    if (site != nullptr && site->dispatch == Dispatch::dynamic)
      add_widening(&Limits::methods, "a call is left dynamic");
    if (const auto* observe = instr.as<mir::Observe>())
      raise_variable(program_.generics.variables[observe->variable], instr.operands.front(),
                     site->operands.front());
    if (is_function()) raise_result();
    sets_.take_limit();
  }

  void finish_frame() override {
    TracedStep* step = is_function() ? add(Kind::finish, text_.span(top().instance().function)) : nullptr;
    if (step == nullptr) return;
    step->detail = shown_[top().id()].result;
    step->is_in_cycle = top().standing.lowest < top().standing.position;
  }

  void widen_arguments(FunctionId callee, const Elements& given, const Elements& wider,
                       Limit limit) override {
    add_widening(limit, fmt::format("the call `{}` is widened to `{}`", text_.call({callee, given}),
                                    text_.call({callee, wider})));
    sets_.take_limit();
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
  mir::TypeId type_of(const Frame& frame, ValueId value) {
    return substitute(types_, frame.instance().code().types[value], shown_[frame.id()].types);
  }
  // Or else it is top-level code.
  bool is_function() const { return !top().instance().code().parameters().empty(); }

  // `main` only runs the phrases, so it is left out. The lowest frame of a cycle may be between visits.
  TracedCallId callers() {
    TracedCallId below;
    size_t depth = 0;
    for (const Frame* frame : inference_.calling()) {
      if (frame == &top() || frame->instance().function == program_.main) continue;
      TracedFrameId id = shown_[frame->id()].frame;
      Span span = frame->place().block ? frame->statement().origin.span : trace_.frames[id].span;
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
    Span span = top().statement().origin.span;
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
    Element before = std::exchange(known, lattice_.join(known, given));
    if (Limit limit = sets_.take_limit())
      add_widening(limit, fmt::format("the type of `{}` is widened", variable.name));
    mir::TypeId type = type_of(top(), value);
    TracedChange change{variable.name, variable.span, text_.static_type(type), text_.pattern(type, before),
                        text_.pattern(type, known)};
    if (change.before == change.after) return;
    const Values& parameters = top().instance().code().parameters();
    bool is_starting = !trace_.steps.empty() && trace_.steps.back().kind == Kind::start &&
                       trace_.steps.back().frame == shown.frame;
    bool is_parameter = is_starting && std::ranges::count(parameters, value) > 0;
    TracedStep* step = is_parameter ? &trace_.steps.back() : add(Kind::rise, top().statement().origin.span);
    step->changes.push_back(std::move(change));
    std::ranges::sort(step->changes, {}, &TracedChange::declaration);
  }

  void raise_result() {
    Shown& shown = shown_[top().id()];
    Element result = top().instance().result;
    if (std::exchange(shown.result_element, result) == result) return;
    mir::TypeId type = substitute(types_, top().instance().code().results.front(), shown.types);
    std::string before = std::exchange(shown.result, text_.pattern(type, result));
    if (before != shown.result)
      add(Kind::rise, top().statement().origin.span)->changes = {
          {"", {}, text_.static_type(type), before, shown.result}};
  }

  const Sources& sources_;
  Text text_{inference_, sources_};
  Trace& trace_;
  std::unordered_map<InstanceId, Shown> shown_;
  std::vector<TracedCallId> stack_;  // The latest step's callers, outermost first.
};

}  // namespace

std::unique_ptr<Watcher> make_tracer(Inference& inference, const Sources& sources, Trace& trace) {
  return std::make_unique<Tracer>(inference, sources, trace);
}

}  // namespace miser::infer
