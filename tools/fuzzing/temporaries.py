"""Adds blocks and sequences that travel through recursive functions and loops. Some are kept, and some are not."""
import random
import re
from dataclasses import replace

from generate import Form, Generator, Scope
from language import INT, Part, Type

# For each type: how to make one, where `N` is a number, and how to take it apart to a number.
CARRIERS = {
    "int option": (["None", "Some N", "Some 4"], "function None -> 1 | Some k -> k"),
    "(int * float)": (["(N, float N)", "(2, 0.5)"], "fun (k, x) -> k + truncate (x *. 3.)"),
    "(int * float) option": (["None", "Some (N, float N)"], "function None -> 1 | Some (k, x) -> k - truncate x"),
    "(float, int box) result": (["Ok (float N)", "Error Empty", "Error (Full N)", "Error (Both (N, 2.5))"],
                                "function Ok x -> truncate x | Error Empty -> 3 | Error (Full k) -> k + 1 "
                                "| Error (Both (k, x)) -> k * truncate x"),
    "tree": (["Leaf", "Nil", "One N", "Two (One N, Leaf)", "Named { label = string_of_int N; below = One N }"],
             "function Leaf -> 1 | Nil -> 2 | One k | Two (One k, _) -> k | Two _ -> 5 "
             "| Named r -> String.length r.label"),
    "wide": (["W", "W0 N", "W7 N", "W16 N"], "function W0 k -> k | W7 k -> -k | W16 k -> 2 * k | _ -> 9"),
    "int list": (["[]", "[ N ]", "[ N; N; N ]"], "fun l -> List.fold_left ( - ) 0 l"),
    "int array": (["[| N; N |]", "Array.make 3 N", "[| N; 1; N |]"],
                  "fun a -> a.(0) <- a.(0) + a.(1); a.(0) + Array.length a"),
    "cell option": (["None", "Some { id = N; count = N; weight = 0. }"],
                    "function None -> 0 | Some c -> c.count <- c.count + c.id; c.count"),
    "(point * int option)": (["({ x = N; y = 1.; tag = string_of_int N }, Some N)",
                              '({ x = N; y = 0.; tag = "" }, None)'],
                             "fun (p, o) -> p.x + String.length p.tag + Option.value o ~default:7"),
    "(int -> int)": (["succ", "(let k = N in fun j -> j + k)", "max N",
                      "(let k = N and x = float N in fun j -> j * k + truncate x)"], "fun f -> f 3"),
    "int ref list": (["[]", "[ fresh N ]", "[ fresh N; fresh N ]"],
                     "function [] -> 0 | r :: rest -> incr r; !r + List.length rest"),
}
# `M` makes a value, `S` is a source of one, and `K` may keep `v`.
SOURCES = ["M", "M", "M", "v", "!store", "(if use v land 1 = 0 then M else v)", "(if n land 1 = 0 then M else M)"]
GIVING = ["give (n - 1) S", "pass (n - 1) S", "pass (n - 1) S", "let v = give (n - 1) S in note (use v); K; S",
          "let v = S in try pass (n - 1) v with Found n -> S",
          "if n = 2 then raise (Found (use v)) else give (n - 1) v",
          "apply (give (n - 1)) M", "let w = S in let u = pass (n - 1) w in if use u > use w then u else w"]
TAKING = ["let k = use v in K; k + take (n - 1) v", "take (n - 1) S", "let k = take (n - 1) S in k - use v",
          "let k = take (n - 1) M in k + take (n - 1) v", "take (n - 1) (give 1 v)"]
KEEPING = ["()"] * 5 + ["if n = 1 then store := v", "(store := v; assert (v == !store))", "later := (fun () -> use v)"]
USES = ["use (give 3 M)", "take 2 M",
        "let v = give 2 M in try Bool.to_int (v = M) + Bool.to_int (M < v) with Invalid_argument _ -> 2",
        "take 2 (pass 2 M)", "take 1 (if n land 1 = 0 then M else M)",
        "let r = ref M in for n = 0 to 2 do let v = !r in r := S; note (take 1 v) done; take 1 !r",
        "let sum = ref 0 in for n = 0 to 2 do let v = M in sum := !sum + take n v done; !sum",
        "use (List.fold_left (fun v n -> K; S) M [ 1; 2; n ])"]

