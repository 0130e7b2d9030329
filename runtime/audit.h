// The table in which an audited program keeps its counts. The compiler emits it as static data and updates
// it on the fast paths, runtime/audit.cpp does the rest and writes it to a file, and `miser audit` reads
// that.
//
// The table is a Header, then the probes, then the lines. Every field is one word.
#pragma once

#include <cstdint>

#include "runtime/summary.h"

namespace miser::audit {

// How a call ended, as an index. One that ends by `raise_notrace` or `exit` counts under `ctl` as well.
enum End : uint8_t { nor, exn, div, ctl, end_count };

struct Counts {
  uint64_t calls = 0;
  uint64_t allocating_calls = 0;
  uint64_t allocations = 0;
  uint64_t bytes = 0;
};

// Calls that contradicted their summary.
struct Breaches {
  uint64_t calls;
  uint64_t allocations;
};

// The open call of a function. There is at most one, since a call inside it is part of it. So no frame
// holds any of this, and calls that are still open when the program exits need no stack walk.
struct Gate {
  uint64_t opened_at;  // The clock then, or 0 while no call is open.
  uint64_t allocations;
  uint64_t bytes;
  uint64_t probe;  // The instance that was called. All instances of a function use the first one's gate.
  uint64_t unknown_calls;  // As the header had it.
  uint64_t opener;  // While an inlined call holds it open, a word that names that call and its frame. Else 0.
};

enum class Trust : uint64_t {
  proved,
  assumed,
  excused,  // `assume error`
};

// A measured function, or a measured call.
struct Probe {
  Gate gate;
  Counts counts[end_count];
  uint64_t unjudged_calls;
  Breaches unexplained[end_count];
  Breaches by_assumption[end_count];
  uint64_t blamed[end_count];  // For the first of `by_assumption`, the probe of the assumption.

  // Set by the compiler.
  Trust trust;
  uint64_t summary[end_count];     // Verdicts.
  uint64_t assumption[end_count];  // Verdicts, unless it is `proved`.
};

// What one source line allocated, for --sites.
struct Line {
  uint64_t allocations;
  uint64_t bytes;
};

struct Header {
  const char* path;  // Of the file to write.
  uint64_t probe_count;
  uint64_t line_count;
  // Starts at 1, and ticks at each event that bears on how the open calls are judged. So a call that ends
  // with the clock and the allocation counter as it found them needs only to be counted.
  uint64_t clock;
  Line* calling_line;  // That of the latest call, which pays for what library code allocates.
  uint64_t scratch;
  uint64_t
      unknown_calls;  // How many of the calls that led here were of unknown code, which can hide a `ctl`.
  Line total;         // Of the whole run, once it has ended.
};

// Once, before the program's first line.
extern "C" void miser_audit_start(Header* table);
// Counts and judges a call. The caller has closed the gate, and `opened_at` is what that held.
extern "C" void miser_audit_leave(Probe* probe, const Gate* gate, uint64_t opened_at, uint64_t end);
// An inlined call begins, or is over. Neither does anything while another call holds the gate open.
extern "C" void miser_audit_begin_inlined(Probe* probe, Gate* gate, uint64_t opener);
extern "C" void miser_audit_end_inlined(Gate* gate, uint64_t opener, uint64_t end);
// A `raise_notrace` or an `exit` comes next.
extern "C" void miser_audit_control_flow();
// An assumed function was called while it was open, so that call cannot be judged alone.
extern "C" void miser_audit_reenter(Probe* probe);
// No call that is open now will be judged.
extern "C" void miser_audit_excuse();

}  // namespace miser::audit
