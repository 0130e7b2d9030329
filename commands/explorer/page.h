// Packs the page's source and a program's data into one HTML file that needs nothing else.
#pragma once

#include <string>
#include <string_view>

namespace miser::explorer {

// `data` is JSON.
std::string make_page(std::string_view data);

}  // namespace miser::explorer
