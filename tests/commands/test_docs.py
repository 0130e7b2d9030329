"""The manual's links lead somewhere, and it describes every command. test_manual.py runs its examples."""

import re

from harness import ROOT, CommandTest

PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md"), ROOT / "samples/README.md"])


def anchors(page: str) -> set[str]:
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", page)}


class Manual(CommandTest):
    def test_links(self) -> None:
        for page in PAGES:
            for link in re.findall(r"\]\(([^\s):]+)\)", re.sub(r"`[^`\n]*`|(?m:^    .*)", "", page.read_text())):
                with self.subTest(page=page.name, link=link):
                    path, _, anchor = link.partition("#")
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target.read_text()))

    def test_every_command_is_described(self) -> None:
        commands = re.findall(r"(?m)^  ([a-z]+) ", self.output(self.miser("--help")))
        self.assertIn("audit", commands)
        for command in commands:
            with self.subTest(command):
                self.assertRegex((ROOT / "docs/commands.md").read_text(), rf"(?m)^\| \[?`{command}\b")
                self.assertRegex((ROOT / "packaging/miser.1.in").read_text(), rf"\.TP\n\.B\w? {command}\b")

    def test_ray_tracer_writes_an_image(self) -> None:
        self.output(self.miser("run", ROOT / "samples/ray_tracer.ml", "--", "spheres.ppm"))
        header, image = b"P6\n800 400\n255\n", (self.folder / "spheres.ppm").read_bytes()
        self.assertEqual((image[:len(header)], len(image)), (header, len(header) + 800 * 400 * 3))
        red, green, blue = image[len(header) + 3 * (130 * 800 + 400):][:3]  # The middle of the red sphere.
        self.assertGreater(red, max(green, blue))
