// The parser, its errors, and the attributes that it carries.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "frontend/attributes/check.h"
#include "frontend/attributes/read.h"
#include "frontend/syntax/parse.h"
#include "frontend/syntax/print.h"

namespace miser::syntax {
namespace {

struct Parsed {
  explicit Parsed(const std::string& text, bool is_interface = false) {
    FileId file = sources.add("test.ml", text);
    tree = (is_interface ? parse_interface : parse_implementation)(sources, file, diagnostics);
  }
  std::string messages() const {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics.all()) text += render(diagnostic, sources);
    return text;
  }
  const Item& item(size_t index = 0) const { return (*tree)[tree->top_level.at(index)]; }
  const Binding& binding(size_t index = 0) const {
    return std::get<item::Let>(item(index).node).group.bindings[0];
  }

  Sources sources;
  Diagnostics diagnostics;
  std::optional<Tree> tree;
};

struct Example {
  std::string source;
  std::string expected;
};

std::string printed(const std::string& source, bool is_interface = false) {
  Parsed parsed(source, is_interface);
  if (!parsed.tree) return parsed.messages();
  std::string text = print(*parsed.tree);
  return text.substr(0, text.size() - 1);
}

// What is printed must also parse back to itself.
void expect_trees(const std::string& before, const std::string& after,
                  std::initializer_list<Example> examples) {
  for (const Example& example : examples) {
    std::string expected = before + example.expected + after;
    EXPECT_EQ(printed(before + example.source + after), expected);
    EXPECT_EQ(printed(expected), expected);
  }
}

// `expected` is a part of the rendered error.
void expect_errors(Code code, std::initializer_list<Example> examples) {
  for (const Example& example : examples) {
    Parsed parsed(example.source);
    if (parsed.tree) check_attributes(*parsed.tree, parsed.diagnostics);
    std::string report = example.source.substr(0, 200) + "\n" + parsed.messages();
    ASSERT_EQ(parsed.diagnostics.all().size(), 1u) << report;
    EXPECT_EQ(parsed.diagnostics.all()[0].code, code) << report;
    EXPECT_NE(parsed.messages().find(example.expected), std::string::npos) << report;
  }
}

std::string repeat(const std::string& text, size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(Parser, GivesOperatorsTheirPrecedence) {
  expect_trees(";; ", "",
               {{"a + b * c - d", "(( - ) (( + ) a (( * ) b c)) d)"},
                {"a :: b :: c @ d", "(( @ ) (a :: b :: c) d)"},
                {"a lsl b lsr c mod d", "(( mod ) (( lsl ) a (( lsr ) b c)) d)"},
                {"a := b, c || d && e = f", "(( := ) a (b, (( || ) c (( && ) d (( = ) e f)))))"},
                {"f -1", "(( - ) f 1)"},
                {"- f x ** -2.", "(( ** ) (( ~- ) (f x)) (-2.))"},
                {"-. 1", "(( ~-. ) 1)"},
                {"f !r.x.(i) M.y", "(f (((( ! ) r).x).(i)) M.y)"},
                {"Some x :: None", "((Some x) :: None)"},
                {"a + r.x <- 1 + 2", "(( + ) a (r.x <- (( + ) 1 2)))"}});
}

TEST(Parser, ExtendsPhrasesAsFarAsOcamlDoes) {
  expect_trees(
      ";; ", "",
      {{"if a then b; c", "((if a then b); c)"},
       {"if a then let x = b in c; d", "(if a then (let x = b in (c; d)))"},
       {"if a then if b then c else d", "(if a then (if b then c else d))"},
       {"[fun x -> x; y]", "[(fun x -> (x; y))]"},
       {"function A -> match b with B -> 1 | C -> 2", "(function | A -> (match b with | B -> 1 | C -> 2))"},
       {"begin a; b; end", "(a; b)"},
       {"let a = 1 in let b = 2 in c", "(let a = 1 in let b = 2 in c)"},
       {"let exception E in let open M in N.(x)", "(let exception E in (let open M in (let open N in x)))"}});
}

TEST(Parser, ExpandsPunning) {
  expect_trees(";; ", "",
               {{"f ~a ?b ~(c : t) ~d:1", "(f ~a:a ?b:b ~c:(c : t) ~d:1)"},
                {"fun ~a ?(b : t = 1) ?c:(x = 2) (type t u) -> a",
                 "(fun ~a:a ?b:((b : t) = 1) ?c:(x = 2) (type t) (type u) -> a)"},
                {"{ r with M.a; b : t }", "{r with M.a = a; b = (b : t)}"},
                {"let* a and+ b = c in d", "(let* a = a and+ b = c in d)"}});
}

TEST(Parser, ReadsPatterns) {
  expect_trees(";; (function | ", " -> 0)",
               {{"A | B | C as x, y", "(((A | B | C) as x), y)"},
                {"Some Some -1 :: a :: _", "((Some (Some (-1))) :: a :: _)"},
                {"'z'..'a'", "'a'..'z'"},
                {"{ a; M.b = [|c;|]; _ }", "{a = a; M.b = [|c|]; _}"},
                {"exception E _ | lazy M.[x]", "((exception (E _)) | (lazy M.([x])))"}});
}

TEST(Parser, ReadsDeclarationsAndModules) {
  expect_trees(
      "", "",
      {{"type t = a:int -> ?b:'a * u list -> F(X).t", "type t = (a:int -> (?b:('a * (u list)) -> F(X).t))"},
       {"type +'a t = M.t = A of a * (b * c) | B of { mutable x : 'b. 'b }",
        "type (+'a) t = M.t = | A of a * (b * c) | B of {mutable x : 'b. 'b}"},
       {"type exn += A | B of int", "type exn += A\ntype exn += B of int"},
       {"let f : type a. a t = g", "let f : type a. (a t) = g"},
       {"module F (A : S) () : T = G (A) ()",
        "module F = (functor (A : S) -> (functor () -> (((G (A)) ()) : T)))"},
       {"module type S = A -> B with type t := int and module M = N",
        "module type S = (functor (_ : A) -> (B with type t := int and module M = N))"},
       {"let[@a] f = (g [@b 1 [2]]) x [@@c.d]", "let f = ((g [@b 1 [2]]) x) [@@a] [@@c.d]"}});
  EXPECT_EQ(printed("val f :?x:int -> t;; module M = N include S", true),
            "val f : (?x:int -> t)\nmodule M = N\ninclude S");
}

TEST(Parser, ReadsBorrowsAndGenericFunctions) {
  expect_trees(
      ";; ", "",
      {{"f (&mut !r.a.(i))", "(f (&mut (((( ! ) r).a).(i))))"},
       {"f &mut x", "(( & ) f (mut x))"},
       {"(&) (& mut)", "(( & ) (& mut))"},
       {"(x : &'r mut int array * &('a list) -> &'r t)",
        "(x : (((&'r mut (int array)) * (& ('a list))) -> (&'r t)))"},
       {"let mutable x = 1 in x <- [%return [%break]]", "(let mutable x = 1 in (x <- [%return [%break]]))"},
       {"a +. f x :?> float *. 2.", "(( +. ) a (( *. ) ((f x) :?> float) 2.))"},
       {"f t... :? (int or a * b) list", "((f t ...) :? ((int or (a * b)) list))"}});
  expect_trees("", "",
               {{"let x = 1 method M.f (a : int or float) rest... : t = a method virtual g",
                 "let x = 1\nmethod M.f (a : (int or float)) rest... : t = a\nmethod virtual g"}});
  expect_errors(Code::method, {{"let f x = method g y = 1 in 2", "1:11"}});
}

TEST(Lexer, DecodesLiterals) {
  expect_trees(";; ", "",
               {{"(1_000, 0xFF, 0o17, 0b11, 0x1.8p1, 1e3)", "(1000, 255, 15, 3, 3., 1000.)"},
                {"(0x7fff_ffff_ffff_ffff, 0xFFFFFFFFl, -9223372036854775808L)",
                 "((-1), (-1l), (-9223372036854775808L))"},
                {"-4611686018427387904", "(-4611686018427387904)"},
                {R"("\065\x41\o101\u{e9}\ \q")", R"("AAA\195\169 \\q")"},
                {"\"a\\\r\n   b\r\nc\"", R"("ab\nc")"},
                {R"({id|\n|}"|id})", R"("\\n|}\"")"},
                {R"(('\'', '"', '\255', x'))", R"(('\'', '"', '\255', x'))"},
                {R"x((* "*)" '"' {|*)|} (* it's *) *) 1)x", "1"}});
  EXPECT_EQ(printed(std::string("\"\0\"", 3)), R"(;; "\000")");
  EXPECT_EQ(printed("\xEF\xBB\xBF#!/usr/bin/env miser\r\n# 1 \"a.mll\"\nlet\fx = 1"), "let x = 1");
}

TEST(Lexer, ReportsMistakesWhereTheyStart) {
  expect_errors(Code::syntax, {{"let s =\n \"a\nb", "2:2: error[syntax]: this string is never closed"},
                               {"(* (* *)\nlet x = 1", "1:1: error[syntax]: this comment is never closed"},
                               {"(* \" *)", "1:4: note: the string opens here"},
                               {"let s = \"ab\\999\"", "1:12"},
                               {"let s = \"\\u{D800}\"", "not a Unicode character"},
                               {"let c = '\\q'", "escape"},
                               {"let x = 1abc", "not a number"},
                               {"let s = “a”", "straight quote"},
                               {"let ) = \"never closed", "found `)`"},
                               {std::string("\xFF\xFEl\0e\0t\0", 8), "UTF-16"},
                               {std::string("l\0e\0t\0", 6), "UTF-16"}});
  expect_errors(Code::limit, {{"4611686018427387905", "`int`"},
                              {"0x8000000000000000", "`int`"},
                              {"99999999999999999999999L", "`int64`"},
                              {"function -2147483649l -> 0", "`int32`"}});
}

TEST(SyntaxErrors, SayWhatIsMissing) {
  expect_errors(Code::syntax, {{"let x = [ (1);\n 2 )", "1:9: note: this `[` is waiting for its `]`"},
                               {"let f =\n let a = let b = 1 in b\nlet g = 1", "2:2: note: this `let`"},
                               {"let f = for i = 1 to 2 do a\n\n", "1:28: error[syntax]: expected `done`"},
                               {"let f = match x | A -> 1", "expected `with`, but found `|`"},
                               {"let x = (1 + )", "expected an expression"},
                               {"let x : = 1", "expected a type"},
                               {"let f = function | -> 1", "expected a pattern"},
                               {"let x = 1)", "nothing to close"},
                               {"let[@inline f x = 1", "closing `]`"},
                               {"let f x... = 1", "only a `method`"},
                               {"method f x... y = 1", "only the last"}});
}

TEST(SyntaxErrors, GuessTheSlip) {
  expect_errors(Code::syntax, {{"let f = if a then 1 elif b then 2", "`else if`"},
                               {"let f = if a then b; c else d", "`begin` and `end`"},
                               {"let f = print x;\nlet g = 1\nlet h = 2", "the `;` before that `let`"},
                               {"let f =\n  print x\n  let y = 2 in y", "is a `;` or an `in` missing"},
                               {"let x = 1\nfor i = 1 to 2 do () done", "`let () =` or `;;`"},
                               {"let f = fun x => x", "write `->`"},
                               {"let new = 1", "is a keyword"},
                               {"let class = 1", "is a keyword"},
                               {"type t = { a : int, b : int }", "separated by `;`"},
                               {"type t = a | b", "capital letter"},
                               {"type t = [int]", "`int list`"},
                               {"let f a = a[0] <- 1", "`a.(i) <- v`"},
                               {"let x = Some f x", "`Some (f x)`"},
                               {"let x = g (&!r)", "`& !r`"},
                               {"def f(x): x", "`let f x = ...`"},
                               {"# a comment", "(* like this *)"},
                               {"// a comment", "(* like this *)"}});
}

TEST(SyntaxErrors, NameTheFeatureThatIsOut) {
  expect_errors(Code::unsupported, {{"class c = object end", "objects"},
                                    {"let f o = o#m", "objects"},
                                    {"let f (o : < m : int >) = o", "objects"},
                                    {"let x = try f () with effect E, k -> 1", "effects"},
                                    {"let x = [%here]", "extension"},
                                    {"let%test x = 1", "extension"},
                                    {"let café = 1", "non-ASCII"},
                                    {"let x = f y\n#use \"a.ml\"", "directives"}});
  EXPECT_TRUE(Parsed("let effect = 1 [@@a `B #c]").tree);
}

TEST(Parser, KeepsLongChainsFlat) {
  constexpr size_t length = 2 * max_nesting;
  Parsed parsed("let a = " + repeat("let x = 1 in ", length) + "x let b = " + repeat("1 :: ", length) +
                "[] let " + repeat("A | ", length) + "B = " + repeat("f; ", length));
  ASSERT_TRUE(parsed.tree) << parsed.messages();
  const Tree& tree = *parsed.tree;
  EXPECT_EQ(std::get<expr::Let>(tree[parsed.binding(0).value].node).groups.size(), length);
  EXPECT_EQ(std::get<expr::List>(tree[parsed.binding(1).value].node).items.size(), length);
  EXPECT_EQ(std::get<pattern::Or>(tree[parsed.binding(2).pattern].node).alternatives.size(), length + 1);
  EXPECT_EQ(std::get<expr::Sequence>(tree[parsed.binding(2).value].node).items.size(), length);
}

TEST(Parser, LimitsNesting) {
  auto nest = [](const std::string& before, const std::string& after, size_t depth = max_nesting + 1) {
    return repeat(before, depth) + "x" + repeat(after, depth);
  };
  EXPECT_TRUE(Parsed(nest("[", "]", max_nesting - 1)).tree);
  expect_errors(Code::limit, {{nest("[", "]"), "nested"},
                              {nest("", " + 1"), "nested"},
                              {nest("let a = ", " in let b = 1 in b"), "nested"},
                              {nest("(", " :: a :: b)"), "nested"},
                              {"type t = " + nest("", " list"), "nested"}});
}

TEST(Parser, GivesATreeOrErrorsForAnyTokens) {
  const std::string words[] = {"let", "x",     "=",    "in",     "(",    ")",  "[",  "]",  "fun",
                               "->",  "match", "with", "|",      "A",    ".",  ";",  "1",  "&",
                               "mut", "'",     ":",    "[@a",    "type", "of", "{",  "}",  "end",
                               "\n",  "#",     "...",  "module", "\"",   "(*", "*)", "if", "then"};
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    std::string source = round % 2 ? "let f x =" : "";
    for (size_t count = random() % 8; count > 0; --count) source += " " + words[random() % std::size(words)];
    Parsed parsed(source);
    size_t lines = std::ranges::count(source, '\n') + 1;  // It starts again only on another line.
    ASSERT_LE(parsed.diagnostics.all().size(), lines) << source;
    ASSERT_EQ(parsed.messages().empty(), parsed.tree.has_value()) << source;
  }
}

