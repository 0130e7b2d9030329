// `[@warning "-26"]`, in OCaml's syntax and with its numbers.
//
// An attribute speaks for the text of the phrase that it is on, and a floating one for the rest of its
// structure. The innermost one that mentions a warning decides.
#pragma once

#include <vector>

#include "frontend/syntax/tree.h"
#include "support/diagnostics.h"

namespace miser::warnings {

class Silencing {
 public:
  // Warns of each payload that it cannot read.
  Silencing(const syntax::Tree& tree, Diagnostics& diagnostics);

  bool covers(const Diagnostic& warning) const;

 private:
  struct Switch {
    Span scope;
    Code code;
    bool is_on;
  };

  void add(const syntax::Attributes& attributes, Span scope);
  void add_floating(const std::vector<syntax::ItemId>& items);

  const syntax::Tree& tree_;
  Diagnostics& diagnostics_;
  std::vector<Switch> switches_;  // The outer ones first.
};

}  // namespace miser::warnings
