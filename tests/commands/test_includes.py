"""Includes point one way: support <- ir <- {frontend, passes, backend} <- driver <- commands. The runtime is apart."""

import re
import unittest

from harness import ROOT

# What the compiler may know of the runtime: the layout of values, the audit's counts, formats, frames and polls.
CONTRACT = ("runtime/layout.h", "runtime/summary.h", "runtime/audit.h", "runtime/format_syntax.h",
            "runtime/frame_table.h", "runtime/poll.h")
MAY_INCLUDE = {
    "support": (),
    "runtime": (),
    "ir": ("support/", *CONTRACT),
    "frontend": ("support/", "ir/", *CONTRACT),
    "passes": ("support/", "ir/", *CONTRACT),
    "backend": ("support/", "ir/", *CONTRACT),
    "driver": ("support/", "ir/", "frontend/", "passes/", "backend/", "runtime/"),
    "commands": ("support/", "ir/", "frontend/", "passes/", "backend/", "runtime/", "driver/"),
}


class Includes(unittest.TestCase):
    def test_directions(self) -> None:
        strays = []
        for folder, allowed in MAY_INCLUDE.items():
            sources = [path for path in (ROOT / folder).rglob("*") if path.suffix in {".h", ".cpp", ".y", ".re", ".S"}]
            self.assertTrue(sources, folder)
            for path in sorted(sources):
                # A name with no folder is a generated file.
                for header in re.findall(r'#\s*include "(.*/.*)"', path.read_text()):
                    if not header.startswith((f"{folder}/", *allowed)):
                        strays.append(f"{path.relative_to(ROOT)} includes {header}")
        self.assertEqual(strays, [])
