// Patterns, and the variables that they bind.
//
// A pattern is checked one level above its context, and its variables are then generalised. That matters even
// for a function's parameter, which may bind a polymorphic field, or `None as x`.
#include "frontend/typing/checker.h"
#include "support/cases.h"

namespace miser::typing {

const Pattern* Checker::make(Pattern::Node node, Type* type, Span span) {
  return &unit_.all_patterns.emplace_back(Pattern{std::move(node), type, span});
}

void Checker::require_pattern_type(Span span, Type* actual, Type* expected) {
  if (std::optional<Clash> clash = unify(store_, actual, expected)) {
    throw explainer().pattern_mismatch(span, actual, expected, *clash);
  }
}

const Pattern* Checker::written_pattern(syntax::PatternId id, Type* expected, PatternVariables& variables) {
  namespace written = syntax::pattern;
  Span span = (*tree_)[id].span;
  auto done = [&](Pattern::Node node) { return make(std::move(node), expected, span); };
  auto element_of = [&](const TypeConstructor* container) {
    Type* type = instance_of(container);
    require_pattern_type(span, type, expected);
    return type->parts[0];
  };
  return miser::match(
      (*tree_)[id].node, [&](const written::Any&) { return done(pattern::Any{}); },
      [&](const written::Variable& node) {
        return done(pattern::Variable{pattern_variable(node.name, expected, variables)});
      },
      [&](const written::Literal& node) {
        require_pattern_type(span, type_of(node.value), expected);
        return done(pattern::Literal{node.value});
      },
      [&](const written::Range& node) {
        require_pattern_type(span, store_.apply(types_.character), expected);
        return done(pattern::Range{node.low, node.high});
      },
      [&](const written::Tuple& node) {
        std::vector<Type*> parts = fresh_types(node.items.size());
        require_pattern_type(span, store_.tuple(parts), expected);
        pattern::Tuple tuple;
        for (size_t i = 0; i < parts.size(); ++i)
          tuple.items.push_back(pattern(node.items[i], parts[i], variables));
        return done(std::move(tuple));
      },
      [&](const written::Construct& node) { return constructor_pattern(node, span, expected, variables); },
      [&](const written::List& node) { return list_pattern(node, span, expected, variables); },
      [&](const written::Record& node) { return record_pattern(node, span, expected, variables); },
      [&](const written::Array& node) {
        Type* element = element_of(types_.array);
        pattern::Array array;
        for (syntax::PatternId item : node.items) array.items.push_back(pattern(item, element, variables));
        return done(std::move(array));
      },
      [&](const written::Or& node) {
        std::vector<Alternative> all;
        for (syntax::PatternId alternative : node.alternatives) all.emplace_back(alternative, expected);
        return done(pattern::Or{alternatives(all, span, variables)});
      },
      [&](const written::Alias& node) {
        const Pattern* inner = pattern(node.pattern, expected, variables);
        return done(pattern::Alias{inner, pattern_variable(node.name, alias_type(*inner), variables)});
      },
      [&](const written::Annotated& node) {
        Type* type = annotation(node.type);
        require_pattern_type(span, type, expected);
        return pattern(node.pattern, type, variables);
      },
      [&](const written::Lazy& node) {
        return done(pattern::Lazy{pattern(node.pattern, element_of(types_.lazy), variables)});
      },
      [&](const written::Exception&) -> const Pattern* {
        throw type_error(span, "an `exception` pattern can only be a whole case of a `match`");
      },
      [&](const written::Open& node) {
        Environment::Block block(environment_);
        environment_.open(find_module(node.module));
        return pattern(node.pattern, expected, variables);
      });
}

std::vector<const Pattern*> Checker::alternatives(const std::vector<Alternative>& all, Span span,
                                                  PatternVariables& variables) {
  PatternVariables first{.first_alternative = variables.first_alternative, .or_pattern = span};
  std::vector<const Pattern*> patterns = {pattern(all[0].first, all[0].second, first)};
  auto require_all_in = [&](const PatternVariables& some, const PatternVariables& others) {
    for (const Value* value : some.values) {
      if (others.by_name.contains(value->name)) continue;
      throw type_error(span, "`{}` is bound on only one side of `|`", value->name)
          .hint("every alternative must bind the same variables; write `_` for one that is not needed");
    }
  };
  for (size_t i = 1; i < all.size(); ++i) {
    PatternVariables later{.first_alternative = &first};
    patterns.push_back(pattern(all[i].first, all[i].second, later));
    require_all_in(first, later);
    require_all_in(later, first);
  }
  for (Value* value : first.values) add_variable(value, variables);
  return patterns;
}

const Pattern* Checker::constructor_pattern(const syntax::pattern::Construct& construct, Span span,
                                            Type* expected, PatternVariables& variables) {
  const Constructor* constructor = choose_constructor(construct.constructor, expected);
  auto [result, types] = instance_of(*constructor);
  std::vector<syntax::PatternId> written;
  if (construct.argument) {
    const syntax::Pattern::Node& argument = (*tree_)[construct.argument].node;
    auto* tuple = std::get_if<syntax::pattern::Tuple>(&argument);
    written.assign(std::holds_alternative<syntax::pattern::Any>(argument) ? types.size() : 1,
                   construct.argument);
    if (tuple && types.size() > 1) written = tuple->items;
  }
  if (written.size() != types.size()) throw wrong_arity(*constructor, written.size(), span);
  require_pattern_type(span, result, expected);
  pattern::Construct typed{constructor};
  for (size_t i = 0; i < types.size(); ++i)
    typed.arguments.push_back(pattern(written[i], types[i], variables));
  return make(std::move(typed), expected, span);
}

const Pattern* Checker::list_pattern(const syntax::pattern::List& list, Span span, Type* expected,
                                     PatternVariables& variables) {
  // A program may declare `::` and `[]` for a type of its own, so each cell is looked up like any
  // constructor.
  struct Cell {
    const Constructor* constructor;
    Type* type;
    const Pattern* head;
  };
  std::vector<Cell> cells;
  for (syntax::PatternId item : list.items) {
    const Constructor* cons = choose_list_constructor("::", span, expected);
    auto [result, arguments] = instance_of(*cons);
    require_pattern_type(span, result, expected);
    cells.push_back({cons, expected, pattern(item, arguments[0], variables)});
    expected = arguments[1];
  }
  const Pattern* rest = nullptr;
  if (list.tail) {
    rest = pattern(list.tail, expected, variables);
  } else {
    const Constructor* nil = choose_list_constructor("[]", span, expected);
    require_pattern_type(span, instance_of(*nil).result, expected);
    rest = make(pattern::Construct{nil}, expected, span);
    if (!cells.empty()) rest = as_part(rest);
  }
  size_t plain = 0;
  while (plain < cells.size() && cells[plain].constructor == types_.cons) ++plain;
  for (size_t i = cells.size(); i-- > plain;) {
    rest = make(pattern::Construct{cells[i].constructor, {cells[i].head, rest}}, cells[i].type, span);
    if (i > 0) rest = as_part(rest);
  }
  if (plain == 0) return rest;
  pattern::List typed{.tail = rest};
  for (size_t i = 0; i < plain; ++i) typed.items.push_back(cells[i].head);
  return make(std::move(typed), cells[0].type, span);
}

const Pattern* Checker::record_pattern(const syntax::pattern::Record& record, Span span, Type* expected,
                                       PatternVariables& variables) {
  std::vector<const syntax::Path*> labels;
  for (const syntax::pattern::Field& field : record.fields) labels.push_back(&field.label);
  std::vector<const Field*> fields = choose_fields(labels, expected, false, span);
  const TypeConstructor* declared = fields[0]->record;
  Type* type = instance_of(declared);
  require_pattern_type(span, type, expected);
  std::vector<syntax::PatternId> written(declared->fields.size());
  for (size_t i = 0; i < fields.size(); ++i) written[fields[i]->index] = record.fields[i].pattern;
  pattern::Record typed{declared};
  for (const Field* field : declared->fields) {
    Type* part = field_type(*field, type);
    syntax::PatternId id = written[field->index];
    Override access(looking_through_,
                    looking_through_ && !field->is_mutable ? types_.shared_borrow : looking_through_);
    typed.fields.push_back(id ? pattern(id, part, variables) : make(pattern::Any{}, part, span));
  }
  return make(std::move(typed), expected, span);
}

// The type of `x` in `pattern as x`. It is what the pattern alone implies, which may be more general than the
// type of the value: so `Error _ as e -> e` can change the type of `Ok`.
Type* Checker::alias_type(const Pattern& pattern) {
  auto fit = [&](Type* general, const Pattern* part) {
    require_pattern_type(part->span, alias_type(*part), general);
  };
  return miser::match(
      pattern.node, [&](const pattern::Alias& alias) { return alias_type(*alias.pattern); },
      [&](const pattern::Tuple& tuple) {
        std::vector<Type*> items;
        for (const Pattern* item : tuple.items) items.push_back(alias_type(*item));
        return store_.tuple(std::move(items));
      },
      [&](const pattern::Construct& construct) {
        if (construct.constructor->type->parameters.empty()) return pattern.type;
        auto [result, arguments] = instance_of(*construct.constructor);
        for (size_t i = 0; i < arguments.size(); ++i) fit(arguments[i], construct.arguments[i]);
        return result;
      },
      [&](const pattern::Record& record) {
        if (record.record->parameters.empty()) return pattern.type;
        Type* type = instance_of(record.record);
        for (const Field* field : record.record->fields) {
          if (field->is_mutable || !field->quantified.empty()) return pattern.type;
          fit(field_type(*field, type), record.fields[field->index]);
        }
        return type;
      },
      [&](const pattern::Or& choice) {
        Type* type = fresh();
        for (const Pattern* alternative : choice.alternatives) fit(type, alternative);
        return type;
      },
      [&](const auto&) { return pattern.type; });
}

Value* Checker::pattern_variable(const syntax::Name& name, Type* type, PatternVariables& variables) {
  const PatternVariables* first = variables.first_alternative;
  Value* value = first && first->by_name.contains(name.text) ? first->by_name.at(name.text) : nullptr;
  if (!value) {
    value = store_.make<Value>();
    declare(*value, name);
    value->type = type;
  } else if (unify(store_, type, value->type)) {
    Printer types = printer();
    std::string before = types.type(value->type);
    throw type_error(first->or_pattern, "`{}` has type `{}` on one side of `|`, but `{}` on the other",
                     name.text, before, types.type(type));
  }
  add_variable(value, variables);
  return value;
}

void Checker::add_variable(Value* value, PatternVariables& variables) {
  auto [earlier, is_new] = variables.by_name.try_emplace(value->name, value);
  if (!is_new) {
    throw type_error(value->span, "`{}` is bound twice", value->name)
        .hint("each variable needs its own name; to ask that two parts be equal, use `when a = b`")
        .note(earlier->second->span, "first bound here");
  }
  variables.values.push_back(value);
}

void Checker::generalise_variables(const PatternVariables& variables, std::vector<Type*>& generalised) {
  for (Value* value : variables.values) {
    generalise(value->type, level_, generalised);
    value->quantified = generic_variables(store_, value->type);
  }
}

void Checker::bind_variables(const PatternVariables& variables) {
  for (const Value* value : variables.values) environment_.bind(value->name, value);
}

}  // namespace miser::typing
