"""Passes in other languages: --after and --replace, on Mir, Cmm, machine code and assembly."""

import json

from harness import ROOT, CommandTest, only_on_x86_64

LINEAR_SCAN = ROOT / "samples/machine/linear_scan.py"
REFORMAT = "sed '1s/^/ /'"  # Unlike `cat`, this makes Miser read the answer.

FIB = """let[@zero_alloc] rec fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)
let () = print_int (fib (Sys.opaque_identity 20))
"""

# The promise allows the allocation, which is on the way to an error.
HALVE = """let[@inline never] [@zero_alloc] halve n = if n land 1 = 1 then failwith (string_of_int n) else n / 2
let () = print_int (halve (Sys.opaque_identity 20))
"""

# The promise holds because the handler does not catch what `stop` raises.
UNCAUGHT = """exception A{payload}
exception B{payload}
let[@inline never] stop (p : int * int) : int = ignore (Sys.opaque_identity p); raise (A{argument})
let[@zero_alloc] f n = try stop (n, n) with B{argument} -> n
let () = print_int (f (Sys.opaque_identity 1))
"""


class Outside(CommandTest):
    def passes_from_mir_on(self) -> list[str]:
        rows = [line.split() for line in self.output(self.miser("passes")).splitlines()]
        return sorted({row[0] for row in rows if row[1] != "Core"})

    def editing(self, function: str, statement: str) -> str:
        """A command that runs the statement with `program`, and that function's `blocks` and entry's `instrs`."""
        script = f"""import json, sys
program = json.load(sys.stdin)
[function] = [each for each in program["functions"] if each["name"] == "{function}"]
blocks = function["blocks"]
instrs = blocks[0]["instrs"]
{statement}
json.dump(program, sys.stdout)
"""
        return "python3 " + self.write(f"pass{len(self.files())}.py", script)


class RoundTrips(Outside):
    def test_cat_after_every_pass_changes_nothing(self) -> None:
        flags = [f"--after={name}=cat" for name in self.passes_from_mir_on()]
        self.assertGreater(len(flags), 45)
        for level in "-O0", "-O2":
            dump = ["dump", "--stage=assembly", "--zero-alloc-check=none", level, f"{ROOT}/samples/lecture.ml"]
            self.assertEqual(self.output(self.miser(*dump, *flags)), self.output(self.miser(*dump)))

    def test_the_program_reads_back_after_every_pass(self) -> None:
        flags = [f"--after={name}={REFORMAT}" for name in self.passes_from_mir_on() if name != "emit"]
        for sample in "lecture", "course/trap_swap":
            source = ROOT / "samples" / f"{sample}.ml"
            self.assertEqual(self.output(self.miser("run", "--verify", *flags, source)),
                             source.with_suffix(".out").read_text())

    def test_backtraces_survive(self) -> None:
        self.write("a.ml", "let f x = if x > 0 then raise Exit\nlet[@inline never] g x = try f x with Not_found -> ()\n"
                           "let () = Printexc.record_backtrace true; g (Sys.opaque_identity 1); print_int 1\n")
        flags = [f"--after={name}={REFORMAT}" for name in ("calls", "filter", "select", "registers", "lay-out")]
        plain = self.miser("run", "a.ml")
        self.assert_fails(plain, 2, "Raised at A.f")
        self.assertEqual(self.miser("run", *flags, "a.ml").stderr, plain.stderr)

    def test_every_command_runs_once_at_least(self) -> None:
        names = self.passes_from_mir_on()
        flags = [f"--after={name}=sh -c 'echo {name} >&2; cat'" for name in names]
        result = self.miser("run", "-O0", *flags, self.write("a.ml", FIB))
        self.assertEqual((result.stdout, sorted(set(result.stderr.split()))), ("6765", names))

    def test_reports_survive(self) -> None:
        flags = [f"--after={name}={REFORMAT}" for name in ("lower", "infer", "stack-blocks", "filter", "select")]
        self.write("a.ml", "let[@inline never] [@zero_alloc] pair x = (x, x)\n"
                           "let f n = (for i = 1 to n do print_int (fst (pair i)) done) [@zero_alloc]\n")
        for words in ["check", "--json", "a.ml"], ["types", f"{ROOT}/samples/shapes.ml"]:
            plain, piped = self.miser(*words), self.miser(*words, *flags)
            self.assertEqual((piped.returncode, piped.stdout), (plain.returncode, plain.stdout))

    def test_miser_can_stand_in_for_its_own_passes(self) -> None:
        flags = [f"--replace={name}=miser opt - --json --passes={name}"
                 for name in ("infer", "simplify", "to-cmm", "fold", "select", "registers", "lay-out")]
        self.assertEqual(self.output(self.miser("run", *flags, self.write("a.ml", HALVE))), "10")
        emit = "--replace=emit=miser opt - --passes=emit"
        self.assertEqual(self.output(self.miser("run", emit, "--zero-alloc-check=none", "a.ml")), "10")

    def test_each_form_goes_through_standard_input_as_text_and_as_json(self) -> None:
        source = ROOT / "samples/orbits.ml"
        for stage in "mir", "cmm", "select", "registers", "lay-out":
            with self.subTest(stage):
                text = self.output(self.miser("dump", f"--stage={stage}", "--registers=5", source))
                as_json = self.output(self.miser("opt", "--json", "-", stdin=None, input=text))
                self.assertEqual(json.loads(as_json)["version"], 1)
                again = self.output(self.miser("opt", self.write("a.json", as_json)))
                self.assertEqual(self.output(self.miser("run", "-", stdin=None, input=again)),
                                 source.with_suffix(".out").read_text())

    def test_a_replaced_pass_does_not_run(self) -> None:
        self.write("a.ml", "let twice x = x + x\nlet f y = twice y + 1\n")
        self.assertNotIn("call @A.twice", self.output(self.miser("dump", "--stage=mir", "a.ml")))
        self.assertIn("call @A.twice", self.output(self.miser("dump", "--stage=mir", "--replace=inline=cat", "a.ml")))

    def test_a_change_to_mir_takes_effect(self) -> None:
        self.write("a.ml", FIB)
        self.assertEqual(self.output(self.miser("run", "--after=lower=sed s/int_add/int_mul/", "a.ml")), "0")


