// The state that all of a program's functions share while they are lowered.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "frontend/lower/annotations.h"
#include "frontend/lower/casts.h"
#include "frontend/lower/externals.h"
#include "frontend/lower/generics.h"
#include "frontend/lower/lower.h"
#include "frontend/lower/meaning.h"
#include "frontend/lower/usage.h"

namespace miser::lower {

class ProgramLowering {
 public:
  ProgramLowering(typing::Program& typed, const Sources& sources, const FrontendOptions& options,
                  Diagnostics& diagnostics);
  ~ProgramLowering();

  void run();

  typing::Program& typed;
  const Sources& sources;
  const FrontendOptions& options;
  Diagnostics& diagnostics;

  mir::Program program;
  typing::Frames frames;
  Names names;
  TypeLowering types;
  Usage usage;
  AnnotationReader annotations;
  ExternalTable externals;
  CastCheck casts;
  GenericLowering generics{*this};
  Table<LocalId, TypeId> local_types;
  std::set<Span> rejected_uses;  // Of borrows and owned values.
  Span current_item;             // The last of the user's items or functions that lowering has started on.

  // These define a name of the library on its first use.
  Meaning top_level_meaning(Variable variable);
  mir::ConstantId top_level_exception(typing::InFrame<typing::Constructor> exception);
  Variable library_value(std::string_view module, std::string_view name);

  KnownFunction& add_function(KnownFunction function);
  // The function that `fun` or a `let` defines, without its surroundings.
  KnownFunction& add_written_function(const Expr& code, const typing::Binding* binding, bool is_in_structure,
                                      const Frame* frame);
  KnownFunction& later_version(KnownFunction& function);  // See tail_mod_cons.h.
  // An `external` as a function, at one type.
  KnownFunction& wrapper_of(Variable external, TypeId type, Span use);

  FunctionId id_of(KnownFunction& function);  // Queues it to be lowered, the first time.
  KnownFunction* known(FunctionId function) const;

  // Holds a value to what a signature says of it. `meaning` is null for an `external`.
  void add_promise(Variable variable, const Meaning* meaning, const typing::Value& declaration);

 private:
  // The order in which the library's code runs: by unit, then by item.
  using Rank = size_t;
  struct LibraryEffect {
    const typing::Item* item;
    const Frame* frame;
    Rank rank;
  };

  void declare_new_library_units();
  void declare_library_items(const typing::Unit& unit, const std::vector<const typing::Item*>& items,
                             const Frame* frame);
  void define_on_demand(TopLevelGroup group);
  void run_library_item(const typing::Unit& unit, Rank rank,
                        const std::function<void(FunctionLowering&)>& lower);

  void run_unit(const typing::Unit& unit);
  void run_items(const std::vector<const typing::Item*>& items, const Frame* frame);
  void run_item(const typing::Item& item, const Frame* frame);
  FunctionLowering& top_level_code(const Frame* frame);
  void finish_top_level_code();
  void define(TopLevelGroup group, FunctionLowering& code);
  void define_functions(TopLevelGroup group);

  void keep_for_checks(KnownFunction& function);
  void lower_queued_functions();
  void define_shadow_library();
  void make_main();

  std::deque<KnownFunction> functions_;
  std::deque<KnownFunction*> queue_;
  std::unordered_map<FunctionId, KnownFunction*> known_;
  PlaceSet written_;
  std::map<std::tuple<const typing::Value*, TypeId, Span>, KnownFunction*> wrappers_;
  PlaceMap<Meaning> top_level_;
  PlaceMap<mir::ConstantId> exceptions_;

  std::set<const typing::Unit*> declared_units_;
  PlaceMap<Rank> library_ranks_;  // Of each group.
  Rank next_rank_ = 0;
  std::map<const typing::Unit*, std::vector<LibraryEffect>> library_effects_;  // Until the unit is used.
  std::map<Rank, FunctionId> library_code_;

  const typing::Unit* current_unit_ = nullptr;
  std::unique_ptr<FunctionLowering> open_code_;  // Where the user's top-level code goes.
  std::vector<FunctionId> user_code_;
};

}  // namespace miser::lower
