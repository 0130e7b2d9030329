// Compiles programs, runs them with counters, and looks at the counts.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "commands/audit/report.h"
#include "driver/runner.h"
#include "tests/driver/workspace.h"

namespace miser {
namespace {

using nlohmann::json;
using testing::IsSubstring;

struct Audited : Workspace {
  explicit Audited(std::string_view source, const std::string& options = "") {
    write("a.ml", source);
    outcome = miser("audit --verify --json=report.json a.ml " + options);
    report = json::parse(read("report.json"));
  }

  json function(std::string_view name) const {
    for (const json& entry : report["functions"]) {
      if (entry["name"] == name) return entry;
    }
    return {};
  }

  Outcome outcome;
  json report;
};

json counts(int calls, int allocating_calls, int allocations, int bytes) {
  return {{"calls", calls},
          {"allocating_calls", allocating_calls},
          {"allocations", allocations},
          {"bytes", bytes}};
}

constexpr char cells[] = R"(let kept = ref []
let[@inline never] keep n = if n > 0 then kept := n :: !kept
let[@inline never] fill n = if n = 3 then raise Exit else Array.make 100 n
let () = for i = 0 to 3 do
    keep i;
    try ignore (Sys.opaque_identity (fill i)) with Exit -> ()
  done
)";

TEST(Audit, CountsInlineAndRuntimeAllocationsByOutcome) {
  for (const char* level : {"-O0", "-O2"}) {
    Audited audited(cells, level);
    EXPECT_EQ(audited.outcome.status, 0) << audited.outcome.errors;
    EXPECT_EQ(audited.function("keep")["measured"]["nor"], counts(4, 3, 3, 3 * 16));
    EXPECT_EQ(audited.function("fill")["measured"]["nor"], counts(3, 3, 3, 3 * 816));
    EXPECT_EQ(audited.function("fill")["measured"]["exn"], counts(1, 0, 0, 0));
  }
}

TEST(Audit, CatchesACorruptedSummary) {
  Workspace workspace;
  workspace.write("a.ml", cells);
  Compilation compilation(Options{.files = {workspace.path("a.ml")}});
  compilation.reports_summaries = true;
  ASSERT_TRUE(compile_through(compilation, "zero-alloc"));
  for (FunctionId function : compilation.cmm.functions.ids()) {
    const std::string& name = compilation.cmm.functions[function].identity.name;
    if (name == "A.keep") compilation.summaries->of[function].nor = Verdict::safe;
    if (name == "A.fill") compilation.summaries->of[function].exn = Verdict::bot;
  }
  audit::Run run = audit::run_measured(compilation);
  audit::Findings findings(compilation, run.measurement.value());
  ASSERT_EQ(findings.contradictions.size(), 2U);
  EXPECT_EQ(findings.contradictions[0].cause, audit::Cause::compiler);
  EXPECT_EQ(findings.contradictions[0].breaches.calls, 3U);
  EXPECT_EQ(findings.contradictions[1].end, audit::exn);
  EXPECT_PRED_FORMAT2(IsSubstring, "bug in Miser", to_text(findings, compilation, false));
}

TEST(Audit, BlamesAFalseAssumptionOnceForEachFunction) {
  Audited audited(R"(let kept = ref []
let[@zero_alloc] tick (f : int -> unit) n =
  (f [@zero_alloc assume]) n; n
let () = for i = 1 to 4 do
  ignore (tick (Sys.opaque_identity (fun n -> if n > 2 then kept := n :: !kept)) i) done)");
  EXPECT_EQ(audited.outcome.status, 4);
  EXPECT_PRED_FORMAT2(IsSubstring, "a.ml:3:6: error[zero-alloc]: this assumption is false",
                      audited.outcome.errors);
  ASSERT_EQ(audited.report["contradictions"].size(), 1U);
  EXPECT_EQ(audited.report["contradictions"][0]["function"], "tick");
  EXPECT_EQ(audited.report["contradictions"][0]["calls"], 2);
}

TEST(Audit, JudgesNoallocExternals) {
  Audited audited(R"(external make : int -> int -> int array = "miser_array_make" [@@noalloc]
let () = ignore (Sys.opaque_identity (make 3 0)))");
  EXPECT_EQ(audited.outcome.status, 4);
  EXPECT_EQ(audited.report["contradictions"].at(0)["assume"]["line"], 1);
}

TEST(Audit, HintsAtAVerdictThatTheRunNeverNeeded) {
  Audited audited(R"(let[@inline never] rare n = if n < 0 then [ n ] else []
let () = ignore (Sys.opaque_identity (rare (Sys.opaque_identity 1))))");
  EXPECT_EQ(audited.outcome.status, 0);
  EXPECT_EQ(audited.report["hints"].at(0)["function"], "rare");
  EXPECT_PRED_FORMAT2(IsSubstring, "possibly imprecise", audited.outcome.errors);
}

TEST(Audit, WarnsOfAPromiseThatOnlyMeasuringBreaks) {
  Audited audited(R"(let counter n = ref n
let[@zero_alloc] bump n = let r = counter n in incr r; !r
let () = print_int (bump (Sys.opaque_identity 42)))",
                  "--measure=all");
  EXPECT_EQ(audited.outcome.status, 0);
  EXPECT_PRED_FORMAT2(IsSubstring, "because `counter` is kept out of line", audited.outcome.errors);
  EXPECT_PRED_FORMAT2(IsSubstring, "measures another program", audited.outcome.errors);
  EXPECT_EQ(audited.function("counter")["measured"]["nor"], counts(1, 1, 1, 16));
}

