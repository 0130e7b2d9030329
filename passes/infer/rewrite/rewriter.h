// Makes the program's code from what inference found.
//
// A function's own id always names code that takes and gives plain words, and works in every world: its
// *entry*. Closures point there. An instance that holds a `dyn` in some other form, or is right only for some
// worlds, is a new function, and is made only if other code calls it. Plain code is not copied at all.
//
//     rewriter.cpp    which functions are made      body.h        the code of one instance
//     entries.cpp     entries and dispatchers       emitter.h     forms, boxes and tests of types
//     dispatch.h      choosing a method             constants.h, known_closures.h    what plain code gains
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <unordered_set>

#include "passes/infer/infer.h"
#include "passes/infer/reach.h"
#include "passes/infer/representation.h"
#include "passes/opt/references.h"

namespace miser::infer {

class Emitter;

class Rewriter {
 public:
  Rewriter(Inference& inference, const Reach& reach, const Settings& settings, const Sources& sources);
  void run();

  Inference& inference;
  const Settings& settings;
  const Sources& sources;

  bool trusts_elements() const { return settings.mode == Mode::specialised; }
  bool is_plain(InstanceId instance) const {
    return trusts_elements() && inference.instances[instance].is_plain;
  }
  Form form_of(Element element) const;
  Element as_result(Element element) const;  // A closure is returned whole.

  // Each of these asks for the function to be made. `count` is none for arguments that come as one tuple.
  FunctionId function_for(InstanceId instance);
  FunctionId dispatcher_for(const TargetList& targets, std::optional<size_t> count);
  FunctionId dispatcher_for_all_worlds(GenericId generic, std::optional<size_t> count);
  // It only says which method would run: the method's number, or a failure_number().
  FunctionId selector(GenericId generic, std::optional<size_t> count);
  static int64_t failure_number(bool is_ambiguous) { return is_ambiguous ? -2 : -1; }

  mir::ShapeId internal_shape(const char* description, size_t size);
  mir::ShapeId box_shape() const { return box_shape_; }
  mir::ConstantId world_cell();
  ExternalId runtime_primitive(Routine routine);

 private:
  enum class Purpose : uint8_t { one_world, all_worlds, selector };
  struct Dispatcher {
    Purpose purpose;
    const Lookup* lookup;
    std::optional<size_t> count;
    const TargetList* targets = nullptr;  // In one world.
    auto operator<=>(const Dispatcher&) const = default;
  };

  // ---- rewriter.cpp ----
  void rewrite_boxed();
  void rewrite_instances();
  void improve_plain_code();
  void demand_entry(FunctionId function);
  bool is_kept(InstanceId instance);
  bool can_be_entry(InstanceId instance);
  void write_instance(InstanceId instance, FunctionId id);
  Identity identity_of(InstanceId instance);
  void add(FunctionId id, mir::Function function);
  void install();
  bool has_promise(FunctionId function) const;
  bool may_box(FunctionId function) const;

  // ---- entries.cpp ----
  void write_entry(FunctionId function);
  mir::Function adaptor(InstanceId from, InstanceId to);
  FunctionId dispatcher(const Dispatcher& key);
  FunctionId dispatcher_over_worlds(Purpose purpose, GenericId generic, std::optional<size_t> count);
  void write_dispatcher(const Dispatcher& key, FunctionId id);

  mir::Program& program_;
  const Reach& reach_;
  size_t original_count_;
  mir::ShapeId box_shape_;
  mir::ConstantId world_cell_;
  std::map<Routine, ExternalId> primitives_;

  std::deque<std::function<void()>> work_;
  std::map<InstanceId, FunctionId> functions_;
  std::map<Dispatcher, FunctionId> dispatchers_;  // For look-up only.
  std::unordered_set<FunctionId> entries_;
  std::map<InstanceId, InstanceId> generic_bodies_;  // For the instances of functions that make a promise.
  // Inference may yet read the old bodies, so the new ones wait here.
  std::map<FunctionId, mir::Function> written_;
  opt::References references_{program_};
};

}  // namespace miser::infer
