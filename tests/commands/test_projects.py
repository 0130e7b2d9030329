"""Folders as programs: the order of their modules, generators, C, and what goes wrong."""

import json
import os
import pty
import shutil
import unittest
from pathlib import Path

from harness import HELLO, MISER, CommandTest

LEXER = """{ open Parser }
rule token = parse
  | [' ' '\\n'] { token lexbuf }
  | ['0'-'9']+ as digits { NUMBER (int_of_string digits) }
  | '+' { PLUS }
  | eof { EOF }
"""
TOKENS = "%{ open Ast %}\n%token <int> NUMBER\n%token PLUS EOF\n"
YACC = TOKENS + """%start whole
%type <Ast.t> whole
%%
whole: terms EOF { Sum (List.rev $1) };
terms: NUMBER { [ Number $1 ] } | terms PLUS NUMBER { Number $3 :: $1 };
"""
MENHIR = TOKENS + """%start <Ast.t> whole
%%
whole: terms = separated_list(PLUS, term) EOF { Sum terms }
term: n = NUMBER { Number n }
"""
CALCULATOR = """let rec value = function Ast.Number n -> n
  | Sum terms -> List.fold_left (fun n t -> n + value t) 0 terms
let () = print_int (value (Parser.whole Lexer.token (Lexing.from_string "1 + 20 + 300")))
"""


def says(word: str) -> str:
    return f'let () = print_string "{word} "\n'


class ProjectTest(CommandTest):
    def project(self, **files: str) -> None:
        """`lib__a_ml` stands for p/lib/a.ml."""
        for name, text in files.items():
            self.write("p/" + ".".join(name.replace("__", "/").rsplit("_", 1)), text)

    def tool(self, name: str, script: str) -> None:
        (self.folder / self.write(f"tools/{name}", "#!/bin/sh\n" + script)).chmod(0o755)
        self.environment["PATH"] = f"{self.folder}/tools:{self.environment['PATH']}"

    def tree(self) -> list[Path]:
        return sorted(self.folder.rglob("*"))


class Order(ProjectTest):
    def test_main_gets_what_it_reaches_and_dependencies_come_first(self) -> None:
        self.project(main_ml="let () = print_int (Zed.x + Bee.x)", lib__zed_ml=says("z") + "let x = Ant.x",
                     lib__deep__ant_ml=says("a") + "let x = 1", bee_ml=says("b") + "let x = 2", unused_ml="let (")
        self.assertEqual(self.output(self.miser("run", "p")), "b a z 3")

    def test_without_main_all_is_built(self) -> None:
        self.project(a_ml="open C\n" + says("a"), b_ml=says("b"), c_ml=says("c"))
        self.assertEqual(self.output(self.miser("run", "p")), "c a b ")

    def test_a_named_file_is_a_root_and_names_the_program(self) -> None:
        self.project(a_ml="let x = 7", unused_ml="let (")
        self.output(self.miser("build", "p", self.write("app.ml", "let () = print_int A.x")))
        self.assertEqual(self.output(self.command("./app")), "7")

    def test_several_folders_may_overlap(self) -> None:
        self.project(bin__main_ml="let () = print_int A.x", lib__a_ml="let x = 7")
        self.assertEqual(self.output(self.miser("run", "p/bin", "p/lib/", "./p")), "7")

    def test_hidden_folders_builds_and_links_are_passed_over(self) -> None:
        self.project(main_ml=HELLO, _build__main_ml="")
        self.write("p/.git/main.ml", "")
        (self.folder / "p/again").symlink_to(".")
        self.assertEqual(self.output(self.miser("run", "p")), "hello\n")

    def test_interfaces_have_dependencies_and_may_stand_alone(self) -> None:
        self.project(main_ml="let () = print_int A.x", a_ml="let x = 4 let y = 5", a_mli="val x : Types.t",
                     types_mli="type t = int")
        self.assertEqual(self.output(self.miser("run", "p")), "4")
        self.project(main_ml="let () = print_int A.y")
        self.assert_fails(self.miser("run", "p"), 1, "p/main.ml:1:20: error[unbound]")

    def test_tags_and_index_operators_outlive_their_units_check(self) -> None:
        self.project(main_ml="let () = match A.(x.%(4)) with `Left n -> print_int n | `Right -> ()",
                     a_ml="let x = 1 let ( .%() ) a b : [ `Left of int | `Right ] = `Left (a + b)")
        self.assertEqual(self.output(self.miser("run", "p")), "5")

    def test_a_local_module_is_not_a_unit(self) -> None:
        self.project(main_ml="let () = print_int A.x", a_ml="open B let x = Main.y",
                     b_ml="module Main = struct let y = 9 end")
        self.assertEqual(self.output(self.miser("run", "p")), "9")

    def test_a_module_that_only_seems_to_be_used_is_neither_run_nor_generated(self) -> None:
        self.project(main_ml="module A = struct let x = 1 end let () = print_int A.x", a_ml=says("a") + "let x = 2")
        self.assertEqual(self.output(self.miser("run", "p")), "1")
        self.project(main_ml="module B = struct let x = 3 end let () = print_int B.x", b_mll="")
        for script in ("echo a warning; touch \"$3\"", "exit 126"):
            self.tool("ocamllex", script)
            done = self.miser("run", "p")
            self.assertEqual((self.output(done), done.stderr), ("3", ""))

    def test_a_cycle_through_a_unit_named_like_the_library(self) -> None:
        self.project(main_ml="let () = print_int List.x", list_ml="let x = A.y", a_ml="let y = List.length [ 0 ]")
        self.assert_fails(self.miser("run", "p"), 1, "these modules form a cycle")

    def test_a_unit_hides_the_library_from_the_others_only(self) -> None:
        self.project(main_ml="let n = Stdlib.List.length [ 0 ] let () = print_int (n + List.second [ 1; 2 ])",
                     list_ml="include List let second l = List.nth l 1", seq_ml="let (")
        self.assertEqual(self.output(self.miser("run", "p")), "3")

    def test_a_method_survives_a_second_check_of_its_unit(self) -> None:
        self.project(main_ml="method A.size (_ : float) = 2\nlet () = print_int ((A.size 1. :?> int) + B.x)",
                     a_ml="method size (_ : int) = 1", b_ml="let x = 10")
        self.assertEqual(self.output(self.miser("run", "p")), "12")

    def test_every_command_takes_a_folder(self) -> None:
        self.project(main_ml="let () = print_int (A.twice 2)", a_ml="let[@zero_alloc] twice x = 2 * x")
        functions = json.loads(self.output(self.miser("check", "--json", "p")))["functions"]
        self.assertEqual([(each["file"], each["name"]) for each in functions], [("p/a.ml", "twice")])
        self.assertEqual(self.output(self.miser("audit", "p")), "4")
        self.output(self.miser("explore", "p"))
        self.output(self.miser("build", "p"))
        self.assertEqual(self.files(), ["main", "main.html", "p"])


