"""A program that is huge, deep or exponential is compiled or gets `error[limit]`, in bounded time and memory."""

import resource
import unittest

from harness import IS_SANITIZED, CommandTest, Result

# Far more than any of these programs needs: they catch only a hang or a blow-up.
CAPS = {resource.RLIMIT_AS: 4_000_000 << 10, resource.RLIMIT_CPU: 30}
HAS_BORROWS = "let get (r : &int) = !r\n"
KEEP_F = "\nlet _ = Sys.opaque_identity f"


def repeat(text: str, count: int, separator: str = "") -> str:
    """`#` in the text counts from 0, and `#+` from 1."""
    return separator.join(text.replace("#+", str(index + 1)).replace("#", str(index)) for index in range(count))


def nest(before: str, middle: str, after: str, depth: int) -> str:
    return before * depth + middle + after * depth


class LimitTest(CommandTest):
    def compile(self, program: str, stage: str = "lower") -> Result:
        """Stops after the frontend, whose limits these are."""
        return self.miser("dump", f"--stage={stage}", self.write("a.ml", program), limits=CAPS)

    def assert_compiles(self, program: str, stage: str = "lower") -> None:
        self.output(self.compile(program, stage))

    def assert_past_limit(self, program: str) -> None:
        result = self.compile(program)
        self.assert_fails(result, 1)
        self.assertRegex(result.stderr, r"(?m)^a\.ml:\d+:\d+: error\[limit\]")


class LittleMemory(LimitTest):
    @unittest.skipIf(IS_SANITIZED, "that build cannot start under a limit")
    def test_running_out_is_said(self) -> None:
        program = self.write("a.ml", f"let a = [| {repeat('(#, #+)', 200_000, '; ')} |]")
        self.assert_fails(self.miser("check", program, limits={resource.RLIMIT_AS: 90 << 20}), 2, "out of memory")


class DoublingTypes(LimitTest):
    values = "let x0 = ref 1\n" + repeat("let x#+ = (x#, x#)\n", 60)
    abbreviations = "type t0 = int\n" + repeat("type t#+ = t# * t#\n", 60)

    def test_a_type_that_shares_its_halves_stays_small(self) -> None:
        program = self.write("a.ml", self.values + "let () = print_int (Hashtbl.hash x60 * 0 + compare x60 x60)")
        self.assertEqual(self.output(self.miser("run", program, limits=CAPS)), "0")
        self.assert_compiles(self.abbreviations + "let f (x : t60) y = x = y" + KEEP_F)
        self.assert_compiles(self.abbreviations + "type r = { p : 'a. 'a list * t60 } let f r = r.p" + KEEP_F)

    def test_its_message_is_cut_short(self) -> None:
        result = self.compile(self.values + "let () = print_int x60")
        self.assert_fails(result, 1, "error[type]")
        self.assertLess(len(result.stderr), 5000)

    def test_polymorphic_functions(self) -> None:
        self.assert_past_limit("let f0 x = (x, x)\n" + repeat("let f#+ x = f# (f# x)\n", 40))

    def test_abbreviations_with_parameters(self) -> None:
        types = "type 'a t0 = 'a\n" + repeat("type 'a t#+ = 'a t# * 'a t#\n", 60)
        self.assert_past_limit(types + "let f (x : int t60) (y : int t60) = x = y")

    def test_abbreviations_that_apply_the_one_before_twice(self) -> None:
        types = "type 'a t0 = 'a\n" + repeat("type 'a t#+ = 'a t# t#\n", 60)
        self.assert_past_limit(types + "let f (x : int t60) = x; ()")

    def test_aliases_of_types(self) -> None:
        self.assert_past_limit("type 'a0 t = " + repeat("(('a# * 'a#) as 'a#+)", 60, " * "))

    def test_types_with_regions(self) -> None:
        self.assert_past_limit("type 'r t0 = A of &'r int " + repeat("type 'r t#+ = A of 'r t# * 'r t# ", 60))

    def test_the_search_for_borrows(self) -> None:
        self.assert_past_limit(HAS_BORROWS + self.values)


class DoublingModules(LimitTest):
    def test_functors(self) -> None:
        functors = "module type S = sig val x : int end module F0 (X : S) = struct let x = X.x + 1 end\n"
        functors += repeat("module F#+ (X : S) = F# (F# (X))\n", 40)
        self.assert_past_limit(functors + "module M = F40 (struct let x = 0 end)")

    def test_signatures(self) -> None:
        first = f"module type S0 = sig {repeat('val x# : int ', 300)} end\n"
        self.assert_past_limit(first + repeat("module type S#+ = sig module A : S# module B : S# end\n", 40))

    def test_a_long_chain_of_applications(self) -> None:
        functor = "module F (X : sig type t end) = struct type t = A of X.t end\n"
        self.assert_past_limit(functor + "module M = " + nest("F (", "Int", ")", 20_000))

    def test_aliases_copy_nothing(self) -> None:
        program = "module M0 = struct end\n" + repeat("module M#+ = struct module A = M# module B = M# end\n", 60)
        self.assert_compiles(program)
        self.assert_compiles(program, stage="types")


