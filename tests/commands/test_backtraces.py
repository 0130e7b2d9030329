"""Backtraces, as a program prints them, with and without the optimiser."""

import re
import textwrap

from harness import CommandTest, Result

LEVELS = ["-O0", "-O2"]

UNCAUGHT = """\
exception Bad of int
let[@inline never] leaf x = if x > 0 then raise (Bad x) else x
let[@inline] middle x = 1 + leaf x
module Inner = struct let[@inline never] f x = try 1 + middle x with Not_found -> 0 end
let[@inline never] outer x = try 1 + Inner.f x with e -> print_string "seen"; raise e
let () = at_exit (fun () -> try ignore (int_of_string "") with _ -> ())
let () = ignore (outer (Array.length Sys.argv))
"""
UNCAUGHT_REPORT = """\
Fatal error: exception Main.Bad(1)
Raised at Main.leaf in file "main.ml", line 2, characters 42-55
Called from Main.middle in file "main.ml" (inlined), line 3, characters 28-34
Called from Main.Inner.f in file "main.ml", line 4, characters 55-63
Called from Main.outer in file "main.ml", line 5, characters 37-46
Re-raised at Main.outer in file "main.ml", line 5, characters 78-85
Called from Main in file "main.ml", line 7, characters 16-47
"""


def outline(text: str) -> list[str]:
    """Of each line of a backtrace that is in main.ml: its first word, function and line. Other output stays."""
    lines = [line for line in text.splitlines() if "main.ml" in line or " in file " not in line]
    return [re.sub(r'^(\S+(?: by)?).*? (?:at|from) (\S+) in file .*, lines? ([\d-]+),.*', r"\1 \2:\3", line)
            for line in lines]


