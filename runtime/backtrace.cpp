// Recording walks the stack from a raise to its handler, and notes each place in a static buffer. It
// allocates nothing and calls nothing of libc, so it may run wherever generated code raises.
#include "runtime/backtrace.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <span>
#include <utility>

#include "runtime/frame_table.h"
#include "runtime/machine.h"

// The Cmm interpreter has none of these, so its backtraces are empty.
extern "C" {
[[gnu::weak]] extern const uint32_t miser_frame_table[];
[[gnu::weak]] extern const char miser_closure_returns[];

bool miser_is_tracing;
const miser::layout::Word* miser_c_caller;
}

namespace miser::runtime {

Backtrace latest_backtrace;

namespace {

// ---- The table ----

struct SiteKey {
  int32_t distance;
  uint32_t record;

  Word address() const { return reinterpret_cast<Word>(this) + distance; }
};

std::span<const SiteKey> site_keys() {
  if (miser_frame_table == nullptr) return {};
  return {reinterpret_cast<const SiteKey*>(miser_frame_table) - miser_frame_table[0], miser_frame_table[0]};
}

const char* record_at(uint32_t offset) {
  return reinterpret_cast<const char*>(miser_frame_table + 1) + offset;
}

uint32_t take_number(const char*& record) {
  uint32_t number = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = uint8_t(*record++);
    number |= (byte & 0x7fU) << shift;
    if (byte < 0x80) return number;
  }
}

struct Site {
  Tracing tracing;
  uint32_t frame_words;
  uint32_t place;
  uint32_t to_handler;
};

std::optional<Site> find_site(Word return_address) {
  const std::span<const SiteKey> keys = site_keys();
  const auto key = std::ranges::lower_bound(keys, return_address, {}, &SiteKey::address);
  if (key == keys.end() || key->address() != return_address) return std::nullopt;
  const char* at = record_at(key->record);
  return Site{Tracing(take_number(at)), take_number(at), take_number(at), take_number(at)};
}

struct Place {
  uint32_t caller, function, file, line, column, length, more_lines, end_column;
};

Place read_place(uint32_t offset) {
  const char* at = record_at(offset);
  return {take_number(at), take_number(at), take_number(at), take_number(at),
          take_number(at), take_number(at), take_number(at), take_number(at)};
}

uint32_t caller_of(uint32_t place) {
  const char* at = record_at(place);
  return take_number(at);
}

// ---- Walking the stack ----

enum class Until : uint8_t { handler, top };

// Visits the places of each frame, from the return address in `slot` outwards, while `visit` says to go on.
template <class Visit>
void walk(const Word* slot, Until until, Visit visit) {
  while (until == Until::top || slot < miser_handler_record()) {
    if (*slot == word(miser_closure_returns)) {  // C has called back, and saved where its own caller is.
      if (slot[1] == 0) return;
      slot = pointer<const Word>(slot[1]) - 1;
    }
    const std::optional<Site> site = find_site(*slot);
    if (!site) return;
    const bool is_last = until == Until::handler && site->to_handler != 0;
    uint32_t count = is_last ? site->to_handler - 1 : UINT32_MAX;
    for (uint32_t place = site->place; place != 0 && count-- > 0; place = caller_of(place)) {
      if (!visit(place)) return;
    }
    if (is_last) return;
    slot += 1 + site->frame_words;
  }
}

enum class First : uint8_t { call, raise, left_out };  // What to make of the first place.

void extend_backtrace(const Word* slot, First first) {
  Backtrace& trace = latest_backtrace;
  walk(slot, Until::handler, [&](uint32_t place) {
    if (trace.length == Backtrace::capacity) return false;
    const First kind = std::exchange(first, First::call);
    if (kind != First::left_out) trace.entries[trace.length++] = 2 * place + (kind == First::raise);
    return true;
  });
}

// A handler may raise and catch other exceptions before it raises its own again, as `Fun.protect` may. So the
// backtrace of one earlier exception is kept.
Backtrace earlier_backtrace;

// `volatile` keeps the compiler from calling memcpy.
void copy(const Backtrace& from, volatile Backtrace& to) {
  to.hidden_exception = from.hidden_exception;
  to.length = from.length;
  for (uint32_t index = 0; index < from.length; ++index) to.entries[index] = from.entries[index];
}

void start_backtrace(Word exception) {
  if (latest_backtrace.hidden_exception != 0 && latest_backtrace.hidden_exception != -exception)
    copy(latest_backtrace, earlier_backtrace);
  latest_backtrace.hidden_exception = -exception;
  latest_backtrace.length = 0;
}

bool ends_in_function(const Backtrace& trace, const Site& site) {
  if (trace.length == 0 || site.place == 0) return false;
  return read_place(trace.entries[trace.length - 1] / 2).function == read_place(site.place).function;
}

// Makes the exception's backtrace the latest, if it can be found. Where an exception is not known, it has to
// do that the backtrace ends in the handler's function.
bool resume_backtrace(Word exception, const Site& site) {
  if (exception == 0) return ends_in_function(latest_backtrace, site);
  if (latest_backtrace.hidden_exception == -exception) return true;
  if (earlier_backtrace.hidden_exception == -exception && ends_in_function(earlier_backtrace, site)) {
    copy(earlier_backtrace, latest_backtrace);
    return true;
  }
  if (latest_backtrace.hidden_exception != 0 || !ends_in_function(latest_backtrace, site)) return false;
  latest_backtrace.hidden_exception = -exception;
  return true;
}

// Stack_overflow and Out_of_memory arise between sites, so the first frame has to be searched for. A stale
// return address is seldom followed by a frame of the right size.
const Word* find_first_frame(const Word* slot) {
  if (find_site(*slot)) return slot;
  for (const Word* end = miser_handler_record(); slot < end; ++slot) {
    const std::optional<Site> site = find_site(*slot);
    if (!site || site->tracing != Tracing::primitive) continue;
    const Word* next = slot + 1 + site->frame_words;
    if (site->to_handler != 0 || next + 1 == end || (next < end && find_site(*next))) break;
  }
  return slot;
}

// ---- Text ----

// Has `print` format a line of a backtrace, without its end.
template <class Print>
int describe(bool is_first, uint32_t entry, Print print) {
  const char* const openings[2][2] = {{"Called from", "Raised by primitive operation at"},
                                      {"Re-raised at", "Raised at"}};
  const Place place = read_place(entry / 2);
  char lines[32];
  std::snprintf(lines, sizeof lines, place.more_lines == 0 ? "line %u" : "lines %u-%u", place.line,
                place.line + place.more_lines);
  return print("%s %s in file \"%s\"%s, %s, characters %u-%u", openings[entry % 2][is_first],
               record_at(place.function), record_at(place.file), place.caller != 0 ? " (inlined)" : "", lines,
               place.column, place.end_column);
}

}  // namespace

