// `miser survey`: audits each program of a corpus under each setting, and compares their precision.
//
//     corpus.h finds the programs, jobs.h runs the audits, results.h reads them and tables.h reports.
#pragma once

#include <string>
#include <vector>

namespace miser::survey {

struct Request {
  std::string folder;
  std::vector<std::string> settings;  // Each is a line of flags for `miser audit`.
  std::string csv_path;
  unsigned jobs = 0;  // Zero: one for each processor.
  double time_limit = 60;
};

// Gives the exit status.
int run(const Request& request);

}  // namespace miser::survey