class Backtraces(CommandTest):
    def build(self, source: str, *flags: str) -> None:
        self.output(self.miser("build", "--verify", *flags, self.write("main.ml", textwrap.dedent(source))))

    def run_with(self, setting: str | None = "b") -> Result:
        return self.command("env", *([f"OCAMLRUNPARAM={setting}"] if setting else []), "./main")

    def assert_prints(self, source: str, expected: list[str]) -> None:
        for level in LEVELS:
            with self.subTest(level):
                self.build(source, level)
                result = self.run_with()
                self.assertEqual(outline(result.stdout + result.stderr), expected)

    def test_an_uncaught_exception_names_its_lines(self) -> None:
        for flags in ["", "-g", "-O0"]:
            with self.subTest(flags):
                self.build(UNCAUGHT, *flags.split())
                result = self.run_with()
                self.assertEqual(result.returncode, 2)
                expected = UNCAUGHT_REPORT.replace(" (inlined)", "") if "-O0" in flags else UNCAUGHT_REPORT
                self.assertEqual(result.stderr, expected)
        for setting, is_on in [(None, False), ("b=0", False), ("sb", False), ("b=1", True), ("s=4k,b", True)]:
            self.assertEqual("Raised at" in self.run_with(setting).stderr, is_on, setting)

    def test_checks_and_the_runtime(self) -> None:
        self.assert_prints("""\
            let[@inline never] show f = try ignore (f ()) with _ -> Printexc.print_backtrace stdout
            let zero = Array.length Sys.argv - 1
            let[@inline never] sum a i =
              let first = a.(i) in
              let second = a.(i + 1) in
              first / second
            let () = show (fun () -> 1 + sum [||] zero)
            let () = show (fun () -> 1 + sum [| 1 |] zero)
            let () = show (fun () -> 1 + sum [| 1; 0 |] zero)
            let () = show (fun () -> 1 + int_of_string Sys.argv.(zero))
            let () = show (fun () -> assert (zero
                                             = 1))
            let () = show (fun () -> List.iter (fun n -> ignore (sum [||] n); print_int n) [ zero ]; 1)
            """, ["Raised by Main.sum:4", "Called Main.(fun):7", "Called Main.show:1",
                  "Raised by Main.sum:5", "Called Main.(fun):8", "Called Main.show:1",
                  "Raised Main.sum:6", "Called Main.(fun):9", "Called Main.show:1",
                  "Raised by Main.(fun):10", "Called Main.show:1",
                  "Raised Main.(fun):11-12", "Called Main.show:1",
                  "Raised by Main.sum:4", "Called Main.(fun):13", "Called Main.(fun):13", "Called Main.show:1"])

    def test_a_raise_that_becomes_a_jump_is_seen_by_its_handler(self) -> None:
        self.assert_prints("""\
            let[@inline] check n = if n > 0 then raise Exit else n
            let[@inline] guarded n = try 1 + check n with Not_found -> 0
            let[@inline] report n x = try float (guarded n) with _ -> Printexc.print_backtrace stdout; x +. 1.
            let () = print_endline (string_of_float (report (Array.length Sys.argv) (Sys.opaque_identity 1.5)))
            let () = try ignore Sys.argv.(5) with _ -> Printexc.print_backtrace stdout
            """, ["Raised Main.check:1", "Called Main.guarded:2", "Called Main.report:3", "2.5", "Raised by Main:5"])

    def test_a_raise_that_becomes_a_jump_and_goes_uncaught(self) -> None:
        self.assert_prints("""\
            let[@inline] check n = if n > 0 then raise Exit else n
            let[@inline never] outer n =
              try 1 + check n with e -> print_endline "seen"; raise e
            let () = print_int (outer (Array.length Sys.argv))
            """, ["seen", "Fatal error: exception Stdlib.Exit",
                  "Raised Main.check:1", "Called Main.outer:3", "Re-raised Main.outer:3", "Called Main:4"])

    def test_a_backtrace_outlasts_what_its_handler_catches(self) -> None:
        self.assert_prints("""\
            let[@inline never] fail () = if Sys.opaque_identity true then raise Exit
            let tidy () = try ignore (1 / (Array.length Sys.argv - 1)) with _ -> ()
            let[@inline never] work () =
              Fun.protect ~finally:tidy (fun () -> fail (); print_endline "not reached");
              print_endline "not reached"
            let () = try work () with e ->
              let trace = Printexc.get_raw_backtrace () in
              List.iter (fun s -> try ignore (int_of_string s) with _ -> tidy ()) [ "a"; "b" ];
              Printexc.raise_with_backtrace e trace
            """, ["Fatal error: exception Stdlib.Exit", "Raised Main.fail:1",
                  "Called Main.work.(fun):4", "Called Main.work:4", "Called Main:6", "Re-raised Main:9"])

    def test_a_frame_is_named_by_where_it_is_written(self) -> None:
        self.build("""\
            let[@inline never] here () =
              let slots = Option.get (Printexc.backtrace_slots (Printexc.get_callstack 2)) in
              print_endline (Option.get (Printexc.Slot.name slots.(1)))
            let[@inline never] call f = Sys.opaque_identity f (); ()
            let outer () = let inner () = here (); () in call inner; call (fun () -> call (fun () -> here (); ()); ())
            let a, b = here (); outer (); (lazy (here (); 1), 2)
            module F (X : sig end) = struct let () = here ()
              module I = struct let g = function () -> here (); () end end
            module A = F (struct let () = here () end)
            let ( +! ) () () = let module L = struct let g () = here (); () end in call L.g
            let ( let+ ) () f = call f
            let _ = let+ () = () +! () in here (); call A.I.g; ignore (Lazy.force a)
            let () = List.iter here [ (); () ]
            """, "-O0")
        self.assertEqual(self.output(self.run_with()).split(), [
            "Main.a", "Main.outer.inner", "Main.outer.(fun)", "Main.A", "Main.F", "Main.(+!).L.g", "Main",
            "Main.F.I.g", "Main.a", "Stdlib__List.iter", "Stdlib__List.iter"])

    def test_raise_notrace_shows_no_other_exceptions_lines(self) -> None:
        self.assert_prints("""\
            let () = try ignore (int_of_string Sys.argv.(0)) with _ -> ()
            let () = raise_notrace Exit
            """, ["Fatal error: exception Stdlib.Exit"])

    def test_a_stack_overflow_names_the_recursion(self) -> None:
        self.build("let rec deep n =\n  if n < 0 then 0 else deep (n + 1) lxor n\nlet () = print_int (deep 0)", "-O0")
        lines = outline(self.run_with().stderr)
        self.assertEqual(lines, ["Fatal error: exception Stack overflow", "Raised by Main.deep:2",
                                 *["Called Main.deep:2"] * 1023])

    def test_the_functions_of_printexc(self) -> None:
        self.assert_prints("""\
            open Printexc
            let[@inline never] fail () = if Sys.opaque_identity true then raise Exit
            let trace () = try fail (); assert false with _ -> get_raw_backtrace ()
            let describe slot =
              let { filename; line_number; start_char; end_char; _ } = Option.get (Slot.location slot) in
              Printf.printf "%b %s %s:%d:%d-%d\\n" (Slot.is_raise slot) (Option.get (Slot.name slot))
                filename line_number start_char end_char
            let[@inline never] stack n = raw_backtrace_to_string (get_callstack n) ^ "."
            let () =
              record_backtrace false;
              Printf.printf "%b %d\\n" (backtrace_status ()) (raw_backtrace_length (trace ()));
              record_backtrace true;
              Array.iter describe (Option.get (backtrace_slots (trace ())));
              let second = convert_raw_backtrace_slot (get_raw_backtrace_slot (trace ()) 1) in
              print_endline (Option.get (Slot.format 1 second));
              print_endline (stack 5);
              print_endline (stack 1);
              set_uncaught_exception_handler (fun _ trace -> print_raw_backtrace stdout trace; flush stdout);
              at_exit (fun () -> print_endline (stack 2 ^ "."));
              exit 0
            """, ["false 0", "true Main.fail main.ml:2:62-72", "false Main.trace main.ml:3:19-26",
                  "Called Main.trace:3", "Raised by Main.stack:8", "Called Main:16", ".", "Raised by Main.stack:8", ".",
                  "Raised by Main.stack:8", "Called Main.(fun):19", ".."])

    def test_a_backtrace_goes_through_a_call_back_from_the_runtime(self) -> None:
        self.assert_prints("""\
            let () = Printexc.register_printer (function Exit -> Some "mine" | _ -> None)
            let () = at_exit (fun () -> raise Exit)
            let[@inline never] finish () = ignore (exit 0); 1
            let () = print_int (finish ())
            """, ["Fatal error: exception mine", "Raised Main.(fun):2", "Called Main.finish:3", "Called Main:4"])

    def test_a_backtrace_says_what_a_signal_interrupted(self) -> None:
        self.assert_prints("""\
            let () = Sys.set_signal Sys.sigusr1 (Signal_handle (fun _ -> raise Exit))
            let[@inline never] spin () =
              ignore (Sys.command "kill -USR1 $PPID");
              while true do () done
            let () = spin (); print_int 1
            """, ["Fatal error: exception Stdlib.Exit", "Raised Main.(fun):1", "Called Main.spin:4", "Called Main:5"])

    def test_recording_allocates_nothing_and_keeps_promises(self) -> None:
        self.build("""\
            exception Found of int
            let[@inline] search a = Array.iteri (fun i x -> if x = 0 then raise (Found i)) a; raise Not_found
            let[@inline] attempt a = try search a with Exit -> 0
            let[@zero_alloc] index a = try attempt a with Found i -> i | Not_found -> -1
            let[@inline never] fail () = raise Exit
            let () =
              let a = Sys.opaque_identity [| 1; 0 |] and total = ref 0 in
              let before = Gc.allocated_bytes () in
              for _ = 1 to 1000 do total := (try fail () with Exit -> 1) + index a + !total done;
              Printf.printf "%d %.0f\\n" !total (Gc.allocated_bytes () -. before);
              Printexc.print_backtrace stdout
            """)
        self.assertEqual(outline(self.output(self.run_with())), ["2000 0", "Raised Main.fail:5", "Called Main:9"])

    def test_a_file_name_stays_text(self) -> None:
        self.write('a "b" é%s/main.ml', '# 40 "gramm%n.mly"\r\nlet f () = raise Exit\r\n# 1 "x"\r\nlet () = f ()')
        self.output(self.miser("build", "-O0", "-o", "main", 'a "b" é%s/main.ml'))
        self.assertIn('Raised at Main.f in file "gramm%n.mly", line 40, characters 11-21\n', self.run_with().stderr)
