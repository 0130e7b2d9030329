// Runs ocamllex, ocamlyacc and Menhir. They write into a temporary folder, and what they wrote is given as
// text.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/diagnostics.h"

namespace miser::project {

// Its line directives lead into the generator's input, and else to the .ml file that would stand beside that.
struct Generated {
  std::string implementation;
  std::optional<std::string> interface;
};

// A tool's refusal of its input becomes an error there, and gives nothing. A missing tool throws a Failure.
class Generators {
 public:
  Generators(Sources& sources, Diagnostics& diagnostics, std::vector<std::string> menhir_flags)
      : sources_(sources), diagnostics_(diagnostics), menhir_flags_(std::move(menhir_flags)) {}

  std::optional<Generated> ocamllex(const std::string& path);
  std::optional<Generated> ocamlyacc(const std::string& path);

  // Menhir needs the type of each rule. It asks by writing a unit that has a value of each of those types,
  // and takes that unit's signature for the reply.
  std::optional<Generated> menhir_query(const std::string& path);
  std::optional<Generated> menhir(const std::string& path, const std::string& reply);

  // Takes what a tool says, if it succeeds.
  std::function<void(const std::string&)> warn = [](const std::string& text) {
    fmt::print(stderr, "{}", text);
  };

 private:
  std::optional<Generated> generate(std::vector<std::string> words, const std::string& path,
                                    const std::string& output, bool shows_warnings = true);
  void report(const std::string& tool, const std::string& path, std::string complaint);

  Sources& sources_;
  Diagnostics& diagnostics_;
  std::vector<std::string> menhir_flags_;
};

}  // namespace miser::project
