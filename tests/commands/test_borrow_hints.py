"""Each form that the rules of borrows refuse has a hint, and the form that the hint shows is accepted."""

import json

from harness import CommandTest

PRELUDE = "type o = O of int [@@owned]\nlet two (a : &fun (int -> unit)) (b : &fun (int -> unit)) = a 1; b 2\n"
SIGNED = "module M : sig {} end = struct {} end"

# What is refused, a phrase of its hint, and the same after taking the hint.
FORMS = [
    ("let f (l : (&int) list) = ()", "&(int list)", "let f (l : &(int list)) = ()"),
    ("let f (l : o list) = ()", "`Owned`", "let f (l : o Owned.List.t) = ()"),
    ("let f ?(r : (&int) option) () = ()", "~(r : (&int) option)", "let f ~(r : (&int) option) () = ()"),
    ("let f (x : o) = `Tag x", "Box of ''a [@@owned]", "type ''a box = Box of ''a [@@owned] let f (x : o) = Box x"),
    ("let f (r : &int) = dyn r", "dyn !r", "let f (r : &int) = dyn !r"),
    ("let f (x : o) = dyn x", "ordinary parts", "let f (O n) = dyn n"),
    ('let f (p : out_channel -> &o -> unit) (x : o) = Printf.printf "%a" p (&x)', "print out (&x)",
     "let f (p : out_channel -> &o -> unit) (x : o) = p stdout (&x)"),
    ("type t = { n : int } let f x = let r = &mut x.n in !r", "with `&`",
     "type t = { n : int } let f x = let r = &x.n in !r"),
    ("let x = O 1", "let () = let x =", "let () = let x = O 1 in match x with O _ -> ()"),
    ("let f (x : o) = match x with O n as y -> n", "the whole or its parts", "let f (x : o) = match x with O n -> n"),
    ("type t = int [@@owned]", "T of int [@@owned]", "type t = T of int [@@owned]"),
    ("type t = { part : o }", "write `[@@owned]`", "type t = { part : o } [@@owned]"),
    ("type t = { at : &mut int }", "type 'r t = { at : &'r mut int }", "type 'r t = { at : &'r mut int }"),
    ("type 'r t = Nil | Cons of &'r int * 'r t", "`[@@owned]`, with no borrows",
     "type t = Nil | Cons of int * t [@@owned] type 'r at = At of &'r t"),
    ("type ('a, 'r) t = T of &'r 'a", "put `'r` first", "type ('r, 'a) t = T of &'r 'a"),
    ('external f : &int -> int = "f"', "give it `!r`", 'external f : int -> int = "f" let g (r : &int) = f !r'),
    ("let id x = x let f (x : o) = id x", "`''a`", "let id (x : ''a) = x let f (x : o) = id x"),
    ("let f (x : &(''a option)) = match x with Some r -> r := !r | None -> ()", "`[@@owned]` variant",
     "type ''a t = N | S of ''a [@@owned] let f (x : &mut ''a t) (y : ''a) = match x with S r -> r := y | N -> ()"),
    ("let f (p : & &mut int) = let q = !p in !q", "& !(!p)", "let f (p : & &mut int) = let q = & !(!p) in !q"),
    ("let f (x : o) = two (fun _ -> let O _ = x and _y = x in ()) ignore", "borrow it",
     "let f (x : o) = two (fun _ -> let _y = &x in ()) ignore"),
    ("let f () = let mutable n = 0 in fun () -> n <- 1", "use a `ref`", "let f () = let n = ref 0 in fun () -> n := 1"),
    ("let keep f = f 1 let g (r : &mut int) = keep (fun n -> r := n)", "&fun (a -> b)",
     "let keep (f : &fun (int -> unit)) = f 1 let g (r : &mut int) = keep (fun n -> r := n)"),
    ("let f (g : &fun (int -> unit)) = two g g", "give it once", "let f (g : &fun (int -> unit)) = two g ignore"),
    ("let f (g : &fun (int)) = ()", "&fun (int -> unit)", "let f (g : &fun (int -> unit)) = ()"),
    (SIGNED.format("val f : &fun (int -> int) -> int", "let f g = g 1"), "`&fun` in the definition",
     SIGNED.format("val f : &fun (int -> int) -> int", "let f (g : &fun (int -> int)) = g 1")),
    (SIGNED.format("type 'r t", "type 'r t = T of &'r int"), "repeat the definition",
     SIGNED.format("type 'r t = T of &'r int", "type 'r t = T of &'r int")),
]


class Hints(CommandTest):
    def errors_in(self, text: str) -> list[dict]:
        report = json.loads(self.miser("check", "-O0", "--json", self.write("a.ml", PRELUDE + text)).stdout)
        return [each for each in report["diagnostics"] if each["severity"] == "error"]

    def test_each_shows_the_accepted_way(self) -> None:
        for refused, phrase, accepted in FORMS:
            with self.subTest(refused):
                self.assertIn(phrase, " ".join(self.errors_in(refused)[0].get("hints", [])))
                self.assertEqual(self.errors_in(accepted), [])
