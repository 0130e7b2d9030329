"""`miser lsp`, through its standard input and output. test_neovim.py drives it from a real editor."""

import os
import shutil
import sys

from harness import MISER, ROOT, CommandTest

sys.path.append(str(ROOT / "tools/lsp"))
from lsp_client import CAPABILITIES, EVERYWHERE, Client, Message, framed, position  # noqa: E402

GEOMETRY = "type point = { x : float; y : float }\nlet norm p = sqrt (p.x *. p.x +. p.y *. p.y)\n"


def span_of(text: str, phrase: str) -> Message:
    start = text.index(phrase)
    return {"start": position(text, start), "end": position(text, start + len(phrase))}


def codes(diagnostics: list[Message]) -> list[tuple[int, str]]:
    return [(each["range"]["start"]["line"], each.get("code", each["message"])) for each in diagnostics]


class ServerTest(CommandTest):
    def start(self, *flags: str, capabilities: object = CAPABILITIES) -> None:
        self.client = Client(MISER, *flags, environment=self.environment)
        self.client.initialize(self.folder, capabilities)

    def tearDown(self) -> None:
        self.assertEqual(self.client.close(), 0)
        super().tearDown()

    def uri(self, name: str) -> str:
        return (self.folder.resolve() / name).as_uri()

    def open(self, name: str, text: str) -> list[Message]:
        self.name, self.text = name, text
        return self.client.open(self.uri(name), text)

    def at(self, method: str, phrase: str) -> Message:
        return self.client.ask(method, self.uri(self.name), position=span_of(self.text, phrase)["start"])

    def hover(self, phrase: str) -> str:
        return self.at("hover", phrase)["contents"]["value"]

    def labels(self) -> list[tuple[int, str]]:
        return sorted((hint["position"]["line"], hint["label"]) for hint in self.client.hints(self.uri(self.name)))


