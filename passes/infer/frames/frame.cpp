// The worklist of one frame, and what happens on its edges.
#include "passes/infer/frames/frame.h"

namespace miser::infer {
namespace {

template <class Narrowings>
auto find_narrowing(Narrowings& narrowings, ValueId value) {
  return std::ranges::partition_point(narrowings, [&](auto entry) { return entry.first < value; });
}

template <class Narrowings>
Element constraint_on(const Narrowings& narrowings, ValueId value) {
  auto found = find_narrowing(narrowings, value);
  return found != narrowings.end() && found->first == value ? found->second : Lattice::any;
}

}  // namespace

Frame::Frame(Inference& inference, InstanceId id) : InferenceClient(inference), id_(id) {
  instance_.elements.resize(function_.types.size(), Lattice::bottom);
  instance_.progress.resize(function_.blocks.size(), 0);
  instance_.is_live.resize(function_.blocks.size(), false);
  instance_.live_edges.resize(outline_.edge_count);
  if (MethodId method = inference.method_of(instance_.function)) {
    instance_.worlds.first = program_.generics.methods[method].world;
  }
  for (size_t index = 0; index < instance_.signature.size(); ++index) {
    instance_.elements[function_.parameters()[index]] = instance_.signature[index];
  }
  instance_.is_live[entry_block] = true;
  queue(entry_block);
}

void Frame::queue(BlockId block) {
  if (instance_.is_live[block]) queued_.push(block);
}

bool Frame::run() {
  while (std::exchange(is_waiting_, false) || !queued_.empty()) {
    if (!place_.block) {
      place_ = {queued_.pop(), 0};
      narrowings_ = at_entry_[place_.block];
    }
    if (!run_block()) return false;
    place_ = {};
  }
  return true;
}

// Goes on from `place_` to the end of its block, or to a statement that yields Bottom. False if it must wait.
bool Frame::run_block() {
  const mir::Block& block = function_.blocks[place_.block];
  for (; place_.index < block.instrs.size(); ++place_.index) {
    const mir::Instr& instr = block.instrs[place_.index];
    operands_ = mapped_to<Elements>(instr.operands, [&](ValueId operand) { return element_of(operand); });
    if (std::ranges::count(operands_, Lattice::bottom) > 0) return true;

    ++standing.budget->spent;
    may_raise_ = may_raise(instr, program_);
    if (may_raise_ && inference_.is_running_phrases_) inference_.running_worlds_.insert(inference_.world_);
    bool is_last = place_.index + 1 == block.instrs.size();
    bool has_handler = is_last && may_raise_ && !block.edges.empty();
    Narrowings before = has_handler ? narrowings_ : Narrowings();
    Element result = evaluate(instr);
    if (is_waiting_) return false;

    for (ValueId value : instr.results) set_element(value, lattice_.join(instance_.elements[value], result));
    if (may_raise_ && !instance_.has_effect && !instance_.sites.contains(place_))
      instance_.has_effect = effect_of(instr, program_) == Effect::acts;
    if (has_handler && may_raise_) follow(block.edges.size() - 1, before);
    if (result != Lattice::bottom) {
      instance_.progress[place_.block] = std::max(instance_.progress[place_.block], place_.index + 1);
      if (is_tail_call(instr)) give(result);
      if (is_last) leave_block(instr);
    }
    if (inference_.watcher != nullptr) inference_.watcher->finish_statement();
    if (result == Lattice::bottom) return true;
  }
  return true;
}

// ---- Values ----

Element Frame::element_in(const Narrowings& narrowings, ValueId value) {
  Element element = instance_.elements[value];
  return narrowings.empty() ? element : lattice_.narrow(element, constraint_on(narrowings, value));
}

// Forgetting a narrowing is always sound, and keeps long stretches of tests from costing quadratic time.
void Frame::narrow(Narrowings& narrowings, ValueId value, Element constraint) {
  constexpr size_t few = 16;
  constexpr size_t most = 64;
  if (constraint == Lattice::any) return;
  if (narrowings.size() > few) {
    std::erase_if(narrowings, [&](auto entry) {
      return outline_.home(entry.first).block != place_.block &&
             !outline_.may_be_used_from(entry.first, place_.block);
    });
  }
  if (narrowings.size() > most) narrowings.erase(narrowings.begin());
  auto found = find_narrowing(narrowings, value);
  if (found != narrowings.end() && found->first == value) {
    found->second = lattice_.narrow(found->second, constraint);
  } else {
    narrowings.insert(found, {value, constraint});
  }
}

bool Frame::set_element(ValueId value, Element element) {
  if (std::exchange(instance_.elements[value], element) == element) return false;
  for (BlockId user : outline_.users(value)) queue(user);
  return true;
}

// ---- Edges ----

void Frame::leave_block(const mir::Instr& last) {
  size_t edge_count = function_.blocks[place_.block].edges.size();
  if (last.is<Return>()) return give(operands_.size() == 1 ? operands_.front() : Lattice::any);
  if (last.is<Branch>()) return branch(operands_.front());
  if (const auto* cases = last.as<Switch>()) {
    if (std::optional<int64_t> number = lattice_.as_integer(operands_.front())) {
      uint64_t chosen = uint64_t(*number) - uint64_t(cases->first);
      return follow(std::min<uint64_t>(chosen, edge_count - 1), narrowings_);
    }
    if (lattice_.kind(operands_.front()) == ElementKind::conditional && cases->first == 0 &&
        edge_count == 2) {
      return branch(negation(operands_.front()));  // A match on a bool.
    }
    for (size_t edge = 0; edge < edge_count; ++edge) follow(edge, narrowings_);
  } else if (edge_count > 0 && !last.is<Raise>()) {
    follow(0, narrowings_);
  }
}

void Frame::branch(Element condition) {
  const ElementNode& node = lattice_[condition];
  for (size_t edge : {0, 1}) {
    if (!lattice_.can_be(condition, edge == 0)) continue;
    Narrowings narrowed = narrowings_;
    if (node.kind == ElementKind::conditional) narrow(narrowed, node.subject(), node.parts[edge]);
    follow(edge, narrowed);
  }
}

// A Conditional follows its subject into a parameter. If the subject is not passed, and may be bound again
// before the Conditional is used, it becomes a plain bool.
Elements Frame::arguments_on(const Edge& edge, const Narrowings& narrowings) {
  auto rename = [&](ValueId subject) {
    size_t passed = index_among(edge.arguments, subject);
    if (passed < edge.arguments.size()) return function_.blocks[edge.target].parameters[passed];
    return outline_.is_defined_before(subject, edge.target) ? subject : ValueId();
  };
  return mapped_to<Elements>(edge.arguments, [&](ValueId value) {
    return lattice_.rename_subjects(element_in(narrowings, value), rename);
  });
}

void Frame::follow(size_t number, const Narrowings& narrowings) {
  const Edge& edge = function_.blocks[place_.block].edges[number];
  const Values& parameters = function_.blocks[edge.target].parameters;
  Elements arguments = arguments_on(edge, narrowings);
  if (std::ranges::count(arguments, Lattice::bottom) > 0) return;
  instance_.live_edges[outline_.first_edge[place_.block] + number] = true;
  if (outline_.cfg.is_back_edge(place_.block, edge.target)) instance_.has_effect = true;  // It may not end.

  Narrowings& at_target = at_entry_[edge.target];
  auto known = [&](ValueId subject, bool is_old) {
    size_t index = index_among(parameters, subject);
    if (index == parameters.size()) return constraint_on(is_old ? at_target : narrowings, subject);
    return lattice_.widen(is_old ? instance_.elements[subject] : arguments[index]);
  };
  Elements merged;
  for (ValueId parameter : parameters)
    merged.push_back(merge(instance_.elements[parameter], arguments[merged.size()], known));

  bool is_new = !instance_.is_live[edge.target];
  instance_.is_live[edge.target] = true;
  if (is_new) at_target = narrowings;
  bool has_risen = is_new || merge_narrowings(at_target, narrowings);
  for (size_t index = 0; index < parameters.size(); ++index)
    has_risen |= set_element(parameters[index], merged[index]);
  if (has_risen) queue(edge.target);
}

// The join where control flow merges. `true`, on meeting a Conditional, says what is `known` of the subject
// on its own side: that is how `wanted && x :? int` still narrows `x`.
Element Frame::merge(Element old, Element incoming, const Knowledge& known) {
  bool old_is_test = lattice_.kind(old) == ElementKind::conditional;
  if (old_is_test == (lattice_.kind(incoming) == ElementKind::conditional))
    return lattice_.join(old, incoming);
  const ElementNode& test = lattice_[old_is_test ? old : incoming];
  std::optional<int64_t> truth = lattice_.as_integer(old_is_test ? incoming : old);
  if (!truth || (*truth != 0 && *truth != 1)) return lattice_.join(old, incoming);
  Elements sides = test.parts;
  Element& side = sides[1 - *truth];
  side = lattice_.join(side, known(test.subject(), !old_is_test));
  return lattice_.conditional(test.subject(), sides[0], sides[1]);
}

bool Frame::merge_narrowings(Narrowings& old, const Narrowings& incoming) {
  bool has_risen = false;
  for (auto& [value, constraint] : old) {
    Element joined = lattice_.join(constraint, constraint_on(incoming, value));
    has_risen |= std::exchange(constraint, joined) != joined;
  }
  std::erase_if(old, [](auto entry) { return entry.second == Lattice::any; });
  return has_risen;
}

// Only a Conditional on a parameter means anything to the caller, and only as the whole result.
void Frame::give(Element result) {
  result = lattice_.as_returned(lattice_.built(result));
  Element inside = lattice_.kind(result) == ElementKind::injected ? lattice_.content(result) : result;
  const ElementNode& test = lattice_[inside];
  bool is_about_parameter =
      test.kind == ElementKind::conditional && std::ranges::count(function_.parameters(), test.subject()) > 0;
  if (!is_about_parameter) result = lattice_.without_conditionals(result);

  Element old = instance_.result;
  instance_.result = merge(old, result, [&](ValueId subject, bool is_old) {
    return constraint_on(is_old ? at_returns_ : narrowings_, subject);
  });
  if (old == Lattice::bottom) at_returns_ = narrowings_;
  merge_narrowings(at_returns_, narrowings_);
  if (instance_.result != old) inference_.note_rise(*this);
}

}  // namespace miser::infer
