"""`--target`: what needs no cross tools, what is said when they are missing, and programs under the emulator."""

import csv
import resource
import shutil
import signal
import subprocess
import time
import unittest
from typing import Any

from harness import HAS_CROSS_TOOLS, HELLO, HOST_TARGET, MISER, OTHER_PROCESSOR, OTHER_TARGET, CommandTest, Result

OTHER = f"--target={OTHER_TARGET}"
SYSTEM_ROOT = f"/usr/{OTHER_PROCESSOR}-linux-gnu"
EMULATOR = [f"qemu-{OTHER_PROCESSOR}", "-L", SYSTEM_ROOT]
PACKAGES = f"g++-{OTHER_TARGET}-linux-gnu qemu-user"


class WithoutTools(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.environment["PATH"] = str(self.folder)
        self.write("corpus/a.ml", HELLO)

    def assembly(self, *flags: str) -> str:
        return self.output(self.miser("dump", "--stage=assembly", "corpus/a.ml", *flags))

    def test_compiling_needs_none(self) -> None:
        self.assertIn("%rsp", self.assembly("--target=x86-64"))
        self.assertIn("x30", self.assembly("--target=aarch64"))
        self.assertEqual(self.assembly(), self.assembly(f"--target={HOST_TARGET}"))
        for command in ["check", "build -S", "build -c", "explore", "types", "borrows", "opt --passes=select"]:
            self.output(self.miser(*command.split(), OTHER, "corpus/a.ml"))

    def test_running_names_the_packages(self) -> None:
        for command in ["build", "run", "audit", "explore --audit"]:
            self.assert_fails(self.miser(*command.split(), OTHER, "corpus/a.ml"), 2, PACKAGES)
        for command in ["survey", "score"]:
            self.assert_fails(self.miser(command, OTHER, "corpus"), 2, PACKAGES)
        self.assertEqual(self.files(), ["corpus"])

    def test_a_missing_runtime_names_the_command_that_builds_it(self) -> None:
        (self.folder / "bin").mkdir()
        alone = shutil.copy(MISER, self.folder / "bin")
        self.assert_fails(self.command(alone, "run", OTHER, "corpus/a.ml"), 2, "`./dev cross`", PACKAGES)

    def test_an_unknown_target_lists_the_known(self) -> None:
        self.assert_fails(self.miser("check", "--target=arm64", "corpus/a.ml"), 2, "x86-64", "aarch64")

    def test_machine_code_keeps_its_target(self) -> None:
        self.write("a.machine", self.output(self.miser("dump", "--stage=select", OTHER, "corpus/a.ml")))
        self.assert_fails(self.miser("run", "a.machine"), 2, PACKAGES)
        self.assert_fails(self.miser("run", f"--target={HOST_TARGET}", "a.machine"), 2, "cannot apply")


@unittest.skipUnless(HAS_CROSS_TOOLS, "`./dev cross` fetches the cross tools")
class Emulated(CommandTest):
    def assert_as_on_host(self, command: str, *words: str, **options: Any) -> Result:
        native = self.miser(command, *words, **options)
        emulated = self.miser(command, OTHER, *words, **options)
        self.assertEqual((emulated.returncode, emulated.stdout, emulated.stderr),
                         (native.returncode, native.stdout, native.stderr))
        return emulated

    def test_arguments_input_files_and_status(self) -> None:
        source = self.write("a b.ml", """
            let () =
              Array.iter print_endline Sys.argv;
              print_endline (read_line ());
              Printf.printf "%d %d" (Array.length (Sys.readdir "/")) (Obj.magic (Unix.dup Unix.stdin));
              exit 7""")
        for command in ["run", "audit"]:
            result = self.assert_as_on_host(command, source, "--", "-L", "$é *", "", stdin=None, input="typed\n")
            self.assertEqual(result.returncode, 7, result.stderr)
            self.assertTrue(result.stdout.startswith("a b\n-L\n$é *\n\ntyped\n"), result.stdout)

    def test_signals(self) -> None:
        source = self.write("a.ml", 'let () = print_endline "up"; while true do Unix.sleep 1 done')
        for command, status in [("run", -signal.SIGTERM), ("audit", 128 + signal.SIGTERM)]:
            with subprocess.Popen([str(MISER), command, OTHER, source], cwd=self.folder, env=self.environment,
                                  text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
                assert process.stdout
                self.assertEqual(process.stdout.readline(), "up\n")
                process.terminate()
                errors = process.communicate()[1]
            self.assertEqual((process.returncode, "In all:" in errors), (status, command == "audit"), errors)

    def test_backtraces(self) -> None:
        source = self.write("a.ml", """
            let[@inline never] parse text = 1 + int_of_string text
            let[@inline never] again text = try parse text with Not_found -> 0
            let[@inline never] stop n = if n > 0 then raise Exit else n
            let () = try print_int (1 + stop 1) with Exit -> Printexc.print_backtrace stdout
            let () = at_exit (fun () -> print_string (Printexc.raw_backtrace_to_string (Printexc.get_callstack 9)))
            let () = print_int (again "x")""")
        self.environment["OCAMLRUNPARAM"] = "b"
        for level in ["-O0", "-O2"]:
            self.assert_fails(self.assert_as_on_host("run", level, source), 2, "A.parse", "A.again")

    def test_the_programs_own_c(self) -> None:
        self.write("c.c", "double mix(double a, double b, double c) { return a * b + c; }")
        self.write("a.ml", """
            external mix : float -> float -> float -> float = "mix" "mix" [@@unboxed] [@@noalloc]
            let () = Printf.printf "%h" (mix 0.1 10. (-1.))""")
        self.assertEqual(self.output(self.assert_as_on_host("run", "c.c", "a.ml")), "0x0p+0")

    def build(self, source: str, *flags: str) -> str:
        self.output(self.miser("build", OTHER, self.write("main.ml", source), *flags))
        return "./main"

    def test_the_stack_and_the_heap_run_out_and_the_program_goes_on(self) -> None:
        program = self.build("""
            let rec depth n = 1 lxor Sys.opaque_identity (depth (n + 1))
            let rec hoard kept = hoard (Sys.opaque_identity (Array.make 30 0 :: kept))
            let () = for _ = 1 to 2 do
              (try print_int (depth 0) with Stack_overflow -> print_string "deep ");
              (try hoard [] with Out_of_memory -> print_string "full ") done""")
        for page_bytes in ["4096", "65536"]:
            result = self.command(*EMULATOR, "-p", page_bytes, program, limits={resource.RLIMIT_DATA: 300 << 20})
            self.assertEqual(self.output(result), "deep full deep full ")

    def test_gdb_unwinds_from_c_to_the_start(self) -> None:
        program = self.build("""\
            let[@inline never] report total = print_int total; print_newline ()
            let[@inline never] settle items = report (List.length items); print_endline "settled"
            let () = settle [ 1; 2; 3 ]; exit 0""", "-g")
        with subprocess.Popen([*EMULATOR, "-g", "./socket", program], cwd=self.folder,
                              stderr=subprocess.DEVNULL) as qemu:
            try:
                while qemu.poll() is None and not (self.folder / "socket").exists():
                    time.sleep(0.05)
                script = [f"set sysroot {SYSTEM_ROOT}", "target remote ./socket", "break miser_flush", "continue", "bt"]
                shown = self.output(self.command("gdb-multiarch", "-batch", "-nx", program,
                                                 *(f"--eval-command={line}" for line in script)))
            finally:
                qemu.kill()
        self.assertRegex(shown, r"(?s)Main\.report \(\) at main\.ml:1\n.*Main\.settle \(\) at main\.ml:2\n.*miser_try")

    def test_score_sets_the_targets_side_by_side(self) -> None:
        self.write("corpus/a.ml", "let () = print_int (List.length (List.init 1000 Fun.id))")

        def counts(*flags: str) -> list[str]:
            self.output(self.miser("score", "corpus", "--csv=scores.csv", *flags))
            with open(self.folder / "scores.csv") as scores:
                return [row["instructions"] for row in csv.DictReader(scores)]

        native, emulated = counts("--with=-O2", f"--with={OTHER}")
        self.assertNotEqual(native, emulated)
        self.assertEqual(counts(OTHER), [emulated])
        self.output(self.miser("survey", "corpus", OTHER))
