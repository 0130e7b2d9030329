// Gives equal items one id.
#pragma once

#include <map>

#include "support/id.h"

namespace miser {

template <class Key, class T, class Map = std::map<T, Key>>
class Interned {
 public:
  Key intern(const T& item) {
    auto [place, is_new] = ids_.try_emplace(item, Key(items_.size()));
    if (is_new) items_.add(&place->first);
    return place->second;
  }
  const T& operator[](Key id) const { return *items_[id]; }
  size_t size() const { return items_.size(); }
  IdRange<Key> ids() const { return items_.ids(); }

  Interned() = default;
  Interned(Interned&&) noexcept = default;
  Interned& operator=(Interned&&) noexcept = default;
  Interned(const Interned& other) { *this = other; }
  Interned& operator=(const Interned& other) {
    ids_ = other.ids_;
    items_.resize(ids_.size());
    for (const auto& [item, id] : ids_) items_[id] = &item;
    return *this;
  }

 private:
  Map ids_;
  Table<Key, const T*> items_;
};

}  // namespace miser