// ---- Attributes ----

Annotations annotations_of(const std::string& source) {
  Parsed parsed(source);
  const Tree& tree = *parsed.tree;
  check_attributes(tree, parsed.diagnostics);
  EXPECT_EQ(parsed.messages(), "");
  const Binding& binding = parsed.binding();
  return read_definition_annotations(
      attributes_in(tree, function_attributes(tree, binding.value, binding.attributes)),
      tree[binding.pattern].span, promises_all(tree));
}

TEST(Attributes, ReadsPromises) {
  Annotations strict =
      annotations_of(R"(let f x = x [@@zero_alloc custom_error_message "a\065" opt strict])");
  ASSERT_EQ(strict.promises.size(), 1u);
  EXPECT_TRUE(strict.promises[0].strict && strict.promises[0].only_when_checking_all);
  EXPECT_EQ(strict.promises[0].custom_message, "aA");
  EXPECT_EQ(annotations_of("let f = (fun[@zero_alloc] x -> x : t)").promises.size(), 1u);
  EXPECT_EQ(annotations_of("let f x = x [@@@zero_alloc all]").promises.size(), 1u);
  EXPECT_EQ(annotations_of("let[@zero_alloc ignore] f x = x [@@@zero_alloc all]").promises.size(), 0u);
}

TEST(Attributes, ReadsAssumptions) {
  using enum Verdict;
  auto bound = [](const std::string& words) {
    return annotations_of("let[@zero_alloc " + words + "] f x = x").assumption.value().at_most;
  };
  EXPECT_EQ(bound("assume"), (Summary{safe, top, top, safe}));
  EXPECT_EQ(bound("strict never_raises assume"), (Summary{safe, bot, safe, safe}));
  EXPECT_EQ(bound("assume never_returns_normally"), (Summary{bot, top, top, safe}));
  EXPECT_EQ(bound("assume error"), Summary{});

  Annotations either = annotations_of("let[@zero_alloc assume_unless_opt] f x = x");
  EXPECT_TRUE(either.assumption.value().unless_checking_all && either.promises.at(0).only_when_checking_all);

  Parsed parsed(R"(external f : t -> t = "f" [@@noalloc])");
  const Tree& tree = *parsed.tree;
  EXPECT_EQ(read_external_assumption(attributes_in(tree, parsed.item().attributes)).value().at_most,
            Summary{safe});
}

