"""Neovim, set up as the manual says, goes through each feature of `miser lsp`. neovim.lua has the steps."""

import re

from harness import ROOT, CommandTest

MAIN = """let[@inline never] twin x = (x, x)
let mood = "😀é" let size = Geometry.norm { x = 3.; y = 4. }
method half (x : int) = x / 2
method half (x : float) = x /. 2.
method run (flag : bool) =
  let y = if flag then half 1 else half 1. in half y
let cell = ref (half 1)
let later () = Generic.show !cell
let () = ignore (run (Sys.argv = [||])); cell := half 2.; ignore (later ()); ignore (Sys.opaque_identity (twin 1))
"""


class Neovim(CommandTest):
    def test_each_feature(self) -> None:
        self.folder /= "café crème"
        self.write("main.ml", MAIN.replace("\n", "\r\n"))
        self.write("géo/geometry.ml",
                   "type point = { x : float; y : float }\nlet norm p = sqrt (p.x *. p.x +. p.y *. p.y)\n")
        self.write(".init.lua", "".join(re.findall(r"(?s)```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text())))
        self.output(self.miser("audit", "--measure=all", "--json=audit.json", "."))
        home = str(self.folder / ".home")
        (self.folder / ".home").mkdir()
        self.environment |= {"HOME": home, "TMPDIR": home, "LANG": "C.UTF-8",
                             "STEPS": str(ROOT / "tests/commands/neovim.lua")}
        result = self.command("nvim", "--headless", "-n", "-i", "NONE", "-u", ".init.lua", "main.ml",
                              "-c", "lua dofile(vim.env.STEPS)", "-c", "cquit")
        self.assertEqual(self.output(result).split(),
                         ["hints", "hover", "definition", "outline", "audit", "diagnostics", "notes"])
