// Messages for types that do not unify, with a guess at what the user meant.
#pragma once

#include "frontend/typing/expressions/expected.h"
#include "frontend/typing/rejection.h"
#include "frontend/typing/typed_tree.h"
#include "frontend/typing/types/printer.h"
#include "frontend/typing/types/unify.h"

namespace miser::typing {

class Explainer {
 public:
  Explainer(TypeStore& store, const Sources& sources, Printer printer)
      : store_(store), types_(store.predefined()), sources_(sources), printer_(std::move(printer)) {}

  Rejection expression_mismatch(const Expr& actual, const Expected& expected, const Clash& clash);
  Rejection pattern_mismatch(Span span, Type* actual, Type* expected, const Clash& clash);
  // `function` was given `accepted` arguments, and then `extra`.
  Rejection too_many_arguments(const Expr& function, Span call, size_t accepted, size_t given, Span previous,
                               Span extra);

 private:
  std::string headline(const Expr& actual, const Expected& expected);
  void explain_clash(Rejection& rejection, Type* actual, Type* expected, const Clash& clash);
  void explain_abbreviation(Rejection& rejection, Type* type);

  // Each returns a hint, or nothing.
  std::string guess(const Expr& actual, const Expected& expected);
  std::string guess_arithmetic(const Expr& actual, const Expected& expected);
  std::string guess_operator(const Expr& actual, const Expected& expected);
  std::string guess_arguments(const Expr& actual, const Expected& expected);
  std::string guess_wrapper(const Expr& actual, const Expected& expected);
  std::string guess_conversion(const Expr& actual, const Expected& expected);

  bool fits_later_parameter(Type* argument, const Expected& expected);
  bool is(Type* type, const TypeConstructor* constructor) {
    return store_.expand(type)->constructor == constructor;
  }
  Type* contents_of_ref(Type* type);            // Null if it is not a `ref`.
  std::string quote(Span span) const;           // The source text, or `...` if it is long.
  std::string operand(const Expr& expr) const;  // The same, in parentheses if it needs them.
  std::string name_of(const Expr& function) const;

  TypeStore& store_;
  const Predefined& types_;
  const Sources& sources_;
  Printer printer_;
};

}  // namespace miser::typing
