"""Both kinds of installation do the main job away from the checkout."""

import re
from pathlib import Path

from harness import HAS_CROSS_TOOLS, IS_SANITIZED, MISER, OTHER_TARGET, ROOT, CommandTest

BUILD = MISER.parents[1]


class Installation(CommandTest):
    def assert_works(self, prefix: Path) -> None:
        miser, samples = prefix / "bin/miser", prefix / "share/miser/samples"
        self.assert_fails(self.command(miser, "audit", samples / "tour.ml"), 0, "No contradictions")
        self.output(self.command(miser, "opt", "--interpret", samples / "tour.ml"))
        if HAS_CROSS_TOOLS:
            self.output(self.command(miser, "run", f"--target={OTHER_TARGET}", samples / "tour.ml"))
        self.assertIn("Miser 0.", (prefix / "share/man/man1/miser.1").read_text())
        self.assertTrue((prefix / "share/bash-completion/completions/miser").is_file())
        self.assertTrue((prefix / "share/doc/miser/commands.md").is_file())
        self.assertIn("The Miser authors", (prefix / "share/doc/miser/copyright").read_text())
        self.assertTrue((prefix / "share/doc/miser/CHANGELOG.md").is_file())
        self.output(self.command(miser, "check", "-O0", "--zero-alloc-check=none", samples / "tutorial/distance.cmm",
                                 f"--filter=python3 '{samples}/tutorial/read_fields.py'"))
        self.assertTrue((prefix / "lib/python3/dist-packages/miser/py.typed").is_file())
        (prefix / "lib/libmiser_runtime.a").unlink()  # It must not fall back on the build tree's.
        self.assert_fails(self.command(miser, "run", samples / "tour.ml"), 2, str(prefix / "lib"))

    def assert_makes_a_compiler(self, prefix: Path) -> None:
        for path in (prefix / "lib/cmake/Miser").iterdir():
            self.assertNotIn(str(ROOT), path.read_text())
        samples, mine = prefix / "share/miser/samples", self.folder / "mine/my-miser"
        self.output(self.command("cmake", "-S", samples / "tutorial", "-B", "mine", f"-DCMAKE_PREFIX_PATH={prefix}",
                                 f"-DCMAKE_CXX_COMPILER={'clang++' if IS_SANITIZED else 'g++'}"))
        self.output(self.command("cmake", "--build", "mine"))
        distance = samples / "tutorial/distance.cmm"
        self.assertEqual(self.output(self.command(mine, "run", distance)), "42\n")
        self.assert_fails(self.command(mine, "check", "--disable-pass=read-fields", distance), 1, "may allocate")
        self.assert_fails(self.command(mine, "audit", samples / "tour.ml"), 0, "No contradictions")
        self.output(self.command(mine, "explore", "-o", "page.html", distance))
        self.assertIn("read fields from their alloc", (self.folder / "page.html").read_text())

    def test_prefix_that_is_then_moved(self) -> None:
        self.output(self.command("cmake", "--install", BUILD, "--prefix", self.folder / "first"))
        self.assert_works((self.folder / "first").rename(self.folder / "a prefix"))

    def test_debian_package(self) -> None:
        self.output(self.command("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder))
        (package,) = self.folder.glob("miser_*.deb")
        needs = self.output(self.command("dpkg-deb", "--field", package, "Depends"))
        self.assertLessEqual({"binutils", "gcc", "libgc-dev", "libstdc++6", "cmake", "g++", "make", "libabsl-dev",
                              "libfmt-dev", "nlohmann-json3-dev"}, set(re.split(r"[,\s]+", needs)))
        self.output(self.command("dpkg-deb", "--extract", package, "root"))
        self.assert_makes_a_compiler(self.folder / "root/usr")
        self.assert_works(self.folder / "root/usr")

    def test_presets(self) -> None:
        self.assertIn('"release"', self.output(self.command("cmake", "-S", ROOT, "--list-presets=all")))


class Completion(CommandTest):
    def offers(self, *words: str) -> list[str]:
        script = ('. "$0"; COMP_WORDS=(miser "$@"); COMP_CWORD=$#; _miser miser; echo "${COMPREPLY[@]}"')
        return self.output(self.command("bash", "-c", script, ROOT / "packaging/completion.bash", *words)).split()

    def test_words(self) -> None:
        self.assertEqual(self.offers("au"), ["audit"])
        self.assertEqual(self.offers("audit", "--si"), ["--sites"])
        self.assertEqual(self.offers("audit", "--measure", "="), ["all", "annotated"])
        self.assertEqual(self.offers("run", "--target", "=", "a"), ["aarch64"])
        self.assertEqual(self.offers("dump", "--stage", "=", "to-"), ["to-cmm"])
        self.assertEqual(self.offers("explain", "zero"), ["zero-alloc"])

    def test_files_are_left_to_bash(self) -> None:
        self.assertEqual(self.offers("run", ""), [])
        self.assertEqual(self.offers("run", "-g", "a"), [])
