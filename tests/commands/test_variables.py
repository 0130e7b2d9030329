"""Variables in gdb, in a program that was built with -O0 -g."""

import re
import textwrap

from harness import CommandTest

WIDE = " | ".join(f"C{number} of int" for number in range(20))

KINDS = f"""\
type shape = Dot | Circle of float | Rect of {{ w : int; h : int }} | Pair of shape * shape
type person = {{ name : string; mutable age : int; friends : person list }}
type 'a tree = Leaf | Node of 'a tree * 'a * 'a tree
type id = Id of int [@@unboxed]
type wide = {WIDE}
exception Oops of int * string
let show n (letter : char) (ratio : float) ((flag : bool), (text : string)) (unknown : 'a) =
  let numbers = (-n, 5l, -6L, 1e100, neg_infinity, 3.) and nothing = () in
  let words = [ text; "t\\"w\\no\\233" ] and empty : int list = [] in
  let who = {{ name = "Ada"; age = 36; friends = [ {{ name = "Bo"; age = n; friends = [] }} ] }} in
  let shapes = [ Dot; Circle (-1.5); Rect {{ w = 1; h = n }}; Pair (Dot, Circle ratio) ] in
  let tree = Node (Leaf, Some (Some (-1)), Leaf) and id = Id n and wide = C19 n in
  let grid = [| [| 1.; ratio |]; [||] |] and buffer = Bytes.of_string text in
  let errors = [ Oops (1, "x"); Not_found; Failure text ] and tag = `Red in
  let count = ref n and kept = Sys.opaque_identity (ref [ n ]) and add = ( + ) n in
  let later = lazy (n + 1) and forced = lazy (n + 2) in
  let rec cycle = 1 :: cycle and boxed = dyn (n, text) in
  who.age <- Lazy.force forced; incr count;
  print_int !count
let () = show 7 'q' 2.5 (true, "one") ()
"""
SHOWN = {
    "n": "7", "letter": "'q'", "ratio": "2.5", "flag": "true", "text": '"one"', "unknown": "<poly>",
    "numbers": "(-7, 5l, -6L, 1e+100, neg_infinity, 3.)", "nothing": "()",
    "words": r'["one"; "t\"w\no\233"]', "empty": "[]",
    "who": '{name = "Ada"; age = 9; friends = [{name = "Bo"; age = 7; friends = []}]}',
    "shapes": "[Dot; Circle (-1.5); Rect {w = 1; h = 7}; Pair (Dot, Circle 2.5)]",
    "tree": "Node (Leaf, Some (Some (-1)), Leaf)", "id": "Id 7", "wide": "C19 7",
    "grid": "[|[|1.; 2.5|]; [||]|]", "buffer": 'Bytes.of_string "one"',
    "errors": '[Main.Oops (1, "x"); Not_found; Failure "one"]', "tag": "`Red",
    "count": "{contents = 8}", "kept": "{contents = [7]}", "add": "<fun>", "later": "<lazy>", "forced": "lazy 9",
    "cycle": "[" + "1; " * 199 + "...]", "boxed": 'dyn (7, "one")',
}


