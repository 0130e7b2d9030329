// Nodes live in stores and name each other by id, so there are no owning pointers and no recursive
// destructors, and a side table is an array.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <utility>
#include <vector>

namespace miser {

// A default-constructed id names nothing and is false.
template <class Tag>
struct Id {
  static constexpr uint32_t none = UINT32_MAX;
  uint32_t index = none;

  constexpr Id() = default;
  constexpr explicit Id(size_t position) : index(static_cast<uint32_t>(position)) {}
  constexpr explicit operator bool() const { return index != none; }
  auto operator<=>(const Id&) const = default;
};

// The ids 0 to count - 1, for range-based loops.
template <class Key>
struct IdRange {
  struct Iterator {
    Key id;
    Key operator*() const { return id; }
    void operator++() { ++id.index; }
    bool operator==(const Iterator&) const = default;
  };
  size_t count;
  Iterator begin() const { return {Key(0)}; }
  Iterator end() const { return {Key(count)}; }
};

template <class Key, class Container>
class Indexed {
 public:
  using Item = typename Container::value_type;

  Indexed() = default;
  explicit Indexed(size_t count) : items_(count) {}
  Indexed(size_t count, const Item& fill) : items_(count, fill) {}

  Key add(Item item) {
    items_.push_back(std::move(item));
    return Key(items_.size() - 1);
  }
  void resize(size_t count, const Item& fill = Item()) { items_.resize(count, fill); }

  decltype(auto) operator[](Key id) { return items_[id.index]; }
  decltype(auto) operator[](Key id) const { return items_[id.index]; }
  size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }

  // The ids that exist now: items added during a loop over them are not visited.
  IdRange<Key> ids() const { return {items_.size()}; }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  Container items_;
};

// Owns nodes. A reference to one survives add().
template <class Key, class T>
using Store = Indexed<Key, std::deque<T>>;

// A dense side table. Cheaper than a Store, but add() and resize() move the items.
template <class Key, class T>
using Table = Indexed<Key, std::vector<T>>;

}  // namespace miser

template <class Tag>
struct std::hash<miser::Id<Tag>> {
  size_t operator()(miser::Id<Tag> id) const noexcept { return id.index; }
};