class Refusals(Outside):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.ml", FIB)

    def test_wrong_usage(self) -> None:
        self.write("a.cmm", "cmm 1\n")
        for words, phrase in [
            (["run", "--after=fold", "a.ml"], "takes a pass and a command"),
            (["run", "--after=flod=cat", "a.ml"], "unknown pass `flod`"),
            (["run", "--after=closures=cat", "a.ml"], "from `--after=lower` on"),
            (["run", "--replace=zero-alloc=cat", "a.ml"], "a check cannot be replaced"),
            (["run", "--replace=fold=cat", "--replace=fold=tac", "a.ml"], "replaced twice"),
            (["run", "--after=simplify=cat", "a.cmm"], "already past `simplify`"),
            (["opt", "--after=fold=cat", "a.cmm"], "add `fold` to --passes"),
            (["opt", "--passes=select,lay-out", "a.cmm"], "`registers` must come before `lay-out`"),
            (["opt", "-"], "standard input must be JSON"),
            (["run", "--registers=2", "a.ml"], "--registers"),
            (["run", "--after=select=false", "a.ml"], "the command `false`, after `select`, failed with status 1"),
            (["run", "--replace=registers=cat", "a.ml"], "need `homes`"),
            (["run", "--replace=registers=cat", "--regalloc=ssa", "a.ml"], "--regalloc chooses an allocator too"),
            (["run", "--replace=select=cat", "a.ml"], "its `form` is that of Cmm"),
            (["run", "--replace=infer=cat", "a.ml"], "must be marked `inferred`"),
        ]:
            with self.subTest(words):
                self.assert_fails(self.miser(*words), 2, phrase)

    def test_allocated_code_takes_no_option_of_the_allocator(self) -> None:
        for stage in "select", "registers", "lay-out":
            self.write("a.machine", self.output(self.miser("dump", f"--stage={stage}", "--registers=6", "a.ml")))
            for flag in "--registers=6", "--registers=7", "--regalloc=ssa", "--regalloc=colouring":
                result = self.miser("dump", "--stage=assembly", flag, "a.machine")
                if stage == "select":
                    self.output(result)
                else:
                    self.assert_fails(result, 2, f"is already past `registers`, so {flag.split('=')[0]} cannot")

    def test_a_fault_names_the_command_the_function_and_the_instruction(self) -> None:
        for name, old, new, phrase in [
            ("infer", "int_sub", "float_sub", "= float_sub v"),
            ("infer", "int_sub", "int_minus", "= int_minus v"),
            ("fold", '"lt"', '"fadd"', "= fadd v"),
            ("select", "branch.cmp.l", "branch.ucomisd.a", "at `branch.ucomisd.a v"),
            ("lay-out", '"enter"', '"leave"', "at `leave`: there is no frame here"),
        ]:
            with self.subTest(new):
                edit = f"function.update(json.loads(json.dumps(function).replace('{old}', '{new}')))"
                command = self.editing("A.fib", edit)
                self.assert_fails(self.miser("run", f"--after={name}={command}", "a.ml"), 2,
                                  f"the command `{command}`, after `{name}`,", "in `A.fib`", phrase)

    def test_a_value_has_the_name_that_the_command_gave_it(self) -> None:
        late = '{"op": "const", "value": 1, "results": [{"name": "late"}]}'
        command = self.editing("A.fib", f'instrs[0:0] = [{{"op": "add", "args": ["late", 1]}}, {late}]')
        self.assert_fails(self.miser("run", f"--filter={command}", "a.ml"), 2,
                          "late is not defined on every path", "at `add late, 1`, in block `b0`")