class Matches(LimitTest):
    def test_or_patterns_side_by_side(self) -> None:
        pattern = repeat("(Some (0, x#) | Some (x#, 1))", 200, ", ")
        self.assert_compiles(f"let f = function {pattern} -> 1 | _ -> 0" + KEEP_F)

    def test_cases_whose_decision_tree_is_exponential(self) -> None:
        rows = (", ".join("true" if column % 40 == row else "_" for column in range(80)) for row in range(40))
        self.assert_compiles("let f = function " + "".join(f"| {row} -> 1\n" for row in rows) + KEEP_F)

    def test_many_cases(self) -> None:
        self.assert_compiles("let f = function " + repeat("| # -> #+\n", 10_000) + "| _ -> 0" + KEEP_F)

    def test_wide_patterns(self) -> None:
        self.assert_compiles(f"let f = function {repeat('#', 10_000, ', ')} -> 1 | _ -> 0" + KEEP_F)
        self.assert_past_limit(f"let f = function [{'_; ' * 60_000}] -> 1 | _ -> 0" + KEEP_F)


class Length(LimitTest):
    def test_literals(self) -> None:
        self.assert_compiles(f'let s = "{"a" * 1_000_000}" let x = 1.{"1" * 100_000} let l = [{"1; " * 10_000}]')
        self.assert_past_limit("let n = " + "1" * 100_000)

    def test_opens(self) -> None:
        self.assert_compiles(repeat("module M# = struct let x# = # end open M# let y# = x# + x0\n", 10_000))

    def test_a_late_open_hides_and_is_hidden(self) -> None:
        program = "let length = 1\n" + "open Char\n" * 100 + "let n = List.(length []) + length\n"
        program += "open List let empty = length [] let length = 2 let () = print_int (n + empty + length)"
        self.assertEqual(self.output(self.miser("run", self.write("a.ml", program))), "3")

    def test_includes_that_grow(self) -> None:
        chain = repeat("module M#+ = struct include M# let x# = 1 end\n", 5000)
        self.assert_past_limit("module M0 = struct end\n" + chain)


class Nesting(LimitTest):
    @staticmethod
    def programs(depth: int) -> dict[str, str]:
        return {
            "parentheses": "let x = " + nest("(", "1", ")", depth),
            "list": "let x = " + nest("[", "1", "]", depth),
            "let": "let x = " + nest("let x = ", "1", " in x", depth),
            "match": "let f x = " + nest("(match ", "x", " with y -> y)", depth) + KEEP_F,
            "function": f"let f = {repeat('fun x# -> ', depth)} x0" + KEEP_F,
            "pattern": "let f = function " + nest("(None | Some ", "_", ")", depth) + " -> 1" + KEEP_F,
            "type": f"let f (x : int {'list ' * depth}) = x = x" + KEEP_F,
            "module": nest("module M = struct ", "let x = 1", " end", depth),
            "signature": "module type S = " + nest("sig module M : ", "sig end", " end", depth),
            "application": "module F (X : sig end) = struct end module M = " + nest("F (", "Int", ")", depth),
        }

    def test_a_thousand_levels_work(self) -> None:
        for kind, program in self.programs(1000).items():
            with self.subTest(kind):
                self.assert_compiles(program)

    def test_too_many_levels(self) -> None:
        for kind, program in self.programs(50_001).items():
            with self.subTest(kind):
                self.assert_past_limit(program)

    def test_long_paths(self) -> None:
        self.assert_past_limit(nest("module Inner = struct ", "", " end", 20_000))

    def test_comments_have_no_limit(self) -> None:
        self.assert_compiles(nest("(*", " ", "*)", 200_000))


class Inference(LimitTest):
    def test_a_closure_costs_little_in_a_world_where_it_never_runs(self) -> None:
        program = """
            type shape [@@abstract]
            let heap = ref (dyn 0)
            let guard f = try f () with No_method _ -> dyn ()
            method g (n : int) _ = dyn 0.5
            method f (n : int) p... = if n <= 0 then dyn n else dyn (dyn 1, f (n - 1) (g n p) (f (n - 1) !heap))
            method f (n : int) (p : shape) (q : int)... = dyn p
            let () = for n = 0 to 3 do Generic.print (guard (fun () -> f n (dyn (f n 1, dyn 1)) 1)) done
            (* From here on, each call of f would make two new signatures. *)
            method g (n : int) (p : dyn * dyn) = dyn p"""
        self.assertLess(self.output(self.compile(program, "infer")).count("\nfunction "), 400)