class Mistakes(ProjectTest):
    def test_cycle(self) -> None:
        self.project(main_ml="open A", a_ml="let x = B.x", b_ml="let x = C.x", c_ml="\nlet x = A.x")
        self.assert_fails(self.miser("run", "p"), 1,
                          "p/c.ml:2:9: error[unit]: these modules form a cycle: `A` -> `B` -> `C` -> `A`",
                          "p/a.ml:1:9: note: `A` uses `B` here")

    def test_two_modules_of_one_name(self) -> None:
        self.project(main_ml=HELLO, a__util_ml="", b__Util_mll="")
        self.assert_fails(self.miser("run", "p"), 2, "p/a/util.ml and p/b/Util.mll both make the module `Util`")

    def test_an_error_in_a_dependency_is_reported_once(self) -> None:
        self.project(main_ml="open A", a_ml="let x = 1 + true")
        report = json.loads(self.miser("check", "--json", "p").stdout)
        self.assertEqual([(each["file"], each["code"]) for each in report["diagnostics"]], [("p/a.ml", "type")])

    def test_empty_folder_and_unit_options(self) -> None:
        self.project(notes_txt="")
        self.assert_fails(self.miser("run", "p"), 2, "there is no .ml, .mll or .mly file in the directory p")
        self.assert_fails(self.miser("run", "-I", "p", "p"), 2, "neither -c nor -I")

    def test_missing_tools(self) -> None:
        self.project(a__main_mll="", b__main_mly="")
        self.environment["PATH"] = str(MISER.parent)
        self.assert_fails(self.miser("check", "p/a"), 2, "cannot run `ocamllex`", "p/a/main.mll needs it")
        self.assert_fails(self.miser("check", "p/b"), 2, "cannot run `ocamlyacc`")
        self.assert_fails(self.miser("check", "--menhir", "p/b"), 2, "cannot run `menhir`", "apt install menhir")

    def test_the_output_never_replaces_a_source(self) -> None:
        self.project(main_ml=HELLO, lexer_mll="", stubs_c="")
        for source in ["p/lexer.mll", "p/stubs.c"]:
            self.assert_fails(self.miser("build", "p", "-o", source), 2, "would overwrite")


