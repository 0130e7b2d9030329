"""Source files as editors and file systems really make them."""

import json

from harness import HELLO, CommandTest


class Encodings(CommandTest):
    def prints(self, source: bytes) -> bytes:
        return self.output(self.miser("run", self.write("a.ml", source))).encode(errors="surrogateescape")

    def test_mark_shebang_crlf_tabs_and_no_final_newline(self) -> None:
        source = b'\xef\xbb\xbf#!/usr/bin/env miser\r\nlet () =\r\n\tPrintf.printf "%S%d" "a\r\nb" __LINE__'
        self.assertEqual(self.prints(source), b'"a\\nb"4')

    def test_strings_and_comments_hold_any_bytes(self) -> None:
        text = b"caf\xe9 caf\xc3\xa9 \x00\xff"
        self.assertEqual(self.prints(b'(* %s *) let () = print_string "%s"' % (text, text)), text)

    def test_empty_file(self) -> None:
        self.assertEqual(self.prints(b""), b"")
        self.output(self.miser("audit", "a.ml"))

    def test_utf16_is_named(self) -> None:
        for encoding in ["utf-16", "utf-16-le", "utf-16-be"]:
            with self.subTest(encoding):
                self.write("a.ml", HELLO.encode(encoding))
                self.assert_fails(self.miser("check", "a.ml"), 1, "error[syntax]", "UTF-16")

    def test_message_counts_crlf_lines_and_lines_up_under_tabs(self) -> None:
        self.write("a.ml", 'let a = 1\r\nlet b =\r\n\t"é" ^ nowhere\r\n')
        heading, source, underline = self.miser("check", "a.ml").stderr.splitlines()[:3]
        self.assertRegex(heading, r"^a\.ml:3:\d+: error\[unbound\]")
        self.assertEqual(underline.index("^^^^^^^"), source.index("nowhere"))

    def test_json_is_valid_whatever_the_bytes(self) -> None:
        name = 'caf\udce9 "1".ml'
        for source in [b'let x = 1 + "\xff\x00\\"\x1b"', b"let \xe9 = 1", b'let f = function "\xfe" -> 1']:
            with self.subTest(source):
                text = self.miser("check", "--json", self.write(name, source)).stdout
                report = json.loads(text.encode(errors="surrogateescape").decode())
                self.assertEqual(report["diagnostics"][0]["file"], 'caf\ufffd "1".ml')


class Names(CommandTest):
    def test_awkward_names(self) -> None:
        for name in ["two words.ml", "./-dash-ed.ml", "café.ml", "it's \"$(a)\" \\.ml", "a b/1.2.ml"]:
            with self.subTest(name):
                self.write(name, "let[@inline never] f () = __FILE__\nlet () = print_string (f ())")
                self.assertEqual(self.output(self.miser("audit", "-g", name)), name)
                self.output(self.miser("build", name, "-o", name[:-3]))
                self.assertEqual(self.output(self.command(self.folder / name[:-3])), name)

    def test_missing_file(self) -> None:
        for command in ["run", "build", "check", "audit"]:
            self.assert_fails(self.miser(command, "absent.ml"), 2, "absent.ml", "No such file")
        self.assertEqual(self.files(), [])

    def test_folder_as_a_file(self) -> None:
        for name in ["folder.ml", "folder"]:
            (self.folder / name).mkdir()
            self.assert_fails(self.miser("check", name), 2, name, "directory")

    def test_other_kind_of_file(self) -> None:
        self.assert_fails(self.miser("check", self.write("notes.txt", HELLO)), 2, "notes.txt", ".ml")