TEST(Audit, CountsInlinedCallsOfAPromiseByOutcome) {
  Audited audited(R"(exception Odd of int
let kept = ref []
let[@inline never] stop n = if n = 7 then raise Exit else n
let[@zero_alloc] [@inline] half n = if n land 1 = 1 then raise (Sys.opaque_identity (Odd n)) else n / 2
let[@zero_alloc] [@inline] at a i = a.(i)
let[@zero_alloc] [@inline] last n = stop (n + 1)
let[@zero_alloc] unused n = n + 1
let[@inline never] leaves a n = let item = at a n in kept := n :: !kept; a.(item)
let[@inline never] jumps n = last n
let () = for n = 0 to 9 do
    (try let result = half n in kept := result :: !kept with Odd _ -> kept := 0 :: !kept);
    (try ignore (leaves [| 0; 9; 0 |] n) with Invalid_argument _ -> ());
    (try ignore (jumps n) with Exit -> ());
    ignore (unused 1)
  done)");
  EXPECT_EQ(audited.outcome.status, 0) << audited.outcome.errors;
  EXPECT_EQ(audited.function("half")["measured"]["nor"], counts(5, 0, 0, 0));
  EXPECT_EQ(audited.function("half")["measured"]["exn"], counts(5, 5, 5, 5 * 16));
  EXPECT_EQ(audited.function("at")["measured"]["nor"], counts(3, 0, 0, 0));
  EXPECT_EQ(audited.function("at")["measured"]["exn"], counts(7, 0, 0, 0));
  EXPECT_EQ(audited.function("last")["measured"]["nor"], counts(9, 0, 0, 0));
  EXPECT_EQ(audited.function("last")["measured"]["exn"], counts(1, 0, 0, 0));
  EXPECT_EQ(audited.function("unused")["measured"]["nor"], counts(10, 0, 0, 0));
}

TEST(Audit, AnInlinedTailCallRunsInConstantStack) {
  Audited audited(R"(let next = ref (fun (n : int) -> n)
let[@zero_alloc] step n = (!next [@zero_alloc assume]) (n - 1)
let () = next := (fun n -> if n = 0 then 0 else step n); print_int (!next 100_000_000))");
  EXPECT_EQ(audited.outcome.output, "0");
  EXPECT_EQ(audited.function("step")["measured"]["nor"], counts(1, 0, 0, 0));
}

TEST(Audit, AFunctionThatIsOnlyReportedCostsTheProgramNothing) {
  Audited audited(R"(let pair = (Sys.opaque_identity 1, 2)
let never_called () = pair)");
  Audited empty("");
  EXPECT_EQ(audited.report["total"], empty.report["total"]);
  EXPECT_EQ(audited.function("never_called")["nor"], "safe");
}

