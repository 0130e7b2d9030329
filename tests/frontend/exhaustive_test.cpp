// The warnings about matches, from source text.
#include "frontend/matching/exhaustive.h"

#include <gtest/gtest.h>

#include "frontend/syntax/parse.h"
#include "frontend/typing/check.h"

namespace miser {
namespace {

// One line for each diagnostic: its column, then the part of its message in backquotes, or else its code.
std::string warnings(const std::string& source) {
  Sources sources;
  Diagnostics diagnostics;
  typing::Program program(sources, diagnostics, [](std::string_view name) {
    return name == "stdlib.ml" ? std::optional<std::string_view>("") : std::nullopt;
  });
  if (auto tree = syntax::parse_implementation(sources, sources.add("test.ml", source), diagnostics)) {
    if (const typing::Unit* unit = program.check_unit("Test", std::move(*tree)))
      check_matches(*unit, diagnostics);
  }
  std::string text;
  for (const Diagnostic& found : diagnostics.all()) {
    if (found.severity == Severity::error) return render(found, sources);
    std::string_view message = found.message;
    message.remove_suffix(1);
    text += text.empty() ? "" : "\n";
    text += std::to_string(sources.position(found.span).column) + " ";
    text += found.code == Code::non_exhaustive ? message.substr(message.rfind('`') + 1) : name_of(found.code);
  }
  return text;
}

TEST(MatchWarnings, ShowAMissedValueInSourceSyntax) {
  EXPECT_EQ(warnings("let f = function [] -> 0 | _ :: _ :: _ -> 2"), "9 [_]");
  EXPECT_EQ(warnings("let f = function [] | [_] -> 0"), "9 _ :: _ :: _");
  EXPECT_EQ(warnings("let f x = match x with None | Some None -> 0"), "11 Some (Some _)");
  EXPECT_EQ(warnings("let f = function true, _ | _, true -> 0"), "9 (false, false)");
  EXPECT_EQ(warnings("let f = function 0. | 1. -> 0"), "9 2.");
  EXPECT_EQ(warnings("let f = function Not_found -> 0"), "9 _");
  EXPECT_EQ(warnings("let f = function x when x -> 0"), "9 _");
  EXPECT_EQ(warnings("type r = { a : int; b : bool } let f = function { b = true; _ } -> 0"),
            "40 { b = false; _ }");
  EXPECT_EQ(warnings("type t = C of { a : bool; b : int } let f = function C { a = true; _ } -> 0"),
            "45 C { a = false; _ }");
}

TEST(MatchWarnings, CoverBindingsAndParametersInSourceOrder) {
  EXPECT_EQ(warnings("let f (Some x) = let [] = x in 0 let 0 = 1"), "7 None\n18 _ :: _\n34 1");
  EXPECT_EQ(warnings("let f (a, ()) (lazy _) = try a with Not_found -> a"), "");
}

TEST(MatchWarnings, FindCasesThatAreNeverChosen) {
  EXPECT_EQ(warnings("let f = function x -> 0 | 1 -> 1"), "27 unused-case");
  EXPECT_EQ(warnings("let f = function x when x -> 0 | true -> 1 | false -> 2 | _ -> 3"), "59 unused-case");
  EXPECT_EQ(warnings("exception E = Not_found let x = try 0 with E -> 1 | Not_found -> 2"), "53 unused-case");
  EXPECT_EQ(warnings("let x = match 0 with _ -> 0 | 1 | exception Not_found -> 1"), "");
}

}  // namespace
}  // namespace miser