@unittest.skipUnless(all(map(shutil.which, ["ocamllex", "ocamlyacc", "menhir"])), "./dev test installs the generators")
class Generators(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.project(main_ml=CALCULATOR, ast_mli="type t = Number of int | Sum of t list", lexer_mll=LEXER)

    def test_ocamlyacc(self) -> None:
        self.project(parser_mly=YACC)
        before = self.tree()
        result = self.miser("run", "p")
        self.assertEqual((self.output(result), result.stderr, self.tree()), ("321", "", before))

    def test_a_parsers_trace_shows_the_arguments_of_tokens(self) -> None:
        self.project(lexer_mll="rule token = parse _ { () }", parser_mly="""
            %token <int> I
            %token <float> F
            %token <string> S
            %token <int list> L
            %start main
            %type <int> main
            %%
            main: I F S L { $1 }
            """.replace("            ", ""), main_ml="""
            let tokens = Queue.of_seq (List.to_seq Parser.[ I (-3); F 2.5; S "a b"; L [ 1 ] ])
            let _ = Parsing.set_trace true
            let _ = Parser.main (fun _ -> Queue.pop tokens) (Lexing.from_string "")
            """)
        lines = self.miser("run", "p").stderr.splitlines()
        self.assertEqual([line.split("read token ")[1] for line in lines if "read token" in line],
                         ["I(-3)", "F(2.5)", "S(a b)", "L(_)"])

    def test_menhir_infers_types(self) -> None:
        self.project(parser_mly=MENHIR)
        before = self.tree()
        for flags in ["--menhir", "--menhir-flags=--code-ancient --explain"]:
            result = self.miser("run", flags, "p")
            self.assertEqual((self.output(result), result.stderr, self.tree()), ("321", "", before))
        self.assert_fails(self.miser("run", "p"), 1, "p/parser.mly:4:", "add `--menhir`")

    def test_errors_in_actions_point_into_the_source(self) -> None:
        self.project(parser_mly=YACC.replace("List.rev $1", "1.5"))
        self.assert_fails(self.miser("check", "p"), 1, "p/parser.mly:7:", "error[type]")
        self.project(parser_mly=MENHIR.replace("Number n", "Numero n"))
        self.assert_fails(self.miser("check", "--menhir", "p"), 1, "p/parser.mly:7:20: error[unbound]")
        self.project(parser_mly=YACC, lexer_mll=LEXER.replace("{ PLUS }", "{ MINUS }"))
        self.assert_fails(self.miser("check", "p"), 1, "p/lexer.mll:5:11: error[unbound]")

    def test_a_generators_error_is_a_diagnostic(self) -> None:
        self.project(parser_mly=MENHIR.replace("n = NUMBER", "n = DIGIT"))
        self.assert_fails(self.miser("check", "--menhir", "p"), 1,
                          "p/parser.mly:7:11: error[syntax]: menhir: DIGIT is undefined")
        self.project(parser_mly=YACC, lexer_mll=LEXER.replace("'+'", "plus"))
        self.assert_fails(self.miser("check", "p"), 1, "p/lexer.mll:5:", "error[syntax]: ocamllex: ", "plus")

    def test_conflicts_are_shown(self) -> None:
        self.project(parser_mly=YACC.replace("PLUS NUMBER { Number $3 ::", "PLUS terms { $3 @"))
        result = self.miser("run", "p")
        self.assertEqual(self.output(result), "321")
        self.assertIn("1 shift/reduce conflict", result.stderr)

    def test_two_builds_are_the_same(self) -> None:
        self.project(parser_mly=YACC)
        first, second = (self.output(self.miser("dump", "-g", "--stage=assembly", "p")) for _ in range(2))
        self.assertEqual(first, second)


class C(ProjectTest):
    MAIN = 'external twice : int -> int = "twice" let () = print_int (twice 21)'
    TWICE = "long twice(long n) { return 2 * n; }"

    def test_named_sources_objects_and_libraries(self) -> None:
        self.write("main.ml", self.MAIN)
        self.output(self.command("cc", "-c", self.write("twice.c", self.TWICE)))
        self.output(self.command("ar", "rc", "libtwice.a", "twice.o"))
        for words in [["twice.c"], ["twice.o"], ["libtwice.a"], ["-L", ".", "-ltwice"]]:
            self.assertEqual(self.output(self.miser("run", "main.ml", *words)), "42")
        self.assert_fails(self.miser("run", "main.ml", "twice.c", "-lnone"), 2, "-lnone")
        self.assert_fails(self.miser("run", "main.ml", self.write("bad.c", "long (")), 2, "bad.c:1:")
        self.assert_fails(self.miser("run", "twice.c"), 2, "there is no .ml file")

    def test_a_folder_gives_only_the_c_that_is_needed(self) -> None:
        self.project(main_ml=self.MAIN, main_o="left by another build", c__twice_c=self.TWICE,
                     other_c="int main() { return 9; }", broken_c="#include <absent.h>")
        self.assertEqual(self.output(self.miser("run", "p")), "42")
        self.project(c__twice_c="long twice(")
        self.assert_fails(self.miser("run", "p"), 2, "the external `twice`", "p/c/twice.c:1:")


class Progress(ProjectTest):
    def test_a_slow_build_shows_its_steps_on_a_terminal_only(self) -> None:
        self.project(main_mll="")
        self.tool("ocamllex", "sleep 1.1; echo 'let () = ()' > \"$3\"")
        self.assertEqual(self.miser("build", "p").stderr, "")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.output(self.miser("build", "p", stderr=terminal))
        shown = b""
        while not shown.endswith(b"miser: linking\r\33[K"):
            shown += os.read(screen, 4096)
        self.assertRegex(shown, rb"miser: \[1/1\] ordering Main\r.*miser: \[\d+/\d+\] registers\r")