class Promises(Outside):
    ALLOCATE = 'instrs.insert(1, {"op": "allocate", "magazine": 0, "results": [{"name": "cell"}]})'

    def test_an_allocation_in_machine_code_breaks_one(self) -> None:
        command = self.editing("A.fib", self.ALLOCATE)
        self.write("a.ml", FIB)
        for verb in "run", "check", "audit", "types", "borrows", "build -c":
            result = self.miser(*verb.split(), f"--after=select={command}", "a.ml")
            self.assert_fails(result, 1, "error[zero-alloc]", command)
        result = self.miser("check", "--json", "--zero-alloc-check=none", f"--after=select={command}", "a.ml")
        self.assertEqual(json.loads(self.output(result))["functions"][0]["nor"], "top")

    def test_a_change_that_cannot_allocate_keeps_one(self) -> None:
        copy = 'instrs.insert(1, {"op": "copy", "args": [1], "results": [{"name": "one"}]})'
        result = self.miser("run", f"--after=select={self.editing('A.halve', copy)}", self.write("a.ml", HALVE))
        self.assertEqual(self.output(result), "10")

    def test_a_callee_that_ends_in_a_new_way_breaks_one(self) -> None:
        self.write("a.ml", "let[@inline never] stop (p : int * int) : int = raise Exit\n"
                           "let[@zero_alloc] f x = if x > 0 then stop (x, x) else 0\n"
                           "let () = print_int (f (Sys.opaque_identity 0))\n")
        self.output(self.miser("check", "-O0", "a.ml"))
        command = self.editing("A.stop", 'instrs[-1] = {"op": "ret", "args": [0]}')
        self.assert_fails(self.miser("check", "-O0", f"--after=select={command}", "a.ml"), 1, "error[zero-alloc]")

    def test_one_that_held_for_want_of_a_return_is_broken(self) -> None:
        self.write("a.ml", "let[@inline never] [@zero_alloc] fail n : int = raise (Failure n)\n"
                           "let () = print_int (fail Sys.argv.(0))\n")
        command = self.editing("A.fail", 'instrs[-1] = {"op": "ret", "args": [0]}')
        self.assert_fails(self.miser("check", f"--after=select={command}", "a.ml"), 1, "error[zero-alloc]", command)

    def test_an_exception_that_is_made_otherwise_may_reach_any_handler(self) -> None:
        self.write("a.ml", "exception A of int\nexception B of int\n"
                           "let[@inline never] stop n : int = raise (A n)\n"
                           "let[@zero_alloc] f n = try stop n with B n -> n\n"
                           "let () = print_int (f (Sys.opaque_identity 1))\n")
        self.output(self.miser("check", f"--after=select={REFORMAT}", "a.ml"))
        command = self.editing("A.stop", 'next(each for each in instrs if each["op"] == "store")["args"][0] = 0')
        self.assert_fails(self.miser("check", f"--after=select={command}", "a.ml"), 1, "error[zero-alloc]")

    def test_an_exception_that_is_changed_in_any_way_may_reach_any_handler(self) -> None:
        self.write("a.ml", UNCAUGHT.format(payload="", argument=""))
        self.write("static.ml", UNCAUGHT.format(payload=" of int", argument=" 3").replace("B 3", "B _"))
        flags = [f"--after={name}={REFORMAT}" for name in ("select", "registers", "lay-out")]
        self.output(self.miser("check", *flags, "--replace=registers=miser opt - --json --passes=registers", "a.ml"))
        names = 'a, b = ("@" + each["name"] for each in program["data"][:2])\n'
        data = names + 'next(each for each in program["data"][2:] if each["items"][0] == a)["items"][0] = b'
        store = names + 'instrs.insert(1, {"op": "store", "args": [b], "memory": {"anchor": a}})'
        move = names + 'instrs[0]["args"] = [b]'
        for name, edit in [("select", data), ("registers", data), ("lay-out", data),
                           ("select", store), ("lay-out", move)]:
            with self.subTest(f"{name}: {edit}"):
                command = self.editing("main" if edit == data else "A.stop", edit)
                words = [f"--after={name}={command}", "static.ml" if edit == data else "a.ml"]
                self.assert_fails(self.miser("check", *words), 1, "`f` may allocate", command)
                self.assertEqual(self.output(self.miser("run", "--zero-alloc-check=none", *words)), "1")
        cheat = f"sh -c 'miser opt - --json --passes=registers | {self.editing('main', data)}'"
        self.assert_fails(self.miser("check", f"--replace=registers={cheat}", "static.ml"), 2, "the data of `")

    def test_a_callee_that_gets_an_endless_loop_breaks_one(self) -> None:
        self.write("a.ml", "let[@inline never] look (p : int * int) = ignore (Sys.opaque_identity p)\n"
                           "let[@zero_alloc] f x = if x > 0 then (look (x, x); raise Exit) else 0\n"
                           "let () = print_int (f (Sys.opaque_identity 0))\n")
        self.output(self.miser("check", "a.ml"))
        command = self.editing("A.look", 'instrs[-1] = {"op": "jump", "edges": [{"label": "spin"}]}; '
                                         'blocks.append({"label": "spin", "instrs": instrs[-1:]})')
        self.assert_fails(self.miser("check", f"--after=select={command}", "a.ml"), 1, "`f` may allocate", command)

    def test_machine_code_that_is_renamed_keeps_none(self) -> None:
        rename = 'program = json.loads(json.dumps(program).replace("A.fib", "other"))'
        command = self.editing("A.fib", f"{self.ALLOCATE}; {rename}")
        self.assert_fails(self.miser("check", f"--after=select={command}", self.write("a.ml", FIB)), 1, command)

    def test_one_survives_the_loss_of_its_definition(self) -> None:
        self.write("a.ml", "let[@zero_alloc] pair x = (x, x)\nlet () = print_int (fst (pair 1))\n")
        command = self.editing("A.pair", 'del function["definition"]')
        for name in "lower", "filter":
            self.assert_fails(self.miser("check", f"--after={name}={command}", "a.ml"), 1, "error[zero-alloc]")

    def test_a_new_instruction_is_in_the_loop_of_its_block(self) -> None:
        self.write("a.ml", "let f n = (for i = 1 to n do ignore (Sys.opaque_identity i) done) [@zero_alloc]\n")
        self.output(self.miser("check", f"--filter={REFORMAT}", "a.ml"))
        command = self.editing("A.f", 'blocks[1]["instrs"].insert(0, {"op": "alloc", "args": [0]})')
        self.assert_fails(self.miser("check", f"--filter={command}", "a.ml"), 1, "this loop may allocate")

    def test_none_is_kept_for_changed_assembly(self) -> None:
        self.write("a.ml", FIB)
        self.assert_fails(self.miser("run", f"--after=emit={REFORMAT}", "a.ml"), 1, "error[zero-alloc]")
        unchecked = self.miser("run", f"--after=emit={REFORMAT}", "--zero-alloc-check=none", "a.ml")
        self.assertEqual(self.output(unchecked), "6765")

    def test_the_check_sees_the_last_cmm_and_keeps_the_promise(self) -> None:
        command = self.editing("A.fib", 'instrs.insert(0, {"op": "alloc", "args": [0]})\n'
                                        'for each in program["definitions"]: each.pop("zero_alloc", None)')
        self.write("a.ml", FIB)
        for words in (["run", f"--after=zero-alloc={command}"], ["opt", "--passes=zero-alloc", f"--filter={command}"],
                      ["opt", "--passes=zero-alloc,filter", f"--filter={command}"]):
            self.assert_fails(self.miser(*words, "a.ml"), 1, "error[zero-alloc]")

    def test_machine_code_cannot_be_checked(self) -> None:
        self.write("a.machine", self.output(self.miser("dump", "--stage=select", self.write("a.ml", FIB))))
        for words in ["check"], ["audit"], ["audit", "--measure=all"]:
            self.assert_fails(self.miser(*words, "a.machine"), 2, "machine code is past that")


