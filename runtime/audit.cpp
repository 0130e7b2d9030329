// Counts and judges the calls of an audited program, and writes the table however the program ends.
// Only such a program links this file. Nothing here touches the collected heap.
#include "runtime/audit.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include <cstdlib>
#include <initializer_list>

#include "runtime/allocator.h"
#include "runtime/exceptions.h"
#include "runtime/process.h"

namespace miser::audit {
namespace {

// The latest event of some kind. It happened during a call if `at` is after the call's `opened_at`.
struct Event {
  uint64_t at;
  uint64_t probe;
};

Header* header;
Event excuse;
Event false_assumption;
Event reentry;
Gate control_flow;  // The clock and the counters at the latest `raise_notrace` or `exit`.

Probe* probes() { return reinterpret_cast<Probe*>(header + 1); }
uint64_t index_of(const Probe* probe) { return probe - probes(); }
Event now(uint64_t probe = 0) { return {++header->clock, probe}; }

bool contradicts(uint64_t verdict, uint64_t allocations) {
  return Verdict(verdict) == Verdict::bot || (Verdict(verdict) == Verdict::safe && allocations > 0);
}

// The assumption that explains a contradiction, if one does. An inner one is the more exact answer.
const Event* culprit(Probe* probe, uint64_t opened_at, uint64_t end, uint64_t allocations) {
  if (false_assumption.at > opened_at) return &false_assumption;
  if (probe->trust == Trust::assumed && contradicts(probe->assumption[end], allocations)) {
    false_assumption = now(index_of(probe));
    return &false_assumption;
  }
  return reentry.at > opened_at ? &reentry : nullptr;
}

// The clock and the counters as they stand.
Gate snapshot(uint64_t probe = 0) {
  return {header->clock, miser_allocations, miser_allocated_bytes, probe, header->unknown_calls};
}

void count_and_judge(Probe* probe, uint64_t opened_at, uint64_t end, const Gate& from, const Gate& to) {
  uint64_t allocations = to.allocations - from.allocations;
  Counts& counts = probe->counts[end];
  counts.calls += 1;
  counts.allocating_calls += allocations > 0 ? 1 : 0;
  counts.allocations += allocations;
  counts.bytes += to.bytes - from.bytes;
  if (excuse.at > opened_at || probe->trust == Trust::excused) {
    probe->unjudged_calls += end != ctl ? 1 : 0;
    return;
  }
  if (!contradicts(probe->summary[end], allocations)) return;
  const Event* cause = culprit(probe, opened_at, end, allocations);
  Breaches& breaches = cause ? probe->by_assumption[end] : probe->unexplained[end];
  if (cause && breaches.calls == 0) probe->blamed[end] = cause->probe;
  breaches.calls += 1;
  breaches.allocations += allocations;
}

void close_gate(Gate& gate, uint64_t end) {
  uint64_t opened_at = gate.opened_at;
  gate.opened_at = gate.opener = 0;
  miser_audit_leave(&probes()[gate.probe], &gate, opened_at, end);
}

// The open assumed call that began last, as far as the allocation counter can tell.
Gate* innermost_assumed_gate() {
  Gate* innermost = nullptr;
  for (uint64_t i = 0; i < header->probe_count; ++i) {
    Gate& gate = probes()[i].gate;
    if (gate.opened_at == 0 || probes()[i].trust != Trust::assumed) continue;
    if (!innermost || gate.allocations > innermost->allocations) innermost = &gate;
  }
  return innermost;
}

// Assumptions go first: one that fails is the cause of what the calls around it did.
void close_open_calls() {
  while (Gate* gate = innermost_assumed_gate()) close_gate(*gate, div);
  for (uint64_t i = 0; i < header->probe_count; ++i) {
    if (probes()[i].gate.opened_at != 0) close_gate(probes()[i].gate, div);
  }
}

// Safe in a signal handler. `miser audit` notices a file that is missing or short.
void write_table() {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  close_open_calls();
  header->total = {miser_allocations, miser_allocated_bytes};
  int file = open(header->path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  const char* bytes = reinterpret_cast<const char*>(header);
  const char* end =
      bytes + sizeof(Header) + header->probe_count * sizeof(Probe) + header->line_count * sizeof(Line);
  while (bytes < end) {
    ssize_t written = write(file, bytes, end - bytes);
    if (written <= 0) break;
    bytes += written;
  }
  close(file);
}

void on_signal(int number) {
  miser_audit_excuse();
  write_table();
  signal(number, SIG_DFL);
  raise(number);  // It arrives when this handler returns.
}

void catch_signals() {
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_ONSTACK;
  sigfillset(&action.sa_mask);
  for (int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
  for (int number : {SIGHUP, SIGPIPE}) {  // A program that was told to ignore these still does.
    struct sigaction old {};
    sigaction(number, nullptr, &old);
    if (old.sa_handler != SIG_IGN) sigaction(number, &action, nullptr);
  }
}

}  // namespace

void miser_audit_start(Header* table) {
  header = table;
  miser_exit_hook = close_open_calls;
  runtime::miser_excuse_hook = miser_audit_excuse;
  std::atexit(write_table);
  catch_signals();
}

void miser_audit_leave(Probe* probe, const Gate* gate, uint64_t opened_at, uint64_t end) {
  if (opened_at == 0) return;  // `exit` closed it, and then an at_exit function raised.
  count_and_judge(probe, opened_at, end, *gate, snapshot());
  if (end != nor && control_flow.opened_at > opened_at && control_flow.unknown_calls == gate->unknown_calls)
    count_and_judge(probe, opened_at, ctl, *gate, control_flow);
}

void miser_audit_begin_inlined(Probe* probe, Gate* gate, uint64_t opener) {
  if (gate->opened_at != 0) return;
  *gate = snapshot(index_of(probe));
  gate->opener = opener;
}

void miser_audit_end_inlined(Gate* gate, uint64_t opener, uint64_t end) {
  if (gate->opener == opener) close_gate(*gate, end);
}

void miser_audit_control_flow() {
  header->clock += 1;
  control_flow = snapshot();
}

void miser_audit_reenter(Probe* probe) { reentry = now(index_of(probe)); }

void miser_audit_excuse() { excuse = now(); }

}  // namespace miser::audit