class Features(ServerTest):
    def test_positions_count_utf16_units(self) -> None:
        self.start()
        for ending, mark in [("\n", ""), ("\r\n", "\ufeff"), ("\r", "")]:
            with self.subTest(ending=ending):
                text = f'{mark}let s = "é😀" let t = s{ending}let n = (* 𐐀 *) t + 1{ending}'
                [error] = self.open("déjà vu #1/a.ml", text)
                self.assertEqual(error["range"], {"start": span_of(text, "t + 1")["start"],
                                                  "end": span_of(text, " + 1")["start"]})
                self.assertEqual(self.at("definition", "t + 1")["range"]["start"], span_of(text, "t = s")["start"])
                self.assertEqual(self.client.edit(self.uri(self.name), "2", range=error["range"]), [])

    def test_hover(self) -> None:
        self.write("geometry.ml", GEOMETRY)
        self.start()
        self.open("main.ml", "type t = A | B of int\nlet broken = (\n;;\nlet f (p : Geometry.point) items =\n"
                             "  let total = List.length items in\n  (B total, p.x, 1.5)\nlet wrong q = f q + 1\n")
        for phrase, shown in [("total =", "total : int"), ("length", "length : 'a list -> int"), ("1.5", "float"),
                              ("B total", "type t = A | B of int"), ("x, 1", "x : float"), ("Geometry", "val norm"),
                              ("(B total", "t * float * float"), ("q + 1", "q : Geometry.point"),
                              ("f (p", "f : Geometry.point -> 'a list -> t * float * float")]:
            self.assertIn(shown, self.hover(phrase))
        self.assertIsNone(self.at("hover", "broken"))
        self.open("shapes.ml", "type shape = Dot | Circle of float\ntype box = { mutable side : int }\n")
        self.assertIn("type shape = Dot | Circle of float", self.hover("Circle"))
        self.assertIn("mutable side : int", self.hover("side"))

    def test_hover_over_the_library_past_a_limit(self) -> None:
        self.start()
        doubling = "".join(f"let f{n + 1} x = f{n} (f{n} x)\n" for n in range(30))
        diagnostics = self.open("main.ml", "let n = List.length []\nlet f0 x = (x, x)\n" + doubling)
        self.assertEqual([each["code"] for each in diagnostics], ["limit"])
        self.assertIn("val length : 'a list -> int", self.hover("List"))

    def test_definitions_are_found_behind_interfaces(self) -> None:
        library = "module Inner = struct\n  let one = 1\nend\n"
        self.write("lib/store.ml", library)
        self.write("lib/store.mli", "module Inner : sig val one : int end\n")
        self.start()
        self.open("main.ml", "let two = succ Store.Inner.one\n")
        self.assertEqual(self.at("definition", "one"),
                         {"uri": self.uri("lib/store.ml"), "range": span_of(library, "one")})
        self.assertIsNone(self.at("definition", "succ"))
        self.assertEqual(codes(self.open("lib/store.mli", "\nval one : itn\n")), [(1, "unbound")])

    def test_outline(self) -> None:
        text = "type t = { a : int }\nmodule M = struct let f x = x let y, z = 1, 2 end\nlet broken x = )\n"
        self.start(capabilities={})
        self.open("a.ml", text)
        symbols = self.client.ask("documentSymbol", self.uri("a.ml"))
        self.assertEqual([(each["containerName"], each["name"], each["kind"]) for each in symbols],
                         [("", "t", 23), ("t", "a", 8), ("", "M", 2), ("M", "f", 12), ("M", "y", 13), ("M", "z", 13),
                          ("", "broken", 13)])

    def test_verdicts_and_marks(self) -> None:
        self.start()
        self.open("a.ml", "let sum a b = let pair = (a, b) in fst pair + snd pair\n"
                          "let both a b = (a, b)\n"
                          "let checked n = if n < 0 then invalid_arg (string_of_int n) else n\n"
                          "let apply f x = f x\n"
                          "let keep all items =\n"
                          "  List.iter (fun item ->\n"
                          "    all := item :: !all) items\n")
        self.assertEqual(self.labels(), [
            (0, "no allocation"), (1, "alloc"), (1, "may allocate"), (2, "alloc on error"), (2, "alloc on error"),
            (2, "allocates only on error paths"), (3, "alloc?"), (3, "may allocate"), (4, "may allocate"),
            (6, "alloc")])
        self.assertIn("allocates a tuple here; it is returned", self.hover("(a, b)\n"))
        self.assertIn("`sum`: no allocation (nor = safe", self.hover("sum"))

    def test_an_assumption_is_not_shown_as_a_finding(self) -> None:
        self.start()
        self.open("a.ml", "let[@zero_alloc assume] trusted x = [x]\n"
                          "let[@zero_alloc assume error] fail x = failwith (string_of_int x)\n"
                          "let give_up x = fail (x + 1)\n"
                          "method idle x = [x]\n")
        self.assertEqual(self.labels(), [(0, "assumed: no allocation"), (1, "assumed: outside every promise"),
                                         (2, "outside every promise"), (3, "never called")])

    def test_errors_of_the_whole_program_have_their_notes(self) -> None:
        pairs = "let[@inline never] twin x = (x, x)\n"
        self.write("pairs.ml", pairs)
        self.start()
        self.assertEqual(self.open("main.ml", "let[@zero_alloc] f x = Pairs.twin x\n"), [])
        self.labels()
        [error] = self.client.diagnostics[self.uri("main.ml")]
        self.assertEqual((error["code"], error["relatedInformation"][-1]["location"]),
                         ("zero-alloc", {"uri": self.uri("pairs.ml"), "range": span_of(pairs, "(x, x)")}))

    def test_inference(self) -> None:
        self.start()
        self.open("a.ml", "method half (x : int) = x / 2\nmethod half (x : float) = x /. 2.\n"
                          "method run (flag : bool) =\n  let y = if flag then half 1 else half 1. in\n  half y\n"
                          "let cell = ref (half 1)\nlet later () = Generic.show !cell\n"
                          "let () = ignore (run (Sys.argv = [||])); cell := half 2.; ignore (later ())\n")
        labels = self.labels()
        self.assertIn((3, ": float or int"), labels)
        self.assertEqual([line for line, label in labels if label == "dynamic"], [6])
        self.assertIn("split: `half(float)`, `half(int)`", self.hover("half y"))

    def test_audit_counts(self) -> None:
        text = ("let[@inline never] twin x = (x, x)\n"
                "let () = for i = 1 to 3 do ignore (Sys.opaque_identity (twin i)) done\n")
        self.write("main.ml", text)
        self.start()
        self.open("main.ml", text)
        show = {"command": "miser.showAudit"}
        self.assertIn("run `miser audit", self.client.request("workspace/executeCommand", show)["error"]["message"])
        self.output(self.miser("audit", "--measure=all", "--json=audit.json", "."))
        self.client.request("workspace/executeCommand", show)
        self.assertIn((0, "may allocate; audit: 3 calls, 3 allocations, 48 bytes"), self.labels())
        self.client.edit(self.uri("main.ml"), "\n" + text)
        self.assertIn((1, "may allocate; audit before the last edit: 3 calls, 3 allocations, 48 bytes"), self.labels())
        self.client.request("workspace/executeCommand", {"command": "miser.hideAudit"})
        self.assertIn((1, "may allocate"), self.labels())