# `Q` is a finite sequence, `P` a producer of one, `F` a function of an item, `H` a test, and `C` consumes a sequence.
PIPELINES = {
    "P": ["Seq.init N F", "Seq.take N (Seq.ints N)", "List.to_seq [ N; 2; N ]", "Array.to_seq [| N; N |]", "Seq.empty",
          "range 1 N", "range N 6", "Seq.return N", "Seq.take 3 (Seq.iterate F N)", "Option.to_seq (Some N)", "old",
          "Seq.unfold (fun (a, b) -> if a > 9 then None else Some (a, (a + b, b + 1))) (N, 1)"],
    "Q": ["P", "P", "P", "P", "P", "P", "P", "Seq.map F Q", "Seq.map F Q", "Seq.filter H Q", "Seq.take N Q",
          "Seq.drop 1 Q", "Seq.take_while H Q", "Seq.drop_while H Q", "Seq.append P Q", "Seq.cons N Q",
          "Seq.filter_map (fun x -> if H x then Some (x + n) else None) Q", "Seq.mapi ( - ) Q", "Seq.scan ( + ) N Q",
          "Seq.flat_map (fun x -> let n = x land 3 in Q) P", "Seq.map (fun (x, y) -> x - y) (Seq.zip Q P)",
          "Seq.map truncate (Seq.map (fun x -> float x *. 1.5) Q)", "Seq.interleave P Q", "Seq.memoize Q",
          "if n land 1 = 0 then Q else P", "let s = Q in kept := Seq.take 2 s; s", "Seq.take 5 (Seq.cycle P)"],
    "F": ["succ", "fun x -> x * n", "fun x -> note x; x", "fun x -> incr seen; x + !seen", "max N",
          "fun x -> if x = 7 then raise (Found x) else x"],
    "H": ["fun x -> x land 1 = 0", "fun x -> x < n + 2", "fun x -> note x; x <> 2"],
    "C": ["Seq.fold_left ( - ) N Q", "Seq.length Q", "Seq.iter (fun x -> seen := 2 * !seen + x) Q; 0",
          "Option.value (Seq.find H Q) ~default:9", "List.length (List.of_seq Q)",
          "let s = Q in Seq.length s + Seq.fold_left max 0 s",
          "match Q () with Seq.Nil -> 0 | Seq.Cons (x, rest) -> kept := rest; x",
          "let rec go k s = match s () with Seq.Nil -> k | Seq.Cons (x, s) -> x + go (k + 1) s in go 0 Q"],
    "N": ["n", "n + 1", "3"],
}
PIPELINE = ("let kept = fresh (Seq.return 4) in "
            "let rec range a b () = if a >= b then Seq.Nil else Seq.Cons (a, range (a + 1) b) in "
            "let[@inline never] run n = let seen = ref 0 and old = !kept in "
            "let k = try C with Found k -> k in k + !seen in "
            "let k = run ($ land 3) in churn (); try k + Seq.length !kept with Found k -> k")


def expand(text: str, choices: dict[str, list[str]], chooser: random.Random) -> str:
    return re.sub(rf"\b[{''.join(choices)}]\b",
                  lambda hole: f"({expand(chooser.choice(choices[hole[0]]), choices, chooser)})", text)


class TemporaryGenerator(Generator):
    def forms(self) -> list[Form]:
        return super().forms() + [self.temporary, self.pipeline]

    def pipeline(self, type_: Type, scope: Scope) -> list[Part]:
        self.work += 200 * scope.repeats
        text = expand(PIPELINE, PIPELINES, self.random)
        return self.then(self.fill(text, replace(scope, depth=0), INT), INT, type_, scope)

    def temporary(self, type_: Type, scope: Scope) -> list[Part]:
        carrier = self.random.choice([*CARRIERS])
        makers, use = CARRIERS[carrier]
        choices = {"M": makers, "S": SOURCES, "K": KEEPING, "N": ["n", "(n + 1)", "(3 * n)", "5"], "G": GIVING,
                   "T": TAKING, "U": USES}
        self.work += 40 * scope.repeats
        attribute = self.random.choice(["", "", "", "[@inline never]"])
        text = expand(
            f"let n = $ land 7 in let store : {carrier} ref = fresh M and later = fresh (fun () -> 0) in "
            f"let{attribute} use : {carrier} -> int = {use} in "
            f"let rec give n (v : {carrier}) = if n <= 0 then S else G and pass n v = if n <= 0 then S else G in "
            "let rec take n v = if n <= 0 then use v else T in "
            "let first n = try U with Found k -> k and second n = U in "
            "let k = first n in let j = second (n + 1) in churn (); let i = use !store in k + j + i + !later ()",
            choices, self.random)
        return self.then(self.fill(text, replace(scope, depth=0), INT), INT, type_, scope)