class Variables(CommandTest):
    def gdb(self, source: str, *commands: str, files: tuple[str, ...] = ()) -> str:
        self.write("main.ml", textwrap.dedent(source))
        self.output(self.miser("build", "-O0", "-g", "--verify", *files, "main.ml"))
        script = [word for command in commands for word in ("-ex", command)]
        result = self.command("gdb", "-batch", "-nx", "-iex", "add-auto-load-safe-path .", *script, "./main")
        self.assertNotIn("Python", result.stderr)
        self.complaints = result.stderr
        return result.stdout

    def printed(self, shown: str) -> list[str]:
        return re.findall(r"^\$\d+ = (.*)", shown, re.MULTILINE)

    def test_each_kind_of_value_is_in_source_syntax(self) -> None:
        shown = self.gdb(KINDS, "break 19", "run", "info args", "info locals", "whatis tree")
        self.assertEqual(dict(re.findall(r"^(\w+) = (.*)", shown, re.MULTILINE)),
                         SHOWN | {"type": "int option option tree"})
        checked = self.command("readelf", "--debug-dump=info,Ranges,decodedline", "main")
        self.assertEqual((checked.returncode, checked.stderr), (0, ""))

    def test_a_name_means_what_it_does_in_the_source(self) -> None:
        shown = self.gdb("""\
            let f x items =
              let x = (let x = x * 100 and inner = 0 in
                       x + inner + 1) in
              for x = 1 to 3 do
                print_int x
              done;
              match items with
              | x :: _ when x > 50 -> x
              | _ :: rest ->
                  let add y =
                    x + y in
                  add (List.length rest)
              | [] -> 0
            let () = print_int (f 7 [ 1; 2 ])
            """, "break 3", "break 5 if x == 3", "break 8", "break 11", "run", "print x", "continue", "print x",
                         "print inner", "continue", "print x", "continue", "print x + y", "up", "print rest")
        self.assertEqual(self.printed(shown), ["700", "3", "1", "702"])
        self.assertIn('No symbol "inner"', self.complaints)

    def test_stepping_and_callers_show_arguments(self) -> None:
        shown = self.gdb("""\
            let rec total (acc : float) items =
              match items with
              | [] -> acc
              | first :: rest -> 0. +. total (acc +. first) rest
            let () =
              print_float (total 0.5 [ 1.; 2. ])
            """, "break 6", "run", "step", "break 3", "continue", "backtrace", "up", "print first")
        self.assertIn("Main.total (acc=0.5, items=[1.; 2.]) at main.ml:2\n", shown)
        self.assertEqual(re.findall(r"^#\d .*Main.total \((.*)\) at main.ml:(\d)", shown, re.MULTILINE)[:3],
                         [("acc=3.5, items=[]", "3"), ("acc=1.5, items=[2.]", "4"), ("acc=0.5, items=[1.; 2.]", "4")])
        self.assertEqual(self.printed(shown), ["2."])

    def test_the_argument_of_function_and_a_case(self) -> None:
        shown = self.gdb("""\
            let rec sum ~(start : int) = function
              | [] -> start
              | first :: rest -> first + sum ~start rest
            let () = print_int (sum ~start:5 [ 1; 2 ])
            """, "tbreak Main.sum", "run", "break 3", "continue", "print first", "continue", "print rest")
        self.assertIn("Main.sum (start=5, param=[1; 2]) at main.ml:", shown)
        self.assertEqual(self.printed(shown), ["1", "[]"])

    def test_top_level_values_and_types_of_one_name(self) -> None:
        self.write("other.ml", "type t = A | B of int\nlet size = 1\nlet value = B 2")
        shown = self.gdb("""\
            type t = { x : string }
            let size = 2
            let size = size + 1
            let mine = { x = "a" }
            let () = print_int size
            """, "break 5", "run", "print mine", "print value", "print 'Other.size'", "print 'Main.size'",
                         "print 'Main.size.2'", "print size", files=("other.ml",))
        self.assertEqual(self.printed(shown), ['{x = "a"}', "B 2", "1", "2", "3"])

    def test_a_write_through_a_borrow_is_seen(self) -> None:
        shown = self.gdb("""\
            let bump (target : &mut int) =
              target := !target + 1
            let[@zero_alloc] twice n =
              let mutable total = n in
              bump (&mut total);
              bump (&mut total);
              total
            let () = print_int (twice 5)
            """, "break Main.bump", "break 7", "run", "print target", "continue", "continue", "print total")
        self.assertEqual(self.printed(shown), ["&mut 5", "7"])

    def test_the_text_of_mir_reads_back(self) -> None:
        flags = ["-O0", "-g"]
        source = self.write("main.ml", "let f n = let r = ref n in match [ !r ] with [ x ] -> x | _ -> 0\nlet y = f 1")
        text = self.output(self.miser("dump", *flags, "--stage=promote-slots", source))
        self.assertRegex(text, r'observe \w+ \[variable=\[name="r", kind=local, type=<int ref>, scope=\[at="main.ml:1:')
        again = self.output(self.miser("opt", "-g", self.write("main.mir", text)))
        self.assertEqual(re.findall(r"variable=.*", again), re.findall(r"variable=.*", text))
