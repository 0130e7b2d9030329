// Scores as one web page, with no script: a bar for each program and setting, and the tables.
#pragma once

#include "commands/score/scores.h"

namespace miser::score {

std::string to_page(const Scores& scores);

}  // namespace miser::score
