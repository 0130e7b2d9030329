// Names each part of the source as OCaml's `__FUNCTION__` and backtraces do: `Main.Inner.outer.(fun)`,
// `Stdlib__List.hd`. A name depends only on where the code is written, so no pass has to carry it.
#pragma once

#include <cctype>
#include <map>
#include <string>

#include "support/source.h"

namespace miser {

struct SourceScopes {
  static constexpr std::string_view anonymous = "(fun)";

  std::string current;                // Of the code that is being checked.
  std::map<Span, std::string> names;  // Each holds from its key, which is an empty span, up to the next.
};

// Makes the span a scope, and the current one until the end of the block. It does nothing if the name is
// empty.
class Within {
 public:
  Within(SourceScopes& scopes, std::string_view name, Span span)
      : scopes_(scopes), outer_size_(scopes.current.size()) {
    constexpr size_t longest = 1000;  // Keeps the names linear in the depth of nesting.
    bool is_anonymous = name == SourceScopes::anonymous;
    if (name.empty() || name == "_" || outer_size_ > longest ||
        (is_anonymous && scopes.current.ends_with(name)))
      return;
    bool is_operator = !is_anonymous && name.front() != '_' && std::isalpha(uint8_t(name.front())) == 0;
    scopes.current.append(is_operator ? ".(" : ".").append(name).append(is_operator ? ")" : "");
    scopes.names[{span.file, span.begin, span.begin}] = scopes.current;
    end_ = {span.file, span.end, span.end};
  }
  Within(const Within&) = delete;

  ~Within() {
    scopes_.current.resize(outer_size_);
    if (end_.file) scopes_.names[end_] = scopes_.current;
  }

 private:
  SourceScopes& scopes_;
  size_t outer_size_;
  Span end_;
};

}  // namespace miser
