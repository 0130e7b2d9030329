// The C functions that a program calls, each declared once.
#pragma once

#include <map>
#include <string>

#include "frontend/lower/annotations.h"
#include "frontend/lower/type_lowering.h"

namespace miser::lower {

class ExternalTable {
 public:
  ExternalTable(mir::Program& program, const AnnotationReader& annotations, Diagnostics& diagnostics)
      : program_(program), annotations_(annotations), diagnostics_(diagnostics) {}

  // A row of ir/primitives.cpp. `name` is what messages call it.
  ExternalId primitive(std::string_view symbol, std::string_view name);

  // A user's `external`. `parameters` and `result` are as declared.
  CallExternal users(const typing::Value& external, const TypeIds& parameters, TypeId result);

 private:
  enum class Role { parameter, result };
  CType c_type(TypeId written, Role role, const typing::Value& external);  // Refuses what C would misread.

  mir::Program& program_;
  const AnnotationReader& annotations_;
  Diagnostics& diagnostics_;
  std::map<std::pair<std::string, std::string>, ExternalId> primitives_;
  std::map<std::tuple<const typing::Value*, TypeIds, TypeId>, CallExternal> users_;
};

}  // namespace miser::lower