TEST(Attributes, ReadsInliningAndArity) {
  EXPECT_EQ(annotations_of("let[@inline] f x = x").inlining, Inlining::always);
  EXPECT_EQ(annotations_of("let f x = x [@@ocaml.inline never]").inlining, Inlining::never);
  EXPECT_TRUE(annotations_of("let[@pure] f x = x").pure);

  Parsed parsed("val[@zero_alloc] f : (a -> b) -> c -> d val g : t [@@zero_alloc arity 3]", true);
  EXPECT_EQ(read_signature_promise(*parsed.tree, parsed.item(0)).value().arity, 2u);
  EXPECT_EQ(read_signature_promise(*parsed.tree, parsed.item(1)).value().arity, 3u);
}

TEST(Attributes, RejectsWhatWouldMeanNothing) {
  expect_errors(Code::attribute,
                {{"let[@zero_alloc stirct] f x = x", "`stirct`"},
                 {"let[@zero_alloc assume opt] f x = x", "cannot be combined"},
                 {"let[@zero_alloc never_raises] f x = x", "`assume never_raises`"},
                 {"let[@zero_alloc custom_error_message] f x = x", "needs a string"},
                 {"let[@zero_alloc] f = fun[@zero_alloc] x -> x", "already has"},
                 {"let a = let[@zero_alloc] f = g in f", "add its parameters"},
                 {"let[@zero_alloc] f (type a) = 1", "add its parameters"},
                 {"let[@zero_alloc arity 1] f x = x", "belongs in a signature"},
                 {"let f x = (g [@zero_alloc]) x", "only take an assumption"},
                 {"let f x = g x [@zero_alloc assume]", "means nothing here"},
                 {"type t = int [@@zero_alloc]", "means nothing here"},
                 {"external f : t -> t = \"f\" [@@zero_alloc]", "no body"},
                 {"module type S = sig val[@zero_alloc ignore] f : t -> t end", "only make a promise"},
                 {"module type S = sig val[@zero_alloc] f : t end", "arity is 0"},
                 {"[@@@zero_alloc]", "only floating"},
                 {"module M = struct [@@@zero_alloc all] end", "top level"}});
}

}  // namespace
}  // namespace miser::syntax
