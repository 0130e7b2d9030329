// The rules of borrow types, the trace, tail calls and the oracle, through the command line.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/driver/workspace.h"

namespace miser {
namespace {

using testing::IsSubstring;

Outcome with_lists(const std::string& arguments, const std::string& source) {
  Workspace workspace;
  workspace.write("a.ml", "type lst = Nil | Cons of int * lst [@@owned]\n" + source);
  return workspace.miser(arguments + " a.ml");
}

constexpr char nth[] = R"(let nth (l : &mut lst) (n : int) : &mut int =
  let mutable cur = l in
  let mutable i = n in
  while true do
    match cur with
    | Nil -> raise Not_found
    | Cons (h, t) -> if i = 0 then [%return h]; cur <- t; i <- i - 1
  done;
  assert false
let plain n = for _ = 1 to n do () done)";

TEST(Borrows, EachRuleOfTypingIsAnError) {
  for (const char* source : {
           "let f () = let x = 1 in &mut x := 2",

           "let f () = let r = &(1 + 2) in ()",
           "let g (r : &int) = !r  let f r = g r",
           "let f (r : &int) = r",
           "let f (r : &int) : &'a int = r",
           "let f (l : lst) = ignore [ l ]",
           "let f (l : lst) = Array.make 2 l",
           "let f (r : &int) = let a = [| r |] in ()",
           "let top = Nil",
           "let f () = let rec l = Cons (1, l) in ()",
           "let f (l : lst) = match l with Cons (_, t) as whole -> () | Nil -> ()",
           "let f ?(l = Nil) () = ()",
           "external f : &int -> unit = \"f\"",
           "exception E of lst",
           "type t = { items : lst }",
           "type t = int [@@owned]",
           "let f (r : &(int * int)) = match r with (a, _) -> !a",
           "let app (f : &int -> 'b) (r : &int) = f r  let g (r : &int) n = ()  let h (r : &int) = app g r 1",
           "module M : sig type t end = struct type t = lst end",
           "module M : sig val twice : lst -> lst * lst end = struct let twice x = (x, x) end",
           ("module M : sig type t val f : &int -> t end = struct type t = int -> unit let f (_ : &int) _ = "
            "() end"),
       }) {
    EXPECT_PRED_FORMAT2(IsSubstring, "error[borrow-type]", with_lists("check", source).errors) << source;
  }
}

TEST(Borrows, EachRuleOfBorrowsInDataIsAnError) {
  for (const char* source : {
           "type t = { at : &int }",
           "type 'r t = { at : &'r int; other : &int }",
           "type ('a, 'r) t = { at : &'r 'a }",
           "type 'r t = End | More of &'r int * &'r 'r t",
           "type 'r t = { at : &'r int; f : &mut t -> unit }",
           "type 'r t = { all : (&'r int) list }",
           "type 'r t = A of { at : &'r int }  let f (x : t) = match x with A r -> ()",
           "type 'r t = A of { at : &'r int }  let f (x : &mut t) = match x with A r -> ()",
           "type 'r t = A of &'r int | B : t",
           "type 'r t = { at : &'r int }  type u = { it : t } [@@owned]",
           "type 'r t = { at : &'r int }  let f (x : t) = [| x |]",
           "type 'r t = { at : &'r int }  let f (x : int t) = ()",
           "type 'r t = { at : &'r int }  let f (x : &mut t) : &int = !x.at",
           "type 'r t = { at : &'r int }  let f (x : &mut t) = let y = !x in ()",
           "module M : sig type t [@@owned] end = struct type 'r t = { at : &'r int } end",
           "let f (p : & &mut int) = let r = !p in r := 1",
           "let f (p : & &mut int) = !p := 1",
           "let f (x : ''a) = [ x ]",
           "let f (x : ''a) (y : ''a) = x = y",
           "let f (x : ''a) = fun () -> let y = x in ()",
           "let f (x : ''a) = ()  let g (r : &int) = f r",
           "type ''a t = Box of ''a",
           "type 'a t = Box of 'a [@@owned]  let f (x : lst t) = ()",
           "type t = { f : ''a. ''a -> ''a * ''a }",
           "type t = Any : ''a -> t [@@owned]",
           "let f (o : &mut ''a option) (x : ''a) = match o with Some y -> y := x | None -> ()",
           "module M : sig val id : ''a -> ''a end = struct let id x = x end",
           "module M : sig type ''a t [@@owned] end = struct type 'a t = A of 'a [@@owned] end",
           "type t = Any : 'a -> t  let f (r : &int) = Any r",
           "type t = Any : { it : 'a } -> t  let f (l : lst) = Any { it = l }",
           "type ''a t = Box : 'a -> 'a t  let f (l : lst) = Box l",
           "type (''a, ''b) eq = Same : ('a, 'a) eq  let same : (lst, lst) eq = Same",
           "let f (r : &int) = `Tag r",
           "let f (g : &fun (int)) = ()",
           "let f l = List.map (fun (g : &fun (int -> int)) -> g 1) l",
           "type t = { g : &fun (int -> int) }",
           "let f (g : &fun (int -> int)) = g",
           "let f (g : &fun (int -> int)) = let h = g in h 1",
           "let f (g : &fun (int -> int -> int)) = g 1",
           "let f (g : &fun (int -> int)) s = Seq.map g s",
           "let f (g : &fun (int -> unit)) = List.iter g",
           "let f (g : &fun (int -> int)) = lazy (g 1)",
           "let each g = g 1  let f (r : &mut int) = each (fun x -> r := x)",
           "let f (r : &mut int) = let each = List.iter in each (fun x -> r := x) []",
           "let f (r : &mut int) = List.map (fun x y -> r := x + y) []",
           "let f (r : &mut int) = let g x = r := x in Some g",
           "let f (l : lst) = List.iter (fun () -> let m = l in ()) []",
           "module M : sig val f : &fun (int -> int) -> int end = struct let f g = g 1 end",
           ("module M : sig val f : (int -> unit) -> unit end = struct let f (g : &fun (int -> unit)) = g 1 "
            "end "
            "let f (r : &mut int) = M.f (fun x -> r := x)"),
       }) {
    EXPECT_PRED_FORMAT2(IsSubstring, "error[borrow-type]", with_lists("check", source).errors) << source;
  }
  for (const char* source :
       {"let f () = let mutable n = 0 in fun () -> n", "let f () = let mutable n = 0 in lazy n"})
    EXPECT_PRED_FORMAT2(IsSubstring, "error[mutable-capture]", with_lists("check", source).errors) << source;
}

TEST(Borrows, CapturesAndIteratorsAllocateNothingUnoptimised) {
  std::string source = R"(
    let () =
      let mutable sum = 0 in
      let mutable items = Owned.List.Cons (5, Nil) in
      let before = Gc.minor_words () in
      for _ = 1 to 1000 do
        List.iter (fun x -> sum <- sum + x) [ 1; 2 ];
        let mutable it = Owned.List.to_iter_mut (&mut items) in
        match Owned.List.next_mut (&mut it) with Some x -> x := !x + 1 | None -> ()
      done;
      Printf.printf "%d %.0f" sum (Gc.minor_words () -. before))";
  EXPECT_EQ(with_lists("run -O0", source).output, "3000 0");
}

