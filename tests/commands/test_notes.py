"""A note on a broken promise names what the source calls."""

from harness import CommandTest


class UnknownCalls(CommandTest):
    def assert_blames(self, call: str, callee: str) -> None:
        source = self.write("main.ml", f"""
            type 'a handlers = {{ on_error : 'a }}
            let choose h = h.on_error
            let[@zero_alloc] report f h pair = {call}""")
        for level in ["-O0", "-O2"]:
            self.assert_fails(self.miser("check", level, source), 1, f"calls {callee}, whose code is not known")

    def test_a_parameter_or_a_field(self) -> None:
        self.assert_blames("f 1", "`f`")
        self.assert_blames("h.on_error 1", "`h.on_error`")

    def test_an_over_application_is_not_blamed_on_its_known_function(self) -> None:
        self.assert_blames("choose h 1", "the function that this call returns")
        self.assert_blames("fst pair 1", "the function that this call returns")