// The options are separated by commas, and each is known by its first letter.
void read_tracing_setting() {
  const char* option = std::getenv("OCAMLRUNPARAM");
  if (!option) option = std::getenv("CAMLRUNPARAM");
  for (; option; option = std::strchr(option, ',')) {
    option += std::strspn(option, ",");
    if (option[0] == 'b') miser_is_tracing = option[1] != '=' || std::strtol(option + 2, nullptr, 0) != 0;
  }
}

void trace_primitive(Word exception) {
  if (!miser_is_tracing) return;
  start_backtrace(exception);
  if (miser_c_caller) extend_backtrace(find_first_frame(miser_c_caller - 1), First::call);
}

Backtrace backtrace_of(Word exception) {
  return latest_backtrace.hidden_exception == -exception ? latest_backtrace : Backtrace{};
}

void print_latest_backtrace() {
  for (uint32_t index = 0; index < latest_backtrace.length; ++index) {
    describe(index == 0, latest_backtrace.entries[index],
             [](auto... parts) { return std::fprintf(stderr, parts...); });
    std::fputc('\n', stderr);
  }
}

extern "C" {

// For miser_throw, and with no exception for miser_trace. `slot` holds their return address.
void miser_record_raise(Word exception, const Word* slot) {
  const std::optional<Site> site = find_site(*slot);
  if (!site) return;
  const bool goes_on = site->tracing >= Tracing::resumes && resume_backtrace(exception, *site);
  if (!goes_on) start_backtrace(exception);
  const bool is_silent = goes_on && site->tracing == Tracing::passes;
  extend_backtrace(slot, is_silent                             ? First::left_out
                         : site->tracing == Tracing::primitive ? First::call
                                                               : First::raise);
}

// ---- For Printexc, where a backtrace is an array of entries ----

Word miser_record_backtrace(Word is_on) {
  if (std::exchange(miser_is_tracing, is_on != 0) != (is_on != 0)) latest_backtrace = earlier_backtrace = {};
  return unit;
}

Word miser_backtrace_status(Word) { return from_bool(miser_is_tracing); }

Word miser_backtrace(Word) {
  const Word array = new_array(latest_backtrace.length, Contents::pointer_free);
  for (int64_t index = 0; index < length(array); ++index)
    elements(array)[index] = from_int(latest_backtrace.entries[index]);
  return array;
}

Word miser_callstack(Word limit) {
  int64_t count = 0;
  if (miser_c_caller && limit > 0)
    walk(miser_c_caller - 1, Until::top, [&](uint32_t) { return ++count < to_int(limit); });
  const Word array = new_array(count, Contents::pointer_free);
  if (count == 0) return array;
  Word* next = elements(array);
  walk(miser_c_caller - 1, Until::top, [&](uint32_t place) {
    *next++ = from_int(2 * int64_t(place));
    return --count > 0;
  });
  return array;
}

[[noreturn]] Word miser_raise_with_backtrace(Word exception, Word array) {
  if (miser_is_tracing) {
    latest_backtrace.hidden_exception = -exception;
    latest_backtrace.length = uint32_t(std::min<int64_t>(length(array), Backtrace::capacity));
    for (uint32_t index = 0; index < latest_backtrace.length; ++index)
      latest_backtrace.entries[index] = uint32_t(to_int(elements(array)[index]));
    if (miser_c_caller) extend_backtrace(miser_c_caller - 1, First::raise);
  }
  miser_unwind(exception);
}

// (the function's name, whether it was inlined, a Printexc.location)
Word miser_backtrace_place(Word entry) {
  const Place place = read_place(uint32_t(to_int(entry) / 2));
  const Word location = new_tuple({copy_string(record_at(place.file)), from_int(place.line),
                                   from_int(place.column), from_int(place.column + place.length),
                                   from_int(place.line + place.more_lines), from_int(place.end_column)});
  return new_tuple({copy_string(record_at(place.function)), from_bool(place.caller != 0), location});
}

Word miser_backtrace_line(Word position, Word entry) {
  auto print_to = [&](char* text, size_t room) {
    return describe(position == 0, uint32_t(to_int(entry)),
                    [&](auto... parts) { return std::snprintf(text, room, parts...); });
  };
  const Word line = new_string(print_to(nullptr, 0));
  print_to(bytes(line), length(line) + 1);
  return line;
}
}

}  // namespace miser::runtime
