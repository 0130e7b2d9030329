"""A solution to lab 3."""

import analysis
from analysis import Paths


class Repaired(analysis.Rules):
    def inside_try(self, effect: Paths, after: Paths, handler: Paths) -> Paths:
        """What was allocated on the way to the raise is still allocated when the handler returns."""
        return analysis.join(self.then(effect.nor, after), self.then(effect.exn, handler))


if __name__ == "__main__":
    analysis.main(Repaired())
