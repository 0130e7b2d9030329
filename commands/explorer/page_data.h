// All that the page shows, as JSON. page/program.js gives its shape.
#pragma once

#include "commands/explorer/history.h"
#include "driver/report/report.h"

namespace miser::explorer {

Json page_data(const Compilation& compilation, const History& history);

}  // namespace miser::explorer