class Projects(ServerTest):
    def test_an_unsaved_edit_reaches_other_files(self) -> None:
        self.write("geometry.ml", GEOMETRY)
        self.write("main.ml", "let () = print_float (Geometry.norm { x = 3.; y = 4. })\n")
        self.start()
        self.open("geometry.ml", GEOMETRY)
        for name, expected in [("length", [(0, "unbound")]), ("norm", [])]:
            self.client.edit(self.uri("geometry.ml"), GEOMETRY.replace("norm", name))
            self.assertEqual(self.labels(), [(1, "no allocation")])
            self.assertEqual(codes(self.client.diagnostics[self.uri("main.ml")]), expected)

    def test_a_change_on_disk_and_a_new_use_are_seen(self) -> None:
        self.write("util.ml", "let n = 1\n")
        self.write("queue.ml", "let length q = List.length (q @ q)\n")
        self.start()
        self.assertEqual(self.open("main.ml", "let f x = x + Util.n\n"), [])
        self.assertEqual(self.labels(), [(0, "no allocation")])
        self.client.edit(self.uri("main.ml"), "let f x = Queue.length x + Util.n\n")
        self.assertIn((0, "may allocate"), self.labels())
        self.write("util.ml", "let n = 1.\n")
        self.assertEqual(codes(self.client.edit(self.uri("main.ml"), self.text)), [(0, "type")])

    def test_a_folder_of_several_programs(self) -> None:
        for name in ["one/main.ml", "two/main.ml", "two/util.ml"]:
            self.write(name, "let n = 1\n")
        self.start()
        self.assertEqual(self.open("two/main.ml", "let n = Util.n\n"), [])
        self.assertEqual(codes(self.open("one/main.ml", "let n = Util.n\n")), [(0, "unbound")])
        self.assertEqual(codes(self.client.open("untitled:1", "let f () = 1; ()")), [(0, "non-unit-statement")])

    def test_an_error_in_a_lexer_is_shown_there(self) -> None:
        lexer = 'rule token = parse\n  | eof { 1 + "one" }\n'
        self.write("lexer.mll", lexer)
        self.start()
        self.assertEqual(self.open("main.ml", "let next = Lexer.token\n"), [])
        self.assertEqual(self.labels(), [])
        self.assertEqual(self.client.diagnostics[self.uri("lexer.mll")][0]["range"], span_of(lexer, '"one"'))


