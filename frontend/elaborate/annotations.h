// Reads the attributes of the typed tree, and reports the two mistakes in them that only elaboration can see:
// a signature's promise that does not fit its definition, and a promise that is never checked.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "frontend/attributes/read.h"
#include "frontend/typing/typed_tree.h"
#include "support/diagnostics.h"

namespace miser::elaborate {

class AnnotationReader {
 public:
  explicit AnnotationReader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void add_unit(const typing::Unit& unit);
  const typing::Unit& unit_of(Span span) const { return *files_.at(span.file).unit; }
  bool file_has_zero_alloc(Span span) const { return files_.at(span.file).has_zero_alloc; }

  // `binding` is null for an anonymous function.
  Annotations of_function(const typing::Expr& function, const typing::Binding* binding, bool is_in_structure);

  std::optional<Promise> of_loop(const typing::Expr& loop);
  std::optional<Promise> of_parameter(const typing::Value& name);

  // What a `val` promises of a definition with `arity` parameters. Reports an arity that does not fit.
  std::optional<Promise> of_signature(const typing::Value& declaration, size_t arity);

  // Warns of each promise in the unit that of_function() was never asked for.
  void warn_of_unchecked_promises(const typing::Unit& unit);

 private:
  struct File {
    const typing::Unit* unit;
    bool promises_all = false;
    bool has_zero_alloc = false;
  };

  void add_file(const typing::Unit& unit, const syntax::Tree& tree);

  Diagnostics& diagnostics_;
  std::map<FileId, File> files_;
  std::map<Span, SignaturePromise> signature_promises_;  // By attribute.
  std::map<Span, Promise> parameter_promises_;           // By name.
  std::set<Span> seen_promises_;
  std::set<Span> reported_;
};

}  // namespace miser::elaborate