TEST(Audit, JudgesCtlUnlessAnUnknownCallHidesIt) {
  Audited audited(R"(exception Found of int
let[@zero_alloc assume] quit n = ignore (Sys.opaque_identity (n, n)); exit 0
let[@zero_alloc assume] visit f n = ignore (Sys.opaque_identity (n, n)); f n
let () = let n = Array.length Sys.argv in
  try visit (Sys.opaque_identity (fun n -> raise_notrace (Found n))) n with Found n -> quit n)");
  EXPECT_EQ(audited.outcome.status, 4);
  ASSERT_EQ(audited.report["contradictions"].size(), 1U) << audited.outcome.errors;
  EXPECT_EQ(audited.report["contradictions"][0]["function"], "quit");
  EXPECT_EQ(audited.report["contradictions"][0]["outcome"], "ctl");
}

TEST(Audit, ChargesLibraryCodeToTheLineThatCalledIt) {
  for (const char* level : {"-O0", "-O2"}) {
    Audited audited(R"(let triple n =
  (n, n, n)
let () = ignore (Sys.opaque_identity
  (List.rev_map triple [ 1; 2; 3; 4; 5 ])))",
                    std::string("--sites ") + level);
    const json& sites = audited.report["sites"];
    EXPECT_EQ(sites.at(0), (json{{"file", "a.ml"}, {"line", 2}, {"allocations", 5}, {"bytes", 5 * 32}}));
    EXPECT_EQ(sites.at(1), (json{{"file", "a.ml"}, {"line", 4}, {"allocations", 5}, {"bytes", 5 * 16}}));
  }
}

TEST(Audit, ReportsAfterASignal) {
  Workspace workspace;
  workspace.write("a.ml", R"(let[@inline never] spin () = print_endline "ready"; while true do () done
let () = spin ())");
  Outcome outcome = workspace.shell(R"(mkfifo pipe
"$MISER" audit --json=report.json a.ml > pipe &
read line < pipe
kill -TERM $!
wait $!)");
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  json spin = json::parse(workspace.read("report.json"))["functions"].at(0);
  EXPECT_EQ(spin["measured"]["div"]["calls"], 1);
  EXPECT_EQ(spin["unjudged_calls"], 1);
}

TEST(Audit, DoesNotTakeASourceFileForTheReport) {
  Workspace workspace;
  workspace.write("a.ml", cells);
  workspace.write("b.ml", "");
  EXPECT_EQ(workspace.miser("audit --json a.ml b.ml").status, 2);
  EXPECT_EQ(workspace.read("a.ml"), cells);
}

TEST(Audit, CatchesAnUnsoundAnalysis) {
  std::string analysis = R"(--summaries="python3 '$SAMPLES/analyses/reachability.py')";
  EXPECT_EQ(Audited(cells, analysis + "\"").outcome.status, 0);
  Audited unsound(cells, analysis + " --trust-externals\"");
  EXPECT_EQ(unsound.outcome.status, 4);
  EXPECT_EQ(unsound.report["contradictions"].at(0)["cause"], "analysis");

  unsound.write("empty.json", R"({"version": 1, "summaries": {}})");
  for (const char* command : {"false", "echo nonsense", "cat empty.json"}) {
    Outcome outcome = unsound.miser(std::string("check a.ml --summaries='") + command + "'");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_PRED_FORMAT2(IsSubstring, command, outcome.errors);
  }
}

TEST(Library, OnlyExitIsControlFlow) {
  Outcome outcome = Workspace().miser("library --json");
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  // All but the first three call `exit`. `do_at_exit` calls what was given to `at_exit`.
  const std::set<std::string> leaving = {"exit",           "raise_notrace",         "do_at_exit",
                                         "Arg.parse",      "Arg.parse_dynamic",     "Arg.parse_expand",
                                         "Printexc.catch", "Unix.handle_unix_error"};
  std::map<std::string, json> functions;
  json report = json::parse(outcome.output);
  for (const json& entry : report["functions"]) {
    functions[entry["name"]] = entry;
    EXPECT_EQ(entry["ctl"] != "bot", leaving.contains(entry["name"])) << entry;
  }
  for (const char* name :
       {"List.length", "Array.blit", "compare", "Random.int", "Hashtbl.hash", "print_string"}) {
    EXPECT_EQ(functions[name]["nor"], "safe") << name;
  }
  EXPECT_EQ(functions["Map.Make(Int).add"]["nor"], "top");
}

}  // namespace
}  // namespace miser
