"""Compiled programs: short of memory, with long lists, and under a debugger."""

import re
import resource

from harness import HELLO, CommandTest

MEGABYTE = 1 << 20


class ExecutableTest(CommandTest):
    def build(self, source: str, *flags: str) -> str:
        self.output(self.miser("build", self.write("main.ml", source), *flags))
        return "./main"


class Memory(ExecutableTest):
    def test_exhaustion_raises_and_the_program_goes_on(self) -> None:
        program = self.build("""
            let rec hoard make kept = hoard make (Sys.opaque_identity (make () :: kept))
            let attempt make = try hoard make [] with Out_of_memory -> print_string "caught "
            let () =
              attempt (fun () -> Bytes.create 1_000_000);
              attempt (fun () -> 0);
              print_int (List.length (List.init 1000 Fun.id))""")
        for megabytes in [60, 100, 150]:
            result = self.command(program, limits={resource.RLIMIT_AS: megabytes * MEGABYTE})
            self.assertEqual((self.output(result), result.stderr), ("caught caught 1000", ""))

    def test_uncaught_exhaustion(self) -> None:
        program = self.build("let () = print_char (Bytes.get (Bytes.create (1 lsl 50)) (Array.length Sys.argv))")
        self.assert_fails(self.command(program), 2, "Fatal error: exception Out of memory")

    def test_uncaught_exceptions_of_the_library(self) -> None:
        program = self.build("let () = Fun.protect ~finally:(fun () -> raise Lazy.Undefined) ignore")
        self.assert_fails(self.command(program), 2, "exception Fun.Finally_raised: CamlinternalLazy.Undefined\n")

    def test_million_cell_list(self) -> None:
        source = """
            let make last = List.init 1_000_000 (fun i -> (i, if i = 999_999 then last else "x"))
            let () =
              let a = make "a" and same = make "a" and b = make "b" in
              Gc.full_major ();
              ignore (Sys.opaque_identity (make "garbage"));
              Printf.printf "%b %b %d %b %d" (a = same) (a = b) (compare a b) (Hashtbl.hash a = Hashtbl.hash b)
                (List.fold_left (fun sum (i, _) -> sum + i) 0 a)"""
        for level in ["-O0", "-O2"]:
            self.assertEqual(self.output(self.command(self.build(source, level))), "true false -1 true 499999500000")

    def test_small_limits_give_a_smaller_stack(self) -> None:
        program = self.build("""
            let rec depth n = if n = 0 then 0 else 1 lxor Sys.opaque_identity (depth (n - 1))
            let () = print_int (depth 100_001); try print_int (depth (-1)) with Stack_overflow -> print_string "!"
            """)
        limits = {resource.RLIMIT_AS: 64 * MEGABYTE, resource.RLIMIT_STACK: MEGABYTE // 4}
        self.assertEqual(self.output(self.command(program, limits=limits)), "1!")

    def test_compiler_under_a_limit(self) -> None:
        result = self.miser("run", self.write("main.ml", HELLO), limits={resource.RLIMIT_AS: 500 * MEGABYTE})
        self.assertEqual(self.output(result), "hello\n")


class Debugging(ExecutableTest):
    SOURCE = """\
let[@inline never] report total =
  print_int total;
  print_newline ()

let[@inline never] settle items =
  report (List.length items);
  print_endline "settled"

let () = settle [ 1; 2; 3 ]; print_endline "done"
"""

    def test_gdb_stops_at_a_line_and_names_the_callers(self) -> None:
        script = ["-ex", "break main.ml:3", "-ex", "run", "-ex", "backtrace", "-ex", "continue"]
        for level in ["-O0", "-O2"]:
            with self.subTest(level):
                shown = self.output(self.command("gdb", "-batch", "-nx", *script, self.build(self.SOURCE, "-g", level)))
                self.assertRegex(shown, r"\n3\s+print_newline \(\)")
                self.assertRegex(shown, r"#0 .*Main\.report.* at main\.ml:3\n#1 .*Main\.settle.* at main\.ml:6\n#2 ")
                self.assertIn("exited normally", shown)

    def test_gdb_shows_the_frames_of_inlined_calls(self) -> None:
        program = self.build("""\
            let[@inline never] report n = print_int n
            let[@inline] double x = report x; x * 2
            let[@inline] quadruple x =
              let y = double x in
              double y + 1
            let[@inline never] start n = exit (quadruple n - 5)
            let () = start (Array.length Sys.argv)""", "-g")
        self.assertNotIn("Main.double", self.output(self.command("readelf", "-sW", program)))
        script = ["-ex", "break Main.double", "-ex", "run", "-ex", "backtrace", "-ex", "continue", "-ex", "backtrace"]
        shown = self.output(self.command("gdb", "-batch", "-nx", "-cd", "/", *script, str(self.folder / program)))
        frames = re.findall(r"^#[012] .*Main\.(\w+) \(\) at main\.ml:(\d)", shown, re.MULTILINE)
        self.assertEqual(frames, [("double", "2"), ("quadruple", "4"), ("start", "6"),
                                  ("double", "2"), ("quadruple", "5"), ("start", "6")])
        self.assertRegex(shown, r"\n2\s+let\[@inline\] double")

    def test_files_that_give_no_code(self) -> None:
        self.write("shape.mli", "type t = int")
        self.write("shape.ml", "type t = int")
        self.write("main.ml", "module M = Map.Make (String) let () = print_int (M.cardinal (M.singleton \"a\" 0))")
        self.assertEqual(self.output(self.miser("run", "-g", "-O0", "shape.ml", "main.ml")), "1")

    def test_symbols_are_readable_without_debug_information(self) -> None:
        self.assertRegex(self.output(self.command("readelf", "-sW", self.build(self.SOURCE))),
                         r" [1-9]\d* FUNC .* Main\.settle\n")

    def test_only_a_repeated_name_gets_a_number(self) -> None:
        program = self.build("""
            let[@inline never] step x = x + 1
            let[@inline never] step x = step x * 2
            let[@inline never] step x = step x * 3
            let () = print_int (step (Array.length Sys.argv))""")
        symbols = re.findall(r"Main\.step\S*", self.output(self.command("readelf", "-sW", program)))
        self.assertEqual(sorted(symbols), ["Main.step", "Main.step.2", "Main.step.3"])
        self.assertEqual(self.output(self.command(program)), "12")

    def test_gdb_stops_at_a_function_by_its_source_name(self) -> None:
        script = ["-ex", "break Main.settle", "-ex", "run"]
        shown = self.output(self.command("gdb", "-batch", "-nx", *script, self.build(self.SOURCE, "-g")))
        self.assertRegex(shown, r"Breakpoint 1, .*Main\.settle \(\) at main\.ml:\d")

    def test_position_independent_with_few_libraries_and_no_executable_stack(self) -> None:
        headers = self.output(self.command("readelf", "-ldW", self.build(HELLO)))
        self.assertIn("Elf file type is DYN", headers)
        self.assertRegex(headers, r"GNU_STACK.* RW ")
        self.assertNotIn("TEXTREL", headers)
        self.assertLessEqual(set(re.findall(r"Shared library: \[(\w+)", headers)), {"libc", "libm"})