TEST(Borrows, FunctionTypesUnifyOnlyIfTheirRegionsAgree) {
  std::string left = "let left (a : &'x int) (_ : &int) : &'x int = a\n";
  EXPECT_EQ(with_lists("check", left + "let f : &'a int -> &'b int -> &'a int = left").status, 0);
  EXPECT_EQ(with_lists("check", left + "let f : &'a int -> &'b int -> &'b int = left").status, 1);
}

TEST(Borrows, TraceMergesIntoTheLender) {
  std::string trace = with_lists("borrows --trace", nth).output;
  for (const char* line :
       {"a.ml:5: loop in nth, 1 iteration\n", "merge      A2 into A1 by l1: A1{MB l0, ML l3}\n",
        "A4{|MB l0|, |ML l1|}; A5{¦MB l0¦, ¦ML l4¦}; A6{|MB l1|, ¦MB l4¦, ML l5}\n",
        "merge      A4 into A5 by l4: A5{MB l0, ML l5}\n", "fixed      l5 = l1, after 1 iteration\n"}) {
    EXPECT_PRED_FORMAT2(IsSubstring, line, trace);
  }
  EXPECT_PRED_FORMAT2(IsSubstring, "A1 into A2 by l1",
                      with_lists("borrows --trace --merge-order=second", nth).output);
}

TEST(Borrows, TraceNamesPoolsAndCaptures) {
  std::string source =
      "let f (r : &int) = let mutable at = r in let g () = while !at > 0 do at <- at done in g ()";
  std::string trace = with_lists("borrows --trace", source).output;
  EXPECT_PRED_FORMAT2(IsSubstring, " of in'at, at\n", trace);
  EXPECT_PRED_FORMAT2(IsSubstring, "a.ml:2: start in g\n  captures   &mut at\n", trace);
}

TEST(Borrows, JsonHasEveryLoop) {
  nlohmann::json loops = nlohmann::json::parse(with_lists("borrows --json", nth).output)["loops"];
  ASSERT_EQ(loops.size(), 2);
  EXPECT_EQ(loops[0]["abstractions"][0]["regions"][0], "'1");
  EXPECT_EQ(loops[0]["abstractions"][0]["borrows"][0]["of"], "l");
  EXPECT_EQ(loops[0]["abstractions"][0]["loans"][0]["to"], "cur");
  EXPECT_EQ(loops[1]["function"], "plain");
  EXPECT_EQ(loops[1]["iterations"], 0);
}

TEST(Borrows, ReborrowingTailCallsTakeNoStack) {
  std::string source = R"(
    let[@inline never] rec even (r : &mut int) n = if n > 0 then (r := !r + 1; odd r (n - 1))
    and[@inline never] odd (r : &mut int) n = even r n
    let () = let mutable total = 0 in even (&mut total) 100_000_000; print_int total)";
  EXPECT_EQ(with_lists("run", source).output, "100000000");
  EXPECT_EQ(with_lists("run -O0", source).output, "100000000");
}

TEST(Borrows, OracleTrapsAtTheUseAfterFlushing) {
  for (auto [code, source] : {
           std::pair{"borrow-conflict", "let mutable x = 0 in let r = &mut x in x <- 1; r := 2"},
           {"use-after-move", "let l = Nil in let m = l in match l with Nil -> () | _ -> ()"},
           {"borrow-escapes", "let r = (let x = 1 in &x) in print_int !r"},
       }) {
    Outcome run =
        with_lists("run --check-borrows", std::string("let () = print_string \"before\"; ") + source);
    EXPECT_EQ(run.status, 5);
    EXPECT_EQ(run.output, "before");
    EXPECT_PRED_FORMAT2(IsSubstring, std::string("error[") + code + "]", run.errors);
  }
}

TEST(Borrows, OracleTellsElementsApart) {
  std::string source =
      "let () = let a = [| 1; 2 |] in Borrow.swap (&mut a.(0)) (&mut a.(1)); print_int a.(0)";
  EXPECT_EQ(with_lists("run", source).status, 1);
  EXPECT_EQ(with_lists("run --check-borrows", source).output, "2");
}

}  // namespace
}  // namespace miser
