#include "frontend/typing/modules/frames.h"

#include "support/internal_error.h"

namespace miser::typing {
namespace {

constexpr size_t steps_per_applied_item = 200;

// The application, around `frame`, in which the declarations of `scope` were made.
const Frame* home(const Frame* frame, const Scope* scope) {
  while (frame && frame->scope != scope) frame = frame->parent;
  require(frame != nullptr, "a declaration is used outside the functor that makes it");
  return frame;
}

template <class T>
InFrame<T> component(InFrame<Module> module, std::string_view name) {
  const T* found = module.declaration->components.find<T>(name);
  require(found != nullptr, "a module lacks a component that its signature promises");
  return {found, module.frame};
}

InFrame<Module> canonical(InFrame<Module> module) {
  return {module.declaration, module.frame ? module.frame->canonical : nullptr};
}

}  // namespace

Frames::Frames(TypeStore& store) : store_(store) {
  Frame& top = frames_.emplace_back();
  top.canonical = &top;
  revealed_definitions_[{store.predefined().union_, &top}] = store.predefined().union_;
  for (const Components::Entry& entry : store.predefined().module->components.visible()) {
    if (auto* type = std::get_if<const TypeConstructor*>(&entry.item))
      revealed_definitions_[{*type, &top}] = *type;
  }
}

const Frame* Frames::enter(const Module* application, const Frame* frame) {
  frame = home(frame, application->scope);
  const Frame*& known = applications_[{application, frame}];
  if (known) return known;
  InFrame<Module> functor = resolve(application->functor, frame);
  InFrame<Module> argument =
      application->argument ? resolve(application->argument, frame) : InFrame<Module>{};
  store_.budget.spend(steps_per_applied_item * (1 + functor.declaration->binder->body.size()));
  Frame& entered =
      frames_.emplace_back(Frame{functor.declaration->binder, functor.frame, application, argument, functor});
  // A generative functor has no argument, so the application itself tells its types apart.
  InFrame<Module> key = application->argument ? argument : InFrame<Module>{application, frame};
  entered.canonical =
      canonical_frames_.try_emplace({canonical(functor), canonical(key)}, &entered).first->second;
  return known = &entered;
}

InFrame<Module> Frames::resolve(const Module* module, const Frame* frame) {
  switch (module->kind) {
    case Module::Kind::definition: return {module, home(frame, module->scope)};
    case Module::Kind::sealed: return resolve(module->implementation, frame);
    case Module::Kind::parameter: return home(frame, module->scope)->argument;
    case Module::Kind::declared: {
      require(module->owner != nullptr, "a module type is used as a module");
      auto [found, where] = component<Module>(resolve(module->owner, frame), module->name);
      return resolve(found, where);
    }
    case Module::Kind::application:
    case Module::Kind::type_application: break;
  }
  const Frame* entered = enter(module, frame);
  return resolve(entered->functor.declaration->result, entered);
}

InFrame<Value> Frames::resolve(const Value* value, const Frame* frame) {
  if (!value->owner) return {value, home(frame, value->scope)};
  auto [found, where] = component<Value>(resolve(value->owner, frame), value->name);
  return resolve(found, where);
}

InFrame<Constructor> Frames::resolve(const Constructor* exception, const Frame* frame) {
  if (exception->same_as) return resolve(exception->same_as, frame);
  if (!exception->owner) return {exception, home(frame, exception->scope)};
  auto [found, where] = component<Constructor>(resolve(exception->owner, frame), exception->name);
  return resolve(found, where);
}

// Stops at an abbreviation or at a definition.
InFrame<TypeConstructor> Frames::resolve(const TypeConstructor* type, const Frame* frame) {
  if (type->manifest || !type->owner) return {type, home(frame, type->scope)->canonical};
  if (type->unexported) return resolve(type->unexported, enter(type->owner, frame));
  auto [found, where] = component<TypeConstructor>(resolve(type->owner, frame), type->name);
  return resolve(found, where);
}

Type* Frames::reveal(Type* type, const Frame* frame) {
  type = resolved(type);
  if (type->kind == Type::Kind::variable) return type;
  if (auto known = revealed_types_.find({type, frame}); known != revealed_types_.end()) return known->second;
  store_.budget.spend(Budget::table_entry);
  Type* revealed = reveal_node(type, frame);
  return revealed_types_[{type, frame}] = revealed;
}

Type* Frames::reveal_node(Type* type, const Frame* frame) {
  auto parts = mapped(type->parts, [&](Type* part) { return reveal(part, frame); });
  if (!type->constructor) return parts == type->parts ? type : store_.with_parts(type, std::move(parts));
  InFrame<TypeConstructor> found = resolve(type->constructor, frame);
  const TypeConstructor& declared = *found.declaration;
  if (Type* manifest = declared.manifest ? declared.manifest : declared.private_manifest) {
    return store_.substitute(reveal(manifest, found.frame), declared.parameters, parts);
  }
  if (declared.kind == TypeConstructor::Kind::extensible) return store_.apply(store_.predefined().exn);
  const TypeConstructor* definition = reveal_definition(found);
  return definition == type->constructor && parts == type->parts ? type
                                                                 : store_.apply(definition, std::move(parts));
}

const TypeConstructor* Frames::reveal_definition(InFrame<TypeConstructor> definition) {
  const TypeConstructor*& known = revealed_definitions_[definition];
  if (known) return known;
  TypeConstructor* copy = store_.make(*definition.declaration);
  known = copy;
  copy->scope = nullptr;  // So that revealing it again, in any frame, finds the entry below.
  revealed_definitions_[{copy, top()}] = copy;
  if (copy->parent) copy->parent = reveal(copy->parent, definition.frame);
  for (const Field*& field : copy->fields) {
    Field* revealed = store_.make(*field);
    revealed->record = copy;
    revealed->type = reveal(field->type, definition.frame);
    field = revealed;
  }
  for (const Constructor*& constructor : copy->constructors) {
    Constructor* revealed = store_.make(*constructor);
    revealed->type = copy;
    for (Type*& argument : revealed->arguments) argument = reveal(argument, definition.frame);
    if (revealed->inline_record) {
      revealed->inline_record = reveal_definition({revealed->inline_record, definition.frame});
    }
    constructor = revealed;
  }
  return copy;
}

}  // namespace miser::typing
