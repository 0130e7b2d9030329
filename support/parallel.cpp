#include "support/parallel.h"

#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <numeric>
#include <thread>

namespace miser {
namespace {

// Each thread reserves a stack and a heap. Under `ulimit -v` that must not take the room that the work needs.
size_t most_threads() {
  constexpr size_t bytes_for_a_thread = size_t{1} << 30;
  rlimit address_space{RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  size_t affordable = address_space.rlim_cur / bytes_for_a_thread;
  return std::clamp<size_t>(std::min<size_t>(std::thread::hardware_concurrency(), affordable), 1, 8);
}

}  // namespace

void run_in_parallel(const std::vector<Job>& jobs) {
  constexpr size_t cost_worth_a_thread = 1000;
  static const size_t cores = most_threads();

  std::vector<size_t> order(jobs.size());  // The longest go first, so that none is left to run alone.
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater<>(), [&](size_t job) { return jobs[job].cost; });
  std::vector<std::exception_ptr> failures(jobs.size());
  std::atomic<size_t> taken = 0;
  auto work = [&] {
    for (size_t next = taken++; next < order.size(); next = taken++) {
      try {
        jobs[order[next]].run();
      } catch (...) {
        failures[order[next]] = std::current_exception();
      }
    }
  };

  size_t spare = 0;  // What others could do while this thread does the longest.
  for (size_t place = 1; place < order.size(); ++place) spare += jobs[order[place]].cost;
  std::vector<std::future<void>> helpers;  // If the system has no thread to give, `async` does without.
  while (helpers.size() + 1 < std::min({cores, jobs.size(), 1 + spare / cost_worth_a_thread}))
    helpers.push_back(std::async(work));
  work();
  for (const std::future<void>& helper : helpers) helper.wait();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace miser
