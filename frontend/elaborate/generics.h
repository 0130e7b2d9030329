// Fills in mir::Generics: the generic functions, their methods, and the worlds that those start.
#pragma once

#include <vector>

#include "frontend/elaborate/names.h"
#include "ir/mir/generics.h"

namespace miser::elaborate {

struct Whole;

class GenericTable {
 public:
  explicit GenericTable(Whole& whole) : whole_(whole) {}

  mir::GenericId id_of(Variable generic);
  // A method of the library is elaborated only if its function is used.
  void declare_library_method(const typing::item::Method& method, const Frame* frame);
  mir::World define_users_method(const typing::item::Method& method, const Frame* frame);

  // These give mir::Generics what the operations refer to.
  void prepare_for_casts();
  void prepare_for_splats();

 private:
  struct WaitingMethod {
    const typing::item::Method* method;
    const Frame* frame;
  };

  void define(const typing::item::Method& method, const Frame* frame, mir::World world);
  mir::ExceptionId exception(std::string_view name);

  Whole& whole_;
  FrameMap<typing::Value, mir::GenericId> ids_;
  FrameMap<typing::Value, std::vector<WaitingMethod>> waiting_;
  mir::World last_world_ = 0;
};

}  // namespace miser::elaborate
