// A move is safe once every move that reads its destination is done. When none is safe, the rest are cycles.
#include "backend/regalloc/parallel_move.h"

#include <memory_resource>
#include <optional>
#include <unordered_map>

namespace miser::machine {

Moves sequence(const Moves& moves, Register scratch) {
  struct Place {
    std::optional<Move> incoming;  // Not yet done.
    size_t readers = 0;
  };
  std::byte room[2048];  // It serves nearly every call.
  std::pmr::monotonic_buffer_resource memory(room, sizeof room);
  std::pmr::unordered_map<uint64_t, Place> places(&memory);
  for (const Move& move : moves) {
    if (move.from == move.to || places[move.to.key()].incoming) continue;
    places[move.to.key()].incoming = move;
    ++places[move.from.key()].readers;
  }

  Moves ordered;
  Moves constants;  // They go last: a wide one needs the scratch register to reach memory.
  // Fills a place if that is safe, which may free the place that it was filled from, and so on.
  auto fill = [&](Location start) {
    for (Place* place = &places[start.key()]; place->incoming && place->readers == 0;) {
      Move move = *std::exchange(place->incoming, std::nullopt);
      (move.from.is_constant() ? constants : ordered).push_back(move);
      place = &places[move.from.key()];
      --place->readers;
    }
  };

  for (const Move& move : moves) {
    if (move.from != move.to) fill(move.to);
  }
  for (const Move& move : moves) {
    if (move.from == move.to || !places[move.to.key()].incoming) continue;
    ordered.push_back({move.value, move.from, scratch});
    places[move.to.key()].incoming->from = scratch;
    --places[move.from.key()].readers;
    fill(move.from);
  }
  ordered.insert(ordered.end(), constants.begin(), constants.end());
  return ordered;
}

}  // namespace miser::machine