class Trouble(ServerTest):
    def fake_ocamllex(self, script: str) -> None:
        self.write("lexer.mll", "rule token = parse eof { 1 }\n")
        (self.folder / self.write(".tools/ocamllex", f"#!/bin/sh\n{script}\n")).chmod(0o755)
        self.environment["PATH"] = f"{self.folder}/.tools:{self.environment['PATH']}"

    def test_the_order_of_messages(self) -> None:
        self.client = Client(MISER)
        self.assertEqual(self.client.request("textDocument/hover")["error"]["code"], -32002)
        self.assertEqual(self.client.initialize(None)["result"]["capabilities"]["positionEncoding"], "utf-16")
        self.assertEqual(self.client.initialize(None)["error"]["code"], -32600)
        self.assertIsNone(self.client.request("shutdown")["result"])
        self.assertEqual(self.client.request("textDocument/hover")["error"]["code"], -32600)
        without_shutdown = self.miser("lsp", "--stdio", stdin=None, input=framed({"method": "exit"}).decode())
        self.assertEqual((without_shutdown.returncode, without_shutdown.stderr), (1, ""))

    def test_malformed_messages(self) -> None:
        self.start()
        for content, code in [(framed(b"{"), -32700), (b"Content-Length: x\r\n\r\n", -32700), (framed(b"[1]"), -32600),
                              (framed(b"[" * 3_000_000), -32700), (framed({"id": {}, "method": "shutdown"}), -32600),
                              (b"noise\r\n\r\nmore" + framed({"id": "a", "method": "$/unknown"}), -32601),
                              (framed({"id": 0, "method": "textDocument/hover", "params": []}), -32602)]:
            self.client.send(content)
            self.assertEqual(self.client.wait_for(lambda message: "error" in message)["error"]["code"], code)
        self.client.send(framed(b'{"method": "textDocument/didOpen", "params": {"textDocument": '
                                b'{"uri": "untitled:1", "version": 7, "text": "(* \xe9 *) x"}}}'))
        self.assertEqual(self.client.checked("untitled:1", 7)[0]["range"]["start"], {"line": 0, "character": 8})

    def test_typing_goes_on_while_the_program_is_checked_and_cancels_that(self) -> None:
        gate = self.folder / ".gate"
        os.mkfifo(gate)
        self.fake_ocamllex(f'[ -e {gate}.passed ] || {{ touch {gate}.passed; cat {gate}; }}\n'
                           f'exec {shutil.which("ocamllex")} "$@"')
        self.write("main.ml", "let next = Lexer.token\n")
        self.start()
        self.open("util.ml", "let f x = x\n")
        asking = {"method": "textDocument/inlayHint",
                  "params": {"textDocument": {"uri": self.uri("util.ml")}, "range": EVERYWHERE}}
        with open(gate, "w"):  # The check of the whole program is now stuck in the tool.
            self.client.send({"id": "first", **asking}, {"id": "second", **asking})
            self.assertIn("'a -> 'a", self.hover("f x"))
            self.client.notify("$/cancelRequest", {"id": "first"})
            self.assertEqual(self.client.response("first")["error"]["code"], -32800)
            self.client.send(self.client.change(self.uri("util.ml"), "let f x = [x]\n"))
            self.assertEqual(self.client.response("second")["error"]["code"], -32801)
            self.assertIn((0, "may allocate"), self.labels())

    def test_it_survives_a_crash_of_the_compiler(self) -> None:
        self.fake_ocamllex("kill -KILL $PPID")
        self.environment["TMPDIR"] = str(self.folder / ".tools")  # A killed process cannot tidy up.
        self.write("main.ml", "")
        self.start()
        crash = [(0, "the compiler crashed, which is a bug in Miser")]
        self.assertEqual(codes(self.open("main.ml", "let next = Lexer.token\n")), crash)
        self.assertEqual((self.labels(), codes(self.client.diagnostics[self.uri("main.ml")])), ([], crash))
        asking = {"textDocument": {"uri": self.uri("main.ml")}}
        self.assertEqual(self.client.request("textDocument/documentSymbol", asking)["error"]["code"], -32803)
        self.assertEqual(self.client.edit(self.uri("main.ml"), "let f x = x\n"), [])
        self.assertEqual(self.labels(), [(0, "no allocation")])


class Fuzzer(CommandTest):
    def test_it_finds_nothing(self) -> None:
        result = self.command(sys.executable, "-B", ROOT / "tools/lsp/fuzz_lsp.py", "--miser", MISER, "--count", "12")
        self.assertEqual(result.stdout, "12 sessions of 30 edits, 0 failed\n", result.stderr)
