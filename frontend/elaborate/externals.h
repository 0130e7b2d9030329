// The C functions that the user's `external`s name, each declared once.
#pragma once

#include <map>
#include <string>

#include "frontend/elaborate/annotations.h"
#include "frontend/elaborate/type_lowering.h"

namespace miser::elaborate {

class ExternalTable {
 public:
  ExternalTable(mir::Program& program, const AnnotationReader& annotations, Diagnostics& diagnostics)
      : program_(program), annotations_(annotations), diagnostics_(diagnostics) {}

  // A user's `external`. `parameters` and `result` are as declared.
  CallExternal users(const typing::Value& external, const TypeIds& parameters, TypeId result);

 private:
  enum class Role { parameter, result };
  CType c_type(TypeId written, Role role, const typing::Value& external);  // Refuses what C would misread.

  mir::Program& program_;
  const AnnotationReader& annotations_;
  Diagnostics& diagnostics_;
  std::map<std::tuple<const typing::Value*, TypeIds, TypeId>, CallExternal> users_;
};

}  // namespace miser::elaborate