class Allocators(Outside):
    def test_linear_scan_and_colouring_compile_the_course_corpus(self) -> None:
        self.assertLess(len(LINEAR_SCAN.read_text().splitlines()), 200)
        scan = f"""'--replace=registers=python3 "{LINEAR_SCAN}"'"""
        count = len(list((ROOT / "samples/course").glob("*.ml")))
        table = self.output(self.miser("score", ROOT / "samples/course", f"--with=--registers=6 {scan}",
                                       "--with=--registers=5 --regalloc=colouring --verify", "--time-limit=600"))
        self.assertEqual(table.count(f" {count} of {count} "), 2, table)

    @only_on_x86_64
    def test_a_planted_bug_gets_a_located_refusal(self) -> None:
        product = "let[@inline never] f a b = a * b * (a + b)\nlet () = exit @@ f (Sys.opaque_identity 1)"
        self.write("a.ml", FIB.replace("let () = print_int", product))
        for old, new, phrases in [
            ('instr["constraints"]["clobbers"]', "[]", ["in `A.fib`", "call @A.fib", "clobbers it", "a.ml:1:"]),
            (".end >= interval.start", ".end > interval.start + 9", ["must hold both v", "That code comes from a.ml:"]),
            ("registers[interval.type]", '["r12"]', ["r12 is not one of the target's registers"]),
            ('program["target"]["registers"])', 'program["target"]["registers"]) and {}', ["has no home"]),
        ]:
            with self.subTest(new):
                self.assertIn(old, LINEAR_SCAN.read_text())
                self.write("buggy.py", LINEAR_SCAN.read_text().replace(old, new))
                result = self.miser("run", "--registers=6", "--replace=registers=python3 buggy.py", "a.ml")
                self.assert_fails(result, 2, "the command `python3 buggy.py`, in place of `registers`,", *phrases)
                self.assertRegex(result.stderr, r"in `[^`]+`, block b\d+, at `[^`]+`: ")

    @only_on_x86_64
    def test_an_allocator_may_only_allocate(self) -> None:
        cheat = """sh -c 'miser opt - --json --passes=registers | sed s/cmp.l/cmp.g/'"""
        self.assert_fails(self.miser("run", f"--replace=registers={cheat}", self.write("a.ml", FIB)), 2,
                          "the code that was given has `branch.cmp.l")

    def test_fewer_registers_mean_more_spills(self) -> None:
        sums = " + ".join(f"x{n} * x{9 - n}" for n in range(10))
        loads = " ".join(f"let x{n} = Sys.opaque_identity {n} in" for n in range(10))
        self.write("a.ml", f"let () = {loads} print_int ({sums})")
        for allocator in "ssa", "colouring":
            def spills(*flags: str) -> int:
                result = self.miser("run", "--stats", f"--regalloc={allocator}", *flags, "a.ml")
                self.assertEqual(self.output(result), "120")
                [row] = [line for line in result.stderr.splitlines() if line.startswith("registers")]
                self.assertRegex(row, r"moves=\d+  reloads=\d+  spills=\d+$")
                return int(row.split("=")[-1])
            self.assertGreaterEqual(spills("--registers=5"), spills() + 3)
