"""Makes counted loops over arrays, which may be one array, and whose indexes may run out of bounds."""
import random

LOOPS = ["for i = FIRST to LAST do BODY done", "for i = FIRST to LAST do BODY done",
         "for i = LAST downto FIRST do BODY done",
         "let r = ref FIRST in while !r < LAST do let i = !r in BODY; r := i + STEP done",
         "let rec go i j = if i <= LAST then (BODY; go (i + 1) (j + STEP)) in go FIRST k"]
INDEXES = ["i"] * 6 + ["i + 1", "i - 1", "i + 2", "i + k", "k", "2 * i", "n - i", "j"]


def array_loop(chance: random.Random) -> str:
    """An expression of type `int`."""
    is_float = chance.random() < 0.75
    dot = "." * is_float

    def item() -> str:
        return f"{chance.choice('abc')}.({chance.choice(INDEXES)})"

    def term(depth: int) -> str:
        if depth == 0:
            return chance.choice([item(), item(), item(), "x", f"3{dot}"])
        operand = term(depth - 1)
        if is_float and chance.random() < 0.2:
            return chance.choice([f"(-. {operand})", f"(sqrt (abs_float {operand}))", f"({operand} /. 3.)"])
        return f"({operand} {chance.choice('+-*')}{dot} {term(chance.randrange(depth))})"

    def statement() -> str:
        value = term(chance.randint(0, 2))
        return f"sum := !sum +{dot} {value}" if chance.random() < 0.15 else f"{item()} <- {value}"

    loop = chance.choice(LOOPS).replace("BODY", "; ".join(statement() for _ in range(chance.choice([1, 1, 2]))))
    for word, choices in (("FIRST", ["0", "1", "1", "k"]), ("LAST", ["n", "n - 1", "9", "Array.length a - 2"]),
                          ("STEP", ["1", "1", "2", "3"])):
        loop = loop.replace(word, chance.choice(choices))
    number, show = ("float", "show_float") if is_float else ("Fun.id", "string_of_int")
    arrays = " and ".join(f"{name} = Array.init {chance.randint(9, 18)} (fun i -> {number} (i * {seed} mod 7 - 2))"
                          for seed, name in enumerate("abc", 2))
    return (f"let[@inline never] run a b c (x : {'float' if is_float else 'int'}) n k = let j = k and sum = ref x in "
            f"{loop}; !sum in let {arrays} in "
            f"let total = try run a {chance.choice('abb')} {chance.choice('abcc')} 2{dot} {chance.randint(0, 14)} "
            f"{chance.randint(0, 5)} with Invalid_argument _ -> 0{dot} in "
            f"Hashtbl.hash (show_items {show} (total :: List.concat_map Array.to_list [ a; b; c ]))")
